// Draws points from plain vertex buffers.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Shaders get these as the attributes 0, 1 and 2.
typedef struct PwPoint {
    float position[3];
    uint32_t vertex, color;
} PwPoint;

// Zeroed, it is no buffer.
typedef struct PwPointBuffer {
    unsigned buffer, array;
} PwPointBuffer;

// Replaces the contents, without waiting for the draws that read the old ones. `points` is NULL for contents that are
// written later and kept. False if the driver has no memory for them.
bool pw_point_buffer_reset(PwPointBuffer *buffer, const PwPoint *points, size_t count);
void pw_point_buffer_write(const PwPointBuffer *buffer, size_t first, const PwPoint *points, size_t count);
void pw_point_buffer_free(PwPointBuffer *buffer);

// Both draw runs of consecutive points, in order: each point as one vertex, or as an instance of a triangle.
void pw_draw_sprites(const PwPointBuffer *buffer, const int *firsts, const int *counts, size_t runs);
void pw_draw_point_triangles(const PwPointBuffer *buffer, const int *firsts, const int *counts, size_t runs);
