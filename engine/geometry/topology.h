// What touches what in a geometry.
#pragma once
#include "base/array.h"
#include "geometry/geometry.h"

// Both replace the contents of `out` with face indices, ascending.
void pw_faces_around(PwGeometry *geometry, uint32_t vertex, PwIndices *out);
// The faces that share an edge with `face`.
void pw_face_neighbours(PwGeometry *geometry, uint32_t face, PwIndices *out);

// The tables behind these, built on the first call: a list of faces or of segments for each vertex.
const PwIndexLists *pw_vertex_faces(PwGeometry *geometry);
const PwIndexLists *pw_vertex_segments(PwGeometry *geometry);

// Fills geometry->opposites: for side k of each triangle, the far vertex of the triangle across it, or PW_NONE on a
// border. Vertices at one position count as one here, so a texture seam is no border.
void pw_find_opposites(PwGeometry *geometry);
