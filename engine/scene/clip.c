#include "scene/clip.h"

static uint32_t count_of(const PwClip *clip) { return clip ? clip->count : 0; }

// Those of `slot` and its ancestors below `top`.
static uint32_t count_up(const PwScene *scene, PwSlot slot, PwSlot top) {
    uint32_t count = 0;
    for (; slot != top; slot = pw_scene_object(scene, slot)->props.parent)
        count += count_of(pw_scene_object(scene, slot)->props.clip);
    return count;
}

bool pw_planes_fit(const PwScene *scene, PwSlot slot, PwSlot parent, const PwClip *clip) {
    uint32_t count = count_up(scene, parent, 0) + count_of(clip);
    if (count > PW_MAX_FAMILY_PLANES) return false;
    if (!slot || !count || count <= count_up(scene, slot, 0)) return true;
    for (PwSlot below = pw_scene_next(scene, slot, slot); below; below = pw_scene_next(scene, slot, below))
        if (pw_scene_object(scene, below)->props.clip && count + count_up(scene, below, slot) > PW_MAX_FAMILY_PLANES)
            return false;
    return true;
}
