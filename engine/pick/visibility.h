// Whether a point of an object can be seen, though it may be far smaller than a pixel.
#pragma once
#include "pick/hit.h"

typedef struct PwVisibility {
    PwView *view;
    PwFilter filter;
    const PwOcclusion *depth; // Of the ID buffer.
} PwVisibility;

// Updates the ID buffer and reads its depth, for points that lie in `region`. Both hold until the next draw.
bool pw_visibility_open(PwVisibility *visibility, PwView *view, PwRect region, PwFilter filter, PwError *err);

// Whether a view-space point of an object lies between the near and far planes and is not clipped away.
bool pw_is_present(const PwScene *scene, const PwDrawable *drawable, PwVec3 seen);
// Whether nothing hides it, besides. Safe on any thread once the meshes in the region have their clusters.
bool pw_is_visible(const PwVisibility *visibility, const PwDrawable *drawable, PwVec3 seen);
