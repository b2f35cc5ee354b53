// Collects packets in order, and draws them in as few calls as their pipelines allow.
#pragma once
#include "gpu/program.h"
#include "render/programs.h"

typedef struct PwBatch {
    PwPipeline pipeline;
    size_t first, count; // Among the packets; once they have been fed, in the stream.
    uint32_t length;     // What the feed has returned.
} PwBatch;

typedef struct PwWantedPacket {
    PwPacket packet;
    uint64_t wanted; // A bit for each of its triangles that must be drawn. The others may be.
} PwWantedPacket;

typedef PW_ARRAY(PwPacket) PwPackets;

// Appends to `stream` what OpenGL is fed for the packets of one draw call. Returns the triangles in an instance, or 0
// if it has written a packet for each vertex.
typedef uint32_t (*PwFeed)(const PwWantedPacket *packets, size_t count, PwPackets *stream);

typedef struct PwBatcher {
    const PwDevice *device;
    PwFeed feed;
    PwPrograms programs;
    PwStream stream;
    PwTexelBuffer constant_buffer;
    PwAtlas atlas;
    PwTexture atlas_texture;
    PwGlyphs glyphs;

    PW_ARRAY(PwTexel) constants; // Those of the draw items at hand, and then their glyphs.
    size_t constant_texels;
    PW_ARRAY(PwWantedPacket) packets;
    PwPackets fed;
    PW_ARRAY(PwBatch) batches;
    size_t triangles; // Added since the caller last zeroed it.

    // For bind.c: the program in use, and where its uniforms are.
    unsigned program;
    int planes_location;
    PwUserUniforms user_uniforms;

    // Set these before adding anything.
    const PwScene *scene;
    const PwProjection *projection;
    PwPass pass;
    int viewport_margin;
    PwVec3 origin; // Of the transforms of PW_FEATURE_WORLD.
} PwBatcher;

void pw_batcher_init(PwBatcher *batcher, const PwDevice *device, PwFeed feed);
void pw_batcher_free(PwBatcher *batcher);

// Makes room for the constants of `count` draw items, to be filled in before the next flush. Nothing may be waiting to
// be drawn.
PwTexel *pw_batcher_constants(PwBatcher *batcher, size_t count);

// Whether one program with the features of both, and blending if either has it, can draw both.
bool pw_pipelines_can_share(const PwPipeline *a, const PwPipeline *b);
// Equal pipelines have the same hash.
uint64_t pw_pipeline_hash(const PwPipeline *pipeline);
static inline bool pw_pipelines_are_equal(const PwPipeline *a, const PwPipeline *b) {
    return a->features == b->features && a->raster.blended == b->raster.blended && pw_pipelines_can_share(a, b);
}

// All packets from now on are drawn with this pipeline.
void pw_batcher_use(PwBatcher *batcher, const PwPipeline *pipeline);
// Of the triangles in `packet`, those with a bit in `wanted` must be drawn, and the others may be.
void pw_batcher_add(PwBatcher *batcher, PwPacket packet, uint64_t wanted);
// Adds the glyphs of a label, for the draw item with that `number`. It calls pw_batcher_use itself, and may flush.
bool pw_batcher_add_label(PwBatcher *batcher, const PwPipeline *pipeline, const PwDrawable *drawable, PwSubpass subpass,
                          uint32_t number, PwError *err);

bool pw_batcher_flush(PwBatcher *batcher, PwError *err);
