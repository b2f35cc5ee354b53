// Turns the scene's log of changes into damage: each changed box is projected to a rectangle, which the picture must
// repaint and the ID buffer must forget. A new projection damages everything.
#include "render/view.h"

#include "render/images.h"

#include <assert.h>
#include <string.h>

// These compare bytes: a difference in padding or in the sign of a zero only costs a little work.
#define DIFFERS(a, b) (memcmp((const void *)&(a), (const void *)&(b), sizeof(a)) != 0)

PwView *pw_view_new(PwScene *scene, PwGpu *gpu) {
    PwView *view = pw_alloc(1, sizeof *view);
    view->scene = scene;
    view->gpu = gpu;
    return view;
}

static void log_objects_showing(const PwView *view) {
    const PwSlots *slots = &view->scene->placements.showing_views;
    for (size_t i = 0; i < slots->count; i++)
        if (pw_scene_object(view->scene, slots->items[i])->props.texture == view->desc.image)
            pw_scene_log_object(view->scene, slots->items[i]);
}

void pw_view_free(PwView *view) {
    if (view->image.framebuffer) {
        pw_lend_texture(&view->gpu->device, view->desc.image, (PwTexture){0});
        log_objects_showing(view);
    }
    if (view->gpu->submitter->forget) view->gpu->submitter->forget(view->gpu->submitter, view->desc.rules.id);
    pw_picture_free(&view->picture);
    pw_ids_free(&view->ids);
    pw_target_free(&view->image);
    pw_release(view->desc.rules.tag);
    pw_release(view->desc.image);
    free(view);
}

void pw_view_describe(PwView *view, const PwViewDesc *desc) {
    if (!DIFFERS(view->desc, *desc)) return;
    view->desc_changed = true;
    view->camera_changed |= DIFFERS(view->desc.camera, desc->camera);
    // The projection tells tags apart by address, which a new tag could reuse once the old one has been released.
    if (view->desc.rules.tag != desc->rules.tag) view->projection.rules.id = 0;
    pw_retain(desc->rules.tag);
    pw_retain(desc->image);
    pw_release(view->desc.rules.tag);
    pw_release(view->desc.image);
    memcpy(&view->desc, desc, sizeof *desc);
}

static void add_damage(PwView *view, const PwSceneChange *change, int effects_reach) {
    const PwProjection *projection = &view->projection;
    const PwViewRules *rules = &projection->rules;
    bool screen = change->partition == PW_PARTITION_SCREEN;
    if (screen ? !rules->screen : !rules->world || !pw_view_may_show(rules, change->audience)) return;
    PwVec3 half = pw_box_half(change->box);
    PwTransform to_view = pw_view_space_from(projection, screen, pw_box_centre(change->box));
    PwLens lens = *pw_projection_lens(projection, screen);
    if (change->partition == PW_PARTITION_PINNED) { // Its anchor may lie just outside the planes.
        lens.near = pw_lens_is_perspective(&lens) ? lens.near / 1024 : -INFINITY;
        lens.far = INFINITY;
    }
    // Antialiasing samples half a pixel away.
    double margin = pw_projection_margin(projection, change->partition, change->margin) + 1;
    PwRect pixels = pw_footprint(&lens, &to_view, (PwBox){pw_scale(half, -1), half}, margin, 0).pixels;
    PwRect all = pw_projection_rect(projection);
    if (!change->recolored) pw_ids_forget(&view->ids, pw_rect_intersect(pixels, all));
    // A view picks screen objects, but only the window's own view, which has no world, draws them.
    if (screen != rules->world)
        pw_damage_add(&view->picture.damage, pw_rect_intersect(pw_rect_grow(pixels, effects_reach), all));
}

bool pw_view_sync(PwView *view, PwError *err) {
    assert(pw_scene_is_up_to_date(view->scene));
    const PwChangeLog *log = &view->scene->placements.changes;
    if (!view->desc_changed && view->cursor == log->count) return true;

    PwProjection projection = pw_projection_of(view->scene, &view->desc);
    int most = PW_MIN(view->gpu->device.max_target_side, PW_MAX_CANVAS_SIDE);
    if (projection.width > most || projection.height > most)
        return pw_fail(err, "cannot draw %d x %d pixels: the limit is %d a side", projection.width, projection.height,
                       most);
    if (projection.width != view->projection.width || projection.height != view->projection.height) {
        pw_picture_free(&view->picture);
        pw_ids_free(&view->ids);
    }
    bool reprojected = DIFFERS(view->projection, projection);
    view->camera_moved |= view->camera_changed && reprojected && view->picture.shown.framebuffer;
    view->projection = projection;
    int effects_reach = pw_effects_reach(view->scene, &projection);
    PwSubmitter *submitter = view->gpu->submitter;
    uint64_t order = submitter->follow ? submitter->follow(submitter, &projection) : 0;
    if (reprojected || order != view->order || !pw_log_reaches_back(log, view->cursor) || view->gpu->plain ||
        view->picture.antialias != view->desc.canvas.antialias) {
        view->picture.damage = (PwDamageRects){0};
        pw_damage_add(&view->picture.damage, pw_projection_rect(&projection));
        pw_ids_forget_all(&view->ids);
    } else {
        for (uint64_t at = view->cursor; at < log->count; at++)
            add_damage(view, pw_change_at(log, at), PW_MAX(effects_reach, view->effects_reach));
    }
    view->picture.antialias = view->desc.canvas.antialias;
    view->picture.will_simplify = view->desc.canvas.simplify;
    view->effects_reach = effects_reach;
    view->order = order;
    view->cursor = log->count;
    view->desc_changed = view->camera_changed = false;
    return true;
}

bool pw_view_update_texture(PwView *view, PwError *err) {
    assert(view->picture.shown.framebuffer);
    view->picture.newer_than_texture = false;
    const PwTexture *picture = &view->picture.shown.color;
    PwEffectDesc copy = {.effect = PW_EFFECT_TO_IMAGE,
                         .source = picture,
                         .target = &view->image,
                         .region = pw_projection_rect(&view->projection)};
    bool ok =
        pw_target_ensure(&view->image,
                         &(PwTargetDesc){.format = PW_FORMAT_COLOR, .width = picture->width, .height = picture->height},
                         err) &&
        pw_run_effect(view->gpu, &copy, err);
    // A host shows it pixel for pixel, and filtering would only blur that.
    if (ok && view->desc.place == PW_VIEW_IN_HOST)
        pw_texture_sharpen(&view->image.color);
    else if (ok)
        pw_texture_smooth(&view->image.color, true, (int[]){PW_WRAP_CLAMP, PW_WRAP_CLAMP});
    view->desc.image->alpha = view->projection.background.a < 1 ? PW_IMAGE_TRANSLUCENT : PW_IMAGE_OPAQUE;
    pw_lend_texture(&view->gpu->device, view->desc.image, view->image.color);
    log_objects_showing(view);
    return ok;
}
