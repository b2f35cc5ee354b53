// Rules out single triangles that cannot leave a fragment. See PwCulling.by_triangle.
#pragma once
#include "render/cull.h"

typedef struct PwTriangleFilter {
    const PwGeometry *geometry;
    const PwLens *lens;
    const PwOcclusion *occlusion; // NULL if depth is not to be trusted for this subpass.
    float rows[4][4];             // To pixels, whose centres are whole numbers; to depth; and to w.
    float rounding;               // What floats can be off by, in pixels at w = 1.
    float snap;
    float facing; // The sign of the area of a triangle that is drawn, or 0 for either.
    PwRect region;
} PwTriangleFilter;

void pw_triangle_filter_init(PwTriangleFilter *filter, const PwCulling *culling, const PwDrawable *drawable,
                             const PwDrawItem *item, const PwItemExtent *extent);
// A bit for each of up to 64 triangles that may show. None of them is closer to the camera than `closest`.
uint64_t pw_filter_triangles(const PwTriangleFilter *filter, PwCorners *corners, const uint32_t *triangles,
                             uint32_t count, float closest);
