// What vectors, rotations and colours have in common: a few named numbers that cannot be changed.
#pragma once
#include "lua/context.h"

typedef struct PwTupleType {
    PwTupleKind kind;
    const char *name;
    const char *fields; // A letter for each number.
    const char *advice; // For a script that assigns to a field.
    void (*push_field)(lua_State *L, const void *value, int field);
} PwTupleType;

// Registers the type with its operators and methods, and adds indexing, #, ==, unpack, tostring and `..` to them.
void pw_tuple_register(lua_State *L, const PwTupleType *type, const luaL_Reg *operators, const luaL_Reg *methods);
// Pushes a value of that type, for the caller to fill.
static inline void *pw_tuple_new(lua_State *L, const PwTupleType *type, size_t size) {
    void *value = lua_newuserdatauv(L, size, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_context(L)->tuples[type->kind].reference);
    lua_setmetatable(L, -2);
    return value;
}
// NULL unless the value at `index` has that type.
static inline void *pw_tuple_test(lua_State *L, int index, const PwTupleType *type) {
    return pw_lua_test_metatable(L, index, pw_lua_context(L)->tuples[type->kind].address);
}
// Raises unless the value at `index` has that type.
void *pw_tuple_check(lua_State *L, int index, const PwTupleType *type);
// The usual case of pw_tuple_read, and much quicker: true if the table is a list of three good numbers.
bool pw_tuple_read_three(lua_State *L, int index, double numbers[3]);
// Reads an Array, a list or a table with the type's fields as keys, and returns how many numbers it has.
// Raises unless they are the first `least` fields or more.
int pw_tuple_read(lua_State *L, int index, const PwTupleType *type, const char *what, int least, double numbers[4]);
