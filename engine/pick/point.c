// A pick brings the ID buffer up to date around the pointer and reads the pixel there, so it finds exactly what the
// picture shows. With a radius or a reach it searches the disc around that pixel. hit.c then works out the details.
#include "pick/point.h"

#include "pick/snap.h"

#define ALONGSIDE 24 // A line is not behind a surface while it is within this many points' worth of distance from it.

static PwRect disc_around(const PwProjection *projection, const int pixel[2], double radius) {
    int reach = (int)PW_MIN(ceil(radius), PW_MAX_CANVAS_SIDE);
    return pw_rect_intersect(pw_rect_grow((PwRect){pixel[0], pixel[1], pixel[0] + 1, pixel[1] + 1}, reach),
                             pw_projection_rect(projection));
}

static bool is_thin(const PwView *view, PwId id) {
    if (pw_id_kind(id) != PW_TRIANGLES) return pw_id_kind(id) != ID_LABEL;
    return !pw_style_fills(pw_style_in_view(view->scene, &view->desc.rules, id.slot));
}

// The nearest pixel to `from`, within `radius` pixels, that shows something. False if there is none.
static bool find_nearest(const PwView *view, const int from[2], double radius, bool thin_only, int found[2]) {
    PwRect disc = disc_around(&view->projection, from, radius);
    double least = radius * radius + 1e-9;
    bool any = false;
    for (int y = disc.y0; y < disc.y1; y++) {
        for (int x = disc.x0; x < disc.x1; x++) {
            PwId id = pw_ids_at(&view->ids, x, y);
            double distance = (double)(x - from[0]) * (x - from[0]) + (double)(y - from[1]) * (y - from[1]);
            if (!id.slot || distance >= least || (thin_only && !is_thin(view, id))) continue;
            least = distance;
            found[0] = x;
            found[1] = y;
            any = true;
        }
    }
    return any;
}

// Whether the surface at the pixel `over` is in front of the line or point at `thin`. If not, the line lies on that
// surface or before it, and wins the pick.
static bool hides(PwView *view, const int over[2], const int thin[2]) {
    const PwScene *scene = view->scene;
    const PwOcclusion *depth = &view->ids.depth;
    PwRect both = pw_rect_union((PwRect){over[0], over[1], over[0] + 1, over[1] + 1},
                                (PwRect){thin[0], thin[1], thin[0] + 1, thin[1] + 1});
    pw_ids_read_depth(&view->ids, both);
    float over_depth = pw_occlusion_depth(depth, over[0], over[1]),
          thin_depth = pw_occlusion_depth(depth, thin[0], thin[1]);
    PwSlot slot = pw_ids_at(&view->ids, over[0], over[1]).slot;
    const PwProps *a = &pw_scene_object(scene, slot)->props,
                  *b = &pw_scene_object(scene, pw_ids_at(&view->ids, thin[0], thin[1]).slot)->props;
    if (over_depth >= 1 && !slot) return false;
    if ((over_depth <= PW_SCREEN_DEPTH) != (thin_depth <= PW_SCREEN_DEPTH)) return over_depth < thin_depth;
    if (slot && (a->depth_test == PW_DEPTH_ALWAYS) != (b->depth_test == PW_DEPTH_ALWAYS))
        return a->depth_test == PW_DEPTH_ALWAYS;
    const PwLens *lens = &view->projection.world;
    double away = pw_lens_distance(lens, thin_depth), gap = away - pw_lens_distance(lens, over_depth);
    double alongside = ALONGSIDE * view->projection.scale * pw_lens_w(lens, -away) / lens->zoom;
    return fabs(gap) > alongside ? gap > 0 : slot && a->layer > b->layer;
}

bool pw_pick(PwView *view, const PwPointQuery *query, PwHit *hit, PwError *err) {
    *hit = (PwHit){0};
    if (!pw_view_sync(view, err)) return false;
    const PwProjection *projection = &view->projection;
    int pixel[2], found[2];
    if (!pw_projection_pixel(projection, query->x, query->y, pixel)) return true;
    PwVec3 place = pw_projection_place(projection, query->x, query->y);
    const double pointer[2] = {place.x, place.y}, radius = query->radius * projection->scale;
    if (query->element >= PW_CHOOSE_EDGE)
        return pw_snap(view, query, disc_around(projection, pixel, radius + 1), pointer, hit, err);

    bool any_thin = view->scene->placements.census[PW_CENSUS_THIN] || !pw_style_fills(view->desc.rules.style);
    double reach = any_thin ? query->reach * projection->scale : 0;
    PwRect disc = disc_around(projection, pixel, PW_MAX(radius, reach));
    if (!(query->late ? pw_ids_update_late(&view->ids, view->gpu, projection, disc, query->late, err)
                      : pw_view_update_ids(view, disc, query->filter, err)))
        return false;
    bool aside = reach > 0 && find_nearest(view, pixel, reach, true, found) &&
                 (found[0] != pixel[0] || found[1] != pixel[1]) && !hides(view, pixel, found);
    if (!aside && !pw_ids_at(&view->ids, pixel[0], pixel[1]).slot)
        aside = radius > 0 && find_nearest(view, pixel, radius, false, found);
    *hit = pw_hit_at_pixel(view, aside ? found : pixel, pointer);
    return true;
}

typedef struct Exclusion {
    const PwScene *scene;
    PwFilter filter;
    bool *found; // By slot.
} Exclusion;

static bool is_left(const void *context, PwSlot slot) {
    const Exclusion *exclusion = context;
    return !exclusion->found[pw_owner_of(exclusion->scene, slot)] &&
           (!exclusion->filter.accepts || exclusion->filter.accepts(exclusion->filter.context, slot));
}

// Each object found is taken away for the next pick, so every hit is what a plain pick would give without the others.
bool pw_pick_all(PwView *view, const PwPointQuery *query, PwHits *hits, PwError *err) {
    Exclusion exclusion = {view->scene, query->filter, pw_alloc(view->scene->objects.count, sizeof(bool))};
    PwPointQuery next = *query;
    PwHit hit;
    bool ok;
    while ((ok = pw_pick(view, &next, &hit, err)) && hit.slot) {
        pw_array_push(hits, hit);
        exclusion.found[pw_owner_of(view->scene, hit.slot)] = true;
        next.filter = (PwFilter){is_left, &exclusion};
    }
    free(exclusion.found);
    return ok;
}
