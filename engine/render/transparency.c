#include "render/transparency.h"

#include "render/effects.h"
#include "render/labels.h"

enum { WORTH_READING_LAYER = 5000 }; // Triangles in view.

static void free_layers(PwPeeler *peeler) {
    for (int i = 0; i < PW_DEEP_LAYERS; i++) pw_target_free(&peeler->layers[i]);
}

void pw_peeler_free(PwPeeler *peeler) {
    pw_target_free(&peeler->nearest);
    free_layers(peeler);
    for (int i = 0; i < PW_DEEP_LAYERS; i++) pw_query_free(&peeler->found[i]);
}

bool pw_peel_draws(const PwPeelWalk *walk, const PwScene *scene, const PwDrawItem *item, PwRect pixels) {
    if (pw_rect_is_empty(pw_rect_intersect(pixels, walk->region))) return false;
    return walk->roles >> pw_blend_role(&pw_scene_placement(scene, item->slot)->inherited, item->subpass) & 1;
}

// A label's depth is held in front of its plane, but it belongs in the slab of the flat things that it lies among.
static float depth_in_plane(const PwDrawable *drawable, PwSubpass label) {
    double depth = pw_lens_project(drawable->lens, pw_label_anchor(drawable)).z - (label.bias + 1.5) * BIAS_CONSTANT;
    return (float)PW_CLAMP(depth, 0, 1);
}

void pw_peel_apply(const PwPeelWalk *walk, const PwDrawable *drawable, PwSubpass subpass, uint32_t place,
                   PwTexel *constants, PwPipeline *pipeline) {
    PwBlendRole role = pw_blend_role(drawable->inherited, subpass);
    bool is_label = subpass.kind == PW_SUBPASS_LABEL;
    bool floats = role == PW_BLEND_MARK && !(is_label ? pw_label_is_square_on(drawable) : subpass.flat);
    // A fragment is held back if it is no farther than the nearest layer and is drawn no earlier, which keeps the order
    // of things in one plane. Order 0 is never held back, and a mark that lies in no such plane goes by depth alone.
    uint32_t order = floats ? UINT32_MAX : role == PW_BLEND_LAYER || role == PW_BLEND_MARK ? place + 1 : 0;
    if (walk->part == PW_PEEL_ALL && walk->pass == PW_PASS_COLOR) order = 0;
    constants[CONSTANTS_MAIN].bits[3] = order;
    if (walk->part != PW_PEEL_ALL && order) pipeline->features |= PW_FEATURE_PEELED;
    if (walk->part == PW_PEEL_NEAREST) constants[CONSTANTS_MAIN].bits[2] |= DRAW_NEAREST;
    if (!walk->slab) return;

    // A floating mark waits for a walk of its own, after the layer at the back of its slab.
    uint32_t slab = walk->slab;
    if (floats != (walk->roles == 1U << PW_BLEND_MARK)) slab &= ~SLAB_CLOSED;
    if (walk->pass == PW_PASS_PEEL && role == PW_BLEND_SHADED) slab |= SLAB_ONLY_CLEAR;
    if (is_label && !floats) {
        slab |= SLAB_GIVEN_DEPTH;
        constants[CONSTANTS_SLAB].numbers[1] = depth_in_plane(drawable, subpass);
    }
    constants[CONSTANTS_SLAB].bits[0] = slab;
    pipeline->features |= PW_FEATURE_SLAB;
}

bool pw_peel_is_needed(const PwGpu *gpu, const PwDrawDesc *desc, const PwDrawTotals *totals) {
    return desc->pass == PW_PASS_COLOR && !pw_rect_is_empty(desc->resting ? totals->layered : totals->peeled) &&
           (totals->interleaved || gpu->plain);
}

static bool run(const PwPeelDesc *desc, const PwTarget *target, PwPeelWalk walk, PwError *err) {
    pw_target_begin(target, walk.region);
    return desc->walk(desc->context, &walk, err);
}

// Skips the walk unless there is something in the deep layer before that `number`. A software driver has been asked.
static bool run_behind(const PwGpu *gpu, const PwPeelDesc *desc, int number, const PwTarget *target, PwPeelWalk walk,
                       PwError *err) {
    bool conditional = number && !gpu->device.software;
    if (number) {
        pw_texture_bind(&gpu->peeler.layers[number - 1].color, PW_UNIT_FRONT);
        walk.slab |= SLAB_HAS_FRONT;
    }
    if (conditional) pw_condition_begin(&gpu->peeler.found[number - 1]);
    bool drawn = run(desc, target, walk, err);
    if (conditional) pw_condition_end();
    return drawn;
}

static PwTargetDesc as_large_as(const PwTarget *target, PwFormat format) {
    return (PwTargetDesc){
        .format = format, .width = target->color.width, .height = target->color.height, .with_depth = true};
}

// On a card all layers share the first one's depth buffer. A software driver's are read back later.
static bool ensure_layer(PwGpu *gpu, int number, const PwTarget *picture, PwError *err) {
    PwTargetDesc wanted = as_large_as(picture, PW_FORMAT_WORD);
    const PwTarget *first = gpu->peeler.layers;
    if (first->color.width != wanted.width || first->color.height != wanted.height) free_layers(&gpu->peeler);
    wanted.with_depth = !number || gpu->device.software;
    wanted.depth_of = wanted.with_depth ? NULL : first;
    return pw_target_ensure(&gpu->peeler.layers[number], &wanted, err);
}

// From here on nothing is drawn that lies behind this layer, so its depth rules out most of a deep scene.
static void cull_behind(PwGpu *gpu, const PwPeelDesc *desc, const PwTarget *layer, PwRect region) {
    if (!gpu->plain && gpu->device.software && desc->totals->elements >= WORTH_READING_LAYER)
        pw_occlusion_read(&gpu->occlusion, layer, region);
}

static bool find_layer(PwGpu *gpu, const PwPeelDesc *desc, int number, PwPeelPart part, PwError *err) {
    PwPeeler *peeler = &gpu->peeler;
    const PwTarget *layer = &peeler->layers[number];
    PwPeelWalk walk = {.pass = PW_PASS_PEEL,
                       .region = desc->totals->layered,
                       .roles = 1U << PW_BLEND_LAYER | 1U << PW_BLEND_COVERED | 1U << PW_BLEND_SHADED,
                       .part = part,
                       .slab = SLAB_OPEN};
    if (!ensure_layer(gpu, number, desc->target, err) ||
        !pw_clear_at_least(gpu, layer, number ? walk.region : desc->draw->region, 0, err))
        return false;
    pw_target_copy_depth(desc->target, layer, walk.region); // What the solids hide is no layer.
    pw_query_begin(&peeler->found[number]);
    bool drawn = run_behind(gpu, desc, number, layer, walk, err);
    pw_query_end();
    return drawn;
}

// Draws what lies between two deep layers, with the farther one. The slab after the last of `count` has no back.
static bool draw_slab(PwGpu *gpu, const PwPeelDesc *desc, int number, int count, PwPeelWalk walk, PwError *err) {
    if (number) walk.region = desc->totals->layered;
    if (count) walk.slab = SLAB_OPEN;
    if (number == count) return run_behind(gpu, desc, number, desc->target, walk, err);
    cull_behind(gpu, desc, &gpu->peeler.layers[number], desc->totals->layered);
    pw_texture_bind(&gpu->peeler.layers[number].color, PW_UNIT_BACK);
    walk.slab |= SLAB_HAS_BACK | SLAB_CLOSED;
    if (!run_behind(gpu, desc, number, desc->target, walk, err)) return false;
    walk.region = desc->totals->layered;
    walk.roles = 1U << PW_BLEND_MARK;
    walk.slab &= ~SLAB_OPEN;
    return !desc->totals->marked || run_behind(gpu, desc, number, desc->target, walk, err);
}

// Draws all that is not held back for the nearest layer: at rest slab by slab, and in motion in one walk.
static bool draw_behind(PwGpu *gpu, const PwPeelDesc *desc, PwPeelPart part, PwError *err) {
    int count = 0;
    for (; desc->draw->resting && count < PW_DEEP_LAYERS; count++) {
        if (!find_layer(gpu, desc, count, part, err)) return false;
        if (gpu->device.software && !pw_query_passed(&gpu->peeler.found[count])) break;
    }
    PwPeelWalk walk = {.pass = PW_PASS_COLOR, .region = desc->draw->region, .roles = ~0U, .part = part};
    for (int number = count; number >= 0; number--)
        if (!draw_slab(gpu, desc, number, count, walk, err)) return false;
    return true;
}

static bool find_nearest(PwGpu *gpu, const PwPeelDesc *desc, PwError *err) {
    PwTarget *nearest = &gpu->peeler.nearest;
    PwTargetDesc wanted = as_large_as(desc->target, PW_FORMAT_IDS);
    PwPeelWalk walk = {.pass = PW_PASS_PEEL,
                       .region = desc->totals->peeled,
                       .roles = 1U << PW_BLEND_OCCLUDER | 1U << PW_BLEND_SHADED | 1U << PW_BLEND_LAYER};
    if (!pw_target_ensure(nearest, &wanted, err) || !pw_clear_at_least(gpu, nearest, desc->draw->region, 0, err) ||
        !run(desc, nearest, walk, err))
        return false;
    pw_texture_bind(&nearest->color, PW_UNIT_NEAREST);
    return true;
}

static bool draw_nearest(PwGpu *gpu, const PwPeelDesc *desc, PwError *err) {
    PwPeelWalk walk = {
        .pass = PW_PASS_COLOR, .region = desc->totals->peeled, .roles = 1U << PW_BLEND_LAYER, .part = PW_PEEL_NEAREST};
    cull_behind(gpu, desc, &gpu->peeler.nearest, walk.region);
    if (!run(desc, desc->target, walk, err)) return false;
    walk.roles = 1U << PW_BLEND_MARK;
    return !desc->totals->marked || run(desc, desc->target, walk, err);
}

bool pw_peel(PwGpu *gpu, const PwPeelDesc *desc, PwError *err) {
    bool drawn = pw_rect_is_empty(desc->totals->peeled)
                     ? draw_behind(gpu, desc, PW_PEEL_ALL, err)
                     : find_nearest(gpu, desc, err) && draw_behind(gpu, desc, PW_PEEL_BEHIND, err) &&
                           draw_nearest(gpu, desc, err);
    pw_target_begin(desc->target, desc->draw->region);
    return drawn;
}
