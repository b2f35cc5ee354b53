// The composite is kept between frames, and only the rectangles in which some view's picture has changed are laid
// together again, from the topmost opaque view up. The diagram is the debugging display of IDs or depths.
#include "render/compose.h"

static PwRect moved(PwRect rect, int x, int y) { return (PwRect){rect.x0 + x, rect.y0 + y, rect.x1 + x, rect.y1 + y}; }

static bool covers(PwRect outer, PwRect inner) {
    return pw_rect_area(pw_rect_intersect(outer, inner)) == pw_rect_area(inner);
}

static bool ensure(PwTarget *target, PwRect all, PwError *err) {
    return pw_target_ensure(target, &(PwTargetDesc){.format = PW_FORMAT_COLOR, .width = all.x1, .height = all.y1}, err);
}

// The place in the list of the topmost view that hides all of `region`, or 0 if none does.
static size_t topmost_cover(const PwCompositor *compositor, PwRect region) {
    size_t place = compositor->views.count - 1;
    for (int rows = pw_compositor_rect(compositor).y1; place; place--) {
        const PwView *view = compositor->views.items[place];
        if (pw_view_is_composed(view) && !view->desc.blends && covers(pw_view_rect_in(view, rows), region)) break;
    }
    return place;
}

static bool lay_over(PwCompositor *compositor, PwView *view, PwRect region, PwError *err) {
    if (!pw_view_is_composed(view) || !view->picture.shown.framebuffer) return true;
    PwRect place = pw_view_rect_in(view, pw_compositor_rect(compositor).y1);
    region = pw_rect_intersect(region, pw_view_is_clear(view) ? moved(view->picture.inked, place.x0, place.y0) : place);
    if (!view->desc.blends) {
        pw_target_copy(&view->picture.shown, &compositor->composite, moved(region, -place.x0, -place.y0), place.x0,
                       place.y0);
        return true;
    }
    PwEffectDesc blend = {.effect = PW_EFFECT_COPY,
                          .source = &view->picture.shown.color,
                          .target = &compositor->composite,
                          .region = region,
                          .x = place.x0,
                          .y = place.y0,
                          .over = true};
    return pw_run_effect(view->gpu, &blend, err);
}

static bool compose_region(PwCompositor *compositor, PwRect region, PwError *err) {
    size_t cover = topmost_cover(compositor, region);
    if (!cover && !pw_clear_region(&compositor->gpu, &compositor->composite, region,
                                   pw_stored_color(compositor->background), err))
        return false;
    for (size_t i = PW_MAX(cover, 1); i < compositor->views.count; i++)
        if (!lay_over(compositor, compositor->views.items[i], region, err)) return false;
    return lay_over(compositor, compositor->views.items[0], region, err);
}

// The view that fills the window with nothing over it, if there is one. Its picture needs no copying.
static const PwView *sole_view(const PwCompositor *compositor) {
    PwRect all = pw_compositor_rect(compositor);
    size_t cover = topmost_cover(compositor, all);
    if (!cover || pw_view_is_composed(compositor->views.items[0])) return NULL;
    for (size_t i = cover + 1; i < compositor->views.count; i++)
        if (pw_view_is_composed(compositor->views.items[i])) return NULL;
    const PwView *view = compositor->views.items[cover];
    return covers(all, pw_view_rect_in(view, all.y1)) ? view : NULL;
}

static bool compose_pictures(PwCompositor *compositor, PwError *err) {
    PwRect all = pw_compositor_rect(compositor);
    bool has_screen = pw_view_is_composed(compositor->views.items[0]);
    PwDamageRects stale = {0};
    if (compositor->shown != &compositor->composite || has_screen != compositor->had_screen) pw_damage_add(&stale, all);
    compositor->had_screen = has_screen;
    for (size_t i = 0; i < compositor->views.count; i++) {
        PwView *view = compositor->views.items[i];
        PwRect place = pw_view_rect_in(view, all.y1);
        for (int k = 0; pw_view_is_composed(view) && k < view->picture.changed.count; k++)
            pw_damage_add(&stale, pw_rect_intersect(moved(view->picture.changed.rects[k], place.x0, place.y0), all));
        if (pw_view_is_composed(view)) view->picture.changed.count = 0;
    }
    const PwView *sole = sole_view(compositor);
    compositor->shown = sole ? &sole->picture.shown : NULL;
    if (sole) return true;
    if (!ensure(&compositor->composite, all, err)) return false;
    for (int i = 0; i < stale.count; i++)
        if (!compose_region(compositor, stale.rects[i], err)) return false;
    compositor->shown = &compositor->composite;
    return true;
}

// What effects.frag needs to turn depths into shades that are even in distance.
static void measure_depths(PwView *view, float options[3]) {
    PwRect all = pw_projection_rect(&view->projection);
    const float *depths = pw_ids_read_depth(&view->ids, all)->pixels.items;
    float least = 1, most = 0;
    for (size_t i = 0; i < pw_rect_area(all); i++) {
        if (depths[i] > PW_SCREEN_DEPTH) least = PW_MIN(least, depths[i]);
        if (depths[i] < 1) most = PW_MAX(most, depths[i]);
    }
    // One over w is linear in depth, so these give each pixel's distance as a share of the range.
    const PwLens *lens = &view->projection.world;
    options[0] = least;
    options[1] = PW_MAX(most - least, 1e-6F);
    options[2] = (float)(pw_lens_w(lens, -pw_lens_distance(lens, PW_MAX(least, most))) /
                         pw_lens_w(lens, -pw_lens_distance(lens, least)));
}

static bool add_diagram(PwCompositor *compositor, PwView *view, PwRect place, bool depth, bool over_others,
                        PwError *err) {
    if (pw_rect_is_empty(place)) return true;
    if (!pw_view_sync(view, err) ||
        !pw_view_update_ids(view, pw_projection_rect(&view->projection), (PwFilter){0}, err))
        return false;
    PwEffectDesc effect = {.effect = depth ? PW_EFFECT_SHOW_DEPTH : PW_EFFECT_SHOW_IDS,
                           .source = depth ? &view->ids.target.depth : &view->ids.target.color,
                           .target = &compositor->diagram,
                           .region = place,
                           .x = place.x0,
                           .y = place.y0,
                           .options[3] = over_others && pw_view_is_clear(view) ? 1 : 0};
    if (depth) measure_depths(view, effect.options);
    return pw_run_effect(view->gpu, &effect, err);
}

bool pw_compose_diagram(PwCompositor *compositor, PwView *only, bool depth, PwError *err) {
    PwRect all = only ? pw_projection_rect(&only->projection) : pw_compositor_rect(compositor);
    if (!ensure(&compositor->diagram, all, err)) return false;
    if (only) return add_diagram(compositor, only, all, depth, false, err);
    // Every view's IDs have the screen objects too, so the first view serves as the backdrop.
    for (size_t first = topmost_cover(compositor, all), i = first; i < compositor->views.count; i++) {
        PwView *view = compositor->views.items[i];
        if (view->desc.place == PW_VIEW_IN_WINDOW &&
            !add_diagram(compositor, view, pw_view_rect_in(view, all.y1), depth, i > first, err))
            return false;
    }
    return true;
}

bool pw_compose_is_due(const PwCompositor *compositor) {
    return compositor->had_screen != pw_view_is_composed(compositor->views.items[0]);
}

bool pw_compose(PwCompositor *compositor, PwError *err) {
    PwRect all = pw_compositor_rect(compositor);
    if (pw_rect_is_empty(all)) {
        compositor->had_screen = pw_view_is_composed(compositor->views.items[0]);
        return true;
    }
    if (!compose_pictures(compositor, err)) return false;
    if (compositor->display == PW_DISPLAY_COLOR) return true;
    if (!pw_compose_diagram(compositor, NULL, compositor->display == PW_DISPLAY_DEPTH, err)) return false;
    if (compositor->display == PW_DISPLAY_SPLIT) {
        PwRect left = {0, 0, all.x1 / 2, all.y1};
        pw_target_copy(&compositor->diagram, &compositor->diagram, left, all.x1 - left.x1, 0);
        left.x1 = all.x1 - left.x1;
        pw_target_copy(compositor->shown, &compositor->diagram, left, 0, 0);
    }
    compositor->shown = &compositor->diagram;
    return true;
}
