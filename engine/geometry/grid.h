// Vertices that lie on a lattice, as surveyors store them: whole numbers of a step from an offset.
//
// The floats that are drawn are nearly always within half a step of the truth, and rounding them to the lattice gives
// it back exactly. So such a mesh needs no doubles beside its floats, which would take twice as much again.
#pragma once
#include "geometry/vector.h"

#include <stdint.h>

// A zeroed grid is none.
typedef struct PwGrid {
    PwVec3 step, offset;
    // Where the floats can be several steps out: the lowest byte of each whole number, which settles it. Else NULL.
    uint8_t (*low_bytes)[3];
} PwGrid;

static inline bool pw_grid_exists(const PwGrid *grid) { return grid->step.x != 0; }
// Whether its numbers are of a size that gives finite vertices.
bool pw_grid_is_sound(const PwGrid *grid);

// Where vertex `i` lies, given its position as floats have it.
PwVec3 pw_grid_vertex(const PwGrid *grid, uint32_t i, PwVec3 rounded);
