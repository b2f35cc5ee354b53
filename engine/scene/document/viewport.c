#include "scene/document/viewport.h"

#include "scene/clearance.h"

// The first rows of pw_viewport_properties, as bits.
enum { POSITION = 1, TARGET = 2, HEIGHT = 4, PROJECTION = 8, PLACEMENT = POSITION | TARGET | HEIGHT };

static uint32_t bit_of(const PwProperty *property) { return 1U << (property - pw_viewport_properties); }

static void publish(PwViewport *viewport) {
    PwViewportValues *now = &viewport->now;
    if (pw_is_sound_range(now->camera.near, now->camera.far)) {
        now->sound_near = now->camera.near;
        now->sound_far = now->camera.far;
    }
    viewport->scene->camera = now->camera;
    viewport->scene->camera.near = now->sound_near;
    viewport->scene->camera.far = now->sound_far;
    viewport->scene->canvas = now->canvas;
}

static void assign(PwViewportValues *to, const PwViewportValues *from) {
    pw_retain(from->title);
    pw_release(to->title);
    *to = *from;
}

void pw_viewport_reset(PwViewport *viewport, PwScene *scene) {
    PwViewportValues defaults = pw_viewport_defaults();
    assign(&viewport->now, &defaults);
    assign(&viewport->cold, &defaults);
    assign(&viewport->declared, &defaults);
    viewport->scene = scene;
    viewport->has_run = viewport->running = false;
    publish(viewport);
}

// The world height that a perspective camera sees for each unit of distance.
static double spread(const PwCamera *camera) { return 2 * tan(camera->fov * PW_PI / 360); }

static void match_height_to_distance(PwCamera *camera) {
    double height = spread(camera) * pw_length(pw_sub(camera->position, camera->target));
    if (height > 0) camera->height = height;
}

// The projection has just changed. A height that the script gave for the new one stands, and so does a position,
// unless the user has zoomed.
static void keep_apparent_size(PwViewportValues *values) {
    PwCamera *camera = &values->camera;
    if (camera->projection == PW_ORTHOGRAPHIC && !values->height_given) {
        match_height_to_distance(camera);
    } else if (camera->projection == PW_PERSPECTIVE && values->zoomed) {
        PwVec3 back = pw_camera_rotation(camera).rows[2];
        camera->position = pw_add(camera->target, pw_scale(back, camera->height / spread(camera)));
    }
    values->height_given = values->height_in_use = values->zoomed = false;
}

void pw_viewport_back_off(PwViewport *viewport) {
    // Its distance then no longer says how large things look, so a perspective camera must work that out again.
    viewport->now.zoomed |= pw_camera_back_off(&viewport->now.camera, viewport->scene);
    publish(viewport);
}

static PwValue default_of(const PwProperty *property) {
    PwViewportValues defaults = pw_viewport_defaults();
    return pw_property_get(property, &defaults);
}

void pw_viewport_set(PwViewport *viewport, const PwProperty *property, const PwValue *value) {
    PwViewportValues *now = &viewport->now;
    PwValue old = pw_property_get(property, now), new = value ? *value : default_of(property);
    uint32_t bit = bit_of(property);
    bool changes = pw_value_difference(property, &old, &new);
    pw_property_set(property, now, &new, PW_ALL_PARTS);
    now->given = value ? now->given | bit : now->given & ~bit;
    if (bit & PLACEMENT) {
        now->fitted = false;
        // Once the view has been seen, moving it in any way makes all of it the user's.
        if (value && !now->framing_due && !viewport->running) now->given |= PLACEMENT;
        if (!value) now->framing_due = true;
    }
    if (bit == HEIGHT) {
        now->height_given = value && now->camera.projection == PW_PERSPECTIVE;
        now->zoomed |= changes && now->height_in_use;
    }
    if (bit == PROJECTION && changes) {
        keep_apparent_size(now);
        // A script that is loading places its camera as it likes, in whatever order.
        if (!viewport->running) pw_viewport_back_off(viewport);
    }
    publish(viewport);
}

void pw_viewport_restore_range(PwViewport *viewport) {
    viewport->now.camera.near = viewport->now.sound_near;
    viewport->now.camera.far = viewport->now.sound_far;
    publish(viewport);
}

static void set_canvas_size(PwViewport *viewport, double width, double height, double scale) {
    viewport->now.canvas.width = width;
    viewport->now.canvas.height = height;
    viewport->now.canvas.scale = scale;
    publish(viewport);
}

// From above and to the right; but a flat drawing, or one that can only be panned, is seen straight on.
static PwVec3 usual_direction(const PwViewportValues *values, PwBox box) {
    PwVec3 usual = pw_camera_default().position, up = pw_abs(values->camera.up);
    if (up.z > up.x && up.z > up.y) return pw_vec3(usual.x, -usual.z, copysign(usual.y, values->camera.up.z));
    bool flat = box.min.z == box.max.z && box.min.y < box.max.y;
    return flat || values->controls == PW_CONTROLS_PAN ? pw_vec3(0, 0, pw_length(usual)) : usual;
}

// Fits the camera to the framed box from where it looks now, around its target if that is given.
static void fit_what_is_not_given(PwViewportValues *values) {
    PwCamera *camera = &values->camera;
    PwVec3 target = camera->target;
    PwBox box = values->framed;
    PwMargins margins = values->margins;
    if (values->given & TARGET && !pw_box_is_empty(box)) {
        margins.left = margins.right = PW_MAX(margins.left, margins.right);
        margins.top = margins.bottom = PW_MAX(margins.top, margins.bottom);
        PwVec3 twice = pw_scale(target, 2);
        box = pw_box_union(box, (PwBox){pw_sub(twice, box.max), pw_sub(twice, box.min)});
    }
    double height = camera->height;
    pw_camera_fit(camera, &values->canvas, margins, box);
    if (values->given & TARGET) camera->target = target;
    if (values->given & HEIGHT) camera->height = height;
}

// The same for `box`, from the usual direction.
static void look_at_all(PwViewportValues *values, PwBox box) {
    PwCamera *camera = &values->camera;
    if (!(values->given & TARGET)) camera->target = pw_vec3(0, 0, 0);
    camera->position = pw_add(camera->target, usual_direction(values, box));
    values->framed = box;
    fit_what_is_not_given(values);
}

void pw_viewport_frame(PwViewport *viewport) {
    PwViewportValues *now = &viewport->now;
    if (!(now->given & POSITION)) {
        look_at_all(now, pw_scene_bounds(viewport->scene, 0));
    } else {
        PwBox box = now->given & TARGET ? pw_box_empty() : pw_scene_bounds(viewport->scene, 0);
        if (!pw_box_is_empty(box)) now->camera.target = pw_box_centre(box);
        if (!(now->given & HEIGHT)) match_height_to_distance(&now->camera);
    }
    now->framing_due = false;
    publish(viewport);
}

void pw_viewport_settle(PwViewport *viewport) {
    PwViewportValues *now = &viewport->now;
    now->height_in_use = now->camera.projection == PW_ORTHOGRAPHIC && !viewport->running;
    if (!now->framing_due) return;
    size_t objects = 1, triangles;
    if ((now->given & (POSITION | TARGET)) != (POSITION | TARGET))
        pw_scene_count(viewport->scene, &objects, &triangles);
    pw_viewport_frame(viewport);
    now->framing_due = !objects;
}

void pw_viewport_prepare_reading(PwViewport *viewport, const PwProperty *property) {
    if (viewport->now.framing_due && bit_of(property) & PLACEMENT & ~viewport->now.given) pw_viewport_settle(viewport);
}

void pw_viewport_fit(PwViewport *viewport, PwBox box) {
    PwViewportValues *now = &viewport->now;
    if (pw_box_is_empty(box)) return;
    if (now->framing_due && !(now->given & POSITION))
        now->camera.position = pw_add(now->camera.target, usual_direction(now, box));
    else
        pw_viewport_settle(viewport);
    pw_camera_fit(&now->camera, &now->canvas, now->margins, box);
    now->given |= PLACEMENT;
    now->fitted = true;
    now->framed = box;
    now->framing_due = false;
    now->zoomed = false;
    pw_viewport_back_off(viewport);
}

void pw_viewport_begin_run(PwViewport *viewport, PwViewportValues *live) {
    if (!viewport->has_run) {
        assign(&viewport->cold, &viewport->now);
        assign(&viewport->declared, &viewport->now);
    }
    *live = (PwViewportValues){0};
    assign(live, &viewport->now);
    assign(&viewport->now, &viewport->cold);
    viewport->now.framing_due = viewport->running = true;
    set_canvas_size(viewport, live->canvas.width, live->canvas.height, live->canvas.scale);
}

void pw_viewport_abort_run(PwViewport *viewport, const PwViewportValues *live) {
    pw_release(viewport->now.title);
    viewport->now = *live;
    viewport->running = false;
    publish(viewport);
}

// The parts of a property that two runs declare otherwise.
static PwParts declared_difference(const PwProperty *property, const PwViewportValues *old,
                                   const PwViewportValues *new) {
    uint32_t bit = bit_of(property);
    if ((old->given ^ new->given) & bit) return PW_ALL_PARTS;
    PwValue before = pw_property_get(property, old), after = pw_property_get(property, new);
    return (bit & new->given) ? pw_value_difference(property, &before, &after) : 0;
}

static bool has_moved(const PwViewportValues *from, const PwViewportValues *to) {
    return pw_length(pw_sub(from->camera.position, to->camera.position)) > 0 ||
           pw_length(pw_sub(from->camera.target, to->camera.target)) > 0 || from->camera.height != to->camera.height;
}

// A tiling window manager gives a window its shape only after the scene has loaded, so framing has to follow.
void pw_viewport_resize(PwViewport *viewport, double width, double height, double scale) {
    PwViewportValues *now = &viewport->now, *declared = &viewport->declared;
    bool reshaped = width >= 1 && height >= 1 && (width != now->canvas.width || height != now->canvas.height);
    set_canvas_size(viewport, width, height, scale);
    if (!reshaped || now->framing_due) return;
    if (now->fitted) {
        bool as_declared = !has_moved(declared, now);
        pw_camera_fit(&now->camera, &now->canvas, now->margins, now->framed);
        // The next reload must not take this for a move by the user.
        if (as_declared) pw_camera_fit(&declared->camera, &now->canvas, now->margins, now->framed);
        if (as_declared) pw_camera_back_off(&declared->camera, viewport->scene);
        pw_viewport_back_off(viewport);
    } else if (!(now->given & POSITION)) {
        fit_what_is_not_given(now);
    }
    publish(viewport);
}

void pw_viewport_commit_run(PwViewport *viewport, const PwViewportValues *live, bool bounds_changed) {
    PwViewportValues new = viewport->now, *now = &viewport->now;
    const PwViewportValues *old = &viewport->declared;
    *now = *live;
    // A script that only asks for a fit has no opinion on where the user has taken the camera since.
    uint32_t ignored = has_moved(old, live) && old->fitted && new.fitted ? PLACEMENT : 0, changed = 0;
    const PwProperty *window = pw_window_properties();
    for (const PwProperty *property = pw_viewport_properties; property < window || property->name; property++) {
        PwParts parts = property->name && !(bit_of(property) & ignored) ? declared_difference(property, old, &new) : 0;
        if (!parts) continue;
        PwValue value = pw_property_get(property, &new);
        pw_property_set(property, now, &value, parts);
        changed |= bit_of(property);
        bounds_changed |= property->affects_bounds;
    }
    now->given = (now->given & ~changed) | (changed & new.given);
    if (changed & PLACEMENT) {
        now->fitted = new.fitted;
        now->framed = new.framed;
    }
    if (!pw_is_sound_range(now->camera.near, now->camera.far)) { // One is newly declared, and the other live.
        now->camera.near = new.camera.near;
        now->camera.far = new.camera.far;
    }
    if (changed & PROJECTION && now->camera.projection != live->camera.projection) {
        now->height_given = HEIGHT & new.given;
        now->zoomed &= !(changed & POSITION);
        keep_apparent_size(now);
        if (viewport->has_run && has_moved(old, live) && !(changed & POSITION)) pw_viewport_back_off(viewport);
    }
    pw_release(viewport->declared.title);
    viewport->declared = new;
    viewport->running = false;
    if (!viewport->has_run)
        now->framing_due = true;
    else if (bounds_changed || changed & PLACEMENT)
        pw_viewport_frame(viewport);
    viewport->has_run = true;
    publish(viewport);
}
