#include "gpu/readback.h"

#include <assert.h>
#include <glad/gl.h>

void pw_readback_cancel(PwReadback *readback) {
    if (readback->fence) glDeleteSync(readback->fence);
    readback->fence = NULL;
}

void pw_readback_free(PwReadback *readback) {
    pw_readback_cancel(readback);
    if (readback->buffer) glDeleteBuffers(1, &readback->buffer);
    *readback = (PwReadback){0};
}

void pw_readback_start(PwReadback *readback, const PwTarget *target, PwRect region) {
    assert(target->color.format == PW_FORMAT_IDS);
    pw_readback_cancel(readback);
    readback->color_bytes = pw_rect_area(region) * sizeof(uint32_t[2]);
    readback->depth_bytes = pw_rect_area(region) * sizeof(float);
    if (!readback->buffer) glGenBuffers(1, &readback->buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(readback->color_bytes + readback->depth_bytes), NULL,
                 GL_STREAM_READ);
    pw_target_pack(target, false, region, NULL, 0);
    pw_target_pack(target, true, region, (void *)readback->color_bytes, 0); // NOLINT(performance-no-int-to-ptr)
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    readback->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
}

bool pw_readback_take(PwReadback *readback, void *colors, float *depths) {
    if (!readback->fence || glClientWaitSync(readback->fence, 0, 0) == GL_TIMEOUT_EXPIRED) return false;
    pw_readback_cancel(readback);
    glBindBuffer(GL_COPY_READ_BUFFER, readback->buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)readback->color_bytes, colors);
    glGetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)readback->color_bytes, (GLsizeiptr)readback->depth_bytes, depths);
    return true;
}
