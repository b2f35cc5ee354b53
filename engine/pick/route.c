// A view inside a screen object (its host) gets the pick if that object is on top at the point. Otherwise the views in
// the window are tried from the top down, and one with no background lets the pick pass unless something stops it.
#include "pick/route.h"

static bool holds(const PwView *view, double x, double y) {
    const PwCanvas *canvas = &view->desc.canvas;
    return x >= canvas->left && y >= canvas->top && x < canvas->left + canvas->width &&
           y < canvas->top + canvas->height;
}

// Whether a pick hits a world object in the view, or meets one that gives no hit, such as a blocker.
static bool stops_pick(PwView *view, PwPointQuery query, bool *stops, PwError *err) {
    if (query.element < PW_CHOOSE_EDGE) query.radius = 0; // What lies right under the point, in a lower view, wins.
    PwHit hit;
    int p[2];
    if (!pw_pick(view, &query, &hit, err)) return false;
    *stops = hit.slot && !pw_scene_placement(view->scene, hit.slot)->inherited.screen;
    if (hit.slot || !pw_projection_pixel(&view->projection, query.x, query.y, p)) return true;
    const PwOcclusion *depths = pw_ids_read_depth(&view->ids, (PwRect){p[0], p[1], p[0] + 1, p[1] + 1});
    float depth = pw_occlusion_depth(depths, p[0], p[1]);
    *stops = depth > PW_SCREEN_DEPTH && depth < 1;
    return true;
}

static bool find_view(PwCompositor *compositor, const PwPointQuery *query, PwView **view, PwError *err) {
    PwView **views = compositor->views.items;
    for (size_t i = compositor->views.count - 1; i; i--) {
        if (views[i]->desc.place != PW_VIEW_IN_HOST || !holds(views[i], query->x, query->y)) continue;
        PwHit top;
        if (!pw_pick(views[0], &(PwPointQuery){.x = query->x, .y = query->y, .late = query->late}, &top, err))
            return false;
        *view = views[i];
        if (top.slot == views[i]->desc.host) return true;
    }
    *view = views[0];
    bool stops = false;
    for (size_t i = compositor->views.count - 1; i && !stops; i--) {
        if (views[i]->desc.place != PW_VIEW_IN_WINDOW || !holds(views[i], query->x, query->y)) continue;
        *view = views[i];
        stops = !pw_view_is_clear(*view);
        if (!stops && !stops_pick(*view, *query, &stops, err)) return false;
    }
    return true;
}

bool pw_route_point(PwCompositor *compositor, const PwPointQuery *query, PwView **view, PwError *err) {
    return pw_compositor_prepare_picks(compositor, err) && (*view || find_view(compositor, query, view, err));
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
    if (!pw_route_point(compositor, &(PwPointQuery){.x = x, .y = y, .filter = query.filter}, &view, err)) return false;
    Rects covers = {0};
    find_covers(compositor, view, &covers);
    query.area.holes = covers.items;
    query.area.hole_count = covers.count;
    bool ok = pw_pick_area(view, &query, finds, err);
    pw_array_free(&covers);
    return ok;
}
