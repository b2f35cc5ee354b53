// The properties that show a mesh's named data, from Lua and to it: `color_by`, `warp` and `instances`.
#pragma once
#include "scene/document/operations.h"
#include "scene/fields/color_by.h"
#include "scene/fields/instances.h"
#include "scene/fields/warp.h"

#include <lua.h>

// As for pw_lua_read_value, each result is borrowed.
PwColorBy *pw_lua_read_color_by(lua_State *L, int index);
PwWarp *pw_lua_read_warp(lua_State *L, int index);
PwInstances *pw_lua_read_instance_table(lua_State *L, int index);

void pw_lua_push_color_by(lua_State *L, const PwColorBy *color_by);
void pw_lua_push_warp(lua_State *L, const PwWarp *warp);
void pw_lua_push_instance_table(lua_State *L, const PwInstances *instances);

// Each raises unless the mesh has data that the value can show. Either argument may be NULL.
void pw_lua_check_color_by(lua_State *L, const PwColorBy *color_by, const PwMesh *mesh);
void pw_lua_check_warp(lua_State *L, const PwWarp *warp, const PwMesh *mesh);

// Both, for the values that a patch gives. `mesh` is the one that the object has unless the patch gives another.
void pw_lua_check_patch_data(lua_State *L, const PwPatch *patch, const PwMesh *mesh);

// The colour at `i`, from 0, in a list of colours or an Array of them.
PwColor pw_lua_check_color_at(lua_State *L, int index, size_t i, const char *what);
// Raises that the mesh has no data of that name, in the first `domains` domains from `first` on.
_Noreturn void pw_lua_raise_no_data(lua_State *L, const PwMesh *mesh, const char *name, PwDomain first, int domains);

// Adds pw.color_map and its kin to the table on top of the stack, and color_scale to the objects' methods in it.
void pw_open_color_by(lua_State *L);
