// Names for GLFW's keys.
#pragma once
#include <stddef.h>

// The name that the key has in the keyboard's present layout, or NULL if it has none. It holds until the next call.
const char *pw_key_name(int key, int scancode);
// Lists the names that are words and not characters. NULL past the last.
const char *pw_named_key(size_t index);
