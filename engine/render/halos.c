// Halos are made in screen space. Their objects are drawn into a mask; an outline is that mask dilated, and a glow is
// the mask under a separable Gaussian blur.
#include "render/halos.h"

#include "render/effects.h"

enum { OUTLINE_POINTS = 2, GLOW_POINTS = 16, LEAST_TILE = 8, LARGEST_TILE = 128 };

void pw_halos_free(PwHalos *halos) {
    pw_target_free(&halos->mask);
    pw_target_free(&halos->multisampled_mask);
    pw_target_free(&halos->tiles);
    pw_target_free(&halos->blur);
}

static int pixels(const PwProjection *projection, int points) {
    return PW_MAX((int)lround(points * projection->scale), 1);
}

int pw_halos_reach(const PwScene *scene, const PwProjection *projection) {
    if (scene->placements.census[PW_CENSUS_GLOWING]) return pixels(projection, GLOW_POINTS);
    return scene->placements.census[PW_CENSUS_OUTLINED] ? pixels(projection, OUTLINE_POINTS) : 0;
}

// Most of a large object's pixels, and of those around it, are far from any border. Tiles let the passes skip them.
static bool find_borders(PwHalos *halos, PwGpu *gpu, PwRect masked, int side, PwError *err) {
    PwRect most = pw_tiles_of((PwRect){0, 0, halos->mask.color.width, halos->mask.color.height}, LEAST_TILE);
    PwEffectDesc effect = {.effect = PW_EFFECT_TILES,
                           .source = &halos->mask.color,
                           .target = &halos->tiles,
                           .region = pw_tiles_of(masked, side),
                           .options = {gpu->plain || side > LARGEST_TILE ? 0 : (float)side}};
    return pw_target_ensure(&halos->tiles,
                            &(PwTargetDesc){.format = PW_FORMAT_IDS, .width = most.x1, .height = most.y1}, err) &&
           pw_run_effect(gpu, &effect, err);
}

static bool draw_glow(PwHalos *halos, PwGpu *gpu, const PwProjection *projection, PwEffectDesc effect, PwRect masked,
                      PwError *err) {
    PwTargetDesc blur = {
        .format = PW_FORMAT_COLOR, .width = halos->mask.color.width, .height = halos->mask.color.height};
    if (!pw_target_ensure(&halos->blur, &blur, err) || !pw_clear_at_least(gpu, &halos->blur, masked, 0, err))
        return false;
    effect.options[0] = (float)pixels(projection, GLOW_POINTS);
    PwEffectDesc across = effect;
    across.effect = PW_EFFECT_GLOW_ACROSS;
    across.extra = NULL;
    across.target = &halos->blur;
    across.region = masked;
    across.over = false;
    effect.effect = PW_EFFECT_GLOW_DOWN;
    effect.source = &halos->blur.color;
    effect.extra = &halos->mask.color;
    return pw_run_effect(gpu, &across, err) && pw_run_effect(gpu, &effect, err);
}

static bool ensure_mask(PwTarget *mask, const PwTarget *picture, PwError *err) {
    PwTargetDesc desc = {.format = PW_FORMAT_IDS,
                         .width = picture->color.width,
                         .height = picture->color.height,
                         .samples = picture->samples,
                         .depth_of = picture};
    return pw_target_ensure(mask, &desc, err);
}

bool pw_halos_draw(PwHalos *halos, PwGpu *gpu, const PwTarget *target, const PwTarget *plain, PwDrawDesc desc,
                   PwRect haloed, PwError *err) {
    if (pw_rect_is_empty(haloed)) return true;
    const PwScene *scene = gpu->scene;
    const PwProjection *projection = desc.projection;
    int reach = pw_halos_reach(scene, projection);
    PwRect lit = pw_rect_intersect(pw_rect_grow(haloed, reach), desc.region);
    PwRect masked = pw_rect_intersect(pw_rect_grow(lit, reach), pw_projection_rect(desc.projection));
    PwTarget *mask = target->samples ? &halos->multisampled_mask : &halos->mask;
    if (!ensure_mask(&halos->mask, plain, err) || !ensure_mask(mask, target, err) ||
        !pw_clear_at_least(gpu, mask, masked, 0, err))
        return false;
    pw_target_begin(mask, haloed);
    desc.pass = PW_PASS_MASK;
    desc.region = haloed;
    if (!pw_draw(gpu, mask, &desc, &(PwDrawn){0}, err)) return false;
    if (target->samples) {
        pw_target_copy(mask, &halos->mask, masked, 0, 0);
        pw_target_copy_depth(target, plain, masked);
    }
    int side = PW_MAX(reach, LEAST_TILE);
    if (!find_borders(halos, gpu, masked, side, err)) return false;

    PwEffectDesc effect = {.effect = PW_EFFECT_OUTLINE,
                           .source = &halos->mask.color,
                           .extra = &plain->depth,
                           .target = target,
                           .region = lit,
                           .options = {(float)pixels(projection, OUTLINE_POINTS), desc.first < PW_PHASE_LAST ? 1 : 0},
                           .over = true,
                           .tiles = &halos->tiles.color,
                           .tile_side = side};
    if (scene->placements.census[PW_CENSUS_GLOWING] && !draw_glow(halos, gpu, projection, effect, masked, err))
        return false;
    return !scene->placements.census[PW_CENSUS_OUTLINED] || pw_run_effect(gpu, &effect, err);
}
