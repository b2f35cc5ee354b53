// Arrays as Lua sees them, and numbers that a script gives as an Array or as a list.
//
// C sees any Array as `count` rows of `width` numbers: the dimensions after the first count as one.
#pragma once
#include "base/numbers.h"

#include <lua.h>

// Pushes an Array, which has one dimension if the width is 1, and else two. It takes the caller's reference over, and
// raises "not enough memory" for NULL. Others may hold the numbers too: a script's first write then copies them.
void pw_lua_give_array(lua_State *L, PwNumbers *numbers);
static inline void pw_lua_push_array(lua_State *L, PwNumbers *numbers) { pw_lua_give_array(L, pw_retain(numbers)); }

// None of the functions below runs Lua code, unless it raises.

bool pw_lua_is_array(lua_State *L, int index);
// False unless the value is an Array. *view borrows its memory until Lua code runs, and must not be retained.
bool pw_lua_view_array(lua_State *L, int index, PwNumbers *view);
// A new reference to the numbers of an Array, of a list of numbers, or of a list of equal rows (lists, vectors, colours
// or Arrays). A list gives f64. A whole Array is shared, not copied, and a later change to it does not reach the
// result.
PwNumbers *pw_lua_check_numbers(lua_State *L, int index, const char *what);

// For code that goes through a short list: whether the value is a table or an Array, and how many entries it has.
bool pw_lua_is_list(lua_State *L, int index, size_t *length);
// Pushes the entry of such a list at `i`, from 0 to below its length. Raises for an Array whose rows are not numbers.
void pw_lua_push_entry(lua_State *L, int index, size_t i);

// Pushes one number, as an integer if its type is whole.
void pw_lua_push_scalar(lua_State *L, const void *bytes, PwScalar type);

// Adds pw.array and its kin to the table on top of the stack.
void pw_open_arrays(lua_State *L);
