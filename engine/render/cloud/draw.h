// Draws a large cloud, in any pass. It takes the same constants, pipeline and fragment shader as other points, but its
// vertices come from plain buffers (shaders/vertex/cloud.glsl).
//
// A graphics card gets runs of points from the pages that it keeps (runs.h, pages.h). A software driver gets a stream
// of only the points that can show (filter.h).
#pragma once
#include "render/batcher.h"
#include "render/cloud/pages.h"
#include "render/cloud/runs.h"

typedef struct PwCloudDrawer {
    PwCloudPages *pages;
    PwPointBuffer stream;
    unsigned flushes;
    // The memory that a draw works in.
    PW_ARRAY(PwPoint) streamed;
    PW_ARRAY(int) firsts, counts;
    PwPointRuns runs;
    PwIndices places;
} PwCloudDrawer;

typedef struct PwCloudDrawDesc {
    const PwDrawable *drawable;
    PwSubpass subpass;
    const PwPipeline *pipeline;
    const PwTexel *constants;
    PwRect region;
    PwHaste haste;
    bool plain; // As in PwGpu.
} PwCloudDrawDesc;

void pw_cloud_drawer_init(PwCloudDrawer *drawer, const PwDevice *device);
void pw_cloud_drawer_free(PwCloudDrawer *drawer);

// The batcher says which pass and projection it is, and must have nothing waiting to be drawn. Sets *thinned if
// it leaves out points that could show.
bool pw_draw_cloud(PwCloudDrawer *drawer, PwBatcher *batcher, const PwCloudDrawDesc *desc, bool *thinned, PwError *err);
