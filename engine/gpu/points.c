#include "gpu/points.h"

#include "gpu/counts.h"

#include <glad/gl.h>

enum { POSITION, VERTEX, COLOR, ATTRIBUTES };

// OpenGL 3.3 has no base instance, so for instances the attributes themselves are moved to the first point.
static void point_at(const PwPointBuffer *buffer, size_t first, GLuint divisor) {
    size_t start = first * sizeof(PwPoint);
    glBindBuffer(GL_ARRAY_BUFFER, buffer->points.name);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(PwPoint), (const void *)start);
    glVertexAttribIPointer(VERTEX, 1, GL_UNSIGNED_INT, sizeof(PwPoint),
                           (const void *)(start + offsetof(PwPoint, vertex)));
    glVertexAttribPointer(COLOR, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(PwPoint),
                          (const void *)(start + offsetof(PwPoint, color)));
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++) glVertexAttribDivisor(attribute, divisor);
}

bool pw_point_buffer_reset(PwPointBuffer *buffer, const PwPoint *points, size_t count, bool lasting) {
    if (!pw_buffer_reset(&buffer->points, points, count * sizeof *points, lasting)) return false;
    if (buffer->array) return true;
    glGenVertexArrays(1, &buffer->array);
    glBindVertexArray(buffer->array);
    for (GLuint attribute = 0; attribute < ATTRIBUTES; attribute++) glEnableVertexAttribArray(attribute);
    point_at(buffer, 0, 0);
    return true;
}

void pw_point_buffer_free(PwPointBuffer *buffer) {
    glDeleteVertexArrays(1, &buffer->array);
    pw_buffer_free(&buffer->points);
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
