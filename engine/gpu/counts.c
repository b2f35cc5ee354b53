#include "gpu/counts.h"

#include <glad/gl.h>

_Thread_local PwGlCounts pw_gl_counts;

static void before_call(const char *name, GLADapiproc function, int count, ...) {
    (void)name, (void)function, (void)count;
    pw_gl_counts.calls++;
}

// This replaces the loader's own, which would call glGetError every time.
static void after_call(void *result, const char *name, GLADapiproc function, int count, ...) {
    (void)result, (void)name, (void)function, (void)count;
}

void pw_gl_count_calls(void) {
    gladSetGLPreCallback(before_call);
    gladSetGLPostCallback(after_call);
}

PwGlCounts pw_gl_counts_since(PwGlCounts start) {
    return (PwGlCounts){.calls = pw_gl_counts.calls - start.calls,
                        .uploaded_bytes = pw_gl_counts.uploaded_bytes - start.uploaded_bytes,
                        .vertices = pw_gl_counts.vertices - start.vertices,
                        .waits = pw_gl_counts.waits - start.waits};
}
