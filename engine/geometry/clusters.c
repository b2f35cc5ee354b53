#include "geometry/clusters.h"

#include "base/wide.h"
#include "geometry/spatial_order.h"
#include "geometry/topology.h"
#include "platform/os/jobs.h"

#include <assert.h>
#include <cglm/vec3.h>

#define ANY_DIRECTION 2.0F // The spread of a cone that is never culled.
#define WIDEST_CONE 0.1F   // The cosine of its half angle. A wider cone would hardly ever face away.
#define NO_NEIGHBOUR (-2)  // In place of a cosine.
#define BORDER_BEND 4.0F   // More than pi.
#define BEND_SLACK 0.01F   // Radians, for rounding.

enum { CLUSTERS_PER_TASK = 256, CLUSTERS_PER_SEARCH = 8 };

typedef struct Source {
    const PwGeometry *geometry;
    PwElementKind kind;
    PwClusters *clusters;
} Source;

static void element_centre(const void *context, uint32_t element, float centre[3]) {
    const Source *source = context;
    float(*positions)[3] = source->geometry->data.positions;
    uint32_t v[3];
    pw_geometry_vertices(source->geometry, source->kind, element, v);
    for (int i = 0; i < 3; i++) centre[i] = (positions[v[0]][i] + positions[v[1]][i] + positions[v[2]][i]) * (1.0F / 3);
}

// The corners of a cluster's elements, laid out so that each loop below runs on whole vector registers. Element i is in
// place i % PW_ROW_SIZE * PW_ROWS + i / PW_ROW_SIZE, which gives each row a lane. The last one fills the spare places.
typedef struct Corners {
    float at[3][3][PW_CLUSTER_TRIANGLES]; // By corner, axis and place.
    float present[PW_CLUSTER_TRIANGLES];  // 1, or 0 in a spare place.
} Corners;

static inline void gather_corners(Corners *out, const Source *source, const uint32_t *elements, uint32_t count) {
    float(*positions)[3] = source->geometry->data.positions;
    for (uint32_t i = 0, v[3]; i < PW_CLUSTER_TRIANGLES; i++) {
        uint32_t place = i % PW_ROW_SIZE * PW_ROWS + i / PW_ROW_SIZE;
        pw_geometry_vertices(source->geometry, source->kind, elements[PW_MIN(i, count - 1)], v);
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++) out->at[k][axis][place] = positions[v[k]][axis];
        out->present[place] = (float)(i < count);
    }
}

static inline float sum_of(const float values[PW_CLUSTER_TRIANGLES]) {
    float lanes[PW_ROWS] = {0}, sum = 0;
    for (int i = 0; i < PW_CLUSTER_TRIANGLES; i += PW_ROWS)
        for (int lane = 0; lane < PW_ROWS; lane++) lanes[lane] += values[i + lane];
    for (int lane = 0; lane < PW_ROWS; lane++) sum += lanes[lane];
    return sum;
}

// Also finds the size of its triangles.
static inline void fit_cone(PwCluster *cluster, const Corners *corners, uint32_t count) {
    float normals[3][PW_CLUSTER_TRIANGLES], lengths[PW_CLUSTER_TRIANGLES], cosines[PW_CLUSTER_TRIANGLES];
    for (int i = 0; i < PW_CLUSTER_TRIANGLES; i++) {
        float p[3][3], n[3];
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++) p[k][axis] = corners->at[k][axis][i];
        pw_triangle_normal(p[0], p[1], p[2], n);
        lengths[i] = sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]) * corners->present[i];
        float scale = lengths[i] > 0 ? 1 / lengths[i] : 0;
        for (int axis = 0; axis < 3; axis++) normals[axis][i] = n[axis] * scale;
    }
    float area = sum_of(lengths);
    cluster->triangle_size = sqrtf(area / (float)count);
    vec3 axis;
    glm_vec3_normalize_to((vec3){sum_of(normals[0]), sum_of(normals[1]), sum_of(normals[2])}, axis);
    glm_vec3_copy(axis, cluster->axis);
    for (int i = 0; i < PW_CLUSTER_TRIANGLES; i++)
        cosines[i] = lengths[i] > 0 ? normals[0][i] * axis[0] + normals[1][i] * axis[1] + normals[2][i] * axis[2] : 1;
    for (int i = PW_ROWS; i < PW_CLUSTER_TRIANGLES; i += PW_ROWS)
#pragma GCC unroll 1
        for (int lane = 0; lane < PW_ROWS; lane++) cosines[lane] = PW_MIN(cosines[lane], cosines[i + lane]);
    float least = area > 0 ? 1 : 0;
    for (int lane = 0; lane < PW_ROWS; lane++) least = PW_MIN(least, cosines[lane]);
    cluster->spread = least > WIDEST_CONE ? sqrtf(PW_MAX(1 - least * least, 0)) : ANY_DIRECTION;
}

// Returns the box of them all. `out` may be NULL.
static inline PwBoxF fit_rows(PwRowBoxes *out, const Corners *corners) {
    PwBoxF box = pw_boxf_empty();
    for (int axis = 0; axis < 3; axis++) {
        float low[PW_ROWS], high[PW_ROWS];
        for (int row = 0; row < PW_ROWS; row++) low[row] = INFINITY, high[row] = -INFINITY;
        for (int k = 0; k < 3; k++) {
            for (int i = 0; i < PW_CLUSTER_TRIANGLES; i += PW_ROWS) {
#pragma GCC unroll 1
                for (int row = 0; row < PW_ROWS; row++) {
                    low[row] = PW_MIN(low[row], corners->at[k][axis][i + row]);
                    high[row] = PW_MAX(high[row], corners->at[k][axis][i + row]);
                }
            }
        }
        for (int row = 0; row < PW_ROWS; row++) {
            box.min[axis] = PW_MIN(box.min[axis], low[row]);
            box.max[axis] = PW_MAX(box.max[axis], high[row]);
        }
        double size = (double)box.max[axis] - box.min[axis], scale = size > 0 ? UINT8_MAX / size : 0;
        for (int row = 0; out && row < PW_ROWS; row++) {
            out->min[axis][row] = (uint8_t)(((double)low[row] - box.min[axis]) * scale);
            out->max[axis][row] = (uint8_t)(UINT8_MAX - (int)(((double)box.max[axis] - high[row]) * scale));
        }
    }
    return box;
}

PW_WIDE static void fit_clusters(void *context, size_t begin, size_t end) {
    const Source *source = context;
    PwClusters *clusters = source->clusters;
    for (uint32_t cluster = (uint32_t)begin; cluster < end; cluster++) {
        uint32_t count;
        const uint32_t *elements = pw_cluster_elements(clusters, cluster, &count);
        if (cluster + 2 < end) pw_prefetch_elements(source->geometry, source->kind, elements + count, count);
        Corners corners;
        gather_corners(&corners, source, elements, count);
        clusters->bvh.boxes[0][cluster] = fit_rows(clusters->rows ? &clusters->rows[cluster] : NULL, &corners);
        fit_cone(&clusters->items[cluster], &corners, count);
    }
}

static float girth(const PwBoxF *box) {
    return box->max[0] - box->min[0] + (box->max[1] - box->min[1]) + (box->max[2] - box->min[2]);
}

// Returns their looseness.
static float fit_all(Source *source) {
    PwClusters *clusters = source->clusters;
    pw_parallel_for(clusters->count, CLUSTERS_PER_TASK, fit_clusters, source);
    pw_bvh_refit(&clusters->bvh, 0, clusters->count);
    double girths = 0, whole = girth(&source->geometry->bounds);
    clusters->largest_triangle = 0;
    for (uint32_t i = 0; i < clusters->count; i++) {
        clusters->items[i].version = source->geometry->version;
        clusters->largest_triangle = PW_MAX(clusters->largest_triangle, clusters->items[i].triangle_size);
        girths += girth(&clusters->bvh.boxes[0][i]);
    }
    return whole > 0 ? (float)(girths / whole) : 0;
}

const PwClusters *pw_clusters_of(PwGeometry *geometry, PwElementKind kind) {
    if (geometry->clusters[kind]) return geometry->clusters[kind];
    PwClusters *clusters = pw_alloc(1, sizeof *clusters);
    Source source = {geometry, kind, clusters};
    clusters->element_count = pw_geometry_count(geometry, kind);
    clusters->size = pw_cluster_size(kind);
    clusters->count = (clusters->element_count + clusters->size - 1) / clusters->size;
    clusters->elements = pw_spatial_order(clusters->element_count, &geometry->bounds, element_centre, &source);
    clusters->items = pw_alloc(clusters->count, sizeof *clusters->items);
    if (kind == PW_TRIANGLES) clusters->rows = pw_alloc(clusters->count, sizeof *clusters->rows);
    pw_bvh_resize(&clusters->bvh, clusters->count);
    clusters->looseness = fit_all(&source);
    return geometry->clusters[kind] = clusters;
}

bool pw_clusters_refit(PwGeometry *geometry, PwElementKind kind) {
    enum { MOST_LOOSENING = 4 };
    PwClusters *clusters = geometry->clusters[kind];
    if (!clusters || fit_all(&(Source){geometry, kind, clusters}) <= MOST_LOOSENING * PW_MAX(clusters->looseness, 1))
        return true;
    pw_clusters_free(clusters);
    geometry->clusters[kind] = NULL;
    return false;
}

void pw_clusters_free(PwClusters *clusters) {
    if (!clusters) return;
    pw_bvh_free(&clusters->bvh);
    free(clusters->elements);
    free(clusters->items);
    free(clusters->rows);
    free(clusters->cluster_of);
    free(clusters);
}

static float least_cosine(const PwGeometry *geometry, uint32_t triangle) {
    float(*p)[3] = geometry->data.positions, least = 1;
    uint32_t v[3];
    vec3 own, other;
    pw_geometry_vertices(geometry, PW_TRIANGLES, triangle, v);
    pw_triangle_normal(p[v[0]], p[v[1]], p[v[2]], own);
    for (int k = 0; k < 3; k++) {
        uint32_t opposite = geometry->opposites[triangle][k];
        if (opposite == PW_NONE) return NO_NEIGHBOUR;
        pw_triangle_normal(p[v[k]], p[opposite], p[v[(k + 1) % 3]], other);
        float cosine = glm_vec3_dot(own, other) / (glm_vec3_norm(own) * glm_vec3_norm(other));
        least = isfinite(cosine) ? PW_MIN(least, cosine) : -1;
    }
    return least;
}

float pw_cluster_bend(PwGeometry *geometry, uint32_t cluster) {
    assert(geometry->clusters[PW_TRIANGLES]);
    PwCluster *item = &geometry->clusters[PW_TRIANGLES]->items[cluster];
    if (item->bend && item->bend_version == geometry->version) return item->bend;
    item->bend_version = geometry->version;
    pw_find_opposites(geometry);
    uint32_t count;
    const uint32_t *triangles = pw_cluster_elements(geometry->clusters[PW_TRIANGLES], cluster, &count);
    float least = 1;
    for (uint32_t i = 0; i < count; i++) least = fminf(least, least_cosine(geometry, triangles[i]));
    return item->bend = least < -1 ? BORDER_BEND : acosf(least) + BEND_SLACK;
}

typedef struct Search {
    const PwClusters *clusters;
    const float *corner;
    uint32_t element, cluster;
} Search;

static PwOverlap holds_corner(void *context, const PwBoxF *box) {
    const Search *search = context;
    return search->cluster == PW_NONE && pw_boxf_holds(box, search->corner) ? PW_CROSSING : PW_OUTSIDE;
}

static void look_inside(void *context, uint32_t cluster) {
    Search *search = context;
    uint32_t count;
    const uint32_t *elements = pw_cluster_elements(search->clusters, cluster, &count);
    while (count--)
        if (elements[count] == search->element) search->cluster = cluster;
}

// A table answers faster than the tree, but takes a pass over the mesh and a word for each element to build.
static uint32_t find_cluster(const PwGeometry *geometry, PwElementKind kind, uint32_t element) {
    PwClusters *clusters = geometry->clusters[kind];
    if (!clusters->cluster_of && clusters->searches++ < clusters->count / CLUSTERS_PER_SEARCH) {
        uint32_t vertices[3];
        pw_geometry_vertices(geometry, kind, element, vertices);
        for (int k = 0; k < 2; k++) { // The first corner may be the one that has moved.
            Search search = {clusters, geometry->data.positions[vertices[k]], element, PW_NONE};
            pw_bvh_walk(&clusters->bvh, pw_bvh_root(&clusters->bvh), 0, &search, holds_corner, look_inside);
            if (search.cluster != PW_NONE) return search.cluster;
        }
    }
    if (!clusters->cluster_of) {
        clusters->cluster_of = pw_alloc(clusters->element_count, sizeof *clusters->cluster_of);
        for (uint32_t i = 0; i < clusters->element_count; i++)
            clusters->cluster_of[clusters->elements[i]] = i / clusters->size;
    }
    return clusters->cluster_of[element];
}

void pw_clusters_touch(PwGeometry *geometry, PwElementKind kind, uint32_t element, bool moved) {
    PwClusters *clusters = geometry->clusters[kind];
    if (!clusters) return;
    uint32_t cluster = find_cluster(geometry, kind, element);
    if (clusters->items[cluster].version == geometry->version) return; // This edit has been here already.
    clusters->items[cluster].version = geometry->version;
    if (!moved) return;
    fit_clusters(&(Source){geometry, kind, clusters}, cluster, cluster + 1);
    pw_bvh_refit(&clusters->bvh, cluster, cluster + 1);
    clusters->largest_triangle = PW_MAX(clusters->largest_triangle, clusters->items[cluster].triangle_size);
}
