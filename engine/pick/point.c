#include "pick/point.h"

#include "pick/snap.h"

#define ALONGSIDE 24 // A line is not behind a surface while it is within this many points' worth of distance from it.

static PwRect disc_around(const PwProjection *projection, const int pixel[2], double radius) {
    int reach = (int)PW_MIN(ceil(radius), PW_MAX_CANVAS_SIDE);
    return pw_rect_intersect(pw_rect_grow((PwRect){pixel[0], pixel[1], pixel[0] + 1, pixel[1] + 1}, reach),
                             pw_projection_rect(projection));
}

static bool is_thin(const PwScene *scene, PwId id) {
    if (pw_id_kind(id) != PW_TRIANGLES) return pw_id_kind(id) != ID_LABEL;
    return !pw_style_fills(pw_scene_object(scene, id.slot)->props.style);
}

// The nearest pixel to `from`, within `radius` pixels, that shows something. False if there is none.
static bool find_nearest(const PwRenderer *renderer, const int from[2], double radius, bool thin_only, int found[2]) {
    PwRect disc = disc_around(&renderer->projection, from, radius);
    double least = radius * radius + 1e-9;
    bool any = false;
    for (int y = disc.y0; y < disc.y1; y++) {
        for (int x = disc.x0; x < disc.x1; x++) {
            PwId id = pw_ids_at(&renderer->ids, x, y);
            double distance = (double)(x - from[0]) * (x - from[0]) + (double)(y - from[1]) * (y - from[1]);
            if (!id.slot || distance >= least || (thin_only && !is_thin(renderer->scene, id))) continue;
            least = distance;
            found[0] = x;
            found[1] = y;
            any = true;
        }
    }
    return any;
}

// Whether what shows at `over` is meant to cover the thin thing at `thin`, rather than to carry it.
static bool covers(PwRenderer *renderer, const int over[2], const int thin[2]) {
    const PwScene *scene = renderer->scene;
    const PwOcclusion *depth = &renderer->gpu.occlusion;
    PwRect both = pw_rect_union((PwRect){over[0], over[1], over[0] + 1, over[1] + 1},
                                (PwRect){thin[0], thin[1], thin[0] + 1, thin[1] + 1});
    pw_occlusion_read(&renderer->gpu.occlusion, &renderer->ids.target, both);
    float over_depth = pw_occlusion_depth(depth, over[0], over[1]),
          thin_depth = pw_occlusion_depth(depth, thin[0], thin[1]);
    PwSlot slot = pw_ids_at(&renderer->ids, over[0], over[1]).slot;
    const PwProps *a = &pw_scene_object(scene, slot)->props,
                  *b = &pw_scene_object(scene, pw_ids_at(&renderer->ids, thin[0], thin[1]).slot)->props;
    if (over_depth >= 1 && !slot) return false;
    if ((over_depth <= PW_SCREEN_DEPTH) != (thin_depth <= PW_SCREEN_DEPTH)) return over_depth < thin_depth;
    if (slot && (a->depth_test == PW_DEPTH_ALWAYS) != (b->depth_test == PW_DEPTH_ALWAYS))
        return a->depth_test == PW_DEPTH_ALWAYS;
    const PwLens *lens = &renderer->projection.world;
    double away = pw_lens_distance(lens, thin_depth), gap = away - pw_lens_distance(lens, over_depth);
    double alongside = ALONGSIDE * renderer->projection.scale * pw_lens_w(lens, -away) / lens->zoom;
    return fabs(gap) > alongside ? gap > 0 : slot && a->layer > b->layer;
}

bool pw_pick(PwRenderer *renderer, const PwPointQuery *query, PwHit *hit, PwError *err) {
    *hit = (PwHit){0};
    if (!pw_renderer_sync(renderer, err)) return false;
    const PwProjection *projection = &renderer->projection;
    int pixel[2], found[2];
    if (!pw_projection_pixel(projection, query->x, query->y, pixel)) return true;
    const double pointer[2] = {query->x * projection->scale, projection->height - query->y * projection->scale},
                 radius = query->radius * projection->scale;
    if (query->element >= PW_CHOOSE_EDGE)
        return pw_snap(renderer, query, disc_around(projection, pixel, radius + 1), pointer, hit, err);

    double reach = renderer->scene->placements.census[PW_CENSUS_THIN] ? query->reach * projection->scale : 0;
    if (!pw_ids_update(&renderer->ids, &renderer->gpu, projection,
                       disc_around(projection, pixel, PW_MAX(radius, reach)), query->filter, err))
        return false;
    bool aside = reach > 0 && find_nearest(renderer, pixel, reach, true, found) &&
                 (found[0] != pixel[0] || found[1] != pixel[1]) && !covers(renderer, pixel, found);
    if (!aside && !pw_ids_at(&renderer->ids, pixel[0], pixel[1]).slot)
        aside = radius > 0 && find_nearest(renderer, pixel, radius, false, found);
    *hit = pw_hit_at_pixel(renderer, aside ? found : pixel, pointer);
    return true;
}

typedef struct Peeling {
    PwFilter filter;
    bool *peeled; // By slot.
} Peeling;

static bool is_left(const void *context, PwSlot slot) {
    const Peeling *peeling = context;
    return !peeling->peeled[slot] &&
           (!peeling->filter.accepts || peeling->filter.accepts(peeling->filter.context, slot));
}

// Each object found is taken away for the next pick, so every hit is what a plain pick would give without the others.
bool pw_pick_all(PwRenderer *renderer, const PwPointQuery *query, PwHits *hits, PwError *err) {
    Peeling peeling = {query->filter, pw_alloc(renderer->scene->objects.count, sizeof(bool))};
    PwPointQuery next = *query;
    PwHit hit;
    bool ok;
    while ((ok = pw_pick(renderer, &next, &hit, err)) && hit.slot) {
        pw_array_push(hits, hit);
        peeling.peeled[hit.slot] = true;
        next.filter = (PwFilter){is_left, &peeling};
    }
    free(peeling.peeled);
    return ok;
}
