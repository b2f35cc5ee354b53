// A frame has three steps. Each view that shows, or is a texture, repaints its damaged rectangles (view.c, picture.c).
// On a software driver, if that was quick, the views are antialiased at once. Then compose.c lays their pictures
// together.
//
// What a frame leaves out is added by progressive refinement while the loop is idle: first the depth biases of coplanar
// objects, then full detail, then antialiasing, in bands of rows that are sized by pacer.h.
#include "render/compositor.h"

#include "platform/os/clock.h"
#include "render/compose.h"
#include "scene/coplanar/coplanar.h"

#include <assert.h>
#include <string.h>

#define ANTIALIASING_BUDGET 0.006 // Seconds that a frame may take if it is to be antialiased at once.

enum { ROWS_READ = 4, ALL_ROWS = PW_MAX_CANVAS_SIDE };

PwCompositor *pw_compositor_new(PwScene *scene, PwGlLoader loader, PwError *err) {
    PwCompositor *compositor = pw_alloc(1, sizeof *compositor);
    if (!pw_gpu_init(&compositor->gpu, scene, loader, err)) {
        free(compositor);
        return NULL;
    }
    compositor->scene = scene;
    compositor->pacer.step_rows = ALL_ROWS;
    return compositor;
}

void pw_compositor_free(PwCompositor *compositor) {
    if (!compositor) return;
    pw_scene_update(compositor->scene);
    for (size_t i = 0; i < compositor->views.count; i++) pw_view_free(compositor->views.items[i]);
    pw_array_free(&compositor->views);
    pw_array_free(&compositor->draw_order);
    pw_target_free(&compositor->composite);
    pw_target_free(&compositor->diagram);
    pw_array_free(&compositor->pixels);
    pw_pacer_free(&compositor->pacer);
    pw_gpu_free(&compositor->gpu);
    free(compositor);
}

static bool same_layout(const PwViewDesc *a, const PwViewDesc *b) {
    return a->place == b->place && a->blends == b->blends && a->canvas.left == b->canvas.left &&
           a->canvas.top == b->canvas.top && a->canvas.scale == b->canvas.scale && a->canvas.width == b->canvas.width &&
           a->canvas.height == b->canvas.height;
}

// Puts the view with that id at `place` in the list, making it if need be. Returns whether it was there already.
static bool put_view_at(PwCompositor *compositor, size_t place, PwViewId id) {
    size_t at = place;
    while (at < compositor->views.count && compositor->views.items[at]->desc.rules.id != id) at++;
    bool known = at < compositor->views.count;
    if (!known) pw_array_push(&compositor->views, pw_view_new(compositor->scene, &compositor->gpu));
    PwView **views = compositor->views.items, *view = views[at];
    views[at] = views[place];
    views[place] = view;
    return known && at == place;
}

// Textures come first, since the other views show them. A texture may show only those older than itself.
static int compare_draw_order(const void *left, const void *right) {
    const PwViewRules *a = &(*(PwView *const *)left)->desc.rules, *b = &(*(PwView *const *)right)->desc.rules;
    return a->is_texture != b->is_texture ? b->is_texture - a->is_texture : (a->id > b->id) - (a->id < b->id);
}

void pw_compositor_describe(PwCompositor *compositor, const PwViewDescs *views, PwColor background, PwDisplay display) {
    assert(views->count && !views->items[0].rules.world);
    pw_scene_update(compositor->scene);
    pw_coplanar_follow(compositor->scene);
    pw_trash_empty(compositor->gpu.device.trash);
    PwColor old = compositor->background;
    bool same = views->count == compositor->views.count && display == compositor->display && background.r == old.r &&
                background.g == old.g && background.b == old.b && background.a == old.a;
    for (size_t i = 0; i < views->count; i++) {
        same &= put_view_at(compositor, i, views->items[i].rules.id);
        same &= same_layout(&compositor->views.items[i]->desc, &views->items[i]);
        pw_view_describe(compositor->views.items[i], &views->items[i]);
    }
    while (compositor->views.count > views->count) pw_view_free(compositor->views.items[--compositor->views.count]);
    compositor->draw_order.count = 0;
    for (size_t i = 0; i < views->count; i++) pw_array_push(&compositor->draw_order, compositor->views.items[i]);
    qsort((void *)compositor->draw_order.items, views->count, sizeof(PwView *), compare_draw_order);
    if (same) return;
    compositor->background = background;
    compositor->display = display;
    compositor->shown = NULL;
    compositor->unshown = true;
}

PwView *pw_compositor_view(const PwCompositor *compositor, PwViewId id) {
    for (size_t i = 0; i < compositor->views.count; i++)
        if (compositor->views.items[i]->desc.rules.id == id) return compositor->views.items[i];
    return NULL;
}

// The views that need drawing, one after another from *cursor = 0.
static PwView *next_to_draw(const PwCompositor *compositor, size_t *cursor) {
    while (*cursor < compositor->draw_order.count) {
        PwView *view = compositor->draw_order.items[(*cursor)++];
        if (view->desc.rules.is_texture || pw_view_is_composed(view)) return view;
    }
    return NULL;
}

// A new texture damages the objects that show it. This view and the older textures leave those objects out, and must
// skip that damage, or each repaint would call for another.
static bool update_texture(const PwCompositor *compositor, PwView *view, PwError *err) {
    if (!view->desc.rules.is_texture || !view->picture.newer_than_texture) return true;
    const PwChangeLog *log = &compositor->scene->placements.changes;
    uint64_t before = log->count;
    bool ok = pw_view_update_texture(view, err);
    PwView *older = NULL;
    for (size_t cursor = 0; older != view && (older = next_to_draw(compositor, &cursor));)
        if (older->cursor == before) older->cursor = log->count;
    return ok;
}

// Repaints a view's damage. Unless it simplifies, it also redraws up to `detail_rows` simplified rows at full detail.
static bool repaint(PwCompositor *compositor, PwView *view, bool may_simplify, int detail_rows, bool *painted,
                    PwError *err) {
    PwPicture *picture = &view->picture;
    if (!pw_view_sync(view, err)) return false;
    bool simplify = may_simplify && view->camera_moved && view->desc.canvas.simplify && !compositor->gpu.plain;
    view->camera_moved = false;
    if (!simplify) pw_picture_want_detail(picture, detail_rows);
    if (picture->damage.count) {
        if (!*painted) {
            compositor->frames++;
            compositor->triangles = 0;
        }
        *painted = compositor->unshown = true;
        PwEffort effort = simplify ? PW_EFFORT_SIMPLIFIED : detail_rows ? PW_EFFORT_RESTING : PW_EFFORT_QUICK;
        bool ok = pw_picture_repaint(picture, view->gpu, &view->projection, effort, err);
        picture->damage.count = 0; // After a failure, trying again would fail again.
        compositor->triangles += picture->triangles;
        if (!ok) return false;
    }
    return update_texture(compositor, view, err);
}

static bool repaint_all(PwCompositor *compositor, bool may_simplify, int detail_rows, bool *painted, PwError *err) {
    PwView *view;
    for (size_t cursor = 0; (view = next_to_draw(compositor, &cursor));)
        if (!repaint(compositor, view, may_simplify, detail_rows, painted, err)) return false;
    return true;
}

bool pw_compositor_prepare_picks(PwCompositor *compositor, PwError *err) {
    bool needed = false, painted = false;
    for (size_t i = 0; compositor->scene->placements.showing_views.count && i < compositor->views.count; i++) {
        const PwViewDesc *desc = &compositor->views.items[i]->desc;
        needed |= desc->rules.is_texture && (desc->canvas.background.a < 1 || desc->image->alpha != PW_IMAGE_OPAQUE);
    }
    PwView *view;
    for (size_t cursor = 0; needed && (view = next_to_draw(compositor, &cursor)) && view->desc.rules.is_texture;)
        if (!repaint(compositor, view, false, ALL_ROWS, &painted, err)) return false;
    return true;
}

static bool is_simplified(const PwPicture *picture) { return !pw_rect_is_empty(picture->simplified); }

static PwView *first_view_that(const PwCompositor *compositor, bool (*test)(const PwPicture *picture)) {
    PwView *view;
    for (size_t cursor = 0; (view = next_to_draw(compositor, &cursor));)
        if (test(&view->picture)) break;
    return view;
}

static bool antialias(PwCompositor *compositor, PwView *view, int rows, PwError *err) {
    if (!pw_picture_antialias(&view->picture, view->gpu, &view->projection, rows, err)) return false;
    if (!pw_rect_is_empty(view->picture.summing)) return true;
    compositor->unshown = true;
    // The views that show it must follow before any of them is antialiased.
    return !view->desc.rules.is_texture || repaint_all(compositor, false, 0, &(bool){true}, err);
}

static bool show(PwCompositor *compositor, bool *changed, PwError *err) {
    *changed = compositor->unshown || pw_compose_is_due(compositor);
    compositor->unshown = false;
    if (!*changed) return true;
    compositor->pixels_known = (PwRect){0};
    return pw_compose(compositor, err);
}

// A card has multisampling for its frames. A software driver has this, and waiting for it costs next to nothing.
static bool antialias_at_once(PwCompositor *compositor, PwError *err) {
    const PwPacer *pacer = &compositor->pacer;
    double budget = ANTIALIASING_BUDGET / PW_SAMPLES; // For the frame itself.
    for (PwView *view; (view = first_view_that(compositor, pw_picture_is_aliased)); budget = ANTIALIASING_BUDGET) {
        pw_device_finish();
        if (pw_clock_seconds() - pacer->start > budget) break;
        if (!antialias(compositor, view, pacer->step_rows, err)) return false;
    }
    return true;
}

static bool begin_work(PwCompositor *compositor, bool live) {
    bool waits = !live || compositor->gpu.device.software;
    compositor->pacer.most_rows = pw_compositor_rect(compositor).y1;
    pw_pacer_begin(&compositor->pacer, waits);
    return waits;
}

bool pw_compositor_draw(PwCompositor *compositor, bool live, bool *changed, PwError *err) {
    PwGlCounts before = pw_gl_counts;
    bool waits = begin_work(compositor, live), painted = false;
    bool ok = repaint_all(compositor, waits || !compositor->pacer.is_quick, live ? 0 : ALL_ROWS, &painted, err);
    bool simplified = painted && first_view_that(compositor, is_simplified);
    if (ok && painted && !simplified && compositor->gpu.device.software) ok = antialias_at_once(compositor, err);
    ok = ok && show(compositor, changed, err);
    PwWork work = simplified ? PW_WORK_SIMPLIFIED_FRAME : PW_WORK_FRAME;
    pw_pacer_end(&compositor->pacer, ok && *changed ? work : PW_WORK_NONE);
    if (painted) compositor->counts = pw_gl_counts_since(before);
    return ok;
}

bool pw_compositor_is_refining(const PwCompositor *compositor) {
    return pw_coplanar_is_pending(compositor->scene->coplanar) || first_view_that(compositor, is_simplified) ||
           first_view_that(compositor, pw_picture_is_aliased);
}

static bool refine_rows(PwCompositor *compositor, int rows, PwError *err) {
    if (pw_coplanar_is_pending(compositor->scene->coplanar)) pw_coplanar_advance(compositor->scene);
    if (pw_coplanar_is_pending(compositor->scene->coplanar)) return true;
    bool painted = false;
    if (!repaint_all(compositor, false, rows, &painted, err)) return false;
    PwView *view = painted ? NULL : first_view_that(compositor, pw_picture_is_aliased);
    return !view || antialias(compositor, view, rows, err);
}

// However heavy the scene, a step is a short band and the card gets one at a time, so input never waits for long.
bool pw_compositor_refine(PwCompositor *compositor, bool live, bool *changed, PwError *err) {
    *changed = false;
    if (live && pw_pacer_is_busy(&compositor->pacer)) return true;
    begin_work(compositor, live);
    PwWork work = first_view_that(compositor, is_simplified) ? PW_WORK_DETAIL : PW_WORK_OTHER_STEP;
    bool ok = refine_rows(compositor, compositor->pacer.step_rows, err) && show(compositor, changed, err);
    if (work == PW_WORK_DETAIL && !first_view_that(compositor, is_simplified)) work = PW_WORK_LAST_DETAIL;
    pw_pacer_end(&compositor->pacer, work);
    return ok;
}

bool pw_compositor_finish(PwCompositor *compositor, PwView *view, PwError *err) {
    do {
        if (!refine_rows(compositor, ALL_ROWS, err)) return false;
    } while (pw_compositor_is_refining(compositor));
    if (view && !repaint(compositor, view, false, ALL_ROWS, &(bool){true}, err)) return false;
    while (view && pw_picture_is_aliased(&view->picture))
        if (!antialias(compositor, view, ALL_ROWS, err)) return false;
    bool changed, ok = show(compositor, &changed, err);
    compositor->unshown = changed;
    return ok;
}

bool pw_compositor_distrust_pictures(PwCompositor *compositor) {
    if (compositor->gpu.device.software) return false;
    for (size_t i = 0; i < compositor->views.count; i++) {
        PwView *view = compositor->views.items[i];
        pw_damage_add(&view->picture.damage, pw_projection_rect(&view->projection));
    }
    return true;
}

void pw_compositor_present(const PwCompositor *compositor) {
    if (compositor->shown) pw_target_copy(compositor->shown, NULL, pw_compositor_rect(compositor), 0, 0);
}

bool pw_compositor_pixel(PwCompositor *compositor, double x, double y, uint8_t rgba[4]) {
    PwRect all = pw_compositor_rect(compositor), *known = &compositor->pixels_known;
    PwProjection window = {.width = all.x1, .height = all.y1, .scale = compositor->views.items[0]->desc.canvas.scale};
    int pixel[2];
    if (!compositor->shown || !pw_projection_pixel(&window, x, y, pixel)) return false;
    if (pixel[1] < known->y0 || pixel[1] >= known->y1) {
        int first = pixel[1] / ROWS_READ * ROWS_READ;
        *known = (PwRect){0, first, all.x1, PW_MIN(first + ROWS_READ, all.y1)};
        pw_array_reserve(&compositor->pixels, pw_rect_area(*known));
        pw_target_read(compositor->shown, false, *known, compositor->pixels.items, known->x1);
    }
    memcpy(rgba, &compositor->pixels.items[(size_t)(pixel[1] - known->y0) * known->x1 + pixel[0]], sizeof(PwRgba));
    return true;
}
