// Loops over Arrays of any type. They convert a block of numbers at a time, so each loop is written once, for doubles
// or for whole numbers, and is still simple enough for vector instructions.
#pragma once
#include "lua/arrays/array.h"

enum { PW_BLOCK = 1024 };

// Each converts the block that starts at number `first`, and returns how many numbers it has: 0 at the Array's end.
size_t pw_load_doubles(const PwLuaArray *array, size_t first, double out[PW_BLOCK]);
// For an Array of a whole type.
size_t pw_load_wholes(const PwLuaArray *array, size_t first, int64_t out[PW_BLOCK]);
