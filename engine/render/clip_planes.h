// The planes that cut an object, as one view sees them.
#pragma once
#include "render/layout.h"
#include "render/projection.h"

// What lies where dot(normal, point) > offset is cut away. Normals have unit length in view space.
typedef struct PwClipPlanes {
    int count;
    struct {
        PwVec3 normal;
        double offset;
    } items[MAX_CLIP_PLANES];
} PwClipPlanes;

// Those of `owner`, which may be 0, and of its ancestors. False if they are too many; the first ones are there anyway.
bool pw_clip_planes(const PwScene *scene, const PwProjection *projection, PwSlot owner, PwClipPlanes *planes);
// Whether all, some or nothing is left of a box that `to_view` takes to view space, however floats round.
PwOverlap pw_clip_box(const PwClipPlanes *planes, const PwTransform *to_view, PwBox box);

static inline bool pw_clips_away(const PwClipPlanes *planes, const PwTransform *to_view, PwBox box) {
    return planes->count && pw_clip_box(planes, to_view, box) == PW_OUTSIDE;
}

// A plane's normal in the space that `to_view` starts from. Its dot products still give distances in view space.
static inline PwVec3 pw_normal_from_view(const PwTransform *to_view, PwVec3 normal) {
    PwVec3 local = pw_vec3(0, 0, 0);
    for (int k = 0; k < 3; k++) local = pw_add(local, pw_scale(to_view->rows[k], normal.v[k]));
    return local;
}
