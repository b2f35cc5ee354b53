#include "gpu/points.h"

#include "gpu/counts.h"

#include <glad/gl.h>

enum { POSITION, VERTEX, COLOR, ATTRIBUTES };

// OpenGL 3.3 has no base instance, so for instances the attributes themselves are moved to the first point.
static void point_at(const PwPointBuffer *buffer, size_t first, GLuint divisor) {
    size_t start = first * sizeof(PwPoint);
    glBindBuffer(GL_ARRAY_BUFFER, buffer->buffer);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(PwPoint), (const void *)start);
    glVertexAttribIPointer(VERTEX, 1, GL_UNSIGNED_INT, sizeof(PwPoint),
                           (const void *)(start + offsetof(PwPoint, vertex)));
    glVertexAttribPointer(COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(PwPoint),
                          (const void *)(start + offsetof(PwPoint, color)));
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++) glVertexAttribDivisor(attribute, divisor);
}

static void create(PwPointBuffer *buffer) {
    glGenBuffers(1, &buffer->buffer);
    glGenVertexArrays(1, &buffer->array);
    glBindVertexArray(buffer->array);
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++) glEnableVertexAttribArray(attribute);
    point_at(buffer, 0, 0);
}

bool pw_point_buffer_reset(PwPointBuffer *buffer, const PwPoint *points, size_t count) {
    if (!buffer->buffer) create(buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(count * sizeof *points), points,
                 points ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    if (points) pw_gl_counts.uploaded_bytes += count * sizeof *points;
    return glGetError() != GL_OUT_OF_MEMORY;
}

void pw_point_buffer_write(const PwPointBuffer *buffer, size_t first, const PwPoint *points, size_t count) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(first * sizeof *points), (GLsizeiptr)(count * sizeof *points),
                    points);
    pw_gl_counts.uploaded_bytes += count * sizeof *points;
}

void pw_point_buffer_free(PwPointBuffer *buffer) {
    glDeleteVertexArrays(1, &buffer->array);
    glDeleteBuffers(1, &buffer->buffer);
    *buffer = (PwPointBuffer){0};
}

void pw_draw_sprites(const PwPointBuffer *buffer, const int *firsts, const int *counts, size_t runs) {
    glBindVertexArray(buffer->array);
    for (size_t run = 0; run < runs; run++) pw_gl_counts.vertices += (uint64_t)counts[run];
    glMultiDrawArrays(GL_POINTS, firsts, counts, (GLsizei)runs);
}

void pw_draw_point_triangles(const PwPointBuffer *buffer, const int *firsts, const int *counts, size_t runs) {
    glBindVertexArray(buffer->array);
    for (size_t run = 0; run < runs; run++) {
        point_at(buffer, (size_t)firsts[run], 1);
        pw_gl_counts.vertices += 3 * (uint64_t)counts[run];
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, counts[run]);
    }
    point_at(buffer, 0, 0);
}
