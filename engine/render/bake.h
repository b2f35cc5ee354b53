// Turns a cluster into a block of texels that holds all the shaders need to draw it; see shaders/layout.glsl.
#pragma once
#include "geometry/clusters.h"
#include "gpu/texture.h"

#define PW_MAX_BLOCK_TEXELS (PW_CLUSTER_TRIANGLES / 4 + 1 + PW_CLUSTER_TRIANGLES * 3 * 2)

typedef struct PwBaked {
    uint32_t size, lead;   // Texels in all, and before the block's address.
    bool painted, faceted; // As in PwBlock.
    PwTexel texels[PW_MAX_BLOCK_TEXELS];
} PwBaked;

// Triangles need pw_normals_prepare first. Safe on any thread.
void pw_bake(const PwGeometry *geometry, PwElementKind kind, float crease_angle, uint32_t cluster, PwBaked *out);
