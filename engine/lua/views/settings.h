// The Lua values of the window, of views and of cameras. Each stands for a struct of settings.
#pragma once
#include "lua/objects/state.h"
#include "lua/views.h"

#define PW_RANGE_ERROR "the camera's near must be less than its far, and they are %g and %g"

typedef struct PwSettingsHandle {
    const PwSettingsType *type; // Its address is also the key of the value's metatable.
    PwViewId view;              // 0 for the window.
} PwSettingsHandle;

// Registers the metatable for a type, with the properties, `set` and these methods. Under the name `partner`, unless
// that is NULL, a value gives its user value: a view its camera, and a camera its view.
void pw_lua_new_settings_type(lua_State *L, const PwSettingsType *type, const char *name, const luaL_Reg *methods,
                              const char *partner);
void pw_lua_push_settings(lua_State *L, PwSettingsHandle handle);
// The view of the value at 1, which must be of that type. Raises if the view has been removed.
PwDocumentView *pw_lua_check_own_view(lua_State *L, const PwSettingsType *type, const char *name);

// Raises unless the table at `index` can be assigned. A handle of a view with no id stands for a new view.
void pw_lua_check_settings(lua_State *L, int index, PwSettingsHandle handle);
// Assigns a table that has been checked.
void pw_lua_apply_settings(lua_State *L, int index, PwSettingsHandle handle);

void pw_open_camera_type(lua_State *L);
