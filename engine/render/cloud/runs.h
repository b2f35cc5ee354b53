// Which blocks of a cloud one draw needs: those in its region that are not clipped away, and not finer than it asks.
#pragma once
#include "geometry/cloud/cloud.h"
#include "render/clip_planes.h"
#include "render/subpass.h"

// The most points that are drawn of one cloud while the view moves.
#define PW_POINT_BUDGET 4000000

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

// Whether leaving out points that lie close to others keeps the look of the cloud. Where it does not, that is done only
// as far as the budget demands.
static inline bool pw_thins_unseen(const PwDrawable *drawable, PwSubpass subpass) {
    return !subpass.translucent && !drawable->props->shader;
}

static inline bool pw_cloud_may_be_thinned(const PwDrawable *drawable, PwSubpass subpass) {
    return pw_thins_unseen(drawable, subpass) || drawable->geometry->data.vertex_count > PW_POINT_BUDGET;
}

// Consecutive points, by their places.
typedef struct PwPointRun {
    uint32_t first, count;
} PwPointRun;

typedef PW_ARRAY(PwPointRun) PwPointRuns;

// Replaces `runs`, in the order of drawing. That does not depend on the region.
void pw_cloud_runs(const PwCloudView *view, PwPointRuns *runs);
// The same for a moving view. Sets view->detail, so that the runs keep within the budget.
void pw_cloud_thinned_runs(PwCloudView *view, PwPointRuns *runs);
