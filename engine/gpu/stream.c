#include "gpu/stream.h"

#include "base/memory.h"
#include "gpu/counts.h"

#include <glad/gl.h>

// A software driver shades vertices on the calling thread, and starts on pixels, on the others, only at a flush.
enum { VERTICES_AT_ONCE = 3 * 2048 };

void pw_stream_init(PwStream *stream) {
    glGenBuffers(1, &stream->buffer);
    glGenVertexArrays(1, &stream->empty_array);
    glGenVertexArrays(1, &stream->array);
    glBindVertexArray(stream->array);
    glEnableVertexAttribArray(0);
}

void pw_stream_free(PwStream *stream) {
    glDeleteVertexArrays(1, &stream->array);
    glDeleteVertexArrays(1, &stream->empty_array);
    glDeleteBuffers(1, &stream->buffer);
}

void pw_stream_load(const PwStream *stream, const PwPacket *packets, size_t count) {
    glBindBuffer(GL_ARRAY_BUFFER, stream->buffer);
    pw_gl_counts.uploaded_bytes += count * sizeof *packets;
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *packets), packets, GL_STREAM_DRAW);
}

// OpenGL 3.3 has no base instance, so the attribute itself is moved to the first packet.
static void point_at(const PwStream *stream, size_t first, GLuint divisor) {
    glBindVertexArray(stream->array);
    glBindBuffer(GL_ARRAY_BUFFER, stream->buffer);
    glVertexAttribIPointer(0, 2, GL_UNSIGNED_INT, sizeof(PwPacket),
                           (const void *)(first * sizeof(PwPacket))); // NOLINT(performance-no-int-to-ptr)
    glVertexAttribDivisor(0, divisor);
}

void pw_stream_draw_instances(const PwStream *stream, size_t first, size_t count, uint32_t triangles) {
    point_at(stream, first, 1);
    pw_gl_counts.vertices += 3 * count * triangles;
    glDrawArraysInstanced(GL_TRIANGLES, 0, (GLsizei)(3 * triangles), (GLsizei)count);
}

void pw_stream_draw_vertices(const PwStream *stream, size_t first, size_t count) {
    point_at(stream, first, 0);
    pw_gl_counts.vertices += count;
    for (size_t done = 0; done < count; done += VERTICES_AT_ONCE) {
        if (done) glFlush();
        glDrawArrays(GL_TRIANGLES, (GLint)done, (GLsizei)PW_MIN(count - done, VERTICES_AT_ONCE));
    }
}

void pw_stream_draw_bare(const PwStream *stream, int triangles) {
    glBindVertexArray(stream->empty_array);
    pw_gl_counts.vertices += 3 * (uint64_t)triangles;
    glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
}
