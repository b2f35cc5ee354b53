// The user's keyboard layout, as the X server or the Wayland compositor has it. GLFW tells where a key is, but not that
// the user has made Caps Lock an Escape key, or what a key gives with AltGr.
#pragma once
#include <xkbcommon/xkbcommon.h>

typedef struct PwKeymap PwKeymap;

// GLFW must be initialised, and stay so until the keymap is closed.
PwKeymap *pw_keymap_open(void);
void pw_keymap_close(PwKeymap *keymap);

// The keymap in force, and in `layout` which of its layouts the user has chosen. It is borrowed until the next call or
// the next events. NULL if the display has given none.
struct xkb_keymap *pw_keymap_current(PwKeymap *keymap, xkb_layout_index_t *layout);
xkb_keycode_t pw_keymap_keycode(const PwKeymap *keymap, int scancode);
