// Which subpasses may be drawn from a level of detail, and what an object needs that level to keep.
#pragma once
#include "geometry/simplify.h"
#include "render/subpass.h"

// How far a level of detail may stray, in pixels. Its error is an average, which its worst place can exceed twofold.
#define PW_MAX_LOD_ERROR 0.45

// Fewer lines than this are always drawn in full.
#define PW_MANY_SEGMENTS 50000

// Thinned, translucent lines would grow paler. A script's shader may do anything with a vertex or a fragment.
static inline bool pw_may_simplify(const PwProps *props, PwSubpass subpass) {
    if (props->shader) return false;
    if (subpass.kind == PW_SUBPASS_FACES) return subpass.style == PW_STYLE_SOLID;
    return subpass.kind == PW_SUBPASS_SEGMENTS && !subpass.translucent &&
           props->mesh->geometry->segment_count > PW_MANY_SEGMENTS;
}

// For an object that has a mesh.
static inline PwLodRequest pw_lod_request(const PwProps *props, const PwInherited *inherited, PwElementKind kind) {
    const PwGeometry *geometry = props->mesh->geometry;
    PwLodRequest request = {.kind = kind, .by_data = pw_rare(props)->color_by != NULL};
    if (kind == PW_TRIANGLES) {
        request.crease_angle = props->crease_angle;
        request.textured = props->texture && geometry->data.uvs;
        return request;
    }
    double lengths[3] = {0}, longest = 1e-100;
    for (int i = 0; i < 3; i++) {
        PwVec3 axis = pw_transform_vector(&inherited->world, pw_vec3(i == 0, i == 1, i == 2));
        if (geometry->bounds.min[i] < geometry->bounds.max[i]) lengths[i] = pw_length(axis);
        longest = PW_MAX(longest, lengths[i]);
    }
    for (int i = 0; i < 3; i++) request.axes[i] = (float)(lengths[i] / longest);
    return request;
}
