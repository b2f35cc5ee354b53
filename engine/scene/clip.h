// The clip planes that cut an object: its own and its ancestors'.
#pragma once
#include "scene/scene.h"

enum { PW_MAX_FAMILY_PLANES = 18 }; // Of an object and its ancestors together.

// Whether no object has more than that, once the one in `slot` (0 for a new one) has that parent and those planes.
bool pw_planes_fit(const PwScene *scene, PwSlot slot, PwSlot parent, const PwClip *clip);

// For the rest, the scene must be up to date.

// The next object above `owner` whose planes apply to it too, or 0.
static inline PwSlot pw_next_clip(const PwScene *scene, PwSlot owner) {
    const PwInherited *above = &pw_scene_placement(scene, pw_scene_object(scene, owner)->props.parent)->inherited;
    return above->screen == pw_scene_placement(scene, owner)->inherited.screen ? above->clip : 0;
}

// `point` is in the world, or in window points for a screen object.
static inline bool pw_is_clipped(const PwScene *scene, PwSlot slot, PwVec3 point) {
    for (PwSlot owner = pw_scene_placement(scene, slot)->inherited.clip; owner; owner = pw_next_clip(scene, owner)) {
        const PwClip *clip = pw_scene_object(scene, owner)->props.clip;
        for (uint32_t i = 0; i < clip->count; i++)
            if (pw_dot(pw_sub(point, clip->planes[i].point), clip->planes[i].normal) > 0) return true;
    }
    return false;
}
