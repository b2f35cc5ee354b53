// Finds the objects that an object lies flush with. See coplanar.h.
#pragma once
#include "scene/rank.h"

typedef struct PwCoplanarPair {
    PwSlot finder, lower, upper; // The finder is the smaller of the two.
    uint32_t signature;          // The finder's, for as long as the pair holds.
    PwRank rank;                 // The lower one's.
    int gap;                     // How many levels of layer the upper one is above it.
    bool exact;                  // The upper one is flat, and so on top already at the same level.
} PwCoplanarPair;

typedef PW_ARRAY(PwCoplanarPair) PwCoplanarPairs;

typedef struct PwCoplanarSearch {
    const PwScene *scene;
    PwSlots around; // The owner frees it.
    // Work is counted, not timed, so that a scene comes out the same on any machine. A unit is about 10 ns.
    int64_t work_left;
    // Flat objects tie exactly by themselves, so pairs of them are passed over until one of them turns
    // out to lie under a solid, which sets this.
    bool flats_are_lowered;
    bool hurried; // Puts off what takes long and would soon have to be done again.
} PwCoplanarSearch;

// Lists the objects in the world that touch `box` in search->around.
void pw_find_around(PwCoplanarSearch *search, PwBox box);
// Appends the pairs that an object forms with those that are no smaller. False if some of that was put off.
bool pw_find_coplanar_pairs(PwCoplanarSearch *search, PwSlot slot, PwCoplanarPairs *pairs);
