// Watches on folders, for runtime/watcher.lua.
#include "lua/host/host.h"
#include "platform/folder_watch.h"

static const char type_name[] = "pickwire.FolderWatch";

// watch:take() -> the names that something has happened to since the last call, or nil
static int l_take(lua_State *L) {
    PwFolderWatch *watch = *(PwFolderWatch **)luaL_checkudata(L, 1, type_name);
    if (!watch || !watch->names.count) return 0;
    lua_newtable(L);
    for (size_t i = 0; i < watch->names.count; i++) {
        lua_pushstring(L, watch->names.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    pw_folder_watch_clear(watch);
    return 1;
}

// watch:stop()
static int l_stop(lua_State *L) {
    PwFolderWatch **watch = luaL_checkudata(L, 1, type_name);
    if (*watch) pw_folder_watch_stop(*watch);
    *watch = NULL;
    return 0;
}

// core.watch_folder(absolute_path) -> a watch, or nil and a message
static int l_watch_folder(lua_State *L) {
    const char *folder = luaL_checkstring(L, 1);
    PwFolderWatch **watch = lua_newuserdatauv(L, sizeof(PwFolderWatch *), 0);
    *watch = NULL;
    luaL_setmetatable(L, type_name);
    PwError err;
    *watch = pw_folder_watch_start(pw_lua_context(L)->events, folder, &err);
    return *watch ? 1 : pw_lua_soft_fail(L, err.message);
}

void pw_open_watch(lua_State *L) {
    static const luaL_Reg methods[] = {{"take", l_take}, {"stop", l_stop}, {"__gc", l_stop}, {0}};
    pw_lua_define_handle(L, type_name, methods);
    lua_pushcfunction(L, l_watch_folder);
    lua_setfield(L, -2, "watch_folder");
}
