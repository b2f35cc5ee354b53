// Puts the higher layer, and then the newer object, on top where two have faces in one plane.
//
// The depths of such faces differ by rounding, so the order of drawing cannot do that. Instead, objects that lie flush
// are found as the scene changes, and the one that belongs below is sunk by a hair, in every pass alike. A change to a
// great many objects is worked off in steps; until then they keep the depth that they had.
#pragma once
#include "render/ties/search.h"

#define PW_MAX_SINK 15

typedef struct PwTieState {
    uint32_t signature; // Of the ties that it has found; 0 for none.
    uint8_t sunk;       // In layers.
    bool queued, tied;
} PwTieState;

// Zeroed, it is ready.
typedef struct PwTies {
    PW_ARRAY(PwTieState) states; // By slot.
    PwTieList pairs;
    PwSlots round, next; // Objects to look at: `round` from `done` on, and then `next`.
    size_t done;
    PwSlots sunk;
    int64_t saved;       // Work that was left over, toward the end of the round.
    bool flats_sink;     // As in PwTieSearch.
    bool touched, found; // In this round: an object that is tied; new pairs.
} PwTies;

void pw_ties_free(PwTies *ties);

// Both return whether some object has sunk or risen. The scene must be up to date. The first takes note of its damage,
// and does so little work that a frame or a pick can afford it; the second does a step's worth.
bool pw_ties_follow(PwTies *ties, const PwScene *scene);
bool pw_ties_advance(PwTies *ties, const PwScene *scene);

// Sets `sunk` from the pairs, and returns whether it has changed. The two above call it.
bool pw_ties_sink(PwTies *ties);

static inline bool pw_ties_are_pending(const PwTies *ties) { return ties->round.count || ties->next.count; }

static inline int pw_sunk(const PwTies *ties, PwSlot slot) {
    return ties->sunk.count && slot < ties->states.count ? ties->states.items[slot].sunk : 0;
}
