// The indices that draw parts of several meshes in one call.
//
// An index names a packet and a vertex within it, and the vertex shader looks the packet up in a table: the address of
// a meshlet and the row of its object. So the meshlets stay where they are in the cache, pinned. For plain faces the
// index names one of the meshlet's vertices, which the card then shades once for all its triangles. Wires and strokes
// need their whole triangle, so there it names a triangle's corner.
#pragma once
#include "base/map.h"
#include "geometry/level.h"
#include "render/meshlet_cache.h"

// A large mesh is drawn in sections, each a node of its cluster tree at this level. No buffer has more clusters.
#define PW_SECTION_LEVEL 6
#define PW_SECTION_CLUSTERS (1U << PW_SECTION_LEVEL * PW_BVH_FAN_BITS)
#define PW_COARSE_BUFFERS 6

// Consecutive clusters of a geometry, which must have them.
typedef struct PwMeshPart {
    PwGeometry *geometry; // Borrowed. NULL once it may have been freed; the part then stays as it is.
    uint32_t first_cluster, clusters;
    uint32_t row; // Added to that of each instance.
    float crease_angle;
    uint8_t kind;
    bool swapped;     // As DRAW_SWAPPED.
    PwLodRequest lod; // If it may be simplified.

    // The buffer's own.
    uint32_t first_packet, first_index;
    uint64_t contents;
} PwMeshPart;

typedef struct PwPinnedMeshlet {
    uint32_t address, version;
} PwPinnedMeshlet;

typedef struct PwIndexBuffer {
    PW_ARRAY(PwMeshPart) parts;
    PW_ARRAY(PwPinnedMeshlet) meshlets; // By packet.
    PwTexelBuffer packets;
    PwBuffer indices;
    uint32_t count; // Of indices.
    uint32_t users;
    uint64_t key; // By which chunks share it, or 0.
    bool shares_vertices;
    bool painted; // Some meshlet is.
    bool due;     // Set it when a part's geometry has changed.
    bool failed;  // There was no room for it. It must not be drawn.

    bool simplifying; // Its geometries have been asked for levels of detail.
    struct {
        double tolerance;
        struct PwIndexBuffer *buffer; // NULL if nothing is simpler at that tolerance.
    } coarse[PW_COARSE_BUFFERS];      // The last used comes first.
} PwIndexBuffer;

// What the buffers of one OpenGL context share. Zeroed but for `cache`, it is ready.
typedef struct PwIndexBuffers {
    PwMeshletCache *cache;
    PwMap by_key;
    bool full;         // A buffer has failed, and no sound one has been freed since.
    uint64_t failures; // How many have ever failed.

    PW_ARRAY(PwMeshletRequest) requests;
    PW_ARRAY(const PwMeshPart *) owners; // Of the requests.
    PwElementWords *words;
    PwBufferWrites indices, packets;
} PwIndexBuffers;

// All its buffers must have been released.
void pw_index_buffers_free(PwIndexBuffers *all);

// A reference to the buffer with that key, which is empty if it is new. With key 0 it always is.
PwIndexBuffer *pw_index_buffer_get(PwIndexBuffers *all, uint64_t key, bool shares_vertices);
void pw_index_buffer_release(PwIndexBuffers *all, PwIndexBuffer *buffer);

// Changes whenever a geometry's meshlets may have.
static inline uint64_t pw_contents_of(const PwGeometry *geometry) {
    return (uint64_t)(geometry->gpu ? geometry->gpu->serial : 0) << 32 | geometry->version;
}

void pw_index_buffer_add(PwIndexBuffer *buffer, PwMeshPart part);
// If it is due, uploads the clusters that are new or have been edited.
void pw_index_buffer_update(PwIndexBuffers *all, PwIndexBuffer *buffer);
