// Keeps the nearest translucent layer on top, so that the picture shows what a pick finds.
//
// What blends is sorted by distance, far to near. That is wrong within a mesh and where objects cross, so one layer is
// peeled off for each pixel (Everitt, "Interactive Order-Independent Transparency", 2001). A first pass finds the
// nearest fragment, by the same depth test as the ID pass. The sorted things are then drawn without that fragment, and
// last it is drawn alone. Where sorting was right already, this changes nothing.
#pragma once
#include "render/subpass.h"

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

// The walks over the sorted phase, in order.
typedef enum PwPeelStep { PW_PEEL_OFF, PW_PEEL_FIND, PW_PEEL_BEHIND, PW_PEEL_NEAREST, PW_PEEL_MARKS } PwPeelStep;

bool pw_peel_step_draws(PwPeelStep step, PwBlendRole role);
// Adapts a subpass's constants and pipeline to a step. `place` is the subpass's in the order of drawing.
void pw_peel_apply(PwPeelStep step, const PwDrawable *drawable, PwSubpass subpass, uint32_t place, PwTexel *constants,
                   PwPipeline *pipeline);
