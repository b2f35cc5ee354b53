#include "gpu/stream.h"

#include "base/memory.h"
#include "gpu/counts.h"

#include <glad/gl.h>

// A software driver shades vertices on the calling thread, and starts on pixels, on the others, only at a flush.
enum { VERTICES_AT_ONCE = 3 * 2048 };

static unsigned array_with_one_input(void) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glEnableVertexAttribArray(0);
    glVertexAttribDivisor(0, 1);
    return array;
}

void pw_stream_init(PwStream *stream) {
    glGenBuffers(1, &stream->buffer);
    glGenVertexArrays(1, &stream->empty_array);
    stream->array = array_with_one_input();
    stream->indexed_array = array_with_one_input();

    glGenBuffers(1, &stream->vertex_buffer);
    glGenVertexArrays(1, &stream->vertex_array);
    glBindVertexArray(stream->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, stream->vertex_buffer);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribIPointer(0, 4, GL_UNSIGNED_INT, sizeof(PwStreamedVertex), NULL);
    glVertexAttribIPointer(1, 1, GL_UNSIGNED_INT, sizeof(PwStreamedVertex),
                           (const void *)offsetof(PwStreamedVertex, row)); // NOLINT(performance-no-int-to-ptr)
}

void pw_stream_free(PwStream *stream) {
    glDeleteVertexArrays(
        4, (const GLuint[]){stream->array, stream->indexed_array, stream->empty_array, stream->vertex_array});
    glDeleteBuffers(2, (const GLuint[]){stream->buffer, stream->vertex_buffer});
}

static void point_at(size_t packet) {
    glVertexAttribIPointer(0, 2, GL_UNSIGNED_INT, sizeof(PwPacket),
                           (const void *)(packet * sizeof(PwPacket))); // NOLINT(performance-no-int-to-ptr)
}

void pw_stream_load(const PwStream *stream, const PwPacket *packets, size_t count, bool instanced) {
    glBindVertexArray(stream->array);
    glBindBuffer(GL_ARRAY_BUFFER, stream->buffer);
    pw_gl_counts.uploaded_bytes += count * sizeof *packets;
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *packets), packets, GL_STREAM_DRAW);
    glVertexAttribDivisor(0, instanced);
    point_at(0);
}

void pw_stream_draw_instances(size_t first, size_t count, uint32_t triangles) {
    point_at(first); // OpenGL 3.3 has no base instance.
    pw_gl_counts.vertices += 3 * count * triangles;
    glDrawArraysInstanced(GL_TRIANGLES, 0, (GLsizei)(3 * triangles), (GLsizei)count);
}

static void draw_in_slices(size_t count) {
    pw_gl_counts.vertices += count;
    for (size_t done = 0; done < count; done += VERTICES_AT_ONCE) {
        if (done) glFlush();
        glDrawArrays(GL_TRIANGLES, (GLint)done, (GLsizei)PW_MIN(count - done, VERTICES_AT_ONCE));
    }
}

void pw_stream_draw_vertices(size_t first, size_t count) {
    point_at(first); // The shader needs small vertex numbers.
    draw_in_slices(count);
}

PwStreamedVertex *pw_stream_map_vertices(PwStream *stream, size_t count) {
    glBindBuffer(GL_ARRAY_BUFFER, stream->vertex_buffer);
    if (count > stream->vertex_capacity) {
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(2 * count * sizeof(PwStreamedVertex)), NULL, GL_STREAM_DRAW);
        stream->vertex_capacity = glGetError() == GL_OUT_OF_MEMORY ? 0 : 2 * count;
        if (!stream->vertex_capacity) return NULL;
    }
    pw_gl_counts.uploaded_bytes += count * sizeof(PwStreamedVertex);
    return glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)(count * sizeof(PwStreamedVertex)),
                            GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
}

void pw_stream_draw_mapped(const PwStream *stream, size_t count) {
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glBindVertexArray(stream->vertex_array);
    draw_in_slices(count);
}

void pw_stream_begin_indexed(const PwStream *stream) { glBindVertexArray(stream->indexed_array); }

void pw_stream_draw_indexed(const PwBuffer *indices, size_t count, const PwBuffer *instances, size_t instance_count) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices->name);
    glBindBuffer(GL_ARRAY_BUFFER, instances->name);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, NULL);
    pw_gl_counts.vertices += count * instance_count;
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, NULL, (GLsizei)instance_count);
}

void pw_stream_draw_bare(const PwStream *stream, int triangles) {
    glBindVertexArray(stream->empty_array);
    pw_gl_counts.vertices += 3 * (uint64_t)triangles;
    glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
}
