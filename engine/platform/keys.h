// Names for keys, by what the user's layout makes of them.
#pragma once
#include "platform/input.h"

typedef struct PwKeyboard PwKeyboard;

// GLFW must be initialised, and stay so until the keyboard is closed.
PwKeyboard *pw_keyboard_open(void);
void pw_keyboard_close(PwKeyboard *keyboard);

// Takes a key event as GLFW reports it. A key keeps the names of its press until it is released, whatever happens to
// the modifiers meanwhile. `modifiers` are GLFW's, locks included, and are brought up to date.
PwKey pw_keyboard_report(PwKeyboard *keyboard, int glfw_key, int scancode, bool down, int *modifiers);
// Forgets which keys are down, for when the window loses the focus.
void pw_keyboard_reset(PwKeyboard *keyboard);

// Lists the names that are words and not characters. NULL past the last.
const char *pw_named_key(size_t index);
