// Lawson's flips, towards the constrained Delaunay triangulation: the one whose smallest angle is largest.
#include "geometry/polygon/contour.h"

#include "base/array.h"

#include <math.h>

// Rare outlines need a quadratic number of flips. They keep some slivers instead.
enum { FLIPS_PER_CORNER = 16 };

static uint32_t next_side(uint32_t side) { return side % 3 == 2 ? side - 2 : side + 1; }
static uint32_t previous_side(uint32_t side) { return side % 3 == 0 ? side + 2 : side - 1; }

// The diagonal runs from a to b, with c on its left and d on its right.
static bool flip_helps(PwPoint2 a, PwPoint2 b, PwPoint2 c, PwPoint2 d) {
    if (pw_turn(c, a, d) <= 0 || pw_turn(d, b, c) <= 0) return false;
    // The angles at c and d add up to over 180 degrees when the sine of their sum is negative.
    // The margin keeps four points on one circle from flipping back and forth.
    double first = pw_turn(a, b, c) * pw_corner_dot(a, d, b), second = pw_corner_dot(a, c, b) * pw_turn(b, a, d);
    return first + second < -1e-4 * (fabs(first) + fabs(second));
}

static bool try_flip(PwContour *contour, uint32_t side) {
    uint32_t twin = contour->twins[side], *corners = contour->corners;
    if (twin == PW_NO_TWIN) return false;
    uint32_t left = previous_side(side), right = previous_side(twin);
    const PwPoint2 *points = contour->points;
    if (!flip_helps(points[corners[side]], points[corners[twin]], points[corners[left]], points[corners[right]]))
        return false;
    corners[side] = corners[right];
    corners[twin] = corners[left];
    pw_contour_join(contour, side, contour->twins[right]);
    pw_contour_join(contour, twin, contour->twins[left]);
    pw_contour_join(contour, left, right);
    return true;
}

void pw_contour_flip_slivers(PwContour *contour) {
    PwIndices doubtful = {0};
    for (uint32_t side = 0; side < 3 * (contour->count - 2); side++)
        if (contour->twins[side] < side) pw_array_push(&doubtful, side);
    for (size_t flips_left = (size_t)FLIPS_PER_CORNER * contour->count; doubtful.count && flips_left;) {
        uint32_t side = doubtful.items[--doubtful.count], twin = contour->twins[side];
        if (!try_flip(contour, side)) continue;
        flips_left--;
        uint32_t around[] = {side, next_side(side), twin, next_side(twin)};
        for (size_t i = 0; i < PW_COUNT(around); i++) pw_array_push(&doubtful, around[i]);
    }
    pw_array_free(&doubtful);
}
