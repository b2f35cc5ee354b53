#include "pick/route.h"

static bool holds(const PwView *view, double x, double y) {
    const PwCanvas *canvas = &view->desc.canvas;
    return x >= canvas->left && y >= canvas->top && x < canvas->left + canvas->width &&
           y < canvas->top + canvas->height;
}

static bool object_at(PwView *view, double x, double y, PwSlot *slot, PwError *err) {
    int pixel[2];
    *slot = 0;
    if (!pw_view_sync(view, err)) return false;
    if (!pw_projection_pixel(&view->projection, x, y, pixel)) return true;
    if (!pw_view_update_ids(view, (PwRect){pixel[0], pixel[1], pixel[0] + 1, pixel[1] + 1}, (PwFilter){0}, err))
        return false;
    *slot = pw_ids_at(&view->ids, pixel[0], pixel[1]).slot;
    return true;
}

bool pw_view_at(PwCompositor *compositor, double x, double y, PwView **view, PwError *err) {
    PwView **views = compositor->views.items;
    PwSlot slot;
    for (size_t i = compositor->views.count - 1; i; i--) {
        if (views[i]->desc.place != PW_VIEW_IN_HOST || !holds(views[i], x, y)) continue;
        if (!object_at(views[0], x, y, &slot, err)) return false;
        *view = views[i];
        if (slot == views[i]->desc.host) return true;
    }
    *view = views[0];
    for (size_t i = compositor->views.count - 1; i; i--) {
        if (views[i]->desc.place != PW_VIEW_IN_WINDOW || !holds(views[i], x, y)) continue;
        *view = views[i];
        if (!pw_view_is_clear(*view)) break;
        if (!object_at(*view, x, y, &slot, err)) return false;
        if (slot && !pw_scene_placement(compositor->scene, slot)->inherited.screen) break;
    }
    return true;
}

bool pw_route_point(PwCompositor *compositor, double x, double y, PwView **view, PwError *err) {
    return pw_compositor_prepare_picks(compositor, err) && (*view || pw_view_at(compositor, x, y, view, err));
}

typedef PW_ARRAY(PwRect) Rects;

// Appends the parts of a view, in its own pixels, that later views hide.
static void find_covers(const PwCompositor *compositor, const PwView *view, Rects *covers) {
    if (view->desc.place != PW_VIEW_IN_WINDOW || !view->desc.rules.world) return;
    PwRect own = pw_view_rect_in(view, 0);
    for (size_t i = compositor->views.count - 1; compositor->views.items[i] != view; i--) {
        const PwView *later = compositor->views.items[i];
        if (later->desc.place != PW_VIEW_IN_WINDOW || pw_view_is_clear(later)) continue;
        PwRect both = pw_rect_intersect(own, pw_view_rect_in(later, 0));
        if (!pw_rect_is_empty(both))
            pw_array_push(covers, (PwRect){both.x0 - own.x0, both.y0 - own.y0, both.x1 - own.x0, both.y1 - own.y0});
    }
}

bool pw_pick_area_in_window(PwCompositor *compositor, PwView *view, PwAreaQuery query, PwFinds *finds, PwError *err) {
    // An area may reach past the window, so its middle is brought into it.
    const PwCanvas *window = &compositor->views.items[0]->desc.canvas;
    PwVec3 middle = query.area.count ? pw_box_centre(pw_area_box(&query.area)) : pw_vec3(0, 0, 0);
    double x = PW_CLAMP(middle.x, 0, window->width - 1), y = PW_CLAMP(middle.y, 0, window->height - 1);
    if (!pw_route_point(compositor, x, y, &view, err)) return false;
    Rects covers = {0};
    find_covers(compositor, view, &covers);
    query.area.holes = covers.items;
    query.area.hole_count = covers.count;
    bool ok = pw_pick_area(view, &query, finds, err);
    pw_array_free(&covers);
    return ok;
}
