// One buffer that caches the meshlets of all clusters drawn lately. A cluster is packed when it first shows and again
// after an edit. When the buffer is full it starts afresh, larger if need be, so it works at any size the driver
// allows.
#pragma once
#include "gpu/device.h"
#include "render/meshlet.h"

typedef struct PwMeshletCache PwMeshletCache;

typedef struct PwMeshlet {
    uint32_t address; // 0 if it is not in the cache.
    uint32_t version; // The cluster's, when it was packed.
    uint16_t room;    // Texels set aside for it.
    bool painted;     // It has colours of its own.
    bool faceted;     // Each of its triangles has one normal.
} PwMeshlet;

// A cluster that is about to be drawn.
typedef struct PwMeshletRequest {
    PwGeometry *geometry;
    uint32_t cluster;
    float crease_angle;
    uint8_t kind;
    const PwMeshlet *meshlet; // The answer.
} PwMeshletRequest;

PwMeshletCache *pw_meshlet_cache_new(const PwDevice *device);
void pw_meshlet_cache_free(PwMeshletCache *cache);

// How many clusters can be asked for at once.
uint32_t pw_meshlet_cache_limit(const PwMeshletCache *cache);
// Makes all of them present, until the next call.
bool pw_meshlet_cache_require(PwMeshletCache *cache, PwMeshletRequest *requests, size_t count, PwError *err);
