// The normals that other programs are given, so that they shade a mesh as Pickwire does.
#pragma once
#include "geometry/normals.h"

// The glTF vertices of a mesh's faces. A glTF vertex has one normal, so a vertex on a crease becomes several.
typedef struct PwShadedVertices {
    uint32_t count;
    uint32_t *corners;  // The glTF vertex of each face corner, unless that is the mesh's own vertex or `by_corner`.
    uint32_t *vertices; // The mesh's vertex of each glTF vertex; there if `corners` is.
    PwPackedNormal *normals; // NULL if every face is flat, which is how glTF shades a mesh with no normals.
    bool by_corner;          // There is a glTF vertex for each face corner.
} PwShadedVertices;

// `by_corner` says that something else differs between the corners at a vertex. False when memory is short. Free the
// result whatever happens.
bool pw_shade_vertices(PwShadedVertices *out, PwGeometry *geometry, float crease_angle, bool by_corner);
void pw_shaded_vertices_free(PwShadedVertices *shaded);
