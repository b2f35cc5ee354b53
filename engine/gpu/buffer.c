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

bool pw_buffer_reset(PwBuffer *buffer, const void *bytes, size_t size, bool lasting) {
    bool allocated = allocate(buffer, size, bytes, lasting ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    buffer->written = buffer->size;
    return allocated;
}

bool pw_buffer_grow(PwBuffer *buffer, size_t size) {
    assert(buffer->size <= size);
    PwBuffer larger = {.written = buffer->written};
    if (!allocate(&larger, size, NULL, GL_STATIC_DRAW)) {
        pw_buffer_free(&larger);
        return false;
    }
    if (buffer->written) {
        glBindBuffer(GL_COPY_READ_BUFFER, buffer->name);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)buffer->written);
    }
    pw_buffer_free(buffer);
    *buffer = larger;
    return true;
}

void pw_buffer_writes_free(PwBufferWrites *writes) {
    pw_array_free(&writes->ranges);
    pw_array_free(&writes->bytes);
}

void *pw_buffer_writes_add(PwBufferWrites *writes, size_t at, size_t size) {
    size_t count = writes->ranges.count;
    if (!count || writes->ranges.items[count - 1].at + writes->ranges.items[count - 1].size != at)
        pw_array_push(&writes->ranges, (PwByteRange){at, 0});
    writes->ranges.items[writes->ranges.count - 1].size += size;
    pw_array_reserve(&writes->bytes, writes->bytes.count + size);
    writes->bytes.count += size;
    return &writes->bytes.items[writes->bytes.count - size];
}

// Some drivers make glBufferSubData wait for every draw that reads what it overwrites. So such bytes go into a new
// buffer, and are copied from there in their turn among the draws.
void pw_buffer_write(PwBuffer *buffer, PwBufferWrites *writes) {
    if (!writes->ranges.count) return;
    PwBuffer staging = {0};
    bool overwrites = false;
    for (size_t i = 0; i < writes->ranges.count; i++) overwrites |= writes->ranges.items[i].at < buffer->written;
    bool staged = overwrites && allocate(&staging, writes->bytes.count, writes->bytes.items, GL_STREAM_DRAW);
    if (staged)
        glBindBuffer(GL_COPY_READ_BUFFER, staging.name);
    else
        pw_gl_counts.uploaded_bytes += writes->bytes.count;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    for (size_t i = 0, from = 0; i < writes->ranges.count; from += writes->ranges.items[i++].size) {
        PwByteRange range = writes->ranges.items[i];
        assert(range.at + range.size <= buffer->size);
        if (staged)
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from, (GLintptr)range.at,
                                (GLsizeiptr)range.size);
        else
            glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)range.at, (GLsizeiptr)range.size,
                            &writes->bytes.items[from]);
        buffer->written = PW_MAX(buffer->written, range.at + range.size);
    }
    pw_buffer_free(&staging);
    writes->ranges.count = writes->bytes.count = 0;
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

bool pw_texels_grow(PwTexelBuffer *texels, PwUnit unit, uint32_t capacity) {
    if (!pw_buffer_grow(&texels->buffer, capacity * sizeof(PwTexel))) return false;
    attach(texels, unit);
    return true;
}

void pw_texels_free(PwTexelBuffer *texels) {
    if (texels->texture) glDeleteTextures(1, &texels->texture);
    pw_buffer_free(&texels->buffer);
    *texels = (PwTexelBuffer){0};
}
