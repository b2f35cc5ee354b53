// Puts the higher layer, and then the newer object, on top where two have faces in one plane.
//
// The depths of such faces differ by rounding, so the order of drawing cannot do that. Instead, objects that lie flush
// are found as the scene changes, and the one that belongs below is sunk by a hair, in every pass alike. A change to a
// great many objects is worked off in steps; until then they keep the depth that they had.
#pragma once
#include "render/coplanar/search.h"

#define PW_MAX_LOWERED 15

typedef struct PwCoplanarState {
    uint32_t signature; // Of the ties that it has found; 0 for none.
    uint8_t lowered;    // In layers.
    bool queued, paired;
} PwCoplanarState;

// Zeroed, it is ready.
typedef struct PwCoplanar {
    PW_ARRAY(PwCoplanarState) states; // By slot.
    PwCoplanarPairs pairs;
    PwSlots round, next; // Objects to look at: `round` from `done` on, and then `next`.
    size_t done;
    PwSlots lowered;
    int64_t saved;          // Work that was left over, toward the end of the round.
    bool flats_are_lowered; // As in PwCoplanarSearch.
    bool touched, found;    // In this round: an object that is tied; new pairs.
} PwCoplanar;

void pw_coplanar_free(PwCoplanar *coplanar);

// Both return whether some object has sunk or risen. The scene must be up to date. The first takes note of its damage,
// and does so little work that a frame or a pick can afford it; the second does a step's worth.
bool pw_coplanar_follow(PwCoplanar *coplanar, const PwScene *scene);
bool pw_coplanar_advance(PwCoplanar *coplanar, const PwScene *scene);

// Sets `lowered` from the pairs, and returns whether it has changed. The two above call it.
bool pw_coplanar_assign_bias(PwCoplanar *coplanar);

static inline bool pw_coplanar_is_pending(const PwCoplanar *coplanar) {
    return coplanar->round.count || coplanar->next.count;
}

static inline int pw_coplanar_bias(const PwCoplanar *coplanar, PwSlot slot) {
    return coplanar->lowered.count && slot < coplanar->states.count ? coplanar->states.items[slot].lowered : 0;
}
