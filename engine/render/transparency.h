// Keeps the nearest translucent layer on top, so that the picture shows what a pick finds.
//
// What blends is sorted by distance, far to near. That is wrong within a mesh and where objects cross, so one layer is
// peeled off for each pixel (Everitt, "Interactive Order-Independent Transparency", 2001). A first pass finds the
// nearest fragment, by the same depth test as the ID pass. The sorted things are then drawn without that fragment, and
// last it is drawn alone. Where sorting was right already, this changes nothing.
#pragma once
#include "gpu/target.h"
#include "render/draw_list.h"

struct PwGpu;

// The part that a subpass of the sorted phase plays in depth peeling.
typedef enum PwBlendRole {
    PW_BLEND_OCCLUDER, // It writes depth, so where it is nearest it is on top anyway.
    PW_BLEND_LAYER,
    PW_BLEND_COVERED, // A layer that can never be the nearest, such as the inside of a glass ball.
    // A label or a guide such as the grid. It never counts as the nearest layer, but goes on top of that where it is in
    // front. A label's faint edges would else take the place of the glass behind them, and a grid alone costs nothing.
    PW_BLEND_MARK,
} PwBlendRole;

static inline PwBlendRole pw_blend_role(const PwInherited *inherited, PwSubpass subpass) {
    if (!subpass.translucent) return PW_BLEND_OCCLUDER;
    if (subpass.covered) return PW_BLEND_COVERED;
    return subpass.kind == PW_SUBPASS_LABEL || (inherited->overlay && inherited->unpickable) ? PW_BLEND_MARK
                                                                                             : PW_BLEND_LAYER;
}

// What peeling keeps from one draw to the next. Zeroed, it is ready.
typedef struct PwPeeler {
    PwTarget nearest; // For each pixel, the draw order and the depth of the nearest translucent layer.
} PwPeeler;

void pw_peeler_free(PwPeeler *peeler);

typedef enum PwPeelStep { PW_PEEL_FIND, PW_PEEL_BEHIND, PW_PEEL_NEAREST, PW_PEEL_MARKS } PwPeelStep;

// One walk over the sorted phase. Whoever draws it needs `pass` alone, and hands the rest to the two functions below.
typedef struct PwPeelWalk {
    PwPass pass;
    PwPeelStep step;
    PwRect region; // Draw items that lie outside it are left out.
} PwPeelWalk;

// Whether a draw item that may touch `pixels` takes part in a walk.
bool pw_peel_draws(const PwPeelWalk *walk, const PwScene *scene, const PwDrawItem *item, PwRect pixels);
// Adapts a subpass's constants and pipeline to a walk. `place` is the subpass's in the order of drawing.
void pw_peel_apply(const PwPeelWalk *walk, const PwDrawable *drawable, PwSubpass subpass, uint32_t place,
                   PwTexel *constants, PwPipeline *pipeline);

typedef struct PwPeelDesc {
    const PwDrawDesc *draw;
    const PwTarget *target;
    const PwDrawTotals *totals; // Of the sorted phase at least.
    // Draws the sorted phase once, in order, into the framebuffer that is bound. It must not bind another.
    bool (*walk)(void *context, const PwPeelWalk *walk, PwError *err);
    void *context;
} PwPeelDesc;

// If this is false, drawing the sorted phase once gives the same picture.
bool pw_peel_is_needed(const struct PwGpu *gpu, const PwDrawDesc *desc, const PwDrawTotals *totals);
// Draws the sorted phase in several walks, after the phases before it. Leaves the draw's region begun on the target.
bool pw_peel(struct PwGpu *gpu, const PwPeelDesc *desc, PwError *err);
