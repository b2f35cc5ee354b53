// Finds the nearest and the farthest thing in the frustum by a branch-and-bound search of the spatial index, one search
// for each end.
#include "render/depth_range.h"

#define SLACK 0.1        // Room in front for strokes and labels, which are drawn a little toward the camera.
#define NEAR_SHARE 0.01  // Of an object that surrounds the camera, this much of its depth is cut off...
#define NEAR_BESIDE 2e-4 // ...of one that passes beside it, as a floor does, at most this much...
#define NEAR_FLOOR 1e-5  // ...and never less than this much of the scene's.
#define UNKNOWN_REACH 50 // How many times its own size a shader with no stated reach is given room to move a mesh.

typedef struct Search {
    const PwScene *scene;
    const PwProjection *projection;
    const PwIndex *index;
    PwPartition partition;
    PwTransform to_view;
    PwFrustum frustum;
    double focus; // The distance of the camera's target.
    bool for_far; // The far end is found as the least negative distance.
    bool without_overlays;
    double best;
} Search;

typedef struct Span {
    double near, far;
} Span;

// `box` is relative to the index's origin, and `margin` in points.
static Span span_of(const Search *search, PwBox box, double margin) {
    PwVec3 axis = search->to_view.rows[2];
    double middle = -pw_dot(axis, pw_box_centre(box)) - search->to_view.shift.z,
           half = pw_dot(pw_abs(axis), pw_box_half(box));
    const PwLens *lens = &search->projection->world;
    double reach = (margin + search->projection->rules.stroke_margin) * search->projection->scale / lens->zoom;
    return (Span){middle - half - reach * fabs(pw_lens_w(lens, half - middle)),
                  middle + half + reach * fabs(pw_lens_w(lens, -half - middle))};
}

static double bound(void *context, const PwBoxF *node) {
    const Search *search = context;
    Span span = span_of(search, pw_box_of(node), search->index->margin);
    double cost = search->for_far ? -span.far : PW_MAX(span.near * (1 - SLACK), 0);
    return cost >= search->best || pw_frustum_test(&search->frustum, pw_box_of(node)) == PW_OUTSIDE ? INFINITY : cost;
}

static PwBox box_of(const Search *search, PwSlot slot) {
    PwBox box = pw_placement_box(search->scene, slot);
    const PwProps *props = &pw_scene_object(search->scene, slot)->props;
    const PwInherited *inherited = &pw_scene_placement(search->scene, slot)->inherited;
    if (props->shader && props->shader->displaces && props->mesh && !isfinite(props->shader->reach) &&
        !inherited->anchor) {
        PwTransform to_world = pw_positions_to_world(&inherited->world, props->mesh->geometry);
        box = pw_transform_box(&to_world, pw_box_of(&props->mesh->geometry->bounds));
        double room = UNKNOWN_REACH * pw_box_radius(box);
        box = (PwBox){pw_sub(box.min, pw_vec3(room, room, room)), pw_add(box.max, pw_vec3(room, room, room))};
    }
    return (PwBox){pw_sub(box.min, search->index->origin), pw_sub(box.max, search->index->origin)};
}

static double round_out(double distance, bool up) { return exp2((up ? ceil : floor)(2 * log2(distance)) / 2); }

// For a box that reaches the camera's plane. Nothing of it in view is nearer than its distance, seen in a corner.
static double nearest_kept(const Search *search, PwBox box, double far) {
    const PwProjection *projection = search->projection;
    if (!pw_lens_is_perspective(&projection->world)) return 0;
    PwVec3 gaps =
        pw_sub(pw_abs(pw_sub(pw_sub(projection->eye, search->index->origin), pw_box_centre(box))), pw_box_half(box));
    double distance = pw_length(pw_vec3(PW_MAX(gaps.x, 0), PW_MAX(gaps.y, 0), PW_MAX(gaps.z, 0)));
    double depth = PW_MIN(far, search->focus), zoom = projection->world.zoom;
    if (distance == 0) return NEAR_SHARE * depth;
    double in_corner = distance * zoom / hypot(zoom, hypot(projection->width, projection->height) / 2);
    return PW_CLAMP(in_corner, NEAR_BESIDE * depth, NEAR_SHARE * depth);
}

// Leaves are judged by their exact boxes, so the result does not depend on the tree's history.
static void visit(void *context, uint32_t leaf) {
    Search *search = context;
    PwSlot slot = search->index->slots.items[leaf];
    const PwViewRules *rules = &search->projection->rules;
    if (pw_view_is_selective(search->scene, rules) && !pw_view_shows(search->scene, rules, slot)) return;
    if (search->without_overlays && pw_scene_placement(search->scene, slot)->inherited.overlay) return;
    PwBox box = box_of(search, slot);
    double margin = pw_scene_placement(search->scene, slot)->margin;
    Span span = span_of(search, box, margin);
    PwFrustum own = pw_frustum(&search->projection->world, &search->to_view, pw_projection_rect(search->projection),
                               pw_projection_margin(search->projection, search->partition, margin) + 1, 0);
    if (!(span.far > 0) || pw_frustum_test(&own, box) == PW_OUTSIDE) return;
    double floor = search->for_far ? 0 : nearest_kept(search, box, span.far);
    // Rounding here already lets the search pass over all that would round the same.
    double cost =
        search->for_far ? -round_out(span.far, true) : round_out(PW_MAX(span.near * (1 - SLACK), floor), false);
    search->best = PW_MIN(search->best, cost);
}

static double find_end(Search search, bool for_far) {
    search.for_far = for_far;
    search.best = INFINITY;
    for (search.partition = PW_PARTITION_WORLD; search.partition <= PW_PARTITION_PINNED; search.partition++) {
        search.index = &search.scene->placements.indexes[search.partition];
        if (!search.index->count || !search.projection->rules.world) continue;
        search.to_view = pw_view_space_from(search.projection, false, search.index->origin);
        search.frustum =
            pw_frustum(&search.projection->world, &search.to_view, pw_projection_rect(search.projection),
                       pw_projection_margin(search.projection, search.partition, search.index->margin) + 1, 0);
        pw_bvh_minimise(&search.index->bvh, &search.best, &search, bound, visit);
    }
    return search.best;
}

// How far behind the eye there is anything that would be in view.
static double depth_behind(const PwScene *scene, const PwProjection *projection, bool without_overlays) {
    PwProjection mirrored = *projection;
    mirrored.rotation.rows[2] = pw_scale(projection->rotation.rows[2], -1);
    return PW_MAX(
        -find_end((Search){.scene = scene, .projection = &mirrored, .without_overlays = without_overlays}, true) *
            (1 + SLACK),
        0);
}

double pw_fit_setback(const PwScene *scene, const PwCamera *camera, const PwProjection *projection) {
    double near = camera->near;
    if (pw_lens_is_perspective(&projection->world) || near > 0) return 0;
    double behind = depth_behind(scene, projection, false);
    if (near < 0) return PW_MIN(-near, behind);
    // A grid reaches past a camera that stands clear of the scene, and must not end in a hard edge there.
    return behind > 0 && depth_behind(scene, projection, true) == 0 ? behind : 0;
}

void pw_fit_depth_range(const PwScene *scene, const PwCamera *camera, const PwProjection *projection, double *near,
                        double *far) {
    double focus = pw_length(pw_sub(camera->target, camera->position));
    Search search = {.scene = scene, .projection = projection, .focus = focus > 0 ? focus : INFINITY};
    *far = -find_end(search, true) * (1 + SLACK);
    *near = find_end(search, false);
    if (!(*far > 0)) {
        *near = 1;
        *far = 2;
    }
    if (pw_lens_is_perspective(&projection->world))
        *near = PW_MAX(*near, round_out(NEAR_FLOOR * PW_MIN(*far, search.focus), false));
}
