// Walks each mesh's tree of clusters, and skips the boxes that miss the area or are occluded. Each element that is left
// is clipped (Sutherland-Hodgman), projected, and tested against the area and for visibility.
#include "pick/sweep.h"

#include "geometry/topology.h"
#include "pick/cloud.h"
#include "platform/os/jobs.h"
#include "render/clip_planes.h"
#include "render/labels.h"
#include "scene/clip.h"

#define SLIVER 1.5 // A triangle narrower than this many pixels may own none.
enum { MAX_CORNERS = 3 + 2 + MAX_CLIP_PLANES, EDGE_SAMPLES = 64, RANGE = 8 };

// An element as it shows: cut by the near, far and clip planes.
typedef struct Shape {
    PwVec3 seen[MAX_CORNERS], projected[MAX_CORNERS]; // In view space, and in pixels.
    int count;
} Shape;

// Keeps the part where dot(normal, p) <= offset.
static void cut(Shape *shape, PwVec3 normal, double offset) {
    PwVec3 *corners = shape->seen, kept[MAX_CORNERS + 1];
    int count = 0, outside = 0;
    for (int i = 0; i < shape->count; i++) outside += pw_dot(normal, corners[i]) > offset;
    if (!outside) return;
    for (int i = 0; i < shape->count && count < MAX_CORNERS - 1; i++) {
        PwVec3 a = corners[i], b = corners[(i + 1) % shape->count];
        double from = pw_dot(normal, a) - offset, to = pw_dot(normal, b) - offset;
        if (from <= 0) kept[count++] = a;
        if ((from > 0) != (to > 0) && (shape->count > 2 || !i)) kept[count++] = pw_mix(a, b, from / (from - to));
    }
    for (shape->count = 0; shape->count < count; shape->count++) corners[shape->count] = kept[shape->count];
}

// With no scene, it is not cut at all, and is lost if it reaches behind the near plane.
static void make_shape(Shape *shape, const PwScene *scene, const PwDrawable *drawable, const uint32_t *vertices,
                       int count) {
    shape->count = count;
    for (int k = 0; k < count; k++) {
        shape->seen[k] = pw_seen_vertex(drawable, vertices[k]);
        if (!scene && -shape->seen[k].z < drawable->lens->near) shape->count = 0;
    }
    if (scene) {
        PwClipPlanes planes;
        pw_clip_planes(scene, drawable->projection, drawable->inherited->clip, &planes);
        cut(shape, pw_vec3(0, 0, 1), -drawable->lens->near);
        cut(shape, pw_vec3(0, 0, -1), drawable->lens->far);
        for (int i = 0; i < planes.count; i++) cut(shape, planes.items[i].normal, planes.items[i].offset);
    }
    for (int k = 0; k < shape->count; k++) shape->projected[k] = pw_lens_project(drawable->lens, shape->seen[k]);
}

static int corners_of(PwElementKind kind) { return kind == PW_TRIANGLES ? 3 : kind == PW_SEGMENTS ? 2 : 1; }

static bool is_inside(const PwArea *area, const PwDrawable *drawable, const uint32_t *vertices, int count) {
    Shape shape;
    make_shape(&shape, NULL, drawable, vertices, count);
    return shape.count && pw_area_contains(area, shape.projected, shape.count);
}

static bool elements_are_inside(const PwArea *area, const PwDrawable *drawable, PwElementKind kind, uint32_t begin,
                                uint32_t end) {
    for (uint32_t element = begin, vertices[3]; element < end; element++) {
        pw_geometry_vertices(drawable->geometry, kind, element, vertices);
        if (!is_inside(area, drawable, vertices, corners_of(kind))) return false;
    }
    return true;
}

bool pw_face_is_inside(const PwArea *area, const PwDrawable *drawable, uint32_t face) {
    return elements_are_inside(area, drawable, PW_TRIANGLES, pw_geometry_first_triangle(drawable->geometry, face),
                               pw_geometry_first_triangle(drawable->geometry, face + 1));
}

static bool fills(const PwArea *area, PwRect rect) { return pw_area_count(area, rect) == pw_rect_area(rect); }

bool pw_object_is_inside(const PwArea *area, const PwDrawable *drawable) {
    const PwGeometry *geometry = drawable->geometry;
    if (drawable->props->text && !fills(area, pw_label_footprint(drawable).pixels)) return false;
    if (!geometry) return true;
    PwFootprint footprint = pw_footprint(drawable->lens, &drawable->to_view, pw_box_of(&geometry->bounds), 1, 0);
    if (footprint.closest > drawable->lens->near && fills(area, footprint.pixels)) return true;
    if (pw_is_large_cloud(geometry)) return pw_cloud_is_inside(area, drawable);
    for (PwElementKind kind = 0; kind < PW_ELEMENT_KINDS; kind++)
        if ((kind != PW_POINTS || pw_geometry_is_cloud(geometry)) &&
            !elements_are_inside(area, drawable, kind, 0, pw_geometry_count(geometry, kind)))
            return false;
    return true;
}

static double twice_area(const Shape *shape) {
    double sum = 0;
    for (int i = 2; i < shape->count; i++)
        sum += pw_cross(pw_sub(shape->projected[i - 1], shape->projected[0]),
                        pw_sub(shape->projected[i], shape->projected[0]))
                   .z;
    return sum;
}

static bool is_culled(const PwDrawable *drawable, const Shape *shape) {
    int facing = (twice_area(shape) > 0 ? 1 : -1) * pw_drawable_handedness(drawable);
    return drawable->props->cull == PW_CULL_BOTH || facing == -pw_facing_kept(drawable->props);
}

// Faces that own a pixel are found in the ID buffer. This is for those that are too thin to be sure of one.
static bool is_visible_sliver(const PwSweep *sweep, const PwDrawable *drawable, const Shape *shape) {
    PwVec3 centre = pw_vec3(0, 0, 0);
    double longest = 0;
    for (int i = 0; i < shape->count; i++) {
        PwVec3 side = pw_sub(shape->projected[i], shape->projected[(i + 1) % shape->count]);
        longest = PW_MAX(longest, side.x * side.x + side.y * side.y);
        centre = pw_add(centre, pw_scale(shape->seen[i], 1.0 / shape->count));
    }
    double area = twice_area(shape);
    if (area * area >= SLIVER * SLIVER * longest) return false;
    if (pw_area_holds(sweep->area, pw_lens_project(drawable->lens, centre)))
        return pw_is_visible(sweep->visibility, drawable, centre);
    // A long one may cross the area with its centre elsewhere.
    for (int i = 0; longest > 16 && i < shape->count; i++) {
        double steps = PW_MIN(ceil(sqrt(longest) / 2), 1024);
        for (int step = 1; step < steps; step++) {
            PwVec3 point = pw_mix(centre, shape->seen[i], step / steps);
            if (pw_area_holds(sweep->area, pw_lens_project(drawable->lens, point)) &&
                pw_is_visible(sweep->visibility, drawable, point))
                return true;
        }
    }
    return false;
}

// An edge's ends are left out: they show whenever a neighbouring edge does.
static bool edge_shows(const PwSweep *sweep, const PwDrawable *drawable, const Shape *edge) {
    double span[2];
    if (!pw_area_span(sweep->area, edge->projected[0], edge->projected[1], span)) return false;
    double length = (span[1] - span[0]) *
                    hypot(edge->projected[1].x - edge->projected[0].x, edge->projected[1].y - edge->projected[0].y);
    int samples = 1 + (int)PW_MIN(length / 3, EDGE_SAMPLES);
    double near = pw_lens_w(drawable->lens, edge->seen[0].z), far = pw_lens_w(drawable->lens, edge->seen[1].z);
    for (int i = 0; i < samples; i++) {
        double t = span[0] + (span[1] - span[0]) * (i + 0.5) / samples;
        PwVec3 point = pw_mix(edge->seen[0], edge->seen[1], t * near / (t * near + (1 - t) * far));
        if (pw_area_holds(sweep->area, pw_mix(edge->projected[0], edge->projected[1], t)) &&
            pw_is_visible(sweep->visibility, drawable, point))
            return true;
    }
    return false;
}

// Each vertex and edge comes up once for every triangle that has it.
static bool is_tried(const PwSweep *sweep, uint32_t low, uint32_t high) {
    if (!sweep->tried) return false;
    uint64_t key = (low + 1ULL) << 32 | high,
             *place = &sweep->tried[key * 0x9E3779B97F4A7C15U >> (64 - PW_RECENT_BITS)];
    bool tried = *place == key;
    *place = key;
    return tried;
}

static void sweep_edge(const PwSweep *sweep, const PwDrawable *drawable, uint32_t a, uint32_t b) {
    const uint32_t ends[2] = {PW_MIN(a, b), PW_MAX(a, b)};
    if (is_tried(sweep, ends[0], ends[1])) return;
    Shape edge;
    make_shape(&edge, sweep->scene, drawable, ends, 2);
    if (edge.count < 2 || (sweep->query->inside && !is_inside(sweep->area, drawable, ends, 2))) return;
    if (sweep->visibility ? edge_shows(sweep, drawable, &edge) : pw_area_touches(sweep->area, edge.projected, 2))
        pw_array_push(sweep->finds, (PwFound){drawable->slot, ends[0], ends[1]});
}

static void sweep_vertex(const PwSweep *sweep, const PwDrawable *drawable, uint32_t vertex) {
    if (is_tried(sweep, vertex, vertex)) return;
    PwVec3 seen = pw_seen_vertex(drawable, vertex);
    if (-seen.z < drawable->lens->near || !pw_area_holds_vertex(sweep->area, pw_lens_project(drawable->lens, seen)))
        return;
    if (sweep->visibility ? pw_is_visible(sweep->visibility, drawable, seen)
                          : pw_is_present(sweep->scene, drawable, seen))
        pw_array_push(sweep->finds, (PwFound){drawable->slot, vertex, 0});
}

void pw_sweep_element(const PwSweep *sweep, const PwDrawable *drawable, PwElementKind kind, uint32_t element) {
    uint32_t v[3] = {0};
    Shape shape;
    pw_geometry_vertices(drawable->geometry, kind, element, v);
    make_shape(&shape, sweep->scene, drawable, v, corners_of(kind));
    if (!shape.count || (kind == PW_TRIANGLES && is_culled(drawable, &shape))) return;
    PwElementChoice choice = sweep->query->element;
    if (choice == PW_CHOOSE_VERTEX) {
        for (int k = 0; k < corners_of(kind); k++) sweep_vertex(sweep, drawable, v[k]);
    } else if (choice == PW_CHOOSE_EDGE) {
        unsigned real =
            kind == PW_TRIANGLES ? pw_geometry_real_edges(drawable->geometry, element) : kind == PW_SEGMENTS;
        for (int k = 0; k < 3; k++)
            if (real >> k & 1) sweep_edge(sweep, drawable, v[k], v[(k + 1) % 3]);
    } else if (sweep->visibility ? is_visible_sliver(sweep, drawable, &shape)
                                 : pw_area_touches(sweep->area, shape.projected, shape.count)) {
        pw_array_push(sweep->finds,
                      (PwFound){drawable->slot,
                                choice == PW_CHOOSE_FACE ? pw_geometry_face_of(drawable->geometry, element) : 0, 0});
    }
}

typedef struct Walk {
    const PwSweep *sweep;
    const PwDrawable *drawable;
    PwElementKind kind;
    size_t finds_before;
    PwIndices clusters; // To sweep on all threads.
    PwFinds *ranges;
} Walk;

static bool is_done(const Walk *walk) {
    return walk->sweep->query->element == PW_CHOOSE_OBJECT && walk->sweep->finds->count > walk->finds_before;
}

bool pw_sweep_may_find(const PwSweep *sweep, const PwDrawable *drawable, const PwBoxF *box) {
    PwFootprint footprint =
        pw_footprint(drawable->lens, &drawable->to_view, pw_box_of(box), 1.5, 4 + 2 * pw_point_radius(drawable));
    if (!pw_area_count(sweep->area, footprint.pixels)) return false;
    bool may_be_hidden =
        sweep->visibility && !drawable->inherited->screen && drawable->props->depth_test == PW_DEPTH_LEQUAL;
    return !may_be_hidden ||
           !pw_occlusion_hides(sweep->visibility->depth,
                               pw_rect_intersect(footprint.pixels, sweep->visibility->depth->known), footprint.depth);
}

static PwOverlap test_box(void *context, const PwBoxF *box) {
    const Walk *walk = context;
    return !is_done(walk) && pw_sweep_may_find(walk->sweep, walk->drawable, box) ? PW_CROSSING : PW_OUTSIDE;
}

static void sweep_cluster(void *context, uint32_t cluster) {
    const Walk *walk = context;
    uint32_t count;
    const uint32_t *elements = pw_cluster_elements(walk->drawable->geometry->clusters[walk->kind], cluster, &count);
    pw_prefetch_elements(walk->drawable->geometry, walk->kind, elements, count);
    for (uint32_t i = 0; i < count && !is_done(walk); i++)
        pw_sweep_element(walk->sweep, walk->drawable, walk->kind, elements[i]);
}

static void list_cluster(void *context, uint32_t cluster) { pw_array_push(&((Walk *)context)->clusters, cluster); }

static void sweep_range(void *context, size_t begin, size_t end) {
    Walk walk = *(const Walk *)context;
    PwSweep sweep = *walk.sweep;
    uint64_t tried[PW_RECENT] = {0};
    PwFinds finds = {0};
    sweep.finds = &finds;
    sweep.tried = tried;
    walk.sweep = &sweep;
    for (size_t i = begin; i < end; i++) sweep_cluster(&walk, walk.clusters.items[i]);
    walk.ranges[begin / RANGE] = finds;
}

static void sweep_listed(Walk *walk) {
    size_t count = (walk->clusters.count + RANGE - 1) / RANGE;
    walk->ranges = pw_alloc(count, sizeof *walk->ranges);
    pw_parallel_for(walk->clusters.count, RANGE, sweep_range, walk);
    for (size_t range = 0; range < count; range++) {
        for (size_t i = 0; i < walk->ranges[range].count; i++)
            pw_array_push(walk->sweep->finds, walk->ranges[range].items[i]);
        pw_array_free(&walk->ranges[range]);
    }
    free(walk->ranges);
    pw_array_free(&walk->clusters);
}

void pw_sweep_object(const PwSweep *sweep, const PwDrawable *drawable) {
    PwElementChoice choice = sweep->query->element;
    Walk walk = {.sweep = sweep, .drawable = drawable, .finds_before = sweep->finds->count};
    if (choice == PW_CHOOSE_OBJECT && drawable->props->text &&
        pw_area_count(sweep->area, pw_label_footprint(drawable).pixels))
        pw_array_push(sweep->finds, (PwFound){drawable->slot, 0, 0});
    if (!drawable->geometry || test_box(&walk, &drawable->geometry->bounds) == PW_OUTSIDE) return;
    if (pw_is_large_cloud(drawable->geometry)) {
        pw_sweep_cloud(sweep, drawable);
        return;
    }
    for (; walk.kind < (choice == PW_CHOOSE_FACE ? PW_SEGMENTS : PW_ELEMENT_KINDS); walk.kind++) {
        if (!pw_geometry_count(drawable->geometry, walk.kind) ||
            (walk.kind == PW_POINTS && !pw_geometry_is_cloud(drawable->geometry)))
            continue;
        const PwBvh *bvh = &pw_clusters_of(drawable->geometry, walk.kind)->bvh;
        bool at_once = choice == PW_CHOOSE_OBJECT || !bvh->top; // An object is settled by its first element.
        pw_bvh_walk(bvh, pw_bvh_root(bvh), 0, &walk, test_box, at_once ? sweep_cluster : list_cluster);
        if (!at_once) sweep_listed(&walk);
    }
}
