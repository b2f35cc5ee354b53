// One buffer that caches the meshlets of all clusters drawn lately. A cluster is packed when it first shows and again
// after an edit. The buffer grows as far as the driver allows, and then evicts what was drawn longest ago.
#pragma once
#include "gpu/device.h"
#include "render/meshlet.h"

typedef struct PwMeshletCache PwMeshletCache;

typedef struct PwMeshlet {
    uint32_t address;    // 0 if it has never been in the cache.
    uint32_t generation; // Its page's, when it was stored.
    uint32_t version;    // The cluster's, when it was packed.
    uint16_t room;       // Texels set aside for it.
    bool painted : 1;    // It has colours of its own.
    bool faceted : 1;    // Each of its triangles has one normal.
    bool listed : 1;     // It is about to be packed.
} PwMeshlet;

// A cluster that is about to be drawn.
typedef struct PwMeshletRequest {
    PwGeometry *geometry;
    uint32_t cluster;
    float crease_angle;
    uint8_t kind;
    const PwMeshlet *meshlet; // The answer.
} PwMeshletRequest;

// The word of each element of a meshlet; see shaders/layout.glsl.
typedef uint32_t PwElementWords[PW_CLUSTER_TRIANGLES];

PwMeshletCache *pw_meshlet_cache_new(const PwDevice *device);
void pw_meshlet_cache_free(PwMeshletCache *cache);

// How many clusters can be asked for at once. It is never less than 72.
uint32_t pw_meshlet_cache_limit(const PwMeshletCache *cache);
// Makes all of them present, until the next call. `words` is NULL, or has room for those of each request.
bool pw_meshlet_cache_require(PwMeshletCache *cache, PwMeshletRequest *requests, size_t count, PwElementWords *words,
                              PwError *err);

// Keeps what is at a meshlet's address there until it is unpinned, even if its geometry is freed. False if that would
// leave too little room for all that is not pinned.
bool pw_meshlet_cache_pin(PwMeshletCache *cache, uint32_t address);
void pw_meshlet_cache_unpin(PwMeshletCache *cache, uint32_t address);
