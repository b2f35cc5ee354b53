#include "gpu/device.h"

#include "base/memory.h"
#include "gpu/counts.h"

#include <glad/gl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The addresses of OpenGL's functions serve every context. They are loaded only while no device is open, because an
// open one may be calling them on another thread.
static atomic_int open_devices;

static bool asked_for(const char *word) {
    const char *words = getenv("PICKWIRE_GL");
    return words && strstr(words, word);
}

static void GLAD_API_PTR on_debug_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                          const GLchar *message, const void *user) {
    (void)id, (void)severity, (void)length, (void)user;
    if (source == GL_DEBUG_SOURCE_SHADER_COMPILER) return; // A script's shader may be wrong; that is reported to it.
    if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR &&
        type != GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR && type != GL_DEBUG_TYPE_PORTABILITY)
        return;
    fprintf(stderr, "pickwire: OpenGL reports: %s\n", message);
    abort();
}

static int limit(GLenum name, int promised) {
    GLint value = promised;
    if (!asked_for("minimum")) glGetIntegerv(name, &value);
    return value;
}

static bool is_software(const char *name) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software Renderer", "Basic Render"};
    for (size_t i = 0; i < PW_COUNT(names); i++)
        if (strstr(name, names[i])) return true;
    return false;
}

// Four are what every card does quickly. Lines, points and flat objects need a shader that runs for each of them.
static int usable_samples(void) {
    int samples = PW_MIN(limit(GL_MAX_COLOR_TEXTURE_SAMPLES, 1), limit(GL_MAX_DEPTH_TEXTURE_SAMPLES, 1));
    samples = PW_MIN(samples, limit(GL_MAX_INTEGER_SAMPLES, 1));
    return GLAD_GL_ARB_sample_shading && GLAD_GL_ARB_gpu_shader5 && samples >= 4 ? 4 : 0;
}

bool pw_device_open(PwDevice *device, PwGlLoader loader, PwError *err) {
    if (!open_devices) pw_gl_count_calls();
    if (!open_devices && gladLoadGL(loader) < GLAD_MAKE_VERSION(3, 3))
        return pw_fail(err, "the graphics driver lacks OpenGL 3.3");
    if (asked_for("debug")) {
        if (!GLAD_GL_KHR_debug) return pw_fail(err, "PICKWIRE_GL asks for debug output, which this driver lacks");
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(on_debug_message, NULL);
    }
    snprintf(device->name, sizeof device->name, "%s", (const char *)glGetString(GL_RENDERER));
    device->software = is_software(device->name) && !asked_for("hardware");
    device->max_texels = (uint32_t)limit(GL_MAX_TEXTURE_BUFFER_SIZE, 65536);
    device->max_image_side = limit(GL_MAX_TEXTURE_SIZE, 1024);
    device->samples = device->software ? 0 : usable_samples();
    device->snap = ldexpf(1, -limit(GL_SUBPIXEL_BITS, 4));
    GLfloat point_sizes[2];
    glGetFloatv(GL_POINT_SIZE_RANGE, point_sizes);
    device->max_point_size = asked_for("minimum") ? 1 : point_sizes[1];
    // OpenGL does not tell how much memory a card has. A software driver's would only be a second copy.
    device->point_memory = device->software ? 0 : asked_for("minimum") ? 1 << 20 : 1 << 30;
    // A driver must take a viewport as large as its display, so this one has no small minimum to force.
    GLint side, viewport[2];
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    device->max_target_side = PW_MIN(side, PW_MIN(viewport[0], viewport[1]));

    open_devices++;
    device->trash = pw_trash_new();
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDisable(GL_DITHER);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return true;
}

void pw_device_close(PwDevice *device) {
    pw_trash_empty(device->trash);
    pw_release(device->trash);
    open_devices--;
}

void pw_device_flush(void) { glFlush(); }

void pw_device_finish(void) {
    pw_gl_counts.waits++;
    glFinish();
}

static void set_enabled(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

void pw_device_apply(PwRasterState state) {
    static const GLenum tests[] = {GL_LEQUAL, GL_LESS,     GL_EQUAL,  GL_GREATER,
                                   GL_GEQUAL, GL_NOTEQUAL, GL_ALWAYS, GL_NEVER};
    set_enabled(GL_DEPTH_TEST, state.depth_tested);
    set_enabled(GL_FRAMEBUFFER_SRGB, !state.encoded);
    set_enabled(GL_BLEND, state.blended);
    set_enabled(GL_CULL_FACE, state.culled);
    set_enabled(GL_POLYGON_OFFSET_FILL, state.bias != 0);
    glDepthFunc(tests[state.depth_test]);
    glDepthMask(state.depth_written);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glPolygonOffset(-state.bias, 0);
}

void pw_device_write_color(bool on) { glColorMask(on, on, on, on); }

void pw_device_mix(float weight) {
    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, weight);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
}
