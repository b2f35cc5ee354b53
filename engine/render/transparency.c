#include "render/transparency.h"

#include "render/labels.h"

bool pw_peel_step_draws(PwPeelStep step, PwBlendRole role) {
    switch (step) {
    case PW_PEEL_FIND: return role == PW_BLEND_OCCLUDER || role == PW_BLEND_LAYER;
    case PW_PEEL_NEAREST: return role == PW_BLEND_LAYER;
    case PW_PEEL_MARKS: return role == PW_BLEND_MARK;
    default: return true;
    }
}

// A fragment is held back if it is no farther than the nearest layer and is drawn no earlier, which keeps the order
// of things in one plane. Order 0 is never held back, and a mark that lies in no such plane goes by depth alone.
static uint32_t draw_order_of(const PwDrawable *drawable, PwSubpass subpass, uint32_t place) {
    PwBlendRole role = pw_blend_role(drawable->inherited, subpass);
    if (role == PW_BLEND_OCCLUDER || role == PW_BLEND_COVERED) return 0;
    bool in_plane = subpass.kind == PW_SUBPASS_LABEL ? pw_label_is_square_on(drawable) : subpass.flat;
    return role == PW_BLEND_MARK && !in_plane ? UINT32_MAX : place + 1;
}

void pw_peel_apply(PwPeelStep step, const PwDrawable *drawable, PwSubpass subpass, uint32_t place, PwTexel *constants,
                   PwPipeline *pipeline) {
    uint32_t order = constants[CONSTANTS_MAIN].bits[3] = draw_order_of(drawable, subpass, place);
    if (step != PW_PEEL_FIND && order) pipeline->features |= PW_FEATURE_PEELED;
    if (step >= PW_PEEL_NEAREST) constants[CONSTANTS_MAIN].bits[2] |= DRAW_NEAREST;
}
