// The program's one window, with an OpenGL 3.3 core context. Main thread only, but for pw_window_wake.
#pragma once
#include "base/error.h"
#include "platform/gl_loader.h"
#include "platform/input.h"

typedef struct PwWindow PwWindow;

// The window starts hidden, so that a script can size and name it first. Its context is current. NULL on failure.
PwWindow *pw_window_open(double width, double height, PwError *err);
void pw_window_close(PwWindow *window);
// True once the X server or the Wayland compositor has gone. The other functions then do nothing. `window` may be NULL.
bool pw_window_lost(const PwWindow *window);
void pw_window_show(PwWindow *window);
// Makes its context current on this thread, or releases it.
void pw_window_set_current(const PwWindow *window, bool current);
PwGlProc pw_window_gl_function(const char *name);

// Handles what has arrived, first waiting up to `seconds` (which may be 0 or INFINITY) for something to arrive.
void pw_window_wait(PwWindow *window, double seconds);
// Ends a wait from any thread.
void pw_window_wake(void);
// All input since the caller last emptied the list, in order.
PwInputs *pw_window_inputs(PwWindow *window);

// True when the system has lost the window's pixels, until a swap has brought them all back.
bool pw_window_exposed(const PwWindow *window);
// Whether the system has asked for it to be drawn again since the last call, as it does after a suspend.
bool pw_window_take_uncovered(PwWindow *window);
bool pw_window_minimised(const PwWindow *window);
void pw_window_swap(PwWindow *window);
// Pictures a second on the main monitor.
double pw_window_refresh_rate(void);

// The size that the window has now.
PwWindowSize pw_window_size(PwWindow *window);
// Adds the size as last measured to the input, though it may not have changed.
void pw_window_report_size(PwWindow *window);
// The window manager may grant this later, or never. A change comes as input.
void pw_window_ask_size(PwWindow *window, double width, double height);
void pw_window_set_title(PwWindow *window, const char *title);
// A name that the system has no shape for gives the arrow.
void pw_window_set_cursor(PwWindow *window, const char *name);
// Never NULL; holds until the next call.
const char *pw_window_clipboard(PwWindow *window);
void pw_window_set_clipboard(PwWindow *window, const char *text);
