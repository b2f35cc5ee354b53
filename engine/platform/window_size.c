// The window's size and scale. The window manager has the last word on both.
#include "platform/display.h"
#include "platform/os/clock.h"
#include "platform/window_state.h"

#include <math.h>

static void measure(PwWindow *window) {
    int width = 0, height = 0, units = 0;
    float scale = 1;
    if (pw_display_lost()) return;
    glfwGetFramebufferSize(window->handle, &width, &height);
    glfwGetWindowSize(window->handle, &units, NULL);
    glfwGetWindowContentScale(window->handle, &scale, NULL);
    if (pw_display_lost()) return; // GLFW's sizes are then not valid.
    if (scale <= 0) scale = 1;
    window->size = (PwWindowSize){width / (double)scale, height / (double)scale, scale};
    // The two sizes are asked one after the other, so while the user resizes they may be of different moments.
    double ratio = units > 0 ? (double)width / units : 1;
    window->pixels_per_unit = ratio > (1 + scale) / 2 ? scale : 1;
}

// One change can call back several times, and in between GLFW has the new scale with the old number of pixels. So the
// callbacks only take a note, and the window is measured when they are over.
static void on_resize(GLFWwindow *handle, int width, int height) {
    (void)width;
    (void)height;
    PwWindow *window = glfwGetWindowUserPointer(handle);
    window->resized = true;
}

static void on_rescale(GLFWwindow *handle, float x_scale, float y_scale) {
    (void)x_scale;
    (void)y_scale;
    on_resize(handle, 0, 0);
}

void pw_window_follow_size(PwWindow *window) {
    window->reported_size = pw_window_size(window);
    glfwSetFramebufferSizeCallback(window->handle, on_resize);
    glfwSetWindowContentScaleCallback(window->handle, on_rescale);
}

void pw_window_report_size(PwWindow *window) {
    window->reported_size = window->size;
    pw_array_push(&window->inputs,
                  (PwInput){.type = PW_INPUT_RESIZE, .time = pw_clock_seconds(), .size = window->size});
}

void pw_window_check_size(PwWindow *window) {
    if (!window->resized) return;
    window->resized = false;
    window->exposed = window->old_buffer = true;
    PwWindowSize old = window->reported_size, size = pw_window_size(window);
    if (size.width != old.width || size.height != old.height || size.scale != old.scale) pw_window_report_size(window);
}

PwWindowSize pw_window_size(PwWindow *window) {
    measure(window);
    return window->size;
}

void pw_window_ask_size(PwWindow *window, double width, double height) {
    if (pw_display_lost()) return;
    // On Wayland a window sizes itself, and it is a protocol error for a maximised one to do so.
    if (pw_display_wayland() && glfwGetWindowAttrib(window->handle, GLFW_MAXIMIZED)) return;
    double units = window->size.scale / window->pixels_per_unit;
    glfwSetWindowSize(window->handle, (int)fmax(round(width * units), 1), (int)fmax(round(height * units), 1));
    window->resized = true;
}
