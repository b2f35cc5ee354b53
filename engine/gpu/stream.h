// Draw calls. Shaders fetch their own vertices; most are fed only packets of two integers, or indices.
#pragma once
#include "gpu/buffer.h"

// A row of triangles. What the words mean is between render/layout.h and the shaders.
typedef struct PwPacket {
    uint32_t words[2];
} PwPacket;

typedef struct PwStream {
    unsigned array, buffer, indexed_array, empty_array;
    unsigned vertex_array, vertex_buffer;
    size_t vertex_capacity;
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

// The shader's two inputs: the first four words, and the last.
typedef struct PwStreamedVertex {
    float position[3];
    uint32_t normal, row;
} PwStreamedVertex;

// Room for so many vertices, which any thread may write until they are drawn. NULL if the driver has no memory for
// them.
PwStreamedVertex *pw_stream_map_vertices(PwStream *stream, size_t count);
// Draws them as triangles. For software drivers.
void pw_stream_draw_mapped(const PwStream *stream, size_t count);

// Call this before a series of the draws below.
void pw_stream_begin_indexed(const PwStream *stream);
// Draws the first `count` 32-bit indices once for each of the 32-bit integers in `instances`, which is the shader's one
// input.
void pw_stream_draw_indexed(const PwBuffer *indices, size_t count, const PwBuffer *instances, size_t instance_count);

// Triangles with no input, for a shader that places them by their numbers.
void pw_stream_draw_bare(const PwStream *stream, int triangles);
