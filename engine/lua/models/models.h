// The parts of pw_open_models. Each adds its functions to the table on top of the stack.
#pragma once
#include "formats/model.h"

#include <lua.h>

void pw_open_model_reading(lua_State *L);
void pw_open_model_writing(lua_State *L);
void pw_open_json(lua_State *L);

// Pushes them as a list.
void pw_lua_push_strings(lua_State *L, const PwStrings *strings);
