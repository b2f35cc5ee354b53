// The levels of detail of one patch of triangles, by edge collapse under a quadric error metric: meshoptimizer's for a
// plain patch, and collapse.h's for one whose colours or uvs have to stay in place. Each level is made from the one
// before and keeps the patch's own vertices and normals, so its shading stays the same.
#pragma once
#include "geometry/level.h"

// No level has more than `most` triangles.
PwLevels pw_decimate(const PwPatch *patch, const PwLodRequest *request, uint32_t most);
