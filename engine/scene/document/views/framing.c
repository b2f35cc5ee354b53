#include "scene/document/views/framing.h"

#include "scene/clearance.h"

enum {
    POSITION = PW_CAMERA_POSITION,
    TARGET = PW_CAMERA_TARGET,
    HEIGHT = PW_CAMERA_HEIGHT,
    PLACEMENT = POSITION | TARGET | HEIGHT
};

// One view, and the room that it has to frame the scene in.
typedef struct Frame {
    PwScene *scene;
    PwViewDesc desc;
    PwMargins margins; // The window's, as far as they reach into the view.
} Frame;

static Frame frame_of(const PwViews *views, const PwDocumentView *view) {
    Frame frame = {.scene = views->scene};
    pw_describe_view(views, view, &frame.desc);
    if (frame.desc.place != PW_VIEW_IN_WINDOW) return frame;
    const PwCanvas *own = &frame.desc.canvas, *window = &pw_window_values(views)->canvas;
    PwMargins all = pw_window_values(views)->margins;
    frame.margins = (PwMargins){.left = PW_MAX(all.left - own->left, 0),
                                .top = PW_MAX(all.top - own->top, 0),
                                .right = PW_MAX(all.right - (window->width - own->left - own->width), 0),
                                .bottom = PW_MAX(all.bottom - (window->height - own->top - own->height), 0)};
    return frame;
}

static void note_sound_range(PwCameraValues *values) {
    if (!pw_is_sound_range(values->camera.near, values->camera.far)) return;
    values->sound_near = values->camera.near;
    values->sound_far = values->camera.far;
}

void pw_framing_restore_range(PwDocumentView *view) {
    PwCameraValues *now = pw_camera_values(view);
    now->camera.near = now->sound_near;
    now->camera.far = now->sound_far;
}

// The world height that a perspective camera sees for each unit of distance.
static double spread(const PwCamera *camera) { return 2 * tan(camera->fov * PW_PI / 360); }

static void match_height_to_distance(PwCamera *camera) {
    double height = spread(camera) * pw_length(pw_sub(camera->position, camera->target));
    if (height > 0) camera->height = height;
}

// The projection has just changed. A height that the script gave for the new one stands, and so does a position,
// unless the user has zoomed.
static void keep_apparent_size(PwCameraValues *values) {
    PwCamera *camera = &values->camera;
    if (camera->projection == PW_ORTHOGRAPHIC && !values->height_given) {
        match_height_to_distance(camera);
    } else if (camera->projection == PW_PERSPECTIVE && values->zoomed) {
        PwVec3 back = pw_camera_rotation(camera).rows[2];
        camera->position = pw_add(camera->target, pw_scale(back, camera->height / spread(camera)));
    }
    values->height_given = values->height_in_use = values->zoomed = false;
}

static void back_off(const Frame *frame, PwCameraValues *values) {
    // Its distance then no longer says how large things look, so a perspective camera must work that out again.
    values->zoomed |= pw_camera_back_off(&values->camera, frame->scene, &frame->desc.rules);
}

void pw_framing_back_off(PwViews *views, PwDocumentView *view) {
    Frame frame = frame_of(views, view);
    back_off(&frame, pw_camera_values(view));
}

// From above and to the right; but a flat drawing, or one that can only be panned, is seen straight on.
static PwVec3 usual_direction(const PwCameraValues *values, PwBox box) {
    PwVec3 usual = ((const PwCameraValues *)pw_camera_settings.defaults)->camera.position,
           up = pw_abs(values->camera.up);
    if (up.z > up.x && up.z > up.y) return pw_vec3(usual.x, -usual.z, copysign(usual.y, values->camera.up.z));
    bool flat = box.min.z == box.max.z && box.min.y < box.max.y;
    return flat || values->controls == PW_CONTROLS_PAN ? pw_vec3(0, 0, pw_length(usual)) : usual;
}

static void fit(const Frame *frame, PwCameraValues *values, PwMargins margins, PwBox box) {
    pw_camera_fit(&values->camera, &frame->desc.canvas, margins, box);
    values->framed_width = frame->desc.canvas.width;
    values->framed_height = frame->desc.canvas.height;
}

// Fits the camera to the framed box from where it looks now, around its target if that is given.
static void fit_what_is_not_given(const Frame *frame, PwCameraValues *values) {
    PwCamera before = values->camera;
    PwBox box = values->framed;
    PwMargins margins = frame->margins;
    if (values->given & TARGET && !pw_box_is_empty(box)) {
        margins.left = margins.right = PW_MAX(margins.left, margins.right);
        margins.top = margins.bottom = PW_MAX(margins.top, margins.bottom);
        PwVec3 twice = pw_scale(before.target, 2);
        box = pw_box_union(box, (PwBox){pw_sub(twice, box.max), pw_sub(twice, box.min)});
    }
    fit(frame, values, margins, box);
    if (values->given & TARGET) values->camera.target = before.target;
    if (values->given & HEIGHT) values->camera.height = before.height;
}

static bool has_moved(const PwCameraValues *from, const PwCameraValues *to) {
    return pw_length(pw_sub(from->camera.position, to->camera.position)) > 0 ||
           pw_length(pw_sub(from->camera.target, to->camera.target)) > 0 || from->camera.height != to->camera.height;
}

// A camera that nobody has moved since it was framed stays framed when its view gets another shape. A tiling window
// manager, for one, gives a window its shape only after the scene has loaded.
static void follow_shape(PwViews *views, PwDocumentView *view) {
    PwCameraValues *now = pw_camera_values(view), *declared = view->camera.declared;
    if (!now->has_been_used || (now->given & POSITION && !now->fitted)) return;
    Frame frame = frame_of(views, view);
    double width = frame.desc.canvas.width, height = frame.desc.canvas.height;
    if (width < 1 || height < 1 || (width == now->framed_width && height == now->framed_height)) return;
    if (!now->fitted) {
        fit_what_is_not_given(&frame, now);
        return;
    }
    bool as_declared = !has_moved(declared, now);
    fit(&frame, now, frame.margins, now->framed);
    back_off(&frame, now);
    if (as_declared) declared->camera = now->camera; // The next reload must not take this for a move by the user.
}

void pw_framing_set(PwViews *views, PwDocumentView *view, const PwProperty *property, const PwValue *value) {
    PwCameraValues *now = pw_camera_values(view);
    follow_shape(views, view);
    PwGiven bit = pw_setting_bit(&view->camera, property);
    bool changes = pw_settings_set(&view->camera, property, value);
    if (bit & PLACEMENT) {
        now->fitted = false;
        // Once the view has been seen, moving it in any way makes all of it the user's.
        if (value && now->has_been_used && !views->running) now->given |= PLACEMENT;
        if (!value) now->has_been_used = false;
    }
    if (bit == HEIGHT) {
        now->height_given = value && now->camera.projection == PW_PERSPECTIVE;
        now->zoomed |= changes && now->height_in_use;
    }
    if (bit == PW_CAMERA_PROJECTION && changes) {
        keep_apparent_size(now);
        // A script that is loading places its camera as it likes, in whatever order.
        if (!views->running) pw_framing_back_off(views, view);
    }
    note_sound_range(now);
}

void pw_framing_frame(PwViews *views, PwDocumentView *view) {
    PwCameraValues *now = pw_camera_values(view);
    PwCamera *camera = &now->camera;
    Frame frame = frame_of(views, view);
    bool all_given = now->given & POSITION && now->given & TARGET;
    PwBox box = all_given ? pw_box_empty() : pw_view_bounds(frame.scene, &frame.desc.rules);
    if (!(now->given & POSITION)) {
        if (!(now->given & TARGET)) camera->target = pw_vec3(0, 0, 0);
        camera->position = pw_add(camera->target, usual_direction(now, box));
        now->framed = box;
        fit_what_is_not_given(&frame, now);
    } else {
        if (!pw_box_is_empty(box)) camera->target = pw_box_centre(box);
        if (!(now->given & HEIGHT)) match_height_to_distance(camera);
    }
    now->has_been_used = true;
}

void pw_framing_settle(PwViews *views, PwDocumentView *view) {
    PwCameraValues *now = pw_camera_values(view);
    now->height_in_use = now->camera.projection == PW_ORTHOGRAPHIC && !views->running;
    follow_shape(views, view);
    if (now->has_been_used) return;
    size_t objects = 1, triangles;
    if ((now->given & (POSITION | TARGET)) != (POSITION | TARGET)) pw_scene_count(views->scene, &objects, &triangles);
    pw_framing_frame(views, view);
    now->has_been_used = objects;
}

void pw_framing_prepare_reading(PwViews *views, PwDocumentView *view, const PwProperty *property) {
    const PwCameraValues *now = pw_camera_values(view);
    PwGiven bit = pw_setting_bit(&view->camera, property) & PLACEMENT;
    if (bit) follow_shape(views, view);
    if (!now->has_been_used && bit & ~now->given) pw_framing_settle(views, view);
}

void pw_framing_fit(PwViews *views, PwDocumentView *view, PwBox box) {
    PwCameraValues *now = pw_camera_values(view);
    if (pw_box_is_empty(box)) return;
    if (!now->has_been_used && !(now->given & POSITION))
        now->camera.position = pw_add(now->camera.target, usual_direction(now, box));
    else
        pw_framing_settle(views, view);
    Frame frame = frame_of(views, view);
    fit(&frame, now, frame.margins, box);
    now->given |= PLACEMENT;
    now->fitted = now->has_been_used = true;
    now->framed = box;
    now->zoomed = false;
    back_off(&frame, now);
}

void pw_framing_commit_run(PwViews *views, PwDocumentView *view, bool bounds_changed) {
    PwCameraValues *now = pw_camera_values(view);
    const PwCameraValues *live = view->camera.live, *declared = view->camera.declared;
    bool first = !views->has_run || view->is_new, user_moved = has_moved(declared, live);
    uint8_t live_projection = live->camera.projection;
    // A script that only asks for a fit has no opinion on where the user has taken the camera since.
    PwGiven changed =
        pw_settings_commit_run(&view->camera, user_moved && declared->fitted && now->fitted ? PLACEMENT : 0);
    if (changed & PLACEMENT) {
        now->fitted = declared->fitted;
        now->framed = declared->framed;
        now->framed_width = declared->framed_width;
        now->framed_height = declared->framed_height;
    }
    if (!pw_is_sound_range(now->camera.near, now->camera.far)) { // One is newly declared, and the other live.
        now->camera.near = declared->camera.near;
        now->camera.far = declared->camera.far;
    }
    note_sound_range(now);
    if (changed & PW_CAMERA_PROJECTION && now->camera.projection != live_projection) {
        now->height_given = HEIGHT & declared->given;
        now->zoomed &= !(changed & POSITION);
        keep_apparent_size(now);
        if (!first && user_moved && !(changed & POSITION)) pw_framing_back_off(views, view);
    }
    if (first)
        now->has_been_used = false;
    else if (bounds_changed || changed & PLACEMENT || pw_settings_affect_framing(&view->camera, changed))
        pw_framing_frame(views, view);
}
