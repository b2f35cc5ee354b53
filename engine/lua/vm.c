#include "lua/vm.h"

#include "base/embedded.h"
#include "lua/core.h"
#include "lua/host/interrupt.h"
#include "lua/new_state.h"
#include "platform/os/memory.h"

#include <lualib.h>
#include <string.h>

#define EMBEDDED_ROOT "scripts/"

static int open_core(lua_State *L) {
    lua_newtable(L);
    pw_open_host(L);
    pw_open_objects(L);
    pw_open_models(L);
    pw_open_render(L);
    pw_open_pick(L);
    return 1;
}

// A searcher for `require`. The chunk's name starts with '=', which tells the library's lines from a script's.
static int search_embedded(lua_State *L) {
    const char *stem = luaL_gsub(L, luaL_checkstring(L, 1), ".", "/");
    const PwEmbedded *file = pw_embedded_find(lua_pushfstring(L, EMBEDDED_ROOT "%s.lua", stem));
    if (!file) file = pw_embedded_find(lua_pushfstring(L, EMBEDDED_ROOT "%s/init.lua", stem));
    if (!file) return 0;
    const char *chunk_name = lua_pushfstring(L, "=%s", file->name + strlen(EMBEDDED_ROOT));
    if (luaL_loadbufferx(L, file->begin, (size_t)(file->end - file->begin), chunk_name, "t")) return lua_error(L);
    return 1;
}

// core.embedded_files() -> the names of all files built into the program
static int l_embedded_files(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; pw_embedded_files[i].name; i++) {
        lua_pushstring(L, pw_embedded_files[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// core.embedded(name) -> the file's bytes, or nil
static int l_embedded(lua_State *L) {
    const PwEmbedded *file = pw_embedded_find(luaL_checkstring(L, 1));
    if (file)
        lua_pushlstring(L, file->begin, (size_t)(file->end - file->begin));
    else
        lua_pushnil(L);
    return 1;
}

// core.heap_size() -> bytes
static int l_heap_size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)pw_heap_size());
    return 1;
}

// The built-in modules come second, after package.preload, so that no file can stand in for one.
static void install_searcher(lua_State *L) {
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_getfield(L, -1, "searchers");
    for (lua_Integer i = luaL_len(L, -1); i >= 2; i--) {
        lua_rawgeti(L, -1, i);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushcfunction(L, search_embedded);
    lua_rawseti(L, -2, 2);
    lua_pop(L, 2);
}

static int run_command_line(lua_State *L) {
    static const luaL_Reg functions[] = {{"search_embedded", search_embedded},
                                         {"embedded", l_embedded},
                                         {"embedded_files", l_embedded_files},
                                         {"heap_size", l_heap_size},
                                         {"new_math", luaopen_math}, // With a random generator of its own.
                                         {0}};
    char **argv = lua_touserdata(L, 1);
    luaL_openlibs(L);
    install_searcher(L);
    luaL_requiref(L, "pickwire.core", open_core, false);
    luaL_setfuncs(L, functions, 0);

    lua_getglobal(L, "require");
    lua_pushliteral(L, "pickwire.app.cli");
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (int i = 0; argv[i]; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

int pw_vm_run(PwContext *context, char **argv) {
    lua_State *L = pw_lua_new_state();
    if (!L) return EXIT_FAILURE;
    *(PwContext **)lua_getextraspace(L) = context;
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, run_command_line);
    lua_pushlightuserdata(L, argv);
    int code = EXIT_FAILURE;
    if (lua_pcall(L, 1, 1, 1) == LUA_OK)
        code = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "pickwire: %s\n", lua_tostring(L, -1));
    pw_interrupts_stop();
    lua_close(L);
    return code;
}
