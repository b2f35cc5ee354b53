// Draw calls. Shaders fetch their own vertices; all they are fed is packets of two integers, or indices.
#pragma once
#include "gpu/buffer.h"

// A row of triangles. What the words mean is between render/layout.h and the shaders.
typedef struct PwPacket {
    uint32_t words[2];
} PwPacket;

typedef struct PwStream {
    unsigned array, buffer, indexed_array, empty_array;
} PwStream;

void pw_stream_init(PwStream *stream);
void pw_stream_free(PwStream *stream);

// Uploads packets for the draws below, which must follow with no other kind of draw between. A packet feeds either one
// instance or one vertex.
void pw_stream_load(const PwStream *stream, const PwPacket *packets, size_t count, bool instanced);
// One instance of `triangles` triangles for each packet.
void pw_stream_draw_instances(size_t first, size_t count, uint32_t triangles);
// One vertex for each packet. For software drivers.
void pw_stream_draw_vertices(size_t first, size_t count);

// Call this before a series of the draws below.
void pw_stream_begin_indexed(const PwStream *stream);
// Draws the first `count` 32-bit indices once for each of the 32-bit integers in `instances`, which is the shader's one
// input.
void pw_stream_draw_indexed(const PwBuffer *indices, size_t count, const PwBuffer *instances, size_t instance_count);

// Triangles with no input, for a shader that places them by their numbers.
void pw_stream_draw_bare(const PwStream *stream, int triangles);
