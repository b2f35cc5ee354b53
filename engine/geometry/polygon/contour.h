// A polygon laid flat, and the two steps that cut one of any shape into well-formed triangles.
#pragma once
#include <stdint.h>

#define PW_NO_TWIN UINT32_MAX

typedef struct PwPoint2 {
    double x, y;
} PwPoint2;

// Side k of triangle t, numbered 3t + k, runs from its corner k to the next.
typedef struct PwContour {
    uint32_t count;
    PwPoint2 *points;  // Counter-clockwise.
    uint32_t *corners; // Three for each of the count - 2 triangles.
    uint32_t *twins;   // For each side, the side that runs the other way; PW_NO_TWIN on the outline itself.
} PwContour;

// Twice the area of the triangle: positive if it turns left at b.
static inline double pw_turn(PwPoint2 a, PwPoint2 b, PwPoint2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// The dot product of the two sides that meet at b: positive if the angle there is acute.
static inline double pw_corner_dot(PwPoint2 a, PwPoint2 b, PwPoint2 c) {
    return (a.x - b.x) * (c.x - b.x) + (a.y - b.y) * (c.y - b.y);
}

static inline void pw_contour_join(PwContour *contour, uint32_t side, uint32_t twin) {
    contour->twins[side] = twin;
    if (twin != PW_NO_TWIN) contour->twins[twin] = side;
}

// Fills `corners` and `twins`.
void pw_contour_clip_ears(PwContour *contour);
// Turns diagonals until the triangles are as far from slivers as the outline allows.
void pw_contour_flip_slivers(PwContour *contour);
