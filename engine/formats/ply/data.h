// The properties of vertices and faces that have no meaning of their own, which become the mesh's named data.
#pragma once
#include "formats/ply/header.h"
#include "geometry/mesh_data.h"

// Gives the use PW_PLY_DATA to each property of the element that has none yet.
void pw_ply_bind_data(PwPlyElement *element);

// Makes room for a property's values, `width` in each row. A list's first row decides its width: if a later one has
// another, or the file is too short for that many, the list is no vector and is skipped from then on.
// False only if memory is short, with a failure recorded.
bool pw_ply_fit_data(const PwSource *source, PwPlyFormat format, const PwPlyElement *element, PwPlyProperty *property,
                     size_t width);

// Moves what has been read into the mesh. A property whose name is taken already is skipped instead.
void pw_ply_take_data(PwPlyElement *element, PwDomain domain, PwMeshData *data);
