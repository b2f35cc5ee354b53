// What the parts of the Array's binding share.
//
// An Array is a window with a shape on a store, which is a Lua value that holds the numbers. Rows and slices are
// further windows on the same store, so they see each other's writes. Meshes and undo steps share the numbers but not
// the store: a write gives the store numbers of its own first.
#pragma once
#include "base/shape.h"
#include "lua/arrays.h"
#include "lua/context.h"

typedef struct PwLuaArray {
    PwNumbers **store; // The Array's user value keeps it alive.
    size_t offset;     // In numbers.
    PwScalar type;
    PwShape shape;
} PwLuaArray;

// NULL unless the value is an Array.
PwLuaArray *pw_lua_test_array(lua_State *L, int index);
// The same for a method's first argument, and it raises.
PwLuaArray *pw_lua_self_array(lua_State *L);
// Like pw_lua_give_array, with any shape that has as many numbers.
PwLuaArray *pw_lua_give_shaped(lua_State *L, PwNumbers *numbers, PwShape shape);
// Pushes an Array of zeros.
PwLuaArray *pw_lua_new_array(lua_State *L, PwScalar type, PwShape shape);
// Pushes a window on a part of the Array at `index`, from `offset` numbers into it.
void pw_lua_push_window(lua_State *L, int index, size_t offset, PwShape shape);
// A new reference to numbers that hold just what the Array shows, or NULL if memory is short.
PwNumbers *pw_lua_array_numbers(const PwLuaArray *array);
// Call it before writing. It may run finalisers.
void pw_lua_unshare_array(lua_State *L, PwLuaArray *array);

// The address of the number at `i`, counted from 0 over all dimensions. It holds until Lua code runs.
static inline char *pw_lua_array_at(const PwLuaArray *array, size_t i) {
    return (char *)(*array->store)->values + (array->offset + i) * pw_scalar_size(array->type);
}

// The number of a whole type, exactly.
static inline int64_t pw_whole_at(const void *bytes, PwScalar type) {
    int64_t whole;
    if (type != PW_I64) return (int64_t)pw_scalar_at(bytes, type);
    memcpy(&whole, bytes, sizeof whole);
    return whole;
}

// Stores the Lua value at `index`. False if it is no number, or one that a whole type does not hold.
bool pw_lua_put_scalar(lua_State *L, int index, void *bytes, PwScalar type);
// Raises for a value that pw_lua_put_scalar has refused.
_Noreturn void pw_lua_raise_scalar(lua_State *L, int index, const char *what, PwScalar type);
// A new reference to the numbers of a list or an Array in the given type, and their shape. Runs no Lua code.
PwNumbers *pw_lua_read_nested(lua_State *L, int index, const char *what, PwScalar type, PwShape *shape);
// Puts an Array in the place of a list at `index`. Its type is i64 if `whole`, and else f64.
PwLuaArray *pw_lua_check_array(lua_State *L, int index, const char *what, bool whole);

// Each adds to the table on top of the stack: the metatable, the methods, and for the rest pickwire.core.
void pw_open_array_operators(lua_State *L);
void pw_open_array_methods(lua_State *L);
void pw_open_new_array(lua_State *L);
void pw_open_array_changes(lua_State *L);
void pw_open_array_files(lua_State *L);
