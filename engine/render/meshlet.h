// Turns a cluster into a meshlet of texels that holds all the shaders need to draw it; see shaders/layout.glsl.
#pragma once
#include "geometry/clusters.h"
#include "gpu/buffer.h"
#include "render/layout.h"

#define PW_MAX_MESHLET_TEXELS (MESHLET_NUMBERED_LEAD + 1 + PW_CLUSTER_TRIANGLES * 3 * 2)

typedef struct PwPackedMeshlet {
    uint32_t size, lead;   // Texels in all, and before the meshlet's address.
    bool painted, faceted; // As in PwMeshlet.
    PwTexel texels[PW_MAX_MESHLET_TEXELS];
} PwPackedMeshlet;

static inline uint32_t pw_packed_word(const PwPackedMeshlet *packed, uint32_t element) {
    return packed->texels[packed->lead - 1 - element / 4].bits[element % 4];
}

// Triangles need pw_normals_prepare first. Safe on any thread.
void pw_pack_meshlet(const PwGeometry *geometry, PwElementKind kind, float crease_angle, uint32_t cluster,
                     PwPackedMeshlet *out);
