// Which blocks of a cloud one draw needs: those in its region that are not clipped away, and not finer than it asks.
#pragma once
#include "geometry/cloud/cloud.h"
#include "render/clip_planes.h"
#include "render/subpass.h"

// A cloud as one draw sees it.
typedef struct PwCloudView {
    PwCloud *cloud;
    const PwDrawable *drawable;
    PwSubpass subpass;
    PwRect region;
    PwClipPlanes planes;
    double detail; // A block is left out if its spacing is under this times its nearest w. 0 keeps all.
} PwCloudView;

// Whether the blocks under a node add too little, if nothing of it is nearer to the camera than `closest`.
static inline bool pw_is_too_fine(const PwCloudView *view, PwBvhNode node, double closest) {
    const PwLens *lens = view->drawable->lens;
    return view->cloud->spacings[pw_first_block(node)] < view->detail * pw_lens_w(lens, -closest);
}

// Consecutive points, by their places.
typedef struct PwPointRun {
    uint32_t first, count;
} PwPointRun;

typedef PW_ARRAY(PwPointRun) PwPointRuns;

typedef enum PwHaste {
    PW_HASTE_NONE,    // All points are drawn.
    PW_HASTE_CHANGED, // Someone is waiting for the frame, so it is thinned if it has a great many points.
    PW_HASTE_MOVING,
} PwHaste;

// Sets view->detail, and replaces `runs`. They are in the order of drawing, which does not depend on the region.
void pw_cloud_runs(PwCloudView *view, PwHaste haste, PwPointRuns *runs);
