// Sets of faces: growing one over a surface, and measuring them.
#pragma once
#include "geometry/topology.h"

// What stops a flood. Angles are in degrees, and 180 stops nothing.
typedef struct PwFloodLimits {
    double crease;           // The most by which a face may turn from the neighbour that it is reached from,
    double spread;           // and from the first face.
    const PwNumbers *values; // A row for each face, or NULL. A face must have the first face's.
} PwFloodLimits;

// Replaces the contents of `out` with the faces that can be reached from `first` across edges, ascending.
void pw_flood_faces(PwGeometry *geometry, uint32_t first, const PwFloodLimits *limits, PwIndices *out);

double pw_face_area(const PwGeometry *geometry, uint32_t face);
