// Finds the points that lie in a triangle without looking at the rest.
#pragma once
#include "geometry/polygon/contour.h"

#include <stdbool.h>

typedef struct PwPointTree {
    const PwPoint2 *points;
    uint32_t count;
    struct PwPointKey *order;
    struct PwPointBox *boxes;
} PwPointTree;

typedef bool (*PwPointTest)(const void *context, uint32_t point);

// Borrows `points`.
PwPointTree pw_point_tree_build(const PwPoint2 *points, uint32_t count);
void pw_point_tree_free(PwPointTree *tree);
// Whether `test` holds for a point inside or on the counter-clockwise triangle.
bool pw_point_tree_any(const PwPointTree *tree, const PwPoint2 triangle[3], PwPointTest test, const void *context);
