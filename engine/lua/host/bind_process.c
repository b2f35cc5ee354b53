// Child processes, for runtime/processes.lua.
#include "lua/host/host.h"
#include "platform/process.h"

static const char type_name[] = "pickwire.Process";

static PwProcess **check_process(lua_State *L) { return luaL_checkudata(L, 1, type_name); }

// process:done() -> true once it has exited and its output is in
static int l_done(lua_State *L) {
    const PwProcess *process = *check_process(L);
    lua_pushboolean(L, process && pw_process_done(process));
    return 1;
}

// process:result() -> code, standard output, standard error, whether there was too much of them
static int l_result(lua_State *L) {
    const PwProcess *process = *check_process(L);
    if (!process) return 0;
    lua_pushinteger(L, process->code);
    for (size_t i = 0; i < PW_COUNT(process->streams); i++)
        lua_pushlstring(L, process->streams[i].bytes.items, process->streams[i].bytes.count);
    lua_pushboolean(L, process->overflowed);
    return 4;
}

// process:signal("interrupt" | "terminate" | "kill")
static int l_signal(lua_State *L) {
    static const char *const names[] = {"interrupt", "terminate", "kill", NULL};
    PwProcess *process = *check_process(L);
    PwStop how = (PwStop)luaL_checkoption(L, 2, NULL, names);
    if (process) pw_process_stop(process, how);
    return 0;
}

// process:free()
static int l_free(lua_State *L) {
    PwProcess **process = check_process(L);
    if (*process) pw_process_free(*process);
    *process = NULL;
    return 0;
}

// core.spawn(list of strings, folder, detached) -> a process and its id, or nil and a message
static int l_spawn(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    PwProcessDesc desc = {.folder = luaL_optstring(L, 2, NULL), .detached = lua_toboolean(L, 3)};
    size_t count = lua_rawlen(L, 1);
    luaL_argcheck(L, count > 0, 1, "no program");
    desc.arguments = lua_newuserdatauv(L, (count + 1) * sizeof(char *), 0);
    for (size_t i = 0; i < count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, 1, (lua_Integer)i + 1) == LUA_TSTRING, 1, "expected strings");
        desc.arguments[i] = (char *)lua_tostring(L, -1); // The list keeps it alive.
        lua_pop(L, 1);
    }
    desc.arguments[count] = NULL;
    PwProcess **process = lua_newuserdatauv(L, sizeof(PwProcess *), 0);
    *process = NULL;
    luaL_setmetatable(L, type_name);
    PwError err;
    *process = pw_process_start(pw_lua_context(L)->events, &desc, &err);
    if (!*process) return pw_lua_soft_fail(L, err.message);
    lua_pushinteger(L, (*process)->handle.pid);
    return 2;
}

void pw_open_process(lua_State *L) {
    static const luaL_Reg methods[] = {{"done", l_done}, {"result", l_result}, {"signal", l_signal},
                                       {"free", l_free}, {"__gc", l_free},     {0}};
    pw_lua_define_handle(L, type_name, methods);
    lua_pushcfunction(L, l_spawn);
    lua_setfield(L, -2, "spawn");
}
