// Puts the higher layer, and then the newer object, on top where two have faces in one plane.
//
// The depths of such faces differ by rounding, so they would fight whatever the order of drawing. Instead, pairs of
// objects that lie flush are found as the scene changes (search.c), and the one that belongs below is lowered by a step
// of depth bias (bias.c), in every pass and view alike. The search goes in rounds over the objects near each change.
// A change to a great many objects is worked off a little at a time, and until then they keep the bias that they had.
#pragma once
#include "scene/coplanar/search.h"

#define PW_MAX_LOWERED 15

typedef struct PwCoplanarState {
    uint32_t signature;           // Of the pairs that it has found; 0 for none.
    uint8_t lowered, was_lowered; // Steps of bias, each as much as one layer.
    bool queued, paired;
} PwCoplanarState;

// Zeroed, it is ready.
typedef struct PwCoplanar {
    PW_ARRAY(PwCoplanarState) states; // By slot.
    PwCoplanarPairs pairs;
    PwSlots round, next; // Objects to look at: `round` from `done` on, and then `next`.
    size_t done;
    PwSlots lowered;
    uint64_t cursor;        // Into the scene's log.
    int64_t saved;          // Unused work, saved up for the pass over all pairs that ends a round.
    bool flats_are_lowered; // As in PwCoplanarSearch.
    bool all_due;           // Every object belongs in `next`, and is put there when the round ends.
    bool touched, found;    // In this round: an object that is in a pair was examined; new pairs were found.
} PwCoplanar;

// Frees the struct too.
void pw_coplanar_free(PwCoplanar *coplanar);

// Both log a change for each object whose bias they alter. The scene must be up to date. The first reads the scene's
// log and does so little work that a frame or a pick can afford it. The second does about 12 ms of what is pending.
void pw_coplanar_follow(PwScene *scene);
void pw_coplanar_advance(PwScene *scene);

// Works out every object's bias from the pairs. The two above call it.
void pw_coplanar_assign_bias(PwScene *scene);

static inline bool pw_coplanar_is_pending(const PwCoplanar *coplanar) {
    return coplanar->round.count || coplanar->next.count || coplanar->all_due;
}

static inline int pw_coplanar_bias(const PwCoplanar *coplanar, PwSlot slot) {
    return coplanar->lowered.count && slot < coplanar->states.count ? coplanar->states.items[slot].lowered : 0;
}
