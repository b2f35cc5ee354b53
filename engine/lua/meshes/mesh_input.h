// Geometry from a script's tables.
#pragma once
#include "lua/objects/state.h"

// Reads {vertices, faces, lines, normals, uvs, colors} at `index`. With a `base`, what the table leaves out comes
// from there as long as it still fits. The result is borrowed from an owner that this leaves on the stack.
PwGeometry *pw_lua_read_geometry(lua_State *L, int index, const PwMesh *base);
