// The window and the views as scripts have set them up, and their part in a reload.
#pragma once
#include "scene/document/views/view_properties.h"
#include "scene/view_desc.h"

#define PW_MAIN_VIEW 1
#define PW_MAX_VIEWS 1024

typedef struct PwDocumentView {
    PwViewId id;
    PwImage *image; // Stands for it where it is a texture.
    PwSettings settings, camera;
    bool declared;              // A run of the script made it, so each later run has to declare it again.
    bool awaited;               // The run in progress has not done that yet.
    bool is_new;                // It was made during the run in progress.
    uint32_t order, live_order; // Among the declared views; and the same before the run in progress.
} PwDocumentView;

typedef struct PwViews {
    PwScene *scene;
    PwSettings window;
    PW_ARRAY(PwDocumentView *) list; // From the bottom up: the main view, the declared ones, and then the rest.
    PwViewId last_id;
    uint32_t declared_count; // By the run in progress.
    bool has_run, running;
} PwViews;

static inline PwWindowValues *pw_window_values(const PwViews *views) { return views->window.now; }
static inline PwViewValues *pw_view_values(const PwDocumentView *view) { return view->settings.now; }
static inline PwCameraValues *pw_camera_values(const PwDocumentView *view) { return view->camera.now; }

// Leaves only the main view, with it and the window at their defaults. `views` may be zeroed.
void pw_views_reset(PwViews *views, PwScene *scene);
void pw_views_free(PwViews *views);

// A new view. If a run `declares` it, it may be one of the last run instead: that of the same name, which may be NULL.
PwDocumentView *pw_views_add(PwViews *views, PwString *name, bool declares, PwError *err);
// Fails for the main view. The pointer is no longer valid afterwards.
bool pw_views_remove(PwViews *views, PwDocumentView *view, PwError *err);
// NULL if it is gone. One that the script still declares is kept though it has been removed.
PwDocumentView *pw_views_find(const PwViews *views, PwViewId id);

static inline bool pw_view_is_listed(const PwDocumentView *view) {
    return !view->awaited && !pw_view_values(view)->removed;
}

// Where a view lies and what it shows, as things are now.
void pw_describe_view(const PwViews *views, const PwDocumentView *view, PwViewDesc *desc);
// Replaces `descs` with the same for the window's own view and all those listed.
void pw_describe_views(const PwViews *views, PwViewDescs *descs);

// A run starts from the cold window, at its present size, and the cold main view.
void pw_views_begin_run(PwViews *views);
void pw_views_abort_run(PwViews *views);
void pw_views_commit_run(PwViews *views, bool bounds_changed);
