#include "render/transparency.h"

#include "render/labels.h"

bool pw_peel_step_draws(PwPeelStep step, PwBlendRole role) {
    switch (step) {
    case PW_PEEL_FIND: return role != PW_BLEND_MARK;
    case PW_PEEL_NEAREST: return role == PW_BLEND_LAYER;
    case PW_PEEL_MARKS: return role == PW_BLEND_MARK;
    default: return true;
    }
}

// A fragment is held back if it is no farther than the nearest layer and its turn is no earlier, which keeps the order
// of things in one plane. Turn 0 is never held back, and a mark that lies in no such plane goes by depth alone.
static uint32_t turn_of(const PwSubject *subject, PwCoat coat, uint32_t place) {
    PwBlendRole role = pw_blend_role(subject->is, coat);
    if (role == PW_BLEND_OCCLUDER) return 0;
    bool in_plane = coat.part == PW_PART_LABEL ? pw_label_is_square_on(subject) : coat.flat;
    return role == PW_BLEND_MARK && !in_plane ? UINT32_MAX : place + 1;
}

void pw_peel_apply(PwPeelStep step, const PwSubject *subject, PwCoat coat, uint32_t place, PwTexel *record,
                   PwMaterial *material) {
    uint32_t turn = record[RECORD_MAIN].bits[3] = turn_of(subject, coat, place);
    if (step != PW_PEEL_FIND && turn) material->features |= PW_FEATURE_PEELED;
    if (step >= PW_PEEL_NEAREST) record[RECORD_MAIN].bits[2] |= LOOK_NEAREST;
}
