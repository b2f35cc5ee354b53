// The parts of pw_open_host. Each adds its functions to the table on top of the stack.
#pragma once
#include "lua/context.h"

void pw_open_window(lua_State *L);
void pw_open_input(lua_State *L);
void pw_open_files(lua_State *L);
void pw_open_watch(lua_State *L);
void pw_open_process(lua_State *L);
void pw_open_engines(lua_State *L);

// True if core.poll_input has something to return.
bool pw_lua_has_input(lua_State *L);

// Returns nil and the message, the way Lua's own functions report a failure that the caller expects.
static inline int pw_lua_soft_fail(lua_State *L, const char *message) {
    lua_pushnil(L);
    lua_pushstring(L, message);
    return 2;
}

// Registers a metatable that is its own table of methods.
static inline void pw_lua_define_handle(lua_State *L, const char *type_name, const luaL_Reg *methods) {
    luaL_newmetatable(L, type_name);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}
