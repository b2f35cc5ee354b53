// What the bindings work on. One pointer to it lies in the extra space of every Lua thread.
#pragma once
#include "render/renderer.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct PwContext {
    PwScene *scene;
    PwRenderer *renderer; // NULL until something needs it; use pw_lua_renderer.
} PwContext;

static inline PwContext *pw_lua_context(lua_State *L) { return *(PwContext **)lua_getextraspace(L); }
static inline PwScene *pw_lua_scene(lua_State *L) { return pw_lua_context(L)->scene; }

// The renderer, made on first use. Raises if there is no usable OpenGL.
PwRenderer *pw_lua_renderer(lua_State *L);
