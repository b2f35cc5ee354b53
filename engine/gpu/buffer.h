// Arrays in the driver's memory.
#pragma once
#include "gpu/texture.h"

#include <stddef.h>

// Zeroed, it is empty.
typedef struct PwBuffer {
    unsigned name;
    size_t size; // Bytes.
} PwBuffer;

// Grows it to `size` bytes, and copies the first `kept` within the driver. False, with the buffer as it was, if the
// driver has no memory for that.
bool pw_buffer_grow(PwBuffer *buffer, size_t size, size_t kept);
void pw_buffer_write(const PwBuffer *buffer, size_t at, const void *bytes, size_t size);
void pw_buffer_free(PwBuffer *buffer);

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
bool pw_texels_grow(PwTexelBuffer *texels, PwUnit unit, uint32_t capacity, uint32_t kept);
void pw_texels_write(const PwTexelBuffer *texels, uint32_t at, const PwTexel *items, uint32_t count);
void pw_texels_bind(const PwTexelBuffer *texels, PwUnit unit);
void pw_texels_free(PwTexelBuffer *texels);
