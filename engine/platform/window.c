#include "platform/window_state.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

static const char *last_problem(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static int ignore_x_error(void *display, void *error) {
    (void)display;
    (void)error;
    return 0;
}

// Xlib ends the program on any failed request, and another program can cause one by closing in the middle of a drop or
// a paste. GLFW has loaded Xlib if it uses it.
static void survive_x_errors(void) {
    void *xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD);
    if (!xlib) return;
    void *(*set_handler)(int (*handler)(void *display, void *error));
    *(void **)&set_handler = dlsym(xlib, "XSetErrorHandler");
    if (set_handler) set_handler(ignore_x_error);
    dlclose(xlib);
}

static GLFWwindow *create(double width, double height) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    // The window only ever receives a finished picture.
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Pickwire");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "pickwire");
    return glfwCreateWindow((int)width, (int)height, "Pickwire", NULL, NULL);
}

PwWindow *pw_window_open(double width, double height, PwError *err) {
    if (!glfwInit()) {
        pw_fail(err, "cannot open a window (%s).\nWith no display, use 'pickwire render' or --headless.",
                last_problem());
        return NULL;
    }
    GLFWwindow *handle = create(width, height);
    if (!handle) {
        pw_fail(err, "no usable OpenGL (%s).\n" PW_GL_ADVICE, last_problem());
        glfwTerminate();
        return NULL;
    }
    survive_x_errors();
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    PwWindow *window = pw_alloc(1, sizeof *window);
    window->handle = handle;
    pw_window_listen(window);
    return window;
}

void pw_window_close(PwWindow *window) {
    if (!window) return;
    pw_keyboard_close(window->keyboard);
    glfwTerminate();
    for (size_t i = 0; i < window->inputs.count; i++) free(window->inputs.items[i].paths);
    pw_array_free(&window->inputs);
    free(window);
}

void pw_window_show(PwWindow *window) { glfwShowWindow(window->handle); }

PwGlProc pw_window_gl_function(const char *name) { return glfwGetProcAddress(name); }

void pw_window_wait(PwWindow *window, double seconds) {
    if (seconds <= 0 || window->inputs.count)
        glfwPollEvents();
    else if (isinf(seconds))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(seconds);
}

void pw_window_wake(void) { glfwPostEmptyEvent(); }

PwInputs *pw_window_inputs(PwWindow *window) { return &window->inputs; }

bool pw_window_exposed(const PwWindow *window) { return window->exposed; }

bool pw_window_minimised(const PwWindow *window) { return window->minimised; }

void pw_window_swap(PwWindow *window) {
    window->exposed = false;
    glfwSwapBuffers(window->handle);
}

double pw_window_refresh_rate(void) {
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    return mode ? PW_MAX(mode->refreshRate, 60) : 60;
}

PwWindowSize pw_window_size(const PwWindow *window) {
    return (PwWindowSize){window->pixel_width / window->scale, window->pixel_height / window->scale, window->scale};
}

void pw_window_set_size(PwWindow *window, double width, double height) {
    double units = window->scale / window->pixels_per_unit;
    glfwSetWindowSize(window->handle, (int)fmax(round(width * units), 1), (int)fmax(round(height * units), 1));
}

void pw_window_set_title(PwWindow *window, const char *title) { glfwSetWindowTitle(window->handle, title); }

static int cursor_shape(const char *name) {
    static const struct {
        const char *name;
        int shape;
    } shapes[] = {
        {"text", GLFW_IBEAM_CURSOR},       {"crosshair", GLFW_CROSSHAIR_CURSOR}, {"hand", GLFW_HAND_CURSOR},
        {"resize_x", GLFW_HRESIZE_CURSOR}, {"resize_y", GLFW_VRESIZE_CURSOR},    {"none", GLFW_CURSOR_HIDDEN},
#ifdef GLFW_RESIZE_ALL_CURSOR
        {"move", GLFW_RESIZE_ALL_CURSOR},
#else
        {"move", GLFW_HAND_CURSOR},
#endif
    };
    for (size_t i = 0; i < PW_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0) return shapes[i].shape;
    return 0;
}

void pw_window_set_cursor(PwWindow *window, const char *name) {
    int shape = cursor_shape(name);
    if (shape == window->cursor_shape) return;
    bool hidden = shape == GLFW_CURSOR_HIDDEN;
    GLFWcursor *old = window->cursor;
    window->cursor = shape && !hidden ? glfwCreateStandardCursor(shape) : NULL;
    window->cursor_shape = shape;
    glfwSetCursor(window->handle, window->cursor);
    glfwSetInputMode(window->handle, GLFW_CURSOR, hidden ? GLFW_CURSOR_HIDDEN : GLFW_CURSOR_NORMAL);
    if (old) glfwDestroyCursor(old);
}

const char *pw_window_clipboard(PwWindow *window) {
    const char *text = glfwGetClipboardString(window->handle);
    return text ? text : "";
}

void pw_window_set_clipboard(PwWindow *window, const char *text) { glfwSetClipboardString(window->handle, text); }
