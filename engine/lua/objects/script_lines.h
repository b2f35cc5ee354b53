// Which of a script's lines is running.
#pragma once
#include "lua/objects/state.h"

PwScriptLine pw_lua_script_line(lua_State *L);
// PwScriptHost.is_inserted, for a PwLuaObjects.
bool pw_lua_is_inserted(void *context);
