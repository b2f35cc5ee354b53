// JSON text, written as it comes: a tree of a large scene would take several times the memory and the time.
// Each function adds a member with that key, which needs no escapes; or an element, where the key is NULL.
#pragma once
#include "formats/write/bytes.h"

// The value's text is to follow.
static inline void pw_json_key(PwBytes *out, const char *key) {
    if (out->count && out->items[out->count - 1] != '{' && out->items[out->count - 1] != '[') pw_put_text(out, ",");
    if (!key) return;
    pw_put_text(out, "\"");
    pw_put_text(out, key);
    pw_put_text(out, "\":");
}

// `text` is JSON, or its start, such as "{".
static inline void pw_json_raw(PwBytes *out, const char *key, const char *text) {
    pw_json_key(out, key);
    pw_put_text(out, text);
}

static inline void pw_json_count(PwBytes *out, const char *key, uint64_t count) {
    pw_json_key(out, key);
    pw_put_count(out, "", count);
}

void pw_json_string(PwBytes *out, const char *key, const char *text);
void pw_json_floats(PwBytes *out, const char *key, const float *values, int count);
void pw_json_doubles(PwBytes *out, const char *key, const double *values, int count);

// A string alone, with its quotes. `text` is UTF-8.
void pw_put_quoted(PwBytes *out, const char *text, size_t length);
