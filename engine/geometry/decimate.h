// The levels of detail of one patch, by meshoptimizer's edge collapse under a quadric error metric. Each level is made
// from the one before and keeps the patch's own vertices and normals, so its shading stays the same.
#pragma once
#include "geometry/geometry.h"

#define PW_LEVELS 2

// Finest first; NULL after the last.
typedef struct PwLevels {
    PwGeometry *geometries[PW_LEVELS];
    float errors[PW_LEVELS]; // How far each strays from the patch.
} PwLevels;

// A mesh of triangles that holds just those of `source`, with their normals and the same origin.
// `triangles` is NULL for the first `count`.
PwMeshData pw_copy_triangles(const PwGeometry *source, const uint32_t *triangles, uint32_t count);
// Takes over `patch`. No level has more than `most` triangles.
PwLevels pw_decimate(PwMeshData *patch, float crease_angle, uint32_t most);
void pw_levels_free(PwLevels *levels);
