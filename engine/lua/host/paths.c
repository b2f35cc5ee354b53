#include "lua/paths.h"

#include "lua/check.h"

#include <string.h>

static const char folder_key[] = "pickwire.paths.folder";
static const char depend_key[] = "pickwire.paths.depend";
static const char wrote_key[] = "pickwire.paths.wrote";

// Drops empty and "." parts. A ".." stays, because what it means depends on symbolic links.
static void add_parts(luaL_Buffer *buffer, const char *path) {
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        if (length != 1 || *path != '.') {
            luaL_addchar(buffer, '/');
            luaL_addlstring(buffer, path, length);
        }
        path += length;
    }
}

const char *pw_lua_check_path(lua_State *L, int index) {
    const char *path = pw_lua_check_string(L, index, "the path", NULL);
    if (!*path) pw_lua_raise(L, "the path is empty");
    bool has_folder = lua_getfield(L, LUA_REGISTRYINDEX, folder_key) == LUA_TSTRING;
    const char *folder = has_folder && *path != '/' ? lua_tostring(L, -1) : "";
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    add_parts(&buffer, folder);
    add_parts(&buffer, path);
    if (luaL_bufflen(&buffer) == 0) luaL_addchar(&buffer, '/');
    luaL_pushresult(&buffer);
    lua_remove(L, -2);
    return lua_tostring(L, -1);
}

static void tell(lua_State *L, const char *observer, const char *path) {
    luaL_checkstack(L, 2, NULL);
    if (lua_getfield(L, LUA_REGISTRYINDEX, observer) != LUA_TFUNCTION) {
        lua_pop(L, 1);
        return;
    }
    lua_pushstring(L, path);
    lua_call(L, 1, 0);
}

void pw_lua_depend(lua_State *L, const char *path) { tell(L, depend_key, path); }

void pw_lua_wrote(lua_State *L, const char *path) { tell(L, wrote_key, path); }

// core.resolve(path) -> the absolute path
static int l_resolve(lua_State *L) {
    pw_lua_check_path(L, 1);
    return 1;
}

// core.depend(path)
static int l_depend(lua_State *L) {
    pw_lua_depend(L, pw_lua_check_path(L, 1));
    return 0;
}

// core.wrote(path)
static int l_wrote(lua_State *L) {
    pw_lua_wrote(L, pw_lua_check_path(L, 1));
    return 0;
}

// core.set_folder(absolute_path): where relative paths start
static int l_set_folder(lua_State *L) {
    pw_lua_check_path(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, folder_key);
    return 0;
}

// core.observe_files(on_depend, on_wrote)
static int l_observe_files(lua_State *L) {
    lua_settop(L, 2);
    lua_setfield(L, LUA_REGISTRYINDEX, wrote_key);
    lua_setfield(L, LUA_REGISTRYINDEX, depend_key);
    return 0;
}

void pw_open_paths(lua_State *L) {
    static const luaL_Reg functions[] = {{"resolve", l_resolve},
                                         {"depend", l_depend},
                                         {"wrote", l_wrote},
                                         {"set_folder", l_set_folder},
                                         {"observe_files", l_observe_files},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
