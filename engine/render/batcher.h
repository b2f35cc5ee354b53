// Collects runs in order and draws them in as few calls as their materials allow.
#pragma once
#include "render/programs.h"

typedef struct PwBatch {
    PwMaterial material;
    size_t first, count; // In the stream.
    uint32_t longest;    // The most triangles in one run.
} PwBatch;

typedef struct PwBatcher {
    const PwDevice *device;
    PwPrograms programs;
    PwStream stream;
    PwTexelBuffer record_buffer;
    PwAtlas atlas;
    PwTexture atlas_texture;
    PwGlyphs glyphs;

    PW_ARRAY(PwTexel) records; // Those of the pieces at hand, and then their glyphs.
    size_t record_texels;
    PW_ARRAY(PwRun) runs;
    PW_ARRAY(PwBatch) batches;
    size_t triangles; // Added since the caller last zeroed it.

    // Set these before adding anything.
    const PwScene *scene;
    const PwView *view;
    PwPass pass;
} PwBatcher;

void pw_batcher_init(PwBatcher *batcher, const PwDevice *device);
void pw_batcher_free(PwBatcher *batcher);

// Makes room for `count` records, to be filled in before the next flush. Nothing may be waiting to be drawn.
PwTexel *pw_batcher_records(PwBatcher *batcher, size_t count);

// All runs from now on have this material.
void pw_batcher_use(PwBatcher *batcher, const PwMaterial *material);
// Of the triangles in `run`, those with a bit in `wanted` must be drawn, and the others may be.
void pw_batcher_add(PwBatcher *batcher, PwRun run, uint64_t wanted);
// Uses `material` itself. May flush.
bool pw_batcher_add_label(PwBatcher *batcher, const PwMaterial *material, const PwSubject *subject, PwCoat coat,
                          uint32_t record, PwError *err);

bool pw_batcher_flush(PwBatcher *batcher, PwError *err);
