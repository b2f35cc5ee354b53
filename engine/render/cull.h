// Which clusters of a draw item, and which of their triangles, are worth handing to OpenGL. Everything here errs on the
// side of drawing: OpenGL alone decides what covers a pixel.
#pragma once
#include "geometry/clusters.h"
#include "render/draw_list.h"
#include "render/occlusion.h"

typedef struct PwVisibleCluster {
    uint64_t triangles; // A bit for each of the cluster's triangles that is to be drawn.
    uint32_t cluster;
} PwVisibleCluster;

// The corners of the last cluster that a thread has filtered, kept because many objects may share one mesh.
typedef struct PwCorners {
    const uint32_t *triangles;                // NULL for none.
    float places[3][3][PW_CLUSTER_TRIANGLES]; // By corner, axis and triangle.
} PwCorners;

// The clusters of a draw item that may show, and the least distance from the camera of each.
typedef struct PwVisibleClusters {
    PwVisibleCluster *items;
    float closest[PW_ITEM_CLUSTERS];
    uint32_t count;
} PwVisibleClusters;

typedef struct PwCulling {
    const PwScene *scene;
    const PwOcclusion *occlusion;
    bool by_cluster; // Leave out clusters that face the culled way or are clipped away.
    // NULL, or takes single triangles out of the clusters of faces that remain.
    void (*filter)(const struct PwCulling *culling, const PwDrawable *drawable, const PwDrawItem *item,
                   const PwItemExtent *extent, PwCorners *corners, PwVisibleClusters *visible);
    float snap; // The device's.
} PwCulling;

// The draw item's geometry must have its clusters. Returns how many visible clusters it wrote. Safe on any thread.
uint32_t pw_cull_item(const PwCulling *culling, const PwDrawable *drawable, const PwDrawItem *item,
                      const PwItemExtent *extent, PwCorners *corners, PwVisibleCluster *visible_clusters);

// Where the viewer is among a geometry's positions: a point (w = 1), or a direction (w = 0) if orthographic.
typedef struct PwViewer {
    PwVec3 place;
    double w;
} PwViewer;

// False if the object is squashed flat, so that there is no such place.
bool pw_viewer_of(const PwDrawable *drawable, PwViewer *viewer);

static inline PwVec3 pw_toward_viewer(const PwViewer *viewer, PwVec3 from) {
    return pw_sub(viewer->place, pw_scale(from, viewer->w));
}

// Of triangles whose planes pass through `box`, and whose normals are no further from `axis` than the angle whose sine
// is `spread`: 1 if all are counter-clockwise to the viewer, -1 if all are clockwise, and 0 if that is not certain.
int pw_facing_of(const PwViewer *viewer, const PwBoxF *box, const float axis[3], double spread);
