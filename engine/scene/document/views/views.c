#include "scene/document/views/views.h"

#include "scene/document/views/framing.h"

static void destroy_image(void *image) { pw_release(((PwImage *)image)->gpu); }

static PwDocumentView *append(PwViews *views, PwViewId id) {
    PwDocumentView *view = pw_alloc(1, sizeof *view);
    *view = (PwDocumentView){.id = id,
                             .image = pw_shared_new(sizeof(PwImage), destroy_image),
                             .is_new = views->running,
                             .order = UINT32_MAX};
    view->image->view = id;
    pw_settings_init(&view->settings, &pw_view_settings);
    pw_settings_init(&view->camera, &pw_camera_settings);
    pw_array_push(&views->list, view);
    return view;
}

static void destroy(PwDocumentView *view) {
    pw_release(view->image);
    pw_settings_free(&view->settings);
    pw_settings_free(&view->camera);
    free(view);
}

static int compare_order(const void *left, const void *right) {
    const PwDocumentView *a = *(PwDocumentView *const *)left, *b = *(PwDocumentView *const *)right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order) : (a->id > b->id) - (a->id < b->id);
}

static void sort(PwViews *views) {
    qsort((void *)views->list.items, views->list.count, sizeof(PwDocumentView *), compare_order);
}

// Destroys the views that nothing can bring back.
static void sweep(PwViews *views) {
    size_t kept = 0;
    for (size_t i = 0; i < views->list.count; i++) {
        PwDocumentView *view = views->list.items[i];
        if (pw_view_values(view)->removed && !view->declared)
            destroy(view);
        else
            views->list.items[kept++] = view;
    }
    views->list.count = kept;
    sort(views);
}

void pw_views_free(PwViews *views) {
    for (size_t i = 0; i < views->list.count; i++) destroy(views->list.items[i]);
    pw_array_free(&views->list);
    if (views->window.type) pw_settings_free(&views->window);
}

void pw_views_reset(PwViews *views, PwScene *scene) {
    PwImage *main_image = views->list.count ? pw_retain(views->list.items[0]->image) : NULL;
    pw_views_free(views);
    *views = (PwViews){.scene = scene, .last_id = PW_MAX(views->last_id, PW_MAIN_VIEW)};
    pw_settings_init(&views->window, &pw_window_settings);
    PwDocumentView *main = append(views, PW_MAIN_VIEW);
    main->declared = true;
    main->order = 0;
    if (!main_image) return;
    pw_release(main->image); // The main view keeps its id, and so must keep the image that the renderer knows it by.
    main->image = main_image;
}

static PwDocumentView *find_awaited(const PwViews *views, const PwString *name) {
    for (size_t i = 0; i < views->list.count; i++) {
        PwDocumentView *view = views->list.items[i];
        const PwString *own = ((const PwViewValues *)view->settings.declared)->name;
        if (view->awaited && (own && name ? pw_string_is(own, name->chars, name->length) : own == name)) return view;
    }
    return NULL;
}

PwDocumentView *pw_views_add(PwViews *views, PwString *name, bool declares, PwError *err) {
    declares &= views->running;
    PwDocumentView *view = declares ? find_awaited(views, name) : NULL;
    if (!view && views->list.count >= PW_MAX_VIEWS) {
        pw_fail(err, "there can be at most %d views", PW_MAX_VIEWS);
        return NULL;
    }
    if (!view) view = append(views, ++views->last_id);
    view->awaited = false;
    view->declared = declares;
    if (declares) view->order = ++views->declared_count;
    sort(views);
    return view;
}

bool pw_views_remove(PwViews *views, PwDocumentView *view, PwError *err) {
    if (view->id == PW_MAIN_VIEW) return pw_fail(err, "the main view cannot be removed; set its visible to false");
    pw_settings_set(&view->settings, &pw_view_settings.properties[PW_VIEW_REMOVED], &(PwValue){.byte = true});
    if (!views->running) sweep(views);
    return true;
}

PwDocumentView *pw_views_find(const PwViews *views, PwViewId id) {
    for (size_t i = 0; i < views->list.count; i++)
        if (views->list.items[i]->id == id) return views->list.items[i];
    return NULL;
}

void pw_views_begin_run(PwViews *views) {
    views->running = true;
    views->declared_count = 0;
    pw_settings_begin_run(&views->window, true, !views->has_run);
    const PwCanvas *live = &((const PwWindowValues *)views->window.live)->canvas;
    PwCanvas *canvas = &pw_window_values(views)->canvas;
    canvas->width = live->width;
    canvas->height = live->height;
    canvas->scale = live->scale;
    for (size_t i = 0; i < views->list.count; i++) {
        PwDocumentView *view = views->list.items[i];
        bool first = !views->has_run && view->id == PW_MAIN_VIEW;
        pw_settings_begin_run(&view->settings, view->declared, first);
        pw_settings_begin_run(&view->camera, view->declared, first);
        if (view->declared) pw_camera_values(view)->has_been_used = false;
        view->awaited = view->declared && view->id != PW_MAIN_VIEW;
        view->live_order = view->order;
    }
}

static void discard(PwDocumentView *view) {
    view->declared = false;
    pw_view_values(view)->removed = true;
}

void pw_views_abort_run(PwViews *views) {
    views->running = false;
    pw_settings_abort_run(&views->window);
    for (size_t i = 0; i < views->list.count; i++) {
        PwDocumentView *view = views->list.items[i];
        pw_settings_abort_run(&view->settings);
        pw_settings_abort_run(&view->camera);
        view->order = view->live_order;
        view->awaited = false;
        if (view->is_new) discard(view);
    }
    sweep(views);
}

void pw_views_commit_run(PwViews *views, bool bounds_changed) {
    views->running = false;
    bounds_changed |= pw_settings_affect_framing(&views->window, pw_settings_commit_run(&views->window, 0));
    for (size_t i = 0; i < views->list.count; i++) {
        PwDocumentView *view = views->list.items[i];
        if (view->awaited) discard(view);
        if (view->declared) {
            bool shows_other = pw_settings_affect_framing(&view->settings, pw_settings_commit_run(&view->settings, 0));
            pw_framing_commit_run(views, view, bounds_changed || shows_other);
        }
        view->awaited = view->is_new = false;
    }
    views->has_run = true;
    sweep(views);
}
