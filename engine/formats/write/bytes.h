// A file's contents, gathered in memory. A lack of memory is only noted, so that a writer asks once, at its end.
#pragma once
#include "base/array.h"
#include "formats/write/number.h"

#include <stdio.h>
#include <string.h>

// Starts zeroed. free() its items.
typedef struct PwBytes {
    char *items;
    size_t count, capacity;
    bool exhausted;
} PwBytes;

// The slow half of pw_bytes_have_room.
bool pw_bytes_grow(PwBytes *out, size_t more);

static inline bool pw_bytes_have_room(PwBytes *out, size_t more) {
    return more < out->capacity - out->count || pw_bytes_grow(out, more);
}

static inline void pw_put(PwBytes *out, const void *bytes, size_t size) {
    if (!pw_bytes_have_room(out, size)) return;
    memcpy(out->items + out->count, bytes, size);
    out->count += size;
}

static inline void pw_put_text(PwBytes *out, const char *text) { pw_put(out, text, strlen(text)); }

// Both put the text `before` and then a number, as write/number.h formats it.
static inline void pw_put_count(PwBytes *out, const char *before, uint64_t count) {
    pw_put_text(out, before);
    if (pw_bytes_have_room(out, PW_NUMBER_SIZE))
        out->count = (size_t)(pw_format_count(out->items + out->count, count) - out->items);
}

static inline void pw_put_number(PwBytes *out, const char *before, double value, bool single) {
    pw_put_text(out, before);
    if (pw_bytes_have_room(out, PW_NUMBER_SIZE))
        out->count = (size_t)(pw_format_number(out->items + out->count, value, single) - out->items);
}

// Writes rows 0 to `count` - 1 in order, while all cores call `put` on ranges of them. False when memory is short.
typedef void (*PwRowsFn)(PwBytes *out, const void *context, uint32_t begin, uint32_t end);
bool pw_write_rows(FILE *file, uint32_t count, PwRowsFn put, const void *context);
