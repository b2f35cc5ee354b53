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

void pw_find_covers(const PwCompositor *compositor, const PwView *view, PwRects *covers) {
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
