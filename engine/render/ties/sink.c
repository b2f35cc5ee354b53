// From the ties that have been found to how far each object is sunk.
#include "render/ties/ties.h"

#include "base/hash.h"

static int from_top_down(const void *a, const void *b) {
    return pw_compare_ranks(((const PwTie *)b)->rank, ((const PwTie *)a)->rank);
}

// Below all that lie on it. Where a long chain of them leaves no room for that, at least level with none.
static uint8_t depth_below(uint32_t taken) {
    int below = taken ? 32 - __builtin_clz(taken) : 0;
    return (uint8_t)(below <= PW_MAX_SINK ? below : PW_MIN(__builtin_ctz(~taken), PW_MAX_SINK));
}

static uint64_t fingerprint(const PwTies *ties) {
    uint64_t sum = 0;
    for (size_t i = 0; i < ties->sunk.count; i++)
        sum += pw_hash(ties->sunk.items[i], ties->states.items[ties->sunk.items[i]].sunk);
    return sum;
}

bool pw_ties_sink(PwTies *ties) {
    uint64_t before = fingerprint(ties);
    PwTieState *states = ties->states.items;
    for (size_t i = 0; i < ties->sunk.count; i++) states[ties->sunk.items[i]].sunk = 0;
    ties->sunk.count = 0;
    if (ties->pairs.count) qsort(ties->pairs.items, ties->pairs.count, sizeof(PwTie), from_top_down);
    for (const PwTie *tie = ties->pairs.items, *end = tie + ties->pairs.count; tie < end;) {
        PwSlot slot = tie->lower;
        uint32_t taken = 0; // A bit for each depth, counted from its own layer, that it must lie below.
        for (; tie < end && tie->lower == slot; tie++) {
            int depth = states[tie->upper].sunk - tie->gap - tie->exact;
            if (depth >= 0) taken |= 1U << depth;
            states[tie->upper].tied = states[slot].tied = true;
        }
        states[slot].sunk = depth_below(taken);
        if (states[slot].sunk) pw_array_push(&ties->sunk, slot);
    }
    return fingerprint(ties) != before;
}
