// One buffer that caches the blocks of all clusters drawn lately. A cluster is baked when it first shows and again
// after an edit. When the buffer is full it starts afresh, larger if need be, so it works at any size the driver
// allows.
#pragma once
#include "gpu/device.h"
#include "render/bake.h"

typedef struct PwPool PwPool;

typedef struct PwBlock {
    uint32_t address; // 0 if it is not in the pool.
    uint32_t version; // The cluster's, when it was baked.
    uint16_t room;    // Texels set aside for it.
    bool painted;     // It has colours of its own.
    bool faceted;     // Each of its triangles has one normal.
} PwBlock;

// A cluster that is about to be drawn.
typedef struct PwBlockRequest {
    PwGeometry *geometry;
    uint32_t cluster;
    float crease_angle;
    uint8_t kind;
    const PwBlock *block; // The answer.
} PwBlockRequest;

PwPool *pw_pool_new(const PwDevice *device);
void pw_pool_free(PwPool *pool);

// How many clusters can be asked for at once.
uint32_t pw_pool_limit(const PwPool *pool);
// Makes all of them present, until the next call.
bool pw_pool_require(PwPool *pool, PwBlockRequest *requests, size_t count, PwError *err);
