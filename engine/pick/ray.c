// A ray walks two levels of bounding volume hierarchy, nearest box first: the index of objects, and each mesh's tree of
// clusters. Boxes get the slab test, and triangles a watertight test in doubles.
#include "pick/ray.h"

#include "base/prefetch.h"
#include "base/wide.h"
#include "scene/clip.h"
#include "scene/rank.h"

#include <assert.h>

#define TIE 1e-9 // Hits closer together than this share of their distance are coplanar.

// A ray spends most of its time waiting for memory, one pointer after another. So it takes a few objects at a time,
// and all the clusters of a small mesh, and asks for what each needs next before it reads any.
enum { OBJECTS_AT_ONCE = 4, FEW_CLUSTERS = 16, TRIANGLES_AT_ONCE = 2 * PW_CLUSTER_TRIANGLES };

// A ray set up for boxes. They are widened by a hair, so that a flat one, or one that the ray runs along, is not lost.
typedef struct BoxRay {
    PwVec3 low, high, inverse;
} BoxRay;

typedef struct Cast {
    const PwScene *scene;
    PwRay ray;
    PwFilter filter;
    bool is_occlusion_test;
    double best; // No hit beyond this matters.
    PwSlot slot;
    uint32_t triangle;
    const PwIndex *index;
    BoxRay boxes;
    uint32_t leaves[OBJECTS_AT_ONCE], leaf_count; // Waiting to be visited.
    size_t leaves_taken;
} Cast;

// One object's part in a cast, among its geometry's positions. Distances along the ray stay those of the world.
typedef struct Visit {
    BoxRay boxes;
    Cast *cast;
    PwSlot slot;
    const PwGeometry *geometry;
    PwRay ray;
    PwVec3 across[2];                    // At right angles to the ray, and to each other.
    int facing;                          // As from pw_facing_kept.
    uint32_t *triangles, triangle_count; // Waiting to be tested.
} Visit;

static BoxRay box_ray(PwRay ray, const PwBoxF *bounds) {
    BoxRay boxes;
    double size = 0;
    for (int i = 0; i < 3; i++)
        size +=
            fabs(ray.origin.v[i]) + PW_MIN(bounds->max[i] - (double)bounds->min[i], 1e6 * fabs(ray.origin.v[i]) + 1);
    for (int i = 0; i < 3; i++) {
        boxes.low.v[i] = ray.origin.v[i] + 1e-12 * size;
        boxes.high.v[i] = ray.origin.v[i] - 1e-12 * size;
        boxes.inverse.v[i] = 1 / (fabs(ray.direction.v[i]) > 1e-200 ? ray.direction.v[i] : 1e-200);
    }
    return boxes;
}

static inline double entry_distance(const BoxRay *ray, const PwBoxF *box) {
    double enter = 0, leave = INFINITY;
    for (int i = 0; i < 3; i++) {
        double a = (box->min[i] - ray->low.v[i]) * ray->inverse.v[i],
               b = (box->max[i] - ray->high.v[i]) * ray->inverse.v[i];
        enter = PW_MAX(enter, PW_MIN(a, b));
        leave = PW_MIN(leave, PW_MAX(a, b));
    }
    return enter <= leave ? enter : INFINITY;
}

static void offer(Visit *visit, uint32_t triangle, double distance) {
    Cast *cast = visit->cast;
    if (!(distance >= 0 && distance <= cast->best)) return;
    bool coplanar = cast->slot && distance * (1 + 2 * TIE) >= cast->best;
    if (coplanar && pw_compare_ranks(pw_rank_of(cast->scene, visit->slot), pw_rank_of(cast->scene, cast->slot)) <= 0)
        return;
    if (pw_is_clipped(cast->scene, visit->slot, pw_add(cast->ray.origin, pw_scale(cast->ray.direction, distance))))
        return;
    cast->best = distance * (1 + TIE);
    cast->slot = visit->slot;
    cast->triangle = triangle;
}

// Seen along the ray, a triangle is hit if it winds around the origin. Two triangles work out their shared edge from
// the same numbers, so no ray slips between them.
static inline void test_triangle(Visit *visit, uint32_t triangle, const uint32_t vertices[3]) {
    PwVec3 p[3];
    double x[3], y[3];
    for (int k = 0; k < 3; k++) {
        p[k] = pw_sub(pw_vec3_of(visit->geometry->data.positions[vertices[k]]), visit->ray.origin);
        x[k] = pw_dot(p[k], visit->across[0]);
        y[k] = pw_dot(p[k], visit->across[1]);
    }
    double a = x[1] * y[2] - y[1] * x[2], b = x[2] * y[0] - y[2] * x[0], c = x[0] * y[1] - y[0] * x[1], sum = a + b + c;
    if (PW_MIN(a, PW_MIN(b, c)) * PW_MAX(a, PW_MAX(b, c)) < 0 || sum == 0 || sum * visit->facing < 0) return;
    PwVec3 point = pw_add(pw_scale(p[0], a), pw_add(pw_scale(p[1], b), pw_scale(p[2], c)));
    offer(visit, triangle,
          pw_dot(point, visit->ray.direction) / (sum * pw_dot(visit->ray.direction, visit->ray.direction)));
}

// A bit for each of a cluster's rows whose box the ray enters before the best hit so far.
static unsigned rows_entered(const Visit *visit, const PwRowBoxes *rows, const PwBoxF *box) {
    const BoxRay *ray = &visit->boxes;
    double enter[PW_ROWS] = {0}, leave[PW_ROWS];
    for (int row = 0; row < PW_ROWS; row++) leave[row] = visit->cast->best;
    for (int i = 0; i < 3; i++) {
        double step = ((double)box->max[i] - box->min[i]) / 255, low = box->min[i] - ray->low.v[i],
               high = box->min[i] - ray->high.v[i];
        for (int row = 0; row < PW_ROWS; row++) {
            double a = (low + step * rows->min[i][row]) * ray->inverse.v[i],
                   b = (high + step * rows->max[i][row]) * ray->inverse.v[i];
            enter[row] = PW_MAX(enter[row], PW_MIN(a, b));
            leave[row] = PW_MIN(leave[row], PW_MAX(a, b));
        }
    }
    unsigned entered = 0;
    for (int row = 0; row < PW_ROWS; row++) entered |= (unsigned)(enter[row] <= leave[row]) << row;
    return entered;
}

static void test_triangles(Visit *visit) {
    uint32_t count = visit->triangle_count, vertices[TRIANGLES_AT_ONCE][3];
    for (uint32_t i = 0; i < count; i++) {
        pw_geometry_vertices(visit->geometry, PW_TRIANGLES, visit->triangles[i], vertices[i]);
        for (int k = 0; k < 3; k++) __builtin_prefetch(visit->geometry->data.positions[vertices[i][k]]);
    }
    for (uint32_t i = 0; i < count; i++) test_triangle(visit, visit->triangles[i], vertices[i]);
    visit->triangle_count = 0;
}

static void visit_cluster(void *context, uint32_t cluster) {
    Visit *visit = context;
    const PwClusters *clusters = visit->geometry->clusters[PW_TRIANGLES];
    uint32_t size;
    const uint32_t *elements = pw_cluster_elements(clusters, cluster, &size);
    pw_prefetch(elements, size * sizeof *elements);
    unsigned used = (1U << (size + PW_ROW_SIZE - 1) / PW_ROW_SIZE) - 1; // A ray can enter the box of an empty row.
    for (unsigned rows = used & rows_entered(visit, &clusters->rows[cluster], &clusters->bvh.boxes[0][cluster]); rows;
         rows &= rows - 1) {
        uint32_t first = PW_ROW_SIZE * (uint32_t)__builtin_ctz(rows), count = PW_MIN(size - first, PW_ROW_SIZE);
        pw_prefetch_elements(visit->geometry, PW_TRIANGLES, &elements[first], count);
        for (uint32_t i = 0; i < count; i++) visit->triangles[visit->triangle_count++] = elements[first + i];
    }
    if (clusters->count > FEW_CLUSTERS || visit->triangle_count > PW_CLUSTER_TRIANGLES) test_triangles(visit);
}

static void visit_all_clusters(Visit *visit, const PwClusters *clusters) {
    unsigned entered = 0;
    for (uint32_t i = 0; i < clusters->count; i++)
        entered |= (unsigned)(entry_distance(&visit->boxes, &clusters->bvh.boxes[0][i]) <= visit->cast->best) << i;
    for (unsigned rest = entered; rest; rest &= rest - 1)
        pw_prefetch(&clusters->elements[(size_t)__builtin_ctz(rest) * clusters->size],
                    clusters->size * sizeof(uint32_t));
    for (; entered; entered &= entered - 1) visit_cluster(visit, (uint32_t)__builtin_ctz(entered));
}

static double cluster_distance(void *context, const PwBoxF *box) {
    return entry_distance(&((Visit *)context)->boxes, box);
}

// An object scaled to nothing along one axis is still a surface; give it a hair's thickness.
static bool invert(PwTransform t, PwTransform *inverse) {
    if (pw_transform_invert(&t, inverse)) return true;
    double hair = 1e-9 * pw_length(pw_transform_extent(&t, pw_vec3(1, 1, 1)));
    for (int i = 0; i < 3; i++) {
        PwVec3 columns[2];
        for (int k = 0; k < 2; k++)
            columns[k] =
                pw_vec3(t.rows[0].v[(i + 1 + k) % 3], t.rows[1].v[(i + 1 + k) % 3], t.rows[2].v[(i + 1 + k) % 3]);
        PwVec3 normal = pw_scale(pw_normalize(pw_cross(columns[0], columns[1])), hair);
        for (int row = 0; row < 3; row++) t.rows[row].v[i] += normal.v[row];
        if (pw_transform_invert(&t, inverse)) return true;
    }
    return false;
}

static void visit_object(Cast *cast, PwSlot slot) {
    const PwProps *props = &pw_scene_object(cast->scene, slot)->props;
    const PwInherited *inherited = &pw_scene_placement(cast->scene, slot)->inherited;
    if (!props->mesh || !props->mesh->geometry->triangle_count || inherited->unpickable || inherited->anchor ||
        props->color.a <= 0 || props->cull == PW_CULL_BOTH)
        return;
    if (inherited->audience.view && !cast->is_occlusion_test) return; // A ray belongs to no view.
    if (cast->filter.accepts && !cast->filter.accepts(cast->filter.context, slot)) return;

    PwGeometry *geometry = props->mesh->geometry;
    PwTransform to_world = pw_positions_to_world(&inherited->world, geometry), inverse;
    to_world.shift = pw_sub(to_world.shift, cast->ray.origin);
    if (!invert(to_world, &inverse)) return;
    uint32_t triangles[TRIANGLES_AT_ONCE];
    Visit visit = {.cast = cast,
                   .triangles = triangles,
                   .slot = slot,
                   .geometry = geometry,
                   .ray = {inverse.shift, pw_transform_vector(&inverse, cast->ray.direction)}};
    visit.boxes = box_ray(visit.ray, &geometry->bounds);
    if (entry_distance(&visit.boxes, &geometry->bounds) > cast->best) return;
    if (cast->is_occlusion_test && cast->slot) return; // Any one will do.
    PwVec3 d = pw_normalize(visit.ray.direction);
    visit.across[0] = pw_cross(d, fabs(d.x) < 0.5 ? pw_vec3(1, 0, 0) : pw_vec3(0, 1, 0));
    visit.across[1] = pw_cross(visit.across[0], d);
    visit.facing = pw_facing_kept(props);
    const PwClusters *clusters = pw_clusters_of(geometry, PW_TRIANGLES);
    if (clusters->count > FEW_CLUSTERS)
        pw_bvh_minimise(&clusters->bvh, &cast->best, &visit, cluster_distance, visit_cluster);
    else
        visit_all_clusters(&visit, clusters);
    test_triangles(&visit);
}

static void prefetch_geometries(const Cast *cast) {
    const PwGeometry *geometries[OBJECTS_AT_ONCE];
    const PwClusters *trees[OBJECTS_AT_ONCE];
    uint32_t count = 0, tree_count = 0;
    for (uint32_t i = 0; i < cast->leaf_count; i++) {
        const PwMesh *mesh = cast->scene->placements.meshes.items[cast->index->slots.items[cast->leaves[i]]];
        if (mesh) geometries[count++] = mesh->geometry;
    }
    for (uint32_t i = 0; i < count; i++) pw_prefetch(geometries[i], offsetof(PwGeometry, clusters[1]));
    for (uint32_t i = 0; i < count; i++) {
        const PwClusters *clusters = geometries[i]->clusters[PW_TRIANGLES];
        if (clusters) pw_prefetch(trees[tree_count++] = clusters, offsetof(PwClusters, bvh.boxes[1]));
    }
    for (uint32_t i = 0; i < tree_count; i++) {
        if (trees[i]->count > FEW_CLUSTERS) continue;
        pw_prefetch(trees[i]->bvh.boxes[0], trees[i]->count * sizeof(PwBoxF));
        pw_prefetch(trees[i]->rows, trees[i]->count * sizeof(PwRowBoxes));
    }
}

static void visit_objects(Cast *cast) {
    prefetch_geometries(cast);
    for (uint32_t i = 0; i < cast->leaf_count; i++)
        if (entry_distance(&cast->boxes, &cast->index->bvh.boxes[0][cast->leaves[i]]) <= cast->best)
            visit_object(cast, cast->index->slots.items[cast->leaves[i]]);
    cast->leaf_count = 0;
}

static void take_leaf(void *context, uint32_t leaf) {
    Cast *cast = context;
    PwSlot slot = cast->index->slots.items[leaf];
    pw_scene_prefetch(cast->scene, slot);
    __builtin_prefetch(&cast->scene->placements.meshes.items[slot]);
    cast->leaves[cast->leaf_count++] = leaf;
    // The first often settles it.
    if (!cast->leaves_taken++ || cast->leaf_count == OBJECTS_AT_ONCE) visit_objects(cast);
}

static double object_distance(void *context, const PwBoxF *box) {
    return entry_distance(&((Cast *)context)->boxes, box);
}

PW_WIDE static void cast_ray(Cast *cast) {
    for (PwPartition partition = PW_PARTITION_WORLD; partition <= PW_PARTITION_PINNED; partition++) {
        const PwIndex *index = cast->index = &cast->scene->placements.indexes[partition];
        if (!index->count) continue;
        cast->boxes = box_ray((PwRay){pw_sub(cast->ray.origin, index->origin), cast->ray.direction},
                              index->bvh.boxes[index->bvh.top]);
        pw_bvh_minimise(&index->bvh, &cast->best, cast, object_distance, take_leaf);
        visit_objects(cast);
    }
}

PwHit pw_raycast(PwScene *scene, PwRay ray, PwFilter filter) {
    pw_scene_update(scene);
    Cast cast = {.scene = scene, .ray = ray, .filter = filter, .best = 1e300};
    cast_ray(&cast);
    if (!cast.slot || pw_scene_object(scene, cast.slot)->props.pick == PW_PICK_BLOCK) return (PwHit){0};
    return pw_hit_along_ray(scene, cast.slot, cast.triangle, ray);
}

bool pw_ray_is_blocked(const PwScene *scene, PwRay ray, double distance, PwFilter filter) {
    assert(pw_scene_is_up_to_date(scene));
    Cast cast = {.scene = scene, .ray = ray, .filter = filter, .is_occlusion_test = true, .best = distance};
    cast_ray(&cast);
    return cast.slot;
}
