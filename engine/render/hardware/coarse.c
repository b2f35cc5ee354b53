#include "render/hardware/coarse.h"

#include "geometry/simplify.h"

#include <string.h>

_Static_assert(PW_SECTION_LEVEL >= PW_PATCH_LEVEL, "a part is made of whole patches");

void pw_coarse_prepare(PwIndexBuffer *buffer) {
    if (buffer->simplifying) return;
    buffer->simplifying = true;
    for (const PwMeshPart *part = buffer->parts.items; part < buffer->parts.items + buffer->parts.count; part++)
        if (part->geometry) buffer->simplifying &= pw_simplify_start(part->geometry, &part->lod);
}

// Returns whether any patch has a level of detail.
static bool add_patches(PwIndexBuffer *coarse, const PwMeshPart *part, double tolerance) {
    bool simpler = false;
    for (uint32_t done = 0; done < part->clusters; done += PW_PATCH_CLUSTERS) {
        PwMeshPart patch = *part;
        patch.first_cluster += done;
        patch.clusters = PW_MIN(part->clusters - done, PW_PATCH_CLUSTERS);
        PwGeometry *lod = pw_lod_for(part->geometry, &part->lod, patch.first_cluster / PW_PATCH_CLUSTERS, tolerance);
        if (lod) {
            patch.geometry = lod;
            patch.first_cluster = 0;
            patch.clusters = pw_clusters_of(lod, patch.kind)->count;
            simpler = true;
        }
        pw_index_buffer_add(coarse, patch);
    }
    return simpler;
}

// It is never updated again, so the levels need not outlive this call.
static PwIndexBuffer *build(PwIndexBuffers *all, const PwIndexBuffer *buffer, double tolerance) {
    PwIndexBuffer *coarse = pw_index_buffer_get(all, 0, buffer->shares_vertices);
    bool simpler = false;
    for (const PwMeshPart *part = buffer->parts.items; part < buffer->parts.items + buffer->parts.count; part++)
        if (part->geometry) simpler |= add_patches(coarse, part, tolerance);
    if (simpler) pw_index_buffer_update(all, coarse);
    if (simpler && !coarse->failed) return coarse;
    pw_index_buffer_release(all, coarse);
    return NULL;
}

const PwIndexBuffer *pw_coarse_buffer(PwIndexBuffers *all, PwIndexBuffer *buffer, double tolerance) {
    int at = 0;
    while (at < PW_COARSE_BUFFERS - 1 && buffer->coarse[at].tolerance != tolerance) at++;
    if (buffer->coarse[at].tolerance != tolerance) {
        if (!buffer->simplifying || pw_simplify_is_busy()) return NULL;
        pw_index_buffer_release(all, buffer->coarse[at].buffer);
        buffer->coarse[at].buffer = build(all, buffer, tolerance);
    }
    PwIndexBuffer *found = buffer->coarse[at].buffer;
    memmove(&buffer->coarse[1], &buffer->coarse[0], at * sizeof *buffer->coarse);
    buffer->coarse[0].tolerance = tolerance;
    return buffer->coarse[0].buffer = found;
}
