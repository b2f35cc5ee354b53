// Views and their cameras, and pw.window.
#pragma once
#include "lua/context.h"
#include "scene/document/views/views.h"

// Pushes nil for 0.
void pw_lua_push_view(lua_State *L, PwViewId id);
// NULL unless the value is a view. Raises if it has been removed.
PwDocumentView *pw_lua_test_view(lua_State *L, int index);
PwDocumentView *pw_lua_check_view(lua_State *L, int index, const char *what);

// What the compositor has for the view at `index`, or NULL for nil.
PwView *pw_lua_drawn_view(lua_State *L, int index, PwCompositor *compositor);
// Passes a change of title or size on to the real window, unless a script is still loading.
void pw_lua_update_window(lua_State *L);
