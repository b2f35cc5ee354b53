// Arrays in the driver's memory.
#pragma once
#include "base/array.h"
#include "gpu/texture.h"

#include <string.h>

// Zeroed, it is empty.
typedef struct PwBuffer {
    unsigned name;
    size_t size;    // Bytes.
    size_t written; // Nothing past this has been.
} PwBuffer;

// Replaces the contents, without waiting for the draws that read the old ones. They are for one draw unless `lasting`.
// False if the driver has no memory for them.
bool pw_buffer_reset(PwBuffer *buffer, const void *bytes, size_t size, bool lasting);
// Grows it to `size` bytes, and copies its contents within the driver. False, with the buffer as it was, if the
// driver has no memory for that.
bool pw_buffer_grow(PwBuffer *buffer, size_t size);
void pw_buffer_free(PwBuffer *buffer);

typedef struct PwByteRange {
    size_t at, size;
} PwByteRange;

// Changes to one buffer, collected to go up together. Zeroed, it is empty.
typedef struct PwBufferWrites {
    PW_ARRAY(PwByteRange) ranges;
    PW_ARRAY(char) bytes;
} PwBufferWrites;

void pw_buffer_writes_free(PwBufferWrites *writes);
// Returns where to put the bytes that are to go at `at`, which holds until the next call.
void *pw_buffer_writes_add(PwBufferWrites *writes, size_t at, size_t size);
// Uploads and empties them, without waiting for the draws that read the old contents.
void pw_buffer_write(PwBuffer *buffer, PwBufferWrites *writes);

typedef union PwTexel {
    uint32_t bits[4];
    float numbers[4];
} PwTexel;

// An array that shaders index. Zeroed, it is empty.
typedef struct PwTexelBuffer {
    PwBuffer buffer;
    unsigned texture;
    uint32_t capacity;
} PwTexelBuffer;

// Both leave it bound to `unit`, and return false if the driver has no memory.
// This replaces the contents, without waiting for the draws that read the old ones.
bool pw_texels_reset(PwTexelBuffer *texels, PwUnit unit, const PwTexel *items, uint32_t count);
// This is pw_buffer_grow, in texels.
bool pw_texels_grow(PwTexelBuffer *texels, PwUnit unit, uint32_t capacity);
static inline void pw_texels_add(PwBufferWrites *writes, uint32_t at, const PwTexel *items, uint32_t count) {
    memcpy(pw_buffer_writes_add(writes, at * sizeof *items, count * sizeof *items), items, count * sizeof *items);
}
void pw_texels_bind(const PwTexelBuffer *texels, PwUnit unit);
void pw_texels_free(PwTexelBuffer *texels);
