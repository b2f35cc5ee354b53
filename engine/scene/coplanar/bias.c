// From the coplanar pairs to each object's depth bias. Going from the top down, each object lies below those on it.
#include "scene/coplanar/coplanar.h"

static int from_top_down(const void *a, const void *b) {
    return pw_compare_ranks(((const PwCoplanarPair *)b)->rank, ((const PwCoplanarPair *)a)->rank);
}

// Gives an object a lower bias than every object that lies flush on it. The bias has few steps, so in a longer stack it
// settles for a step that none of those has.
static uint8_t depth_below(uint32_t taken) {
    int below = taken ? 32 - __builtin_clz(taken) : 0;
    return (uint8_t)(below <= PW_MAX_LOWERED ? below : PW_MIN(__builtin_ctz(~taken), PW_MAX_LOWERED));
}

static void log_differences(PwScene *scene, const PwSlots *slots) {
    for (size_t i = 0; i < slots->count; i++) {
        PwCoplanarState *state = &scene->coplanar->states.items[slots->items[i]];
        if (state->lowered != state->was_lowered) pw_scene_log_object(scene, slots->items[i]);
        state->was_lowered = state->lowered;
    }
}

void pw_coplanar_assign_bias(PwScene *scene) {
    PwCoplanar *coplanar = scene->coplanar;
    PwCoplanarState *states = coplanar->states.items;
    PwSlots before = coplanar->lowered;
    coplanar->lowered = (PwSlots){0};
    for (size_t i = 0; i < before.count; i++) states[before.items[i]].lowered = 0;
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
    log_differences(scene, &before);
    log_differences(scene, &coplanar->lowered);
    pw_array_free(&before);
}
