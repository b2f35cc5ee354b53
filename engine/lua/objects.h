// Objects as Lua sees them. One object is always the same Lua value.
#pragma once
#include "scene/props.h"

#include <lua.h>

// Pushes nil for slot 0. Allocates nothing.
void pw_lua_push_object(lua_State *L, PwSlot slot);
// Raises unless the value is an object that has not been removed. The slot holds until Lua code runs, and any Lua
// allocation can run a finaliser.
PwSlot pw_lua_check_object(lua_State *L, int index);
// Whether the value is an object, removed or not.
bool pw_lua_is_object(lua_State *L, int index);
// 0 unless the value is an object that has not been removed.
PwSlot pw_lua_test_object(lua_State *L, int index);
