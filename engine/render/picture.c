#include "render/picture.h"

#include "render/cloud/depth_shading.h"

#include <assert.h>

enum { MOST_MULTISAMPLED = 1 << 24 }; // Pixels: a 5K display. Each takes up to 64 bytes more.

// The sample pattern, in sixteenths of a pixel. No two share a row, a column or a diagonal.
static const int offsets[PW_SAMPLES][2] = {{-7, 1}, {-5, -5}, {-3, 5}, {-1, -1}, {1, -7}, {3, 7}, {5, -3}, {7, 3}};

void pw_picture_free(PwPicture *picture) {
    pw_halos_free(&picture->halos);
    pw_target_free(&picture->shown);
    pw_target_free(&picture->sample);
    pw_target_free(&picture->sum);
    pw_target_free(&picture->multisampled);
    *picture = (PwPicture){0};
}

static bool ensure(PwTarget *target, const PwProjection *projection, bool with_depth, PwError *err) {
    return pw_target_ensure(target,
                            &(PwTargetDesc){.format = PW_FORMAT_COLOR,
                                            .width = projection->width,
                                            .height = projection->height,
                                            .with_depth = with_depth},
                            err);
}

// Without the memory for it, the picture only looks rougher until it rests.
static bool ensure_multisampled(PwPicture *picture, const PwGpu *gpu, const PwProjection *projection) {
    if (!picture->antialias || !gpu->device.samples || picture->is_too_large) return false;
    PwTargetDesc desc = {.format = PW_FORMAT_COLOR,
                         .width = projection->width,
                         .height = projection->height,
                         .samples = gpu->device.samples,
                         .with_depth = true};
    picture->is_too_large = pw_rect_area(pw_projection_rect(projection)) > MOST_MULTISAMPLED ||
                            !pw_target_ensure(&picture->multisampled, &desc, &(PwError){0});
    return !picture->is_too_large;
}

static const PwTarget *target_for(const PwPicture *picture, const PwProjection *projection) {
    return pw_projection_is_multisampled(projection) ? &picture->multisampled : &picture->sample;
}

PwRgba pw_stored_color(PwColor color) {
    float *channels[] = {&color.r, &color.g, &color.b};
    for (int i = 0; color.a < 1 && i < 3; i++)
        *channels[i] = pw_linear_to_srgb(pw_srgb_to_linear(*channels[i]) * color.a);
    return pw_color_pack(color);
}

static void note_change(PwPicture *picture, PwRect region) {
    pw_damage_add(&picture->changed, region);
    picture->newer_than_texture = true;
}

int pw_effects_reach(const PwScene *scene, const PwProjection *projection) {
    int halos = pw_halos_reach(scene, projection), shading = pw_depth_shading_reach(projection);
    return PW_MAX(halos, shading);
}

// Draws desc.region of one of the targets, effects included. They need what lies around the region, so it draws more.
static bool draw_sample(PwPicture *picture, PwGpu *gpu, PwDrawDesc desc, PwDrawn *drawn, PwError *err) {
    const PwTarget *target = target_for(picture, desc.projection);
    bool halos = pw_halos_reach(gpu->scene, desc.projection);
    desc.region = pw_rect_intersect(pw_rect_grow(desc.region, pw_effects_reach(gpu->scene, desc.projection)),
                                    pw_projection_rect(desc.projection));
    if (!pw_clear_at_least(gpu, target, desc.region, pw_stored_color(desc.projection->background), err)) return false;
    bool shaded = desc.projection->depth_shading;
    if (shaded && !pw_draw_shaded_clouds(gpu, target, &picture->sample, desc, drawn, err)) return false;
    bool world = desc.projection->rules.world;
    PwPhase last = world ? PW_PHASE_LAST : PW_PHASE_SCREEN;
    // Halos lie under what is meant to be on top of the world, such as handles.
    for (desc.first = world ? PW_PHASE_SOLID : PW_PHASE_SCREEN; desc.first <= last; desc.first = desc.last + 1) {
        desc.last = !halos ? last : PW_MAX(desc.first, PW_PHASE_SORTED);
        if (desc.first == PW_PHASE_LAST && !gpu->scene->placements.census[PW_CENSUS_OWN_DEPTH]) continue;
        PwDrawDesc rest = desc;
        rest.shaded_clouds = shaded ? PW_CLOUDS_NOT : PW_CLOUDS_TOO;
        pw_target_begin(target, desc.region);
        if (!pw_draw(gpu, target, &rest, drawn, err) ||
            !pw_halos_draw(&picture->halos, gpu, target, &picture->sample, desc, drawn->totals.haloed, err))
            return false;
        drawn->totals.haloed = (PwRect){0};
    }
    return true;
}

bool pw_picture_repaint(PwPicture *picture, PwGpu *gpu, const PwProjection *projection, PwEffort effort, PwError *err) {
    if (!ensure(&picture->shown, projection, false, err) || !ensure(&picture->sample, projection, true, err))
        return false;
    PwProjection multisampled = pw_projection_multisampled(*projection);
    if (ensure_multisampled(picture, gpu, projection)) projection = &multisampled;
    picture->triangles = 0;
    for (; picture->damage.count; picture->damage.count--) {
        PwRect region = picture->damage.rects[picture->damage.count - 1];
        if (pw_rect_area(region) == pw_rect_area(pw_projection_rect(projection)))
            picture->inked = picture->simplified = picture->aliased = picture->summing = (PwRect){0};
        PwDrawn drawn = {0};
        if (!draw_sample(picture, gpu,
                         (PwDrawDesc){.projection = projection,
                                      .region = region,
                                      .simplify = effort == PW_EFFORT_SIMPLIFIED,
                                      .hurried = effort == PW_EFFORT_QUICK && picture->will_simplify,
                                      .resting = effort == PW_EFFORT_RESTING && !picture->antialias,
                                      .will_simplify = picture->will_simplify},
                         &drawn, err))
            return false;
        pw_target_copy(target_for(picture, projection), &picture->shown, region, 0, 0);
        note_change(picture, region);
        PwRect edges =
            pw_rect_intersect(pw_rect_grow(drawn.totals.covered, pw_halos_reach(gpu->scene, projection) + 2), region);
        picture->inked = pw_rect_union(picture->inked, edges);
        if (drawn.totals.simplified) picture->simplified = pw_rect_union(picture->simplified, edges);
        // The samples of antialiasing put deep translucent layers in order. Without those, another repaint has to.
        if (effort != PW_EFFORT_RESTING && !picture->antialias && drawn.totals.interleaved)
            picture->simplified = pw_rect_union(picture->simplified, pw_rect_intersect(drawn.totals.layered, region));
        picture->triangles += drawn.triangles;
        if (!picture->antialias) continue;
        // Bare background needs no antialiasing, unless samples of what was there before are still being summed.
        bool bare_is_done = pw_rect_area(region) > 256 * 256 && pw_rect_is_empty(picture->summing);
        picture->aliased = pw_rect_union(picture->aliased, bare_is_done ? edges : region);
    }
    return true;
}

// What was repainted while the samples were summed stays as it is, and is antialiased next.
static void show_sum(PwPicture *picture) {
    PwRect all = picture->summing, hole = pw_rect_intersect(picture->aliased, all);
    if (pw_rect_is_empty(hole)) hole = (PwRect){all.x0, all.y0, all.x0, all.y0};
    const PwRect around[] = {{all.x0, all.y0, all.x1, hole.y0},
                             {all.x0, hole.y1, all.x1, all.y1},
                             {all.x0, hole.y0, hole.x0, hole.y1},
                             {hole.x1, hole.y0, all.x1, hole.y1}};
    for (size_t i = 0; i < PW_COUNT(around); i++) pw_target_copy(&picture->sum, &picture->shown, around[i], 0, 0);
    note_change(picture, all);
    picture->summing = (PwRect){0};
}

void pw_picture_want_detail(PwPicture *picture, int rows) {
    PwRect band = picture->simplified;
    band.y0 = picture->simplified.y1 = PW_MAX(band.y0, band.y1 - rows);
    pw_damage_add(&picture->damage, band);
}

static bool add_sample(PwPicture *picture, PwGpu *gpu, const PwProjection *projection, PwRect band, PwError *err) {
    PwProjection jittered =
        pw_projection_jittered(*projection, offsets[picture->samples][0] / 16.0, offsets[picture->samples][1] / 16.0);
    if (!ensure(&picture->sum, projection, false, err) ||
        !draw_sample(picture, gpu, (PwDrawDesc){.projection = &jittered, .region = band, .resting = true},
                     &(PwDrawn){0}, err))
        return false;
    PwEffectDesc mix = {.effect = PW_EFFECT_COPY,
                        .source = &picture->sample.color,
                        .target = &picture->sum,
                        .region = band,
                        .mix = 1.0F / (float)(picture->samples + 1)};
    if (picture->samples) return pw_run_effect(gpu, &mix, err);
    pw_target_copy(&picture->sample, &picture->sum, band, 0, 0);
    return true;
}

bool pw_picture_antialias(PwPicture *picture, PwGpu *gpu, const PwProjection *projection, int rows, PwError *err) {
    assert(pw_picture_is_aliased(picture) && !picture->damage.count);
    if (pw_rect_is_empty(picture->summing)) {
        picture->summing = picture->aliased;
        picture->aliased = (PwRect){0};
        picture->samples = picture->rows = 0;
    }
    PwRect band = picture->summing;
    band.y0 += picture->rows;
    band.y1 = PW_MIN(band.y1, band.y0 + rows);
    if (!add_sample(picture, gpu, projection, band, err)) {
        picture->summing = (PwRect){0};
        return false;
    }
    picture->rows = band.y1 < picture->summing.y1 ? band.y1 - picture->summing.y0 : 0;
    if (!picture->rows && ++picture->samples == PW_SAMPLES) show_sum(picture);
    return true;
}
