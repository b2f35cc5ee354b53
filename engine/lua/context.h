// What the bindings work on. One pointer to it lies in the extra space of every Lua thread.
#pragma once
#include "render/compositor.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct PwContext {
    PwScene *scene;
    PwCompositor *compositor; // NULL until something needs it; use pw_lua_compositor.
    PwViewDescs view_descs;
    struct PwLuaObjects *objects;
    struct PwEvents *events;
    struct PwWindow *window; // At most one of these two holds the OpenGL context.
    struct PwHeadless *headless;
} PwContext;

bool pw_context_init(PwContext *context, PwError *err);
// Call it after the Lua state is closed.
void pw_context_free(PwContext *context);

static inline PwContext *pw_lua_context(lua_State *L) { return *(PwContext **)lua_getextraspace(L); }
static inline PwScene *pw_lua_scene(lua_State *L) { return pw_lua_context(L)->scene; }

// The compositor, made on first use. Raises if there is no usable OpenGL.
PwCompositor *pw_lua_compositor(lua_State *L);
