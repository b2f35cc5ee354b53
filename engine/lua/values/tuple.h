// What vectors, rotations and colours have in common: a few named numbers that cannot be changed.
#pragma once
#include "lua/check.h"

typedef struct PwTupleType {
    const char *name;
    const char *fields; // A letter for each number.
    const char *advice; // For a script that assigns to a field.
    void (*push_field)(lua_State *L, const void *value, int field);
} PwTupleType;

// Registers the type with its operators and methods, and adds indexing, #, ==, unpack, tostring and `..` to them.
void pw_tuple_register(lua_State *L, const PwTupleType *type, const luaL_Reg *operators, const luaL_Reg *methods);
// Raises unless the value at `index` has that type.
void *pw_tuple_check(lua_State *L, int index, const PwTupleType *type);
// Reads the table at `index`, a list or one with the type's fields as keys, and returns how many numbers it has.
// Raises unless they are the first `least` fields or more.
int pw_tuple_read(lua_State *L, int index, const PwTupleType *type, const char *what, int least, double numbers[4]);
