// Vectors, rotations and colours: immutable in Lua. The checks take every form that a script may write, name the
// value as `what` in errors, and run no Lua code.
#pragma once
#include "base/color.h"
#include "geometry/transform.h"

#include <lua.h>

void pw_lua_push_vec3(lua_State *L, PwVec3 vector);
// A pw.vec3, {x, y, z} or {x, y}, within PW_MAX_MAGNITUDE. `z` stands in for a missing third number.
void pw_lua_read_vec3(lua_State *L, int index, const char *what, double z, PwVec3 *to);
static inline PwVec3 pw_lua_check_vec3(lua_State *L, int index, const char *what) {
    PwVec3 vector;
    pw_lua_read_vec3(L, index, what, 0, &vector);
    return vector;
}
// NULL unless the value is a pw.vec3.
const PwVec3 *pw_lua_test_vec3(lua_State *L, int index);

// Euler degrees from a vector, one angle about Z or a pw.quat.
PwVec3 pw_lua_check_rotation(lua_State *L, int index, const char *what);

void pw_lua_push_color(lua_State *L, PwColor color);
// A pw.color, a CSS name, "#rgb", "#rrggbb[aa]" or {r, g, b[, a]}.
PwColor pw_lua_check_color(lua_State *L, int index, const char *what);
// NULL unless the value is a pw.color.
const PwColor *pw_lua_test_color(lua_State *L, int index);

// Pushes the short decimal that was stored as this float, so that 0.1 reads back as 0.1.
void pw_lua_push_float(lua_State *L, float value);

// Each adds its constructor to the table on top of the stack.
void pw_open_vec3(lua_State *L);
void pw_open_quat(lua_State *L);
void pw_open_color(lua_State *L);
