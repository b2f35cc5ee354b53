#include "scene/document/view.h"

// The first rows of pw_view_properties, as bits.
enum { POSITION = 1, TARGET = 2, HEIGHT = 4, PROJECTION = 8, PLACEMENT = POSITION | TARGET | HEIGHT };

static uint32_t bit_of(const PwProperty *property) { return 1U << (property - pw_view_properties); }

static void publish(PwView *view) {
    view->scene->camera = view->now.camera;
    view->scene->canvas = view->now.canvas;
}

static void assign(PwViewValues *to, const PwViewValues *from) {
    pw_retain(from->title);
    pw_release(to->title);
    *to = *from;
}

void pw_view_reset(PwView *view, PwScene *scene) {
    PwViewValues defaults = pw_view_defaults();
    assign(&view->now, &defaults);
    assign(&view->cold, &defaults);
    assign(&view->declared, &defaults);
    view->scene = scene;
    view->has_run = view->running = false;
    publish(view);
}

// The world height that a perspective camera sees for each unit of distance.
static double spread(const PwCamera *camera) { return 2 * tan(camera->fov * PW_PI / 360); }

static void match_height_to_distance(PwCamera *camera) {
    double height = spread(camera) * pw_length(pw_sub(camera->position, camera->target));
    if (height > 0) camera->height = height;
}

// The projection has just changed. A height that the script gave for the new one stands, and so does a position,
// unless the user has zoomed.
static void keep_apparent_size(PwViewValues *values) {
    PwCamera *camera = &values->camera;
    if (camera->projection == PW_ORTHOGRAPHIC && !values->height_given) {
        match_height_to_distance(camera);
    } else if (camera->projection == PW_PERSPECTIVE && values->zoomed) {
        PwVec3 back = pw_camera_rotation(camera).rows[2];
        camera->position = pw_add(camera->target, pw_scale(back, camera->height / spread(camera)));
    }
    values->height_given = values->height_in_use = values->zoomed = false;
}

void pw_view_set(PwView *view, const PwProperty *property, const PwValue *value) {
    PwViewValues *now = &view->now, defaults = pw_view_defaults();
    PwValue old = pw_property_get(property, now), new = value ? *value : pw_property_get(property, &defaults);
    uint32_t bit = bit_of(property);
    bool changes = pw_value_difference(property, &old, &new);
    pw_property_set(property, now, &new, PW_ALL_PARTS);
    now->given = value ? now->given | bit : now->given & ~bit;
    if (bit & PLACEMENT) {
        now->fitted = false;
        // Once the view has been seen, moving it in any way makes all of it the user's.
        if (value && !now->framing_due && !view->running) now->given |= PLACEMENT;
        if (!value) now->framing_due = true;
    }
    if (bit == HEIGHT) {
        now->height_given = value && now->camera.projection == PW_PERSPECTIVE;
        now->zoomed |= changes && now->height_in_use;
    }
    if (bit == PROJECTION && changes) keep_apparent_size(now);
    publish(view);
}

void pw_view_resize(PwView *view, double width, double height, double scale) {
    view->now.canvas.width = width;
    view->now.canvas.height = height;
    view->now.canvas.scale = scale;
    publish(view);
}

// From above and to the right; but a flat drawing, or one that can only be panned, is seen straight on.
static PwVec3 usual_direction(const PwViewValues *values, PwBox box) {
    PwVec3 usual = pw_camera_default().position, up = pw_abs(values->camera.up);
    if (up.z > up.x && up.z > up.y) return pw_vec3(usual.x, -usual.z, copysign(usual.y, values->camera.up.z));
    bool flat = box.min.z == box.max.z && box.min.y < box.max.y;
    return flat || values->controls == PW_CONTROLS_PAN ? pw_vec3(0, 0, pw_length(usual)) : usual;
}

// Fits the camera to `box` from the usual direction, around its target if that is given.
static void look_at_all(PwViewValues *values, PwBox box) {
    PwCamera *camera = &values->camera;
    PwVec3 target = values->given & TARGET ? camera->target : pw_vec3(0, 0, 0);
    camera->target = target;
    camera->position = pw_add(target, usual_direction(values, box));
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

void pw_view_frame(PwView *view) {
    PwViewValues *now = &view->now;
    if (!(now->given & POSITION)) {
        look_at_all(now, pw_scene_bounds(view->scene, 0));
    } else {
        PwBox box = now->given & TARGET ? pw_box_empty() : pw_scene_bounds(view->scene, 0);
        if (!pw_box_is_empty(box)) now->camera.target = pw_box_centre(box);
        if (!(now->given & HEIGHT)) match_height_to_distance(&now->camera);
    }
    now->framing_due = false;
    publish(view);
}

void pw_view_settle(PwView *view) {
    PwViewValues *now = &view->now;
    now->height_in_use = now->camera.projection == PW_ORTHOGRAPHIC && !view->running;
    if (!now->framing_due) return;
    size_t objects = 1, triangles;
    if ((now->given & (POSITION | TARGET)) != (POSITION | TARGET)) pw_scene_count(view->scene, &objects, &triangles);
    pw_view_frame(view);
    now->framing_due = !objects;
}

void pw_view_prepare_reading(PwView *view, const PwProperty *property) {
    if (view->now.framing_due && bit_of(property) & PLACEMENT & ~view->now.given) pw_view_settle(view);
}

void pw_view_fit(PwView *view, PwBox box) {
    PwViewValues *now = &view->now;
    if (pw_box_is_empty(box)) return;
    if (now->framing_due && !(now->given & POSITION))
        now->camera.position = pw_add(now->camera.target, usual_direction(now, box));
    else
        pw_view_settle(view);
    pw_camera_fit(&now->camera, &now->canvas, now->margins, box);
    now->given |= PLACEMENT;
    now->fitted = true;
    now->framing_due = false;
    now->zoomed = false;
    publish(view);
}

void pw_view_begin_run(PwView *view, PwViewValues *live) {
    if (!view->has_run) {
        assign(&view->cold, &view->now);
        assign(&view->declared, &view->now);
    }
    *live = (PwViewValues){0};
    assign(live, &view->now);
    assign(&view->now, &view->cold);
    view->now.framing_due = view->running = true;
    pw_view_resize(view, live->canvas.width, live->canvas.height, live->canvas.scale);
}

void pw_view_abort_run(PwView *view, const PwViewValues *live) {
    pw_release(view->now.title);
    view->now = *live;
    view->running = false;
    publish(view);
}

// The parts of a property that two runs declare otherwise.
static PwParts declared_difference(const PwProperty *property, const PwViewValues *old, const PwViewValues *new) {
    uint32_t bit = bit_of(property);
    if ((old->given ^ new->given) & bit) return PW_ALL_PARTS;
    PwValue before = pw_property_get(property, old), after = pw_property_get(property, new);
    return new->given &bit ? pw_value_difference(property, &before, &after) : 0;
}

static bool has_moved(const PwViewValues *from, const PwViewValues *to) {
    return pw_length(pw_sub(from->camera.position, to->camera.position)) > 0 ||
           pw_length(pw_sub(from->camera.target, to->camera.target)) > 0 || from->camera.height != to->camera.height;
}

void pw_view_commit_run(PwView *view, const PwViewValues *live, bool bounds_changed) {
    PwViewValues new = view->now, *now = &view->now;
    const PwViewValues *old = &view->declared;
    *now = *live;
    // A script that only asks for a fit has no opinion on where the user has taken the camera since.
    uint32_t ignored = old->fitted && new.fitted &&has_moved(old, live) ? PLACEMENT : 0, changed = 0;
    const PwProperty *window = pw_window_properties();
    for (const PwProperty *property = pw_view_properties; property < window || property->name; property++) {
        PwParts parts = property->name && !(bit_of(property) & ignored) ? declared_difference(property, old, &new) : 0;
        if (!parts) continue;
        PwValue value = pw_property_get(property, &new);
        pw_property_set(property, now, &value, parts);
        changed |= bit_of(property);
        bounds_changed |= property->affects_bounds;
    }
    now->given = (now->given & ~changed) | (new.given &changed);
    if (changed & PROJECTION && now->camera.projection != live->camera.projection) {
        now->height_given = new.given &HEIGHT;
        now->zoomed &= !(changed & POSITION);
        keep_apparent_size(now);
    }
    pw_release(view->declared.title);
    view->declared = new;
    view->running = false;
    if (!view->has_run)
        now->framing_due = true;
    else if (bounds_changed || changed & PLACEMENT)
        pw_view_frame(view);
    view->has_run = true;
    publish(view);
}
