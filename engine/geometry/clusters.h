// A geometry's elements in small groups of neighbours, under a tree. Drawing, picking and ray casts all go by these.
#pragma once
#include "geometry/geometry.h"

// Every cluster draws as 64 triangles at most: a segment or a point takes two.
#define PW_CLUSTER_TRIANGLES 64

static inline uint32_t pw_cluster_size(PwElementKind kind) {
    return kind == PW_TRIANGLES ? PW_CLUSTER_TRIANGLES : PW_CLUSTER_TRIANGLES / 2;
}

typedef struct PwCluster {
    float axis[3], spread; // No triangle's normal is further from `axis` than the angle whose sine is `spread`.
    uint32_t version;      // The geometry's, when this cluster last came to look different.
} PwCluster;

typedef struct PwClusters {
    uint32_t count, element_count;
    uint32_t size;      // Elements in each cluster but the last.
    uint32_t *elements; // Cluster i starts at i * size.
    PwCluster *items;
    uint32_t *cluster_of; // By element; built by the first edit.
    PwBvh bvh;            // One leaf for each cluster.
} PwClusters;

// Builds them on the first call. Calls for different geometries may run on different threads.
const PwClusters *pw_clusters_of(PwGeometry *geometry, PwElementKind kind);
void pw_clusters_free(PwClusters *clusters);

static inline const uint32_t *pw_cluster_elements(const PwClusters *clusters, uint32_t cluster, uint32_t *count) {
    *count = PW_MIN(clusters->size, clusters->element_count - cluster * clusters->size);
    return &clusters->elements[(size_t)cluster * clusters->size];
}

// Notes that an element looks different, if its kind has clusters yet, and refits its cluster if it has `moved`.
void pw_clusters_touch(PwGeometry *geometry, PwElementKind kind, uint32_t element, bool moved);
