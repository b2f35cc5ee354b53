// Sorts points along a Hilbert curve, and gives each a level of detail in an octree.
#pragma once
#include "geometry/bvh.h"

#define PW_CLOUD_LEVELS 64

// A point of level k lies in a cube of side `side` / 2^k together with a point of a lower level. So the points below
// any level are an even sample of all, and each such sample holds the coarser ones. The first point stands alone.
typedef struct PwPointLevels {
    uint32_t *points; // In the order of the curve.
    uint8_t *levels;  // For each of those.
    double side;
} PwPointLevels;

// The caller frees both arrays.
PwPointLevels pw_point_levels(const float (*positions)[3], uint32_t count);
