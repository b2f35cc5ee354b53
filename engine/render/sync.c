// Turns changes in the scene into damage to the picture and to the ID buffer.
#include "render/state.h"

#include <string.h>

// These compare bytes: a difference in padding or in the sign of a zero only costs a little work.
#define DIFFERS(a, b) (memcmp((const void *)&(a), (const void *)&(b), sizeof(a)) != 0)

void pw_renderer_damage_all(PwRenderer *renderer) {
    renderer->picture.damage = (PwDamageRects){0};
    pw_damage_add(&renderer->picture.damage, pw_projection_rect(&renderer->projection));
    pw_ids_forget_all(&renderer->ids);
}

static void damage_part(PwRenderer *renderer, const PwDamage *damage, int reach) {
    const PwProjection *projection = &renderer->projection;
    bool screen = damage->partition == PW_PARTITION_SCREEN;
    PwVec3 half = pw_box_half(damage->box);
    PwTransform to_view = pw_view_space_from(projection, screen, pw_box_centre(damage->box));
    PwLens lens = *pw_projection_lens(projection, screen);
    if (damage->partition == PW_PARTITION_PINNED) { // Its anchor may lie just outside the planes.
        lens.near = pw_lens_is_perspective(&lens) ? lens.near / 1024 : -INFINITY;
        lens.far = INFINITY;
    }
    // Smoothing samples half a pixel away.
    double margin = pw_projection_margin(projection, damage->partition, damage->margin) + 1;
    PwRect pixels = pw_footprint(&lens, &to_view, (PwBox){pw_scale(half, -1), half}, margin, 0).pixels;
    if (!damage->recolored) pw_ids_forget(&renderer->ids, pw_rect_intersect(pixels, pw_projection_rect(projection)));
    pw_damage_add(&renderer->picture.damage,
                  pw_rect_intersect(pw_rect_grow(pixels, reach), pw_projection_rect(projection)));
}

static bool differs_in_appearance(const PwCanvas *a, const PwCanvas *b) {
    return a->scale != b->scale || DIFFERS(a->background, b->background) || a->display != b->display ||
           a->antialias != b->antialias;
}

bool pw_renderer_sync(PwRenderer *renderer, PwError *err) {
    PwScene *scene = renderer->scene;
    PwPlacements *placements = &scene->placements;
    pw_scene_update(scene);
    bool moved = DIFFERS(renderer->camera, scene->camera);
    if (!moved && !placements->damage.count && !placements->all_damaged && !DIFFERS(renderer->canvas, scene->canvas))
        return true;

    PwProjection projection = pw_projection_of(scene);
    int most = PW_MIN(renderer->gpu.device.max_target_side, PW_MAX_CANVAS_SIDE);
    if (projection.width > most || projection.height > most)
        return pw_fail(err, "cannot draw %d x %d pixels: the limit is %d a side", projection.width, projection.height,
                       most);
    if (projection.width != renderer->projection.width || projection.height != renderer->projection.height) {
        renderer->pixels_known = (PwRect){0};
        pw_picture_free(&renderer->picture);
        pw_ids_free(&renderer->ids);
        pw_target_free(&renderer->diagram);
    }
    bool other_projection = DIFFERS(renderer->projection, projection);
    renderer->camera_moved |= moved && other_projection && renderer->frames;
    renderer->projection = projection;
    int reach = pw_halos_reach(scene);
    bool other_bias = pw_coplanar_follow(&renderer->gpu.coplanar, scene);
    if (other_projection || other_bias || placements->all_damaged || renderer->gpu.plain ||
        differs_in_appearance(&renderer->canvas, &scene->canvas))
        pw_renderer_damage_all(renderer);
    else
        for (size_t i = 0; i < placements->damage.count; i++)
            damage_part(renderer, &placements->damage.items[i], PW_MAX(reach, renderer->halo_reach));

    renderer->halo_reach = reach;
    memcpy(&renderer->camera, &scene->camera, sizeof scene->camera);
    memcpy(&renderer->canvas, &scene->canvas, sizeof scene->canvas);
    placements->damage.count = 0;
    placements->all_damaged = false;
    return true;
}
