// Paths as scripts give them, and the notes that reloading takes of the files behind them.
#pragma once
#include <lua.h>

// The absolute path for the string at `index`; a relative one starts at the script's folder. Pushes the result.
const char *pw_lua_check_path(lua_State *L, int index);
// Call before reading a file, and when a cached copy stands in for it. If a script is loading, a change reloads it.
void pw_lua_depend(lua_State *L, const char *path);
// Call after writing a file, so that the change is not taken for a user's save.
void pw_lua_wrote(lua_State *L, const char *path);

// Adds resolve, depend, wrote, set_folder and observe_files to the table on top of the stack.
void pw_open_paths(lua_State *L);
