// Edge collapse that keeps a mesh's paint in place: its uvs, vertex colours and face colours. Debian 12's meshoptimizer
// measures only shape, so it would smear colours over any flat part and could not cross the seams of an atlas.
//
// Every error is a distance, so that one tolerance in pixels serves for all: how far the surface moves, how far a seam
// between two charts or two face colours moves, and how far a colour or a uv lies from the place that had it. The last
// is measured by quadrics over position and value (Hoppe, "New Quadric Metric for Simplifying Meshes with Appearance
// Attributes", 1999). A vertex always moves onto a neighbour, and a triangle never takes uvs from across a seam.
#pragma once
#include "geometry/geometry.h"

// The triangles that are left.
typedef struct PwCollapsed {
    uint32_t count;
    uint32_t *vertices;  // Three for each.
    uint32_t *corners;   // For each of those, the mesh's corner whose uv and colour it has. May be NULL.
    uint32_t *triangles; // The mesh's triangle that each one was. May be NULL.
    float error;         // The greatest of any collapse so far.
} PwCollapsed;

void pw_collapsed_free(PwCollapsed *collapsed);

typedef struct PwCollapser PwCollapser;

// The mesh has only triangles, no two vertices at one place, and its paint by corner. Its border stays as it is. If it
// is to be `even`, triangles stay as small as they can, and their size counts as an error. The collapser fills in
// *result and keeps it up to date; it and the mesh must outlive the collapser.
PwCollapser *pw_collapser_new(const PwGeometry *mesh, bool even, PwCollapsed *result);
void pw_collapser_free(PwCollapser *collapser);

// Goes on until no more than `wanted` triangles are left, or too few edges can collapse.
void pw_collapse(PwCollapser *collapser, uint32_t wanted);
