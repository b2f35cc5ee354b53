// Files and folders. Every function takes a script's path, and returns nil and a message when the system refuses.
#include "lua/host/host.h"
#include "lua/paths.h"
#include "platform/os/file.h"
#include "platform/os/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int refuse(lua_State *L, const char *verb, const char *path) {
    return pw_lua_soft_fail(L, lua_pushfstring(L, "cannot %s '%s': %s", verb, path, pw_file_cause()));
}

static int push_bytes(lua_State *L) {
    lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
    return 1;
}

// core.read(path) -> bytes
static int l_read(lua_State *L) {
    PwError err;
    size_t size = 0;
    char *bytes = pw_file_read(pw_lua_check_path(L, 1), &size, &err);
    if (!bytes) return pw_lua_soft_fail(L, err.message);
    lua_pushcfunction(L, push_bytes); // Protected, since the copy may not fit in memory.
    lua_pushlightuserdata(L, bytes);
    lua_pushinteger(L, (lua_Integer)size);
    int status = lua_pcall(L, 2, 1, 0);
    free(bytes);
    return status == LUA_OK ? 1 : lua_error(L);
}

// core.write(path, bytes) -> true
static int l_write(lua_State *L) {
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 2, &size);
    const char *path = pw_lua_check_path(L, 1);
    PwError err;
    if (!pw_file_write(path, bytes, size, &err)) return pw_lua_soft_fail(L, err.message);
    pw_lua_wrote(L, path);
    lua_pushboolean(L, true);
    return 1;
}

// core.stamp(path) -> a string that changes whenever the file does
static int l_stamp(lua_State *L) {
    PwFileStamp stamp = pw_file_stamp(pw_lua_check_path(L, 1));
    lua_pushlstring(L, (const char *)&stamp, sizeof stamp);
    return 1;
}

// core.stat(path) -> "file", "folder" or "other"; size; time of the last change. Or nil alone. Follows links.
static int l_stat(lua_State *L) {
    static const char *const kinds[] = {
        [PW_FILE_REGULAR] = "file", [PW_FILE_FOLDER] = "folder", [PW_FILE_OTHER] = "other"};
    PwFileInfo info = pw_file_info(pw_lua_check_path(L, 1), true);
    lua_pushstring(L, kinds[info.kind]);
    if (info.kind == PW_FILE_MISSING) return 1;
    lua_pushinteger(L, (lua_Integer)info.size);
    lua_pushnumber(L, info.modified);
    return 3;
}

static void append_name(void *L, const char *name) {
    lua_pushstring(L, name);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

// core.list(folder) -> the names in it, sorted
static int l_list(lua_State *L) {
    const char *path = pw_lua_check_path(L, 1);
    lua_newtable(L);
    return pw_folder_list(path, append_name, L) ? 1 : refuse(L, "list", path);
}

// core.read_link(path) -> what a symbolic link holds, or nil
static int l_read_link(lua_State *L) {
    char target[PW_PATH_SIZE];
    lua_pushstring(L, pw_path_read_link(pw_lua_check_path(L, 1), target) ? target : NULL);
    return 1;
}

// core.make_folder(path[, private]) -> true, once it and all above it exist. Only its owner can enter a private one.
static int l_make_folder(lua_State *L) {
    bool private = lua_toboolean(L, 2);
    const char *path = pw_lua_check_path(L, 1);
    for (const char *end = path; *end; lua_pop(L, 1)) {
        end += 1 + strcspn(end + 1, "/");
        const char *part = lua_pushlstring(L, path, (size_t)(end - path));
        if (!pw_folder_make(part, private && !*end)) return refuse(L, "make the folder", part);
    }
    lua_pushboolean(L, true);
    return 1;
}

// core.temporary_folder() -> the real path of a new folder that only this user can enter
static int l_temporary_folder(lua_State *L) {
    char path[PW_PATH_SIZE];
    if (!pw_folder_make_temporary(path)) return refuse(L, "make a folder in", path);
    lua_pushstring(L, path);
    return 1;
}

static int close_lock(lua_State *L) {
    luaL_Stream *stream = lua_touserdata(L, 1);
    return luaL_fileresult(L, fclose(stream->f) == 0, NULL);
}

// core.lock(path) -> a file handle that holds the lock until it is closed; or false, if another handle holds it
static int l_lock(lua_State *L) {
    const char *path = pw_lua_check_path(L, 1);
    luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
    stream->closef = NULL;
    luaL_setmetatable(L, LUA_FILEHANDLE);
    stream->f = pw_path_lock(path);
    if (!stream->f && errno != EWOULDBLOCK) return refuse(L, "lock", path);
    if (stream->f)
        stream->closef = close_lock;
    else
        lua_pushboolean(L, false);
    return 1;
}

void pw_open_files(lua_State *L) {
    static const luaL_Reg functions[] = {{"read", l_read},
                                         {"write", l_write},
                                         {"stamp", l_stamp},
                                         {"stat", l_stat},
                                         {"list", l_list},
                                         {"read_link", l_read_link},
                                         {"make_folder", l_make_folder},
                                         {"temporary_folder", l_temporary_folder},
                                         {"lock", l_lock},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
