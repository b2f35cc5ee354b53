// The one draw routine. A frame, the repaint of a damaged rectangle, a pick and an area selection all come here, with
// another region or pass, and so agree on every pixel.
#pragma once
#include "render/cloud/draw.h"
#include "render/clustering.h"
#include "render/meshlet_cache.h"
#include "render/submitter.h"
#include "render/transparency.h"

typedef struct PwDrawn {
    PwDrawTotals totals;
    size_t triangles; // Handed to OpenGL.
} PwDrawn;

// A draw item that is about to be drawn.
typedef struct PwQueuedItem {
    const PwDrawItem *item;
    const PwItemExtent *extent;
    PwPipeline pipeline;
    float crease_angle;
    uint32_t first, count; // Of its visible clusters.
    uint32_t place;        // In the order of drawing.
    bool streamed;         // The submitter draws it, with no meshlets.
} PwQueuedItem;

// Whether the side that shows of a flat face can be told at its corners, from its normal. That fails where both sides
// are drawn and the normal is not the triangle's own, as in a twisted quad.
static inline bool pw_normal_tells_side(const PwQueuedItem *queued) {
    const PwGeometry *geometry = queued->item->geometry;
    return !queued->pipeline.lit || queued->item->subpass.side != PW_SIDE_BOTH ||
           !(geometry->triangle_corners || geometry->data.normals);
}

// What all the views in one OpenGL context share: programs, meshlets, glyphs, and the memory that a draw works in.
typedef struct PwGpu {
    PwDevice device;
    const PwScene *scene;
    bool plain; // Draws all that the region's frustum holds, with no other culling: the reference for tests.
    PwSubmitter *submitter;
    PwBatcher batcher;
    PwMeshletCache *cache;
    PwCloudDrawer clouds;
    PwDrawList list;
    PwOcclusion occlusion;
    PwPeeler peeler;
    PW_ARRAY(bool) hidden; // By place in the order.
    PW_ARRAY(PwQueuedItem) queue;
    PW_ARRAY(PwVisibleCluster) visible_clusters;
    PW_ARRAY(PwMeshletRequest) requests;
    PwClustering clustering;
} PwGpu;

// An OpenGL 3.3 core context must be current, now and in every later call. `gpu` is zeroed.
bool pw_gpu_init(PwGpu *gpu, const PwScene *scene, PwGlLoader loader, PwError *err);
void pw_gpu_free(PwGpu *gpu);

// Draws over what `target` holds. The caller has begun the region on it. Adds to *drawn.
bool pw_draw(PwGpu *gpu, const PwTarget *target, const PwDrawDesc *desc, PwDrawn *drawn, PwError *err);
