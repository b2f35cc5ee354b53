#include "gpu/buffer.h"

#include "gpu/counts.h"

#include <assert.h>
#include <glad/gl.h>

// Buffers are filled through the copy targets, which no draw reads, so that doing so disturbs nothing.
static bool allocate(PwBuffer *buffer, size_t size, const void *bytes, GLenum usage) {
    if (!buffer->name) glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    if (bytes) pw_gl_counts.uploaded_bytes += size;
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, bytes, usage);
    buffer->size = glGetError() == GL_OUT_OF_MEMORY ? 0 : size;
    return buffer->size == size;
}

bool pw_buffer_grow(PwBuffer *buffer, size_t size, size_t kept) {
    assert(kept <= buffer->size && buffer->size <= size);
    PwBuffer larger = {0};
    if (!allocate(&larger, size, NULL, GL_STATIC_DRAW)) {
        pw_buffer_free(&larger);
        return false;
    }
    if (kept) {
        glBindBuffer(GL_COPY_READ_BUFFER, buffer->name);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)kept);
    }
    pw_buffer_free(buffer);
    *buffer = larger;
    return true;
}

void pw_buffer_write(const PwBuffer *buffer, size_t at, const void *bytes, size_t size) {
    assert(at + size <= buffer->size);
    if (!size) return;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    pw_gl_counts.uploaded_bytes += size;
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)at, (GLsizeiptr)size, bytes);
}

void pw_buffer_free(PwBuffer *buffer) {
    if (buffer->name) glDeleteBuffers(1, &buffer->name);
    *buffer = (PwBuffer){0};
}

void pw_texels_bind(const PwTexelBuffer *texels, PwUnit unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, texels->texture);
}

static void attach(PwTexelBuffer *texels, PwUnit unit) {
    if (!texels->texture) glGenTextures(1, &texels->texture);
    texels->capacity = (uint32_t)(texels->buffer.size / sizeof(PwTexel));
    pw_texels_bind(texels, unit);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, texels->buffer.name);
}

bool pw_texels_reset(PwTexelBuffer *texels, PwUnit unit, const PwTexel *items, uint32_t count) {
    bool allocated = allocate(&texels->buffer, count * sizeof *items, items, GL_STREAM_DRAW);
    attach(texels, unit);
    return allocated;
}

bool pw_texels_grow(PwTexelBuffer *texels, PwUnit unit, uint32_t capacity, uint32_t kept) {
    if (!pw_buffer_grow(&texels->buffer, capacity * sizeof(PwTexel), kept * sizeof(PwTexel))) return false;
    attach(texels, unit);
    return true;
}

void pw_texels_write(const PwTexelBuffer *texels, uint32_t at, const PwTexel *items, uint32_t count) {
    pw_buffer_write(&texels->buffer, at * sizeof *items, items, count * sizeof *items);
}

void pw_texels_free(PwTexelBuffer *texels) {
    if (texels->texture) glDeleteTextures(1, &texels->texture);
    pw_buffer_free(&texels->buffer);
    *texels = (PwTexelBuffer){0};
}
