// Files and folders. Every function takes a script's path, and returns nil and a message when the system refuses.
#include "base/file.h"
#include "lua/host/host.h"
#include "lua/paths.h"
#include "platform/events.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

static uv_loop_t *loop_of(lua_State *L) { return &pw_lua_context(L)->events->loop; }

static int refuse(lua_State *L, const char *verb, const char *path, int status) {
    return pw_lua_soft_fail(L, lua_pushfstring(L, "cannot %s '%s': %s", verb, path, uv_strerror(status)));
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
    const char *path = pw_lua_check_path(L, 1);
    uv_fs_t request;
    bool found = uv_fs_stat(loop_of(L), &request, path, NULL) == 0;
    uv_stat_t status = request.statbuf;
    uv_fs_req_cleanup(&request);
    if (!found) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushstring(L, S_ISREG(status.st_mode) ? "file" : S_ISDIR(status.st_mode) ? "folder" : "other");
    lua_pushinteger(L, (lua_Integer)status.st_size);
    lua_pushnumber(L, (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9);
    return 3;
}

// core.list(folder) -> the names in it, sorted
static int l_list(lua_State *L) {
    const char *path = pw_lua_check_path(L, 1);
    lua_newtable(L);
    uv_fs_t request;
    int status = uv_fs_scandir(loop_of(L), &request, path, 0, NULL);
    uv_dirent_t entry;
    for (lua_Integer i = 1; status > 0 && uv_fs_scandir_next(&request, &entry) == 0; i++) {
        lua_pushstring(L, entry.name);
        lua_rawseti(L, -2, i);
    }
    uv_fs_req_cleanup(&request);
    return status < 0 ? refuse(L, "list", path, status) : 1;
}

// core.read_link(path) -> what a symbolic link holds, or nil
static int l_read_link(lua_State *L) {
    uv_fs_t request;
    bool is_link = uv_fs_readlink(loop_of(L), &request, pw_lua_check_path(L, 1), NULL) == 0;
    lua_pushstring(L, is_link ? request.ptr : NULL);
    uv_fs_req_cleanup(&request);
    return 1;
}

// core.make_folder(path[, private]) -> true, once it and all above it exist. Only its owner can enter a private one.
static int l_make_folder(lua_State *L) {
    bool private = lua_toboolean(L, 2);
    const char *path = pw_lua_check_path(L, 1);
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        const char *part = lua_pushlstring(L, path, (size_t)(end - path));
        struct stat status;
        int cause = mkdir(part, 0777) == 0 ? 0 : errno;
        if (cause && !(stat(part, &status) == 0 && S_ISDIR(status.st_mode)))
            return refuse(L, "make the folder", part, uv_translate_sys_error(cause));
        if (!cause) pw_file_sync_name(part);
        lua_pop(L, 1);
    }
    if (private) chmod(path, 0700);
    lua_pushboolean(L, true);
    return 1;
}

// core.temporary_folder() -> the real path of a new folder that only this user can enter
static int l_temporary_folder(lua_State *L) {
    char parent[PATH_MAX] = "", real[PATH_MAX];
    size_t size = sizeof parent;
    int status = uv_os_tmpdir(parent, &size);
    if (status == 0 && !realpath(parent, real)) status = uv_translate_sys_error(errno);
    if (status == 0) {
        uv_fs_t request;
        status = uv_fs_mkdtemp(loop_of(L), &request, lua_pushfstring(L, "%s/pickwire-XXXXXX", real), NULL);
        if (status == 0) lua_pushstring(L, request.path);
        uv_fs_req_cleanup(&request);
    }
    return status < 0 ? refuse(L, "make a folder in", parent, status) : 1;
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
    stream->f = fopen(path, "ae"); // Closed on exec, or a child would keep the lock after a crash.
    if (!stream->f) return refuse(L, "lock", path, uv_translate_sys_error(errno));
    stream->closef = close_lock;
    if (flock(fileno(stream->f), LOCK_EX | LOCK_NB) == 0) return 1;
    int cause = errno;
    (void)fclose(stream->f);
    stream->closef = NULL;
    if (cause != EWOULDBLOCK) return refuse(L, "lock", path, uv_translate_sys_error(cause));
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
