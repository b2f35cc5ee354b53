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
// Whether nothing is left of a box that `to_view` takes to view space, however floats round.
bool pw_clips_away(const PwClipPlanes *planes, const PwTransform *to_view, PwBox box);
