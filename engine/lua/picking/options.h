// The options that every kind of pick takes.
#pragma once
#include "pick/point.h"

#include <lua.h>

// Reads `tag` at `index` and `ignore` after it. What the filter needs is left on the stack.
PwFilter pw_lua_check_filter(lua_State *L, int index);
PwElementChoice pw_lua_check_element_choice(lua_State *L, int index);
