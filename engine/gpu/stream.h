// Draw calls. Shaders fetch their own vertices; all they are fed is a stream of packets, two integers each.
#pragma once
#include <stddef.h>
#include <stdint.h>

// A row of triangles. What the words mean is between render/layout.h and the shaders.
typedef struct PwPacket {
    uint32_t words[2];
} PwPacket;

typedef struct PwStream {
    unsigned array, buffer, empty_array;
} PwStream;

void pw_stream_init(PwStream *stream);
void pw_stream_free(PwStream *stream);
void pw_stream_load(const PwStream *stream, const PwPacket *packets, size_t count);

// One instance of `triangles` triangles for each packet.
void pw_stream_draw_instances(const PwStream *stream, size_t first, size_t count, uint32_t triangles);
// One vertex for each packet. For software drivers.
void pw_stream_draw_vertices(const PwStream *stream, size_t first, size_t count);
// Triangles with no input, for a shader that places them by their numbers.
void pw_stream_draw_bare(const PwStream *stream, int triangles);
