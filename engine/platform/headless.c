#include "platform/headless.h"

#include "base/memory.h"

#include <glad/egl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

struct PwHeadless {
    EGLDisplay display;
    EGLContext context;
};

// EGL gives every caller the same display, and ending it ends all its contexts, so it stays until the last has closed.
static struct {
    EGLDisplay display;
    size_t contexts;
} shared;

// Taken before glad learns of a display: it then forgets the extensions that belong to none.
typedef struct Platforms {
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display;
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint device_count;
    bool surfaceless;
} Platforms;

static EGLContext create_context(EGLDisplay display) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint version[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        return EGL_NO_CONTEXT;
    return eglCreateContext(display, config, EGL_NO_CONTEXT, version);
}

static bool start(PwHeadless *headless, EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) return false;
    EGLContext context = gladLoaderLoadEGL(display) ? create_context(display) : EGL_NO_CONTEXT;
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        if (!shared.contexts) eglTerminate(display);
        return false;
    }
    *headless = (PwHeadless){display, context};
    shared.display = display;
    shared.contexts++;
    return true;
}

static Platforms find_platforms(void) {
    Platforms platforms = {0};
    if (!GLAD_EGL_EXT_platform_base) return platforms;
    platforms.get_display = eglGetPlatformDisplayEXT;
    platforms.surfaceless = GLAD_EGL_MESA_platform_surfaceless;
    if (GLAD_EGL_EXT_platform_device && GLAD_EGL_EXT_device_enumeration)
        eglQueryDevicesEXT(MAX_DEVICES, platforms.devices, &platforms.device_count);
    return platforms;
}

// NVIDIA's driver offers devices only. With it beside Mesa, the surfaceless platform would be Mesa's software.
static bool start_on_any(PwHeadless *headless, const Platforms *platforms) {
    const char *software = getenv("LIBGL_ALWAYS_SOFTWARE");
    bool skip_devices = platforms->surfaceless && software && strcmp(software, "0") != 0;
    for (EGLint i = 0; i < platforms->device_count && !skip_devices; i++)
        if (start(headless, platforms->get_display(EGL_PLATFORM_DEVICE_EXT, platforms->devices[i], NULL))) return true;
    return platforms->surfaceless &&
           start(headless, platforms->get_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL));
}

PwHeadless *pw_headless_open(PwError *err) {
    PwHeadless headless;
    if (shared.contexts) {
        if (start(&headless, shared.display)) return pw_copy(&headless, 1, sizeof headless);
        pw_fail(err, "the graphics driver gives no further OpenGL context");
        return NULL;
    }
    if (!gladLoaderLoadEGL(EGL_NO_DISPLAY)) {
        pw_fail(err, "no usable OpenGL (libEGL or its driver is missing).\n" PW_GL_ADVICE);
        return NULL;
    }
    Platforms platforms = find_platforms();
    if (start_on_any(&headless, &platforms)) return pw_copy(&headless, 1, sizeof headless);
    pw_fail(err, "no usable OpenGL (no EGL driver offers version 3.3 without a display).\n" PW_GL_ADVICE);
    return NULL;
}

void pw_headless_set_current(const PwHeadless *headless, bool current) {
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, current ? headless->context : EGL_NO_CONTEXT);
}

void pw_headless_close(PwHeadless *headless) {
    if (!headless) return;
    pw_headless_set_current(headless, false);
    eglDestroyContext(headless->display, headless->context);
    if (!--shared.contexts) {
        eglTerminate(headless->display);
        eglReleaseThread();
    }
    free(headless);
}

PwGlProc pw_headless_gl_function(const char *name) { return eglGetProcAddress(name); }
