// What keeps a mesh from being a closed, consistently wound surface.
#pragma once
#include "geometry/topology.h"

typedef struct PwDefects {
    PwIndices borders;      // Two vertex indices for each edge that has one face,
    PwIndices non_manifold; // and for each that has more than two.
    PwIndices flipped;      // Faces wound against most of their shell, or all those of a solid that is inside out.
} PwDefects;

// Vertices at one position count as one, so a texture seam is no border.
PwDefects pw_find_defects(const PwGeometry *geometry);
void pw_defects_free(PwDefects *defects);
