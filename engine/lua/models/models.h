// The parts of pw_open_models. Each adds its functions to the table on top of the stack.
#pragma once
#include <lua.h>

void pw_open_model_reading(lua_State *L);
void pw_open_model_writing(lua_State *L);
void pw_open_json(lua_State *L);
