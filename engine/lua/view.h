// pw.camera and pw.window.
#pragma once
#include <lua.h>

// Call before drawing or picking: a camera that nobody has placed frames the scene when it is first used.
void pw_lua_settle_view(lua_State *L);
