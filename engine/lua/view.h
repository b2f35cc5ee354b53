// pw.camera and pw.window.
#pragma once
#include <lua.h>

// Call before drawing or picking: a camera that nobody has placed frames the scene when it is first used.
void pw_lua_settle_view(lua_State *L);
// Passes a change of title or size on to the real window, unless a script is still loading.
void pw_lua_update_window(lua_State *L);
