// What touches what in a geometry.
#pragma once
#include "base/array.h"
#include "geometry/geometry.h"

typedef PW_ARRAY(uint32_t) PwIndices;

// Both replace the contents of `out` with face indices, ascending.
void pw_faces_around(PwGeometry *geometry, uint32_t vertex, PwIndices *out);
// The faces that share an edge with `face`.
void pw_face_neighbours(PwGeometry *geometry, uint32_t face, PwIndices *out);
