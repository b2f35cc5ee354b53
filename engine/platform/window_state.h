// Shared by window.c and window_input.c alone.
#pragma once
#include "platform/keys.h"
#include "platform/window.h"

#include <GLFW/glfw3.h>

struct PwWindow {
    GLFWwindow *handle;
    GLFWcursor *cursor;
    int cursor_shape;
    PwInputs inputs;
    double x, y; // The pointer as of the event being handled, in GLFW's units. Asking GLFW would give a later place.
    PwKeyboard *keyboard;
    int modifiers;
    bool exposed, minimised;
    int pixel_width, pixel_height;
    double scale;           // Pixels a point.
    double pixels_per_unit; // 1 on X11 and Windows; the scale on Wayland and macOS.
};

// Starts to collect the window's input and to follow its size.
void pw_window_listen(PwWindow *window);
