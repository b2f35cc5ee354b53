// The bytes of a model file, fetched a range at a time so that the whole file is never in memory.
// It is read, not mapped: an exporter may shorten the file at any moment, which would crash a mapping.
#pragma once
#include "formats/model_file.h"

// Keeps the first failure of a read, whichever of its threads meets it.
typedef struct PwFailure {
    atomic_bool failed;
    PwError error;
} PwFailure;

// Set path, progress and failure, and then either set bytes and size or call pw_source_open.
typedef struct PwSource {
    const char *path;
    PwProgress *progress;
    PwFailure *failure;
    const uint8_t *bytes;
    uint64_t size;
    int file;
    bool opened;
} PwSource;

// Refuses all but regular files.
bool pw_source_open(PwSource *source);
void pw_source_close(PwSource *source);

// Fails if the range passes the end, or the read was cancelled. Several threads may call it at once.
bool pw_source_read(const PwSource *source, uint64_t offset, void *out, size_t size);
// The range in new memory with a zero byte after it, to free(); or NULL.
char *pw_source_load(const PwSource *source, uint64_t offset, uint64_t size);

// Each records a failure that names the file, and returns false. The last two name the line or the byte at `offset`.
#define PW_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
bool pw_source_fail(const PwSource *source, const char *format, ...) PW_PRINTF(2);
bool pw_source_fail_line(const PwSource *source, uint64_t offset, const char *format, ...) PW_PRINTF(3);
bool pw_source_fail_byte(const PwSource *source, uint64_t offset, const char *format, ...) PW_PRINTF(3);
bool pw_source_fail_memory(const PwSource *source);

// Zeroed memory whose size the file dictates, or NULL with a failure recorded.
void *pw_source_alloc(const PwSource *source, size_t count, size_t size);

// Appends to a PW_ARRAY that the file dictates. False, with a failure recorded, when memory is short.
#define pw_source_push(source, array, ...)                                                                             \
    (pw_array_try_reserve(array, (array)->count + 1) ? ((array)->items[(array)->count++] = (__VA_ARGS__), true)        \
                                                     : pw_source_fail_memory(source))
