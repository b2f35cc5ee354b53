// A Lua state on the fastest allocator that the build allows.
#pragma once
#include <lua.h>

// NULL if memory is short.
lua_State *pw_lua_new_state(void);

// Hands the memory that Lua has freed back to the system. That happens by itself only while Lua goes on allocating,
// so call this before a long sleep.
void pw_lua_trim_heap(void);
