// A table of properties, as pw.add, obj:set and obj:clone take it.
#pragma once
#include "lua/objects/state.h"

// Pushes the table's texture, loaded, or nil. Call it first, since it may run Lua code.
void pw_lua_prepare_patch(lua_State *L, int index);
// Reads the table, or nil, at `index` into PwLuaObjects.patch, and returns that. `texture` is the index of what
// pw_lua_prepare_patch pushed. Runs no Lua code.
PwPatch *pw_lua_read_patch(lua_State *L, int index, int texture);
// Lets go of the values that were read.
void pw_lua_finish_reading(PwLuaObjects *objects);
