#include "platform/window_state.h"

#include "platform/display.h"
#include "platform/os/clock.h"

#include <locale.h>
#include <math.h>
#include <string.h>
#include <uv.h>

static const char *last_problem(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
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
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "pickwire");
#endif
    return glfwCreateWindow((int)width, (int)height, "Pickwire", NULL, NULL);
}

PwWindow *pw_window_open(double width, double height, PwError *err) {
    pw_display_choose();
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
    // GLFW and the toolkits that it loads take on the user's locale, which would change how numbers and capitals are
    // read.
    setlocale(LC_ALL, "C");
    pw_display_survive_errors();
    glfwMakeContextCurrent(handle);
    // On Wayland a swap that waits for the display waits for as long as the window is hidden, and the program with it.
    glfwSwapInterval(pw_display_wayland() ? 0 : 1);
    PwWindow *window = pw_alloc(1, sizeof *window);
    window->handle = handle;
    pw_window_follow_size(window);
    pw_window_listen(window);
    return window;
}

void pw_window_close(PwWindow *window) {
    if (!window) return;
    pw_keyboard_close(window->keyboard);
    if (!pw_display_lost()) glfwTerminate();
    for (size_t i = 0; i < window->inputs.count; i++) free(window->inputs.items[i].paths);
    pw_array_free(&window->inputs);
    free(window);
}

bool pw_window_lost(const PwWindow *window) { return window && pw_display_lost(); }

void pw_window_show(PwWindow *window) {
    if (!pw_display_lost()) glfwShowWindow(window->handle);
}

void pw_window_set_current(const PwWindow *window, bool current) {
    if (!pw_display_lost()) glfwMakeContextCurrent(current ? window->handle : NULL);
}

PwGlProc pw_window_gl_function(const char *name) { return glfwGetProcAddress(name); }

void pw_window_wait(PwWindow *window, double seconds) {
    if (pw_display_lost()) return;
    if (seconds <= 0 || window->inputs.count || window->resized)
        glfwPollEvents();
    else if (isinf(seconds))
        glfwWaitEvents();
    else
        glfwWaitEventsTimeout(seconds);
    pw_window_check_size(window);
}

void pw_window_wake(void) { glfwPostEmptyEvent(); }

PwInputs *pw_window_inputs(PwWindow *window) { return &window->inputs; }

bool pw_window_exposed(const PwWindow *window) { return window->exposed; }

bool pw_window_take_uncovered(PwWindow *window) {
    bool uncovered = window->uncovered;
    window->uncovered = false;
    return uncovered;
}

bool pw_window_minimised(const PwWindow *window) { return window->minimised; }

// Limits frames to the display's rate where a swap does not wait, or a fast mouse would cause frames that nobody sees.
static void wait_for_refresh(PwWindow *window) {
    double early = window->last_swap + 1 / pw_window_refresh_rate() - pw_clock_seconds();
    if (early > 0) uv_sleep((unsigned)(early * 1000));
    window->last_swap = pw_clock_seconds();
}

void pw_window_swap(PwWindow *window) {
    if (pw_display_lost()) return;
    // A driver may keep a back buffer of the old size until this swap, and then only the next picture fills the window.
    window->exposed = window->old_buffer;
    window->old_buffer = false;
    glfwSwapBuffers(window->handle);
    if (pw_display_wayland() && !window->exposed) wait_for_refresh(window);
}

double pw_window_refresh_rate(void) {
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    enum { LEAST_RATE = 60 };
    return mode ? PW_MAX(mode->refreshRate, LEAST_RATE) : LEAST_RATE;
}

void pw_window_set_title(PwWindow *window, const char *title) {
    if (!pw_display_lost()) glfwSetWindowTitle(window->handle, title);
}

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
    if (shape == window->cursor_shape || pw_display_lost()) return;
    bool hidden = shape == GLFW_CURSOR_HIDDEN;
    GLFWcursor *old = window->cursor;
    window->cursor = shape && !hidden ? glfwCreateStandardCursor(shape) : NULL;
    window->cursor_shape = shape;
    glfwSetCursor(window->handle, window->cursor);
    glfwSetInputMode(window->handle, GLFW_CURSOR, hidden ? GLFW_CURSOR_HIDDEN : GLFW_CURSOR_NORMAL);
    if (old) glfwDestroyCursor(old);
}

const char *pw_window_clipboard(PwWindow *window) {
    const char *text = pw_display_lost() ? NULL : glfwGetClipboardString(window->handle);
    return text ? text : "";
}

void pw_window_set_clipboard(PwWindow *window, const char *text) {
    if (!pw_display_lost()) glfwSetClipboardString(window->handle, text);
}
