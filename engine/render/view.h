// One view of the scene: its projection, its picture and its IDs, kept up to date from the scene's log of changes.
#pragma once
#include "render/id_buffer.h"
#include "render/picture.h"

typedef struct PwView {
    PwScene *scene;
    PwGpu *gpu;
    PwViewDesc desc; // It holds a reference to the tag and to the image.
    PwPicture picture;
    PwIdBuffer ids;
    PwTarget image; // A copy of the picture for objects that have the view as their texture.

    // As of the last pw_view_sync.
    PwProjection projection;
    uint64_t cursor; // Into the scene's log.
    uint64_t order;  // As the submitter last gave it.
    int effects_reach;
    bool desc_changed, camera_changed; // Since then.
    bool camera_moved;                 // Since the last repaint.
} PwView;

PwView *pw_view_new(PwScene *scene, PwGpu *gpu);
void pw_view_free(PwView *view);

// Takes effect at the next pw_view_sync.
void pw_view_describe(PwView *view, const PwViewDesc *desc);
// Catches up with the scene, which must be up to date: the projection is then current, and whatever has changed is
// marked in the picture and the IDs.
bool pw_view_sync(PwView *view, PwError *err);

// Copies the picture to `image`, and logs a change for each object that has that as its texture.
bool pw_view_update_texture(PwView *view, PwError *err);

static inline bool pw_view_update_ids(PwView *view, PwRect region, PwFilter filter, PwError *err) {
    return pw_ids_update(&view->ids, view->gpu, &view->projection, region, filter, err);
}

static inline PwDrawable pw_view_drawable(const PwView *view, PwSlot slot) {
    return pw_drawable(view->scene, &view->projection, slot);
}

// Whether it has no background at all, so that input and picks pass between its objects to the views below.
static inline bool pw_view_is_clear(const PwView *view) {
    return view->desc.blends && view->desc.canvas.background.a <= 0;
}

// Its pixels in a window of that many rows, counted from the bottom left.
static inline PwRect pw_view_rect_in(const PwView *view, int window_height) {
    const PwCanvas *canvas = &view->desc.canvas;
    int left = pw_canvas_pixels(canvas, canvas->left), top = window_height - pw_canvas_pixels(canvas, canvas->top);
    return (PwRect){left, top - pw_canvas_pixels(canvas, canvas->height),
                    left + pw_canvas_pixels(canvas, canvas->width), top};
}
