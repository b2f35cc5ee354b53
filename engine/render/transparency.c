#include "render/transparency.h"

#include "render/effects.h"
#include "render/labels.h"

enum { WORTH_READING_LAYER = 5000 }; // Triangles in view.

void pw_peeler_free(PwPeeler *peeler) { pw_target_free(&peeler->nearest); }

bool pw_peel_draws(const PwPeelWalk *walk, const PwScene *scene, const PwDrawItem *item, PwRect pixels) {
    if (pw_rect_is_empty(pw_rect_intersect(pixels, walk->region))) return false;
    PwBlendRole role = pw_blend_role(&pw_scene_placement(scene, item->slot)->inherited, item->subpass);
    switch (walk->step) {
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

void pw_peel_apply(const PwPeelWalk *walk, const PwDrawable *drawable, PwSubpass subpass, uint32_t place,
                   PwTexel *constants, PwPipeline *pipeline) {
    uint32_t order = constants[CONSTANTS_MAIN].bits[3] = draw_order_of(drawable, subpass, place);
    if (walk->step != PW_PEEL_FIND && order) pipeline->features |= PW_FEATURE_PEELED;
    if (walk->step >= PW_PEEL_NEAREST) constants[CONSTANTS_MAIN].bits[2] |= DRAW_NEAREST;
}

bool pw_peel_is_needed(const PwGpu *gpu, const PwDrawDesc *desc, const PwDrawTotals *totals) {
    return desc->pass == PW_PASS_COLOR && !pw_rect_is_empty(totals->peeled) && (totals->interleaved || gpu->plain);
}

static bool walk(const PwPeelDesc *desc, PwPeelStep step, PwError *err) {
    PwPeelWalk walk = {.pass = step == PW_PEEL_FIND ? PW_PASS_PEEL : PW_PASS_COLOR,
                       .step = step,
                       .region = step == PW_PEEL_BEHIND ? desc->draw->region : desc->totals->peeled};
    return desc->walk(desc->context, &walk, err);
}

bool pw_peel(PwGpu *gpu, const PwPeelDesc *desc, PwError *err) {
    PwTarget *nearest = &gpu->peeler.nearest;
    PwRect region = desc->draw->region;
    PwTargetDesc wanted = {.format = PW_FORMAT_IDS,
                           .width = desc->target->color.width,
                           .height = desc->target->color.height,
                           .with_depth = true};
    if (!pw_target_ensure(nearest, &wanted, err) || !pw_clear_at_least(gpu, nearest, region, 0, err) ||
        !walk(desc, PW_PEEL_FIND, err))
        return false;
    pw_target_begin(desc->target, region);
    pw_texture_bind(&nearest->color, PW_UNIT_NEAREST);
    if (!walk(desc, PW_PEEL_BEHIND, err)) return false;
    // What is left to draw lies no deeper than the nearest layer, so that layer's depth rules out most of a deep scene.
    if (!gpu->plain && gpu->device.software && desc->totals->elements >= WORTH_READING_LAYER) {
        pw_occlusion_read(&gpu->occlusion, nearest, desc->totals->peeled);
        pw_target_begin(desc->target, region);
    }
    return walk(desc, PW_PEEL_NEAREST, err) && walk(desc, PW_PEEL_MARKS, err);
}
