// pw.camera and pw.window.
#pragma once
#include "lua/context.h"

// Call before drawing or picking: a camera that nobody has placed frames the scene when it is first used.
void pw_lua_settle_viewport(lua_State *L);
// Passes a change of title or size on to the real window, unless a script is still loading.
void pw_lua_update_window(lua_State *L);

static inline PwRenderer *pw_lua_settled_renderer(lua_State *L) {
    PwRenderer *renderer = pw_lua_renderer(L);
    pw_lua_settle_viewport(L);
    return renderer;
}
