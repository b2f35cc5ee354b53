// The vertices of a large mesh, arranged for drawing and selecting them as points.
//
// The points are nested samples in an octree, as in Potree (Schütz, "Potree: Rendering Large Point Clouds in Web
// Browsers", 2016), but the tree has no nodes. The points are stored level by level, the coarsest first, and within a
// level along a Hilbert curve. That one array is cut into blocks, which are the leaves of a BVH. A walk that wants less
// detail passes over the blocks whose points would add too little.
#pragma once
#include "geometry/geometry.h"

// A mesh with no more vertices than this has clusters of points instead, which many objects can draw in one call.
#define PW_MAX_CLUSTERED_POINTS 32768
#define PW_BLOCK_POINTS 128

#define PW_BLOCK_STEPS UINT16_MAX

// It has only roughly where its points lie, for ruling them out. What is drawn and picked is the mesh's own vertex.
typedef struct PwPointBlock {
    uint16_t steps[3][PW_BLOCK_POINTS]; // By axis: the nearest of PW_BLOCK_STEPS even steps through the block's box.
    uint32_t vertices[PW_BLOCK_POINTS];
} PwPointBlock;

// A point's place is its number in the order of the blocks.
typedef struct PwCloud {
    uint32_t count;   // Of points. The last block is filled up with copies of the last one.
    uint32_t version; // Goes up when a point moves.
    PwPointBlock *blocks;
    // For each block: every point from here on shares a cube of this side with a point of an earlier block. It never
    // grows from one block to the next, and is INFINITY for the first ones.
    float *spacings;
    uint32_t *versions; // For each block: the version at which a point in it last moved.
    PwBvh bvh;          // One leaf for each block.
    uint32_t searched;  // Blocks that edits have looked through.
    PwShared *gpu;      // The renderer's data; released with the cloud.
} PwCloud;

// Whether its points are drawn and selected through a PwCloud.
static inline bool pw_has_many_points(const PwGeometry *geometry) {
    return geometry->data.vertex_count > PW_MAX_CLUSTERED_POINTS;
}

static inline bool pw_is_large_cloud(const PwGeometry *geometry) {
    return pw_geometry_is_cloud(geometry) && pw_has_many_points(geometry);
}

// Builds it on the first call. Calls for different geometries may run on different threads.
PwCloud *pw_cloud_of(PwGeometry *geometry);
// For when many vertices have moved. The next pw_cloud_of builds it again.
void pw_cloud_drop(PwGeometry *geometry);
// Follows one vertex, which was at `from`. After many such edits it drops the cloud instead, and returns false: points
// that tie in depth may then be drawn in another order.
bool pw_cloud_follow(PwGeometry *geometry, uint32_t vertex, const float from[3]);

static inline uint32_t pw_block_size(const PwCloud *cloud, uint32_t block) {
    return PW_MIN(cloud->count - block * PW_BLOCK_POINTS, PW_BLOCK_POINTS);
}

static inline uint32_t pw_first_block(PwBvhNode node) { return node.index << node.level * PW_BVH_FAN_BITS; }

// The blocks under a node end before this one.
static inline uint32_t pw_end_block(const PwCloud *cloud, PwBvhNode node) {
    return PW_MIN((node.index + 1) << node.level * PW_BVH_FAN_BITS, cloud->bvh.counts[0]);
}

static inline uint32_t pw_cloud_vertex(const PwCloud *cloud, uint32_t place) {
    return cloud->blocks[place / PW_BLOCK_POINTS].vertices[place % PW_BLOCK_POINTS];
}
