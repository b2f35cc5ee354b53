// Coarser levels of detail for a geometry, so that a heavy mesh can be drawn quickly while the camera moves. They are
// made in the background, a patch at a time: faces by edge collapse (decimate.h) and lines by thinning (thin_lines.h).
// Each patch keeps its border, so neighbours at different levels meet without cracks.
#pragma once
#include "geometry/clusters.h"
#include "geometry/level.h"

// A patch is a node of the cluster tree at this level, or the whole of a smaller mesh.
#define PW_PATCH_LEVEL 4
#define PW_PATCH_CLUSTERS (1U << PW_PATCH_LEVEL * PW_BVH_FAN_BITS)
#define PW_LOD_TRIANGLES 4096 // At most, in a level of faces.

// Queues the patches that have no levels for that request yet, or have been painted since, unless the geometry is too
// small. The only levels that it frees are those that pw_lod_for has stopped giving. False if the geometry is being
// animated, and so must be asked again later.
bool pw_simplify_start(PwGeometry *geometry, const PwLodRequest *request);
// Stops unfinished work. Call it before changing anything in the geometry's data.
void pw_simplify_interrupt(PwGeometry *geometry);
bool pw_simplify_is_busy(void);

// The coarsest level of detail for a patch that is within `tolerance` of it, or NULL. It has the geometry's origin.
// Safe on any thread while the main one waits.
PwGeometry *pw_lod_for(const PwGeometry *geometry, const PwLodRequest *request, uint32_t patch, double tolerance);
