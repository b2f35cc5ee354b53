// A geometry's elements in small groups of neighbours, so that drawing, picking and ray casts can pass over most of a
// large mesh. The elements are sorted along a Hilbert curve and cut into equal clusters (meshlets). Each cluster has a
// box in a BVH, and a normal cone, by which it is culled when all its triangles face away.
#pragma once
#include "base/prefetch.h"
#include "geometry/geometry.h"

// Every cluster draws as 64 triangles at most: a segment or a point takes two.
#define PW_CLUSTER_TRIANGLES 64

static inline uint32_t pw_cluster_size(PwElementKind kind) {
    return kind == PW_TRIANGLES ? PW_CLUSTER_TRIANGLES : PW_CLUSTER_TRIANGLES / 2;
}

typedef struct PwCluster {
    float axis[3], spread; // No triangle's normal is further from `axis` than the angle whose sine is `spread`.
    float triangle_size;   // The side of a square that two of its triangles would fill, on average.
    float bend;            // 0 until pw_cluster_bend has found it...
    uint32_t bend_version; // ...for this version of the geometry.
    uint32_t version;      // The geometry's, when this cluster last came to look different.
} PwCluster;

// A cluster's elements again in eight rows, for rays. Each row's box is in 255ths of the cluster's, rounded outwards.
#define PW_ROWS 8
#define PW_ROW_SIZE (PW_CLUSTER_TRIANGLES / PW_ROWS)

typedef struct PwRowBoxes {
    uint8_t min[3][PW_ROWS], max[3][PW_ROWS];
} PwRowBoxes;

typedef struct PwClusters {
    uint32_t count, element_count;
    uint32_t size;      // Elements in each cluster but the last.
    uint32_t *elements; // Cluster i starts at i * size.
    PwCluster *items;
    PwRowBoxes *rows;       // For each cluster of triangles.
    uint32_t *cluster_of;   // By element; built once edits are many.
    uint32_t searches;      // How often an element's cluster has been searched for in the tree, until then.
    float largest_triangle; // The greatest triangle_size of any cluster.
    float looseness;        // How much of the bounds the clusters spanned between them when they were sorted.
    PwBvh bvh;              // One leaf for each cluster.
} PwClusters;

// Builds them on the first call. Calls for different geometries may run on different threads.
const PwClusters *pw_clusters_of(PwGeometry *geometry, PwElementKind kind);
// Fits them to vertices that have all moved, if they have been built. If neighbours have drifted so far apart that
// little could be culled, it frees them instead, to be sorted again when they are next needed, and returns false.
bool pw_clusters_refit(PwGeometry *geometry, PwElementKind kind);
void pw_clusters_free(PwClusters *clusters);

// No triangle of the cluster meets a neighbour at more than this angle, in radians. Over pi if one has no neighbour.
float pw_cluster_bend(PwGeometry *geometry, uint32_t cluster);

static inline const uint32_t *pw_cluster_elements(const PwClusters *clusters, uint32_t cluster, uint32_t *count) {
    *count = PW_MIN(clusters->size, clusters->element_count - cluster * clusters->size);
    return &clusters->elements[(size_t)cluster * clusters->size];
}

// Elements lie all over a mesh's arrays. Asking for them all before reading the first lets the waits overlap.
static inline void pw_prefetch_elements(const PwGeometry *geometry, PwElementKind kind, const uint32_t *elements,
                                        uint32_t count) {
    const void *rows =
        geometry->triangle_corners ? (const void *)geometry->triangle_corners : geometry->data.faces.indices;
    if (kind != PW_TRIANGLES) rows = kind == PW_SEGMENTS ? (const void *)geometry->segments : geometry->data.positions;
    for (uint32_t i = 0; i < count; i++) pw_prefetch((const uint32_t *)rows + 3 * (size_t)elements[i] + 1, 1);
}

// Notes that an element looks different, if its kind has clusters yet, and refits its cluster if it has `moved`.
void pw_clusters_touch(PwGeometry *geometry, PwElementKind kind, uint32_t element, bool moved);
