// The two ways to hand a scene to OpenGL. Both draw the same meshlets with the same shaders, to the same pixels.
//
// On a software driver every triangle costs CPU time, so software/ does much work to send few. On a graphics card that
// work would be all that a frame costs, so hardware/ keeps what it can on the card and does next to none.
#pragma once
#include "render/batcher.h"
#include "render/cull.h"

struct PwGpu;
struct PwPeelWalk;
struct PwQueuedItem;

// One call of pw_draw.
typedef struct PwDrawJob {
    struct PwGpu *gpu;
    const PwDrawDesc *desc;
    const PwTarget *target;
    struct PwDrawn *drawn;
    PwCulling culling;
    size_t group;                  // The list is drawn in groups of about this many triangles.
    size_t left;                   // Triangles in the list that no group has come to yet.
    const struct PwPeelWalk *peel; // NULL unless the sorted phase is being peeled.
    PwTexel *constants;            // Of the group at hand.
} PwDrawJob;

// The first member of each submitter. The functions marked optional may be NULL.
typedef struct PwSubmitter {
    void (*free)(struct PwSubmitter *self);
    // Optional. Catches up with the scene for one view. If it returns another number than last time, objects that have
    // not changed may look different, where their depths tie.
    uint64_t (*follow)(struct PwSubmitter *self, const PwProjection *projection);
    // Optional. That view has gone.
    void (*forget)(struct PwSubmitter *self, PwViewId view);

    // Gathers the draw list and sets the job's `group`. It may draw some solids itself, and leave them off the list.
    bool (*begin)(struct PwSubmitter *self, PwDrawJob *job, PwError *err);
    // Optional. Has the last word on a draw item's constants. Called on any thread.
    void (*adapt)(const struct PwSubmitter *self, const PwDrawItem *item, PwTexel *constants, PwPipeline *pipeline);
    // Optional, both or neither. Whether it would draw a culled item by itself; and drawing `count` such items of the
    // queue, which are all of one subpass of one object.
    bool (*can_stream)(const struct PwGpu *gpu, const struct PwQueuedItem *queued);
    bool (*stream)(const PwDrawJob *job, uint32_t first, uint32_t count, PwError *err);
    // Optional. Called after each group.
    void (*after_group)(struct PwSubmitter *self, PwDrawJob *job);
    // Turns the batcher's packets into its stream.
    PwFeed feed;
    bool lights_vertices; // It is worth changing programs to light flat faces at their corners.
} PwSubmitter;
