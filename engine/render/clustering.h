// Builds the clusters of many small meshes at once, on all threads.
#pragma once
#include "geometry/clusters.h"

typedef struct PwUnclustered {
    PwGeometry *geometry;
    PwElementKind kind;
} PwUnclustered;

// Zeroed, it is ready.
typedef PW_ARRAY(PwUnclustered) PwClustering;

// Notes that a geometry needs the clusters of that kind, unless it has them.
static inline void pw_clustering_add(PwClustering *clustering, PwGeometry *geometry, PwElementKind kind) {
    if (!geometry->clusters[kind]) pw_array_push(clustering, (PwUnclustered){geometry, kind});
}

// Builds all that have been noted, and leaves the list empty.
void pw_clustering_run(PwClustering *clustering);
