// A Lua state on the fastest allocator that the build allows.
#pragma once
#include <lua.h>

// NULL if memory is short.
lua_State *pw_lua_new_state(void);
