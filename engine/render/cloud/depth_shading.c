#include "render/cloud/depth_shading.h"

#include "render/effects.h"

#define REACH_POINTS 1.4

int pw_depth_shading_reach(const PwProjection *projection) {
    return projection->depth_shading ? PW_MAX((int)lround(REACH_POINTS * projection->scale), 1) : 0;
}

bool pw_draw_shaded_clouds(PwGpu *gpu, const PwTarget *target, const PwTarget *plain, PwDrawDesc desc, PwDrawn *drawn,
                           PwError *err) {
    desc.first = desc.last = PW_PHASE_SOLID;
    desc.shaded_clouds = PW_CLOUDS_ONLY;
    if (!pw_draw(gpu, target, &desc, drawn, err)) return false;
    if (target->samples) pw_target_copy_depth(target, plain, desc.region);
    const PwLens *lens = &desc.projection->world;
    double narrowing = pw_lens_is_perspective(lens) ? 1 - lens->near / lens->far : 0;
    double pixels_deep = lens->zoom * (narrowing > 0 ? narrowing : lens->far - lens->near);
    PwEffectDesc effect = {
        .effect = PW_EFFECT_DEPTH_SHADING,
        .source = &plain->depth,
        .target = target,
        .region = drawn->totals.covered,
        .options = {(float)pw_depth_shading_reach(desc.projection), (float)pixels_deep, (float)narrowing},
        .over = true};
    return pw_run_effect(gpu, &effect, err);
}
