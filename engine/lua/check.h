// Checks of a script's arguments. Every error names the script's own line, however deep in the library it is raised.
// Nothing here runs Lua code, metamethods and finalisers included, unless it raises.
#pragma once
#include "scene/properties.h"

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>

// The format is printf's.
_Noreturn void pw_lua_raise(lua_State *L, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Raises "WHAT must be EXPECTED, not <the value at index>".
_Noreturn void pw_lua_raise_type(lua_State *L, int index, const char *what, const char *expected);
// Raises "unknown KIND <the value at index>" with the nearest of `names`, which ends with NULL.
_Noreturn void pw_lua_raise_unknown(lua_State *L, int index, const char *kind, const char *const names[]);
// The same, for the string keys of the `tables` on top of the stack.
_Noreturn void pw_lua_raise_unknown_key(lua_State *L, int index, const char *kind, int tables);
// For a method whose first argument is not of its type.
_Noreturn void pw_lua_raise_self(lua_State *L, int index, const char *type);

// Raises "not enough memory for WHAT" unless the scene may grow by `size` bytes.
void pw_lua_need_room(lua_State *L, size_t size, const char *what);

// The innermost running function that is a script's, not the library's; `frame` has what "Sl" asks for.
bool pw_lua_script_frame(lua_State *L, lua_Debug *frame);

// `what` names the value in errors, such as "radius" or "the face number".

// A number, not a string of digits, within PW_MAX_MAGNITUDE.
double pw_lua_check_number(lua_State *L, int index, const char *what);
double pw_lua_check_range(lua_State *L, int index, const char *what, double low, double high);
lua_Integer pw_lua_check_integer(lua_State *L, int index, const char *what, lua_Integer low, lua_Integer high);
bool pw_lua_check_boolean(lua_State *L, int index, const char *what);
// `length` may be NULL; a string with a zero byte in it is then refused.
const char *pw_lua_check_string(lua_State *L, int index, const char *what, size_t *length);
// The place of the string in `names`, which ends with NULL.
int pw_lua_check_choice(lua_State *L, int index, const char *what, const char *const names[]);
// The same, or -1 if the value is none of them.
int pw_lua_find_choice(lua_State *L, int index, const char *const names[]);

// Reads the table of options at `index`, which may also be nil or absent, and refuses any key that is not in `keys`
// (ended by NULL). Pushes one value for each key, in their order, nil where there is none. Returns the first's index.
int pw_lua_unpack_options(lua_State *L, int index, const char *what, const char *const keys[]);

// The userdata at `index` if its metatable is the one registered under `type`'s address, or else NULL.
void *pw_lua_test_type(lua_State *L, int index, const void *type);
// The same for a metatable's own address, which is quicker.
static inline void *pw_lua_test_metatable(lua_State *L, int index, const void *metatable) {
    void *value = lua_touserdata(L, index);
    if (!value || !lua_getmetatable(L, index)) return NULL;
    bool same = lua_topointer(L, -1) == metatable;
    lua_pop(L, 1);
    return same ? value : NULL;
}
// Registers a metatable, closed to scripts, under `type`'s address. `functions` get the `upvalues` on top of the
// stack, which the metatable replaces.
void pw_lua_new_type(lua_State *L, const void *type, const char *name, const luaL_Reg *functions, int upvalues);
// Pushes a zeroed userdata of that type. Like every allocation, it may run finalisers.
void *pw_lua_new_value(lua_State *L, const void *type, size_t size);
