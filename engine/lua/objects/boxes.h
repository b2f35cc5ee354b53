// Shared values held by Lua, and Lua values held by C.
#pragma once
#include "lua/objects/state.h"

// Registers a type of box, like pw_lua_new_type.
void pw_lua_new_box_type(lua_State *L, const void *type, const char *name, const luaL_Reg *functions, int upvalues);
// Pushes the one box that holds `value`, or nil for NULL.
void pw_lua_push_box(lua_State *L, const void *type, void *value);
// The same, and the box takes the caller's reference over.
void pw_lua_give_box(lua_State *L, const void *type, void *value);
// NULL unless the value is a box of that type.
void *pw_lua_test_box(lua_State *L, int index, const void *type);

// Pushes an owner, which releases the shared value put in it when the running C function returns or raises.
void **pw_lua_new_owner(lua_State *L);

// A new reference to the Lua value at `index`. Runs no Lua code.
PwOpaque *pw_lua_new_opaque(lua_State *L, int index);
// Pushes nil for NULL.
void pw_lua_push_opaque(lua_State *L, const PwShared *opaque);

void pw_open_boxes(lua_State *L);
