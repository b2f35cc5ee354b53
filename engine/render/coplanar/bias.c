// From the ties that have been found to how far each object is sunk.
#include "render/coplanar/coplanar.h"

#include "base/hash.h"

static int from_top_down(const void *a, const void *b) {
    return pw_compare_ranks(((const PwCoplanarPair *)b)->rank, ((const PwCoplanarPair *)a)->rank);
}

// Below all that lie on it. Where a long chain of them leaves no room for that, at least level with none.
static uint8_t depth_below(uint32_t taken) {
    int below = taken ? 32 - __builtin_clz(taken) : 0;
    return (uint8_t)(below <= PW_MAX_LOWERED ? below : PW_MIN(__builtin_ctz(~taken), PW_MAX_LOWERED));
}

static uint64_t fingerprint(const PwCoplanar *coplanar) {
    uint64_t sum = 0;
    for (size_t i = 0; i < coplanar->lowered.count; i++)
        sum += pw_hash(coplanar->lowered.items[i], coplanar->states.items[coplanar->lowered.items[i]].lowered);
    return sum;
}

bool pw_coplanar_assign_bias(PwCoplanar *coplanar) {
    uint64_t before = fingerprint(coplanar);
    PwCoplanarState *states = coplanar->states.items;
    for (size_t i = 0; i < coplanar->lowered.count; i++) states[coplanar->lowered.items[i]].lowered = 0;
    coplanar->lowered.count = 0;
    if (coplanar->pairs.count)
        qsort(coplanar->pairs.items, coplanar->pairs.count, sizeof(PwCoplanarPair), from_top_down);
    for (const PwCoplanarPair *pair = coplanar->pairs.items, *end = pair + coplanar->pairs.count; pair < end;) {
        PwSlot slot = pair->lower;
        uint32_t taken = 0; // A bit for each depth, counted from its own layer, that it must lie below.
        for (; pair < end && pair->lower == slot; pair++) {
            int depth = states[pair->upper].lowered - pair->gap - pair->exact;
            if (depth >= 0) taken |= 1U << depth;
            states[pair->upper].paired = states[slot].paired = true;
        }
        states[slot].lowered = depth_below(taken);
        if (states[slot].lowered) pw_array_push(&coplanar->lowered, slot);
    }
    return fingerprint(coplanar) != before;
}
