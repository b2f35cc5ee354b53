// Rules out single triangles that cannot leave a fragment: those that are culled, hidden or between pixel centres. A
// graphics card does that faster than any CPU, but a software driver spends more on each than it takes to do it here.
#pragma once
#include "render/cull.h"

// A filter for PwCulling.
void pw_filter_triangles(const PwCulling *culling, const PwDrawable *drawable, const PwDrawItem *item,
                         const PwItemExtent *extent, PwCorners *corners, PwVisibleClusters *visible);
