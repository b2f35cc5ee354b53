// The connection to the X server or the Wayland compositor, where GLFW's own interface is not enough.
#pragma once
#include <stdbool.h>

// Call it before glfwInit, and the rest after.
void pw_display_choose(void);

// NULL unless GLFW uses Wayland.
struct wl_display *pw_display_wayland(void);

// Keeps a failed request or a broken connection from ending the program on the spot.
void pw_display_survive_errors(void);
// True once the connection has broken. From then on, calls to GLFW may hang or crash.
bool pw_display_lost(void);
