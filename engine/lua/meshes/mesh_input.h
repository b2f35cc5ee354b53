// Geometry from a script's tables.
#pragma once
#include "lua/objects/state.h"

// Reads {vertices, faces, lines, normals, uvs, colors} at `index`. With a `base`, what the table leaves out comes
// from there as long as it still fits. The result is borrowed from an owner that this leaves on the stack.
PwGeometry *pw_lua_read_geometry(lua_State *L, int index, const PwMesh *base);
// The vertices in such a description if it has nothing else, and they are as many as the mesh has; or else NULL.
// They are owned from the stack.
PwVertices *pw_lua_read_moved_vertices(lua_State *L, int index, const PwMesh *mesh);
