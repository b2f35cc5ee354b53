// Collects packets in order, and draws them in as few calls as their pipelines allow.
#pragma once
#include "render/programs.h"

typedef struct PwBatch {
    PwPipeline pipeline;
    size_t first, count; // In the stream.
    uint32_t longest;    // The most triangles in one packet.
} PwBatch;

typedef struct PwBatcher {
    const PwDevice *device;
    PwPrograms programs;
    PwStream stream;
    PwTexelBuffer constant_buffer;
    PwAtlas atlas;
    PwTexture atlas_texture;
    PwGlyphs glyphs;

    PW_ARRAY(PwTexel) constants; // Those of the draw items at hand, and then their glyphs.
    size_t constant_texels;
    PW_ARRAY(PwPacket) packets;
    PW_ARRAY(PwBatch) batches;
    size_t triangles; // Added since the caller last zeroed it.

    // Set these before adding anything.
    const PwScene *scene;
    const PwProjection *projection;
    PwPass pass;
    int viewport_margin;
} PwBatcher;

void pw_batcher_init(PwBatcher *batcher, const PwDevice *device);
void pw_batcher_free(PwBatcher *batcher);

// Makes room for the constants of `count` draw items, to be filled in before the next flush. Nothing may be waiting to
// be drawn.
PwTexel *pw_batcher_constants(PwBatcher *batcher, size_t count);

// All packets from now on are drawn with this pipeline.
void pw_batcher_use(PwBatcher *batcher, const PwPipeline *pipeline);
// Of the triangles in `packet`, those with a bit in `wanted` must be drawn, and the others may be.
void pw_batcher_add(PwBatcher *batcher, PwPacket packet, uint64_t wanted);
// Adds the glyphs of a label, for the draw item with that `number`. It calls pw_batcher_use itself, and may flush.
bool pw_batcher_add_label(PwBatcher *batcher, const PwPipeline *pipeline, const PwDrawable *drawable, PwSubpass subpass,
                          uint32_t number, PwError *err);

bool pw_batcher_flush(PwBatcher *batcher, PwError *err);
