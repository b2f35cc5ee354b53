// Meshes and images as Lua sees them.
//
// A mesh's `source` is a fingerprint (base/hash.h) of where its geometry came from, such as a file's path, stamp and
// part. Equal sources must mean equal geometry: a reload keeps the Mesh, edits and all, whose source is the same.
#pragma once
#include "formats/image.h"
#include "geometry/mesh.h"

#include <lua.h>

// Pushes a Mesh of its own on `geometry`, which is retained, for the library to give to pw.add. In a reload, an
// object that had a mesh of that source gets that one instead.
void pw_lua_push_new_mesh(lua_State *L, PwGeometry *geometry, uint64_t source);
// The same for a mesh that the script itself is given, as by pw.mesh.new. Its source is its contents.
void pw_lua_push_script_mesh(lua_State *L, PwGeometry *geometry);
// A new reference to the unedited geometry of `source`, or NULL if no mesh can give it any more. A cache that asks
// here need not hold geometries, which would make every first edit copy one.
PwGeometry *pw_lua_find_geometry(lua_State *L, uint64_t source);
// The pointer holds while the value stays on the stack.
PwMesh *pw_lua_check_mesh(lua_State *L, int index);

// Pushes a value that the `texture` property takes. `image` is retained.
void pw_lua_push_image(lua_State *L, PwImage *image);
// NULL unless the value is an image.
PwImage *pw_lua_test_image(lua_State *L, int index);
