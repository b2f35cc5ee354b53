// Draws points from plain vertex buffers.
#pragma once
#include "gpu/buffer.h"

// Shaders get these as the attributes 0, 1 and 2.
typedef struct PwPoint {
    float position[3];
    uint32_t vertex, color;
} PwPoint;

// Zeroed, it is no buffer.
typedef struct PwPointBuffer {
    PwBuffer points;
    unsigned array;
} PwPointBuffer;

// As pw_buffer_reset.
bool pw_point_buffer_reset(PwPointBuffer *buffer, const PwPoint *points, size_t count, bool lasting);
void pw_point_buffer_free(PwPointBuffer *buffer);

// Both draw runs of consecutive points, in order: each point as one vertex, or as an instance of a triangle.
void pw_draw_sprites(const PwPointBuffer *buffer, const int *firsts, const int *counts, size_t runs);
void pw_draw_point_triangles(const PwPointBuffer *buffer, const int *firsts, const int *counts, size_t runs);
