// The parts of a mesh from Arrays. Each function fills room for `array->count` entries, or raises and names the entry.
#pragma once
#include "base/numbers.h"
#include "geometry/mesh_data.h"

#include <lua.h>

// Rows of two or three numbers.
void pw_lua_convert_vectors(lua_State *L, const PwNumbers *array, const char *what, PwVec3 *out);
// Rows of three or four numbers.
void pw_lua_convert_colors(lua_State *L, const PwNumbers *array, const char *what, PwRgba *out);
// Rows of at least `least` vertex numbers of `data`. It allocates *lists, which starts zeroed, for the caller to free.
void pw_lua_convert_lists(lua_State *L, const PwNumbers *array, const char *what, uint32_t least,
                          const PwMeshData *data, PwIndexLists *lists);
