// Turns changes in the scene into damage to the picture and to the ID buffer.
#include "render/state.h"

#include <string.h>

// These compare bytes: a difference in padding or in the sign of a zero only costs a little work.
#define DIFFERS(a, b) (memcmp((const void *)&(a), (const void *)&(b), sizeof(a)) != 0)

void pw_renderer_damage_all(PwRenderer *renderer) {
    renderer->picture.damage = (PwDamageRects){0};
    pw_damage_add(&renderer->picture.damage, pw_view_rect(&renderer->view));
    pw_ids_forget_all(&renderer->ids);
}

static void damage_part(PwRenderer *renderer, const PwDamage *damage, int reach) {
    const PwView *view = &renderer->view;
    bool screen = damage->realm == PW_REALM_SCREEN;
    PwVec3 half = pw_box_half(damage->box);
    PwTransform to_view = pw_view_from(view, screen, pw_box_centre(damage->box));
    PwLens lens = *pw_view_lens(view, screen);
    if (damage->realm == PW_REALM_PINNED) { // Its anchor may lie just outside the planes.
        lens.near = pw_lens_is_perspective(&lens) ? lens.near / 1024 : -INFINITY;
        lens.far = INFINITY;
    }
    // Smoothing samples half a pixel away.
    double margin = pw_view_margin(view, damage->realm, damage->margin) + 1;
    PwRect pixels = pw_footprint(&lens, &to_view, (PwBox){pw_scale(half, -1), half}, margin, 0).pixels;
    if (!damage->recolored) pw_ids_forget(&renderer->ids, pw_rect_intersect(pixels, pw_view_rect(view)));
    pw_damage_add(&renderer->picture.damage, pw_rect_intersect(pw_rect_grow(pixels, reach), pw_view_rect(view)));
}

static bool differs_in_look(const PwCanvas *a, const PwCanvas *b) {
    return a->scale != b->scale || DIFFERS(a->background, b->background) || a->view != b->view ||
           a->antialias != b->antialias;
}

bool pw_renderer_sync(PwRenderer *renderer, PwError *err) {
    PwScene *scene = renderer->scene;
    PwPlacements *placed = &scene->placed;
    pw_scene_update(scene);
    bool moved = DIFFERS(renderer->camera, scene->camera);
    if (!moved && !placed->damage.count && !placed->all_damaged && !DIFFERS(renderer->canvas, scene->canvas))
        return true;

    PwView view = pw_view_of(scene);
    int most = PW_MIN(renderer->drawer.device.max_target_side, PW_MAX_CANVAS_SIDE);
    if (view.width > most || view.height > most)
        return pw_fail(err, "cannot draw %d x %d pixels: the limit is %d a side", view.width, view.height, most);
    if (view.width != renderer->view.width || view.height != renderer->view.height) {
        renderer->pixels_known = (PwRect){0};
        pw_picture_free(&renderer->picture);
        pw_ids_free(&renderer->ids);
        pw_target_free(&renderer->diagram);
    }
    bool other_view = DIFFERS(renderer->view, view);
    renderer->camera_moved |= moved && other_view && renderer->frames;
    renderer->view = view;
    int reach = pw_halos_reach(scene);
    bool other_ties = pw_ties_follow(&renderer->drawer.ties, scene);
    if (other_view || other_ties || placed->all_damaged || renderer->drawer.plain ||
        differs_in_look(&renderer->canvas, &scene->canvas))
        pw_renderer_damage_all(renderer);
    else
        for (size_t i = 0; i < placed->damage.count; i++)
            damage_part(renderer, &placed->damage.items[i], PW_MAX(reach, renderer->halo_reach));

    renderer->halo_reach = reach;
    memcpy(&renderer->camera, &scene->camera, sizeof scene->camera);
    memcpy(&renderer->canvas, &scene->canvas, sizeof scene->canvas);
    placed->damage.count = 0;
    placed->all_damaged = false;
    return true;
}
