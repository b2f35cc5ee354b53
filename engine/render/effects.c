#include "render/effects.h"

#include "gpu/program.h"

#define OUTLINE_POINTS 2
#define GLOW_POINTS 16

bool pw_run_effect(PwDrawer *drawer, const PwEffectDesc *desc, PwError *err) {
    if (pw_rect_is_empty(desc->region)) return true;
    unsigned program = pw_effect_program(&drawer->batcher.programs, desc->effect, err);
    if (!program) return false;
    pw_target_begin_color(desc->target, desc->region);
    pw_program_use(program);
    pw_uniform_vec4(program, "pw_options", desc->options, 1);
    pw_texture_bind(desc->source, PW_UNIT_SOURCE);
    pw_texture_bind(desc->extra ? desc->extra : &(PwTexture){0}, PW_UNIT_EXTRA);
    pw_device_apply((PwRasterState){.blended = desc->over});
    if (desc->mix > 0) pw_device_mix(desc->mix);
    pw_stream_draw_cover(&drawer->batcher.stream);
    return true;
}

void pw_halos_free(PwHalos *halos) {
    pw_target_free(&halos->mask);
    pw_target_free(&halos->blur);
}

static int pixels(const PwScene *scene, int points) { return PW_MAX(pw_canvas_pixels(&scene->canvas, points), 1); }

int pw_halos_reach(const PwScene *scene) {
    if (scene->placed.having[PW_TRAIT_GLOWING]) return pixels(scene, GLOW_POINTS);
    return scene->placed.having[PW_TRAIT_OUTLINED] ? pixels(scene, OUTLINE_POINTS) : 0;
}

static bool draw_glow(PwHalos *halos, PwDrawer *drawer, PwEffectDesc effect, PwRect masked, PwError *err) {
    PwTargetDesc blur = {PW_FORMAT_COLOR, halos->mask.color.width, halos->mask.color.height, false, NULL};
    effect.options[0] = (float)pixels(drawer->scene, GLOW_POINTS);
    PwEffectDesc across = {
        PW_EFFECT_GLOW_ACROSS, &halos->mask.color, NULL, &halos->blur, masked, {effect.options[0]}, false, 0};
    effect.effect = PW_EFFECT_GLOW_DOWN;
    effect.source = &halos->blur.color;
    effect.extra = &halos->mask.color;
    return pw_target_ensure(&halos->blur, &blur, err) && pw_run_effect(drawer, &across, err) &&
           pw_run_effect(drawer, &effect, err);
}

bool pw_halos_draw(PwHalos *halos, PwDrawer *drawer, const PwTarget *target, PwDrawDesc desc, PwRect haloed,
                   PwError *err) {
    if (pw_rect_is_empty(haloed)) return true;
    const PwScene *scene = drawer->scene;
    int reach = pw_halos_reach(scene);
    PwRect lit = pw_rect_intersect(pw_rect_grow(haloed, reach), desc.region);
    PwRect masked = pw_rect_intersect(pw_rect_grow(lit, reach), pw_view_rect(desc.view));
    if (!pw_target_ensure(&halos->mask,
                          &(PwTargetDesc){PW_FORMAT_IDS, target->color.width, target->color.height, false, target},
                          err))
        return false;
    pw_target_begin(&halos->mask, masked);
    pw_target_clear_color(&halos->mask, NULL);
    pw_target_begin(&halos->mask, haloed);
    desc.pass = PW_PASS_MASK;
    desc.region = haloed;
    if (!pw_draw(drawer, &halos->mask, &desc, &(PwDrawn){0}, err)) return false;

    PwEffectDesc effect = {.effect = PW_EFFECT_OUTLINE,
                           .source = &halos->mask.color,
                           .extra = &target->depth,
                           .target = target,
                           .region = lit,
                           .options = {(float)pixels(scene, OUTLINE_POINTS), desc.first < PW_PHASE_LAST ? 1 : 0},
                           .over = true};
    if (scene->placed.having[PW_TRAIT_GLOWING] && !draw_glow(halos, drawer, effect, masked, err)) return false;
    return !scene->placed.having[PW_TRAIT_OUTLINED] || pw_run_effect(drawer, &effect, err);
}
