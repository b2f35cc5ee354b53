// How far a triangle's colours and uvs end up from where they belong, as a quadric over position and value.
//
// Each channel is a linear function over a triangle. A wrong value counts as the distance to where that function has
// it. Where the function is nearly level there is no such place, and the difference itself counts, scaled to the
// triangle's size: the smaller triangles are on the screen, the less it shows.
#pragma once
#include "geometry/geometry.h"
#include "geometry/quadric.h"

enum { PW_PAINT_UV = 4, PW_PAINT_CHANNELS = 6 }; // Four of colour, then two of uv.

typedef struct PwPaint {
    float values[PW_PAINT_CHANNELS];
} PwPaint;

// The mesh has its paint by corner. What it lacks is 0.
PwPaint pw_paint_at(const PwMeshData *mesh, uint32_t corner);

// Zeroed, it has no triangles.
typedef struct PwPaintQuadric {
    PwQuadric position; // The terms without a value.
    struct {
        PwVec3 gradient;
        double offset, square;
    } channels[PW_PAINT_CHANNELS];
} PwPaintQuadric;

PwPaintQuadric pw_paint_quadric(const PwVec3 corners[3], const PwPaint paints[3]);
void pw_paint_quadric_add(PwPaintQuadric *sum, const PwPaintQuadric *more);
// Over position.weight, this is the mean squared error of having that paint at that place.
double pw_paint_quadric_sum(const PwPaintQuadric *quadric, PwVec3 place, const PwPaint *paint);

// From 0 to 1: how much it shows if the line moves between triangles that have these corners at one vertex.
double pw_seam_strength(const PwMeshData *mesh, uint32_t corner, uint32_t other);
