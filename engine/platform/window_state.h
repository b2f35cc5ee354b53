// Shared by window.c, window_input.c and window_size.c alone.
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
    bool uncovered;             // The system has asked for a picture.
    bool resized;               // GLFW has announced a change of size or scale that has not been measured yet.
    bool old_buffer;            // The size has changed since the last swap.
    double last_swap;           // On pw_clock_seconds.
    PwWindowSize size;          // As last measured.
    PwWindowSize reported_size; // As last sent as input.
    double pixels_per_unit;     // 1 on X11 and Windows; the scale on Wayland and macOS.
};

// Starts to collect the window's input.
void pw_window_listen(PwWindow *window);
void pw_window_follow_size(PwWindow *window);
// If the size or the scale has changed, adds that to the input. Call it outside GLFW's callbacks.
void pw_window_check_size(PwWindow *window);
