#include "render/ties/ties.h"

#include "base/hash.h"
#include "base/sort.h"

#include <string.h>

// In the units of PwTieSearch.
enum { PER_OBJECT = 50, PER_TIE = 15, IN_PASSING = 150000, WITH_NO_END_IN_SIGHT = 15000, IN_A_STEP = 1200000 };
enum { MANY_CHANGES = 1024 };

void pw_ties_free(PwTies *ties) {
    pw_array_free(&ties->states);
    pw_array_free(&ties->pairs);
    pw_array_free(&ties->round);
    pw_array_free(&ties->next);
    pw_array_free(&ties->sunk);
    *ties = (PwTies){0};
}

static void enqueue(PwTies *ties, PwSlot slot) {
    if (!slot || ties->states.items[slot].queued) return;
    ties->states.items[slot].queued = true;
    pw_array_push(&ties->next, slot);
}

static uint32_t hash_of(const PwTie *tie) {
    uint64_t hash = pw_hash(pw_hash(tie->lower, tie->upper), tie->rank.age);
    return (uint32_t)pw_hash(pw_hash(hash, pw_float_key(tie->rank.layer)), (uint64_t)tie->gap << 1 | tie->exact);
}

static void examine(PwTies *ties, PwTieSearch *search, PwSlot slot) {
    PwTieState *state = &ties->states.items[slot];
    size_t first = ties->pairs.count;
    state->queued = false;
    search->work_left -= PER_OBJECT;
    bool complete = pw_find_ties(search, slot, &ties->pairs);
    if (!complete) enqueue(ties, slot);
    uint32_t signature = 0;
    for (size_t i = first; i < ties->pairs.count; i++) signature += hash_of(&ties->pairs.items[i]);
    ties->touched |= state->tied;
    if (!complete || signature == state->signature) {
        ties->pairs.count = first;
        return;
    }
    state->signature = signature;
    for (size_t i = first; i < ties->pairs.count; i++) ties->pairs.items[i].signature = signature;
    ties->found = true;
}

// Returns whether it dropped any.
static bool drop_stale_pairs(PwTies *ties, const PwScene *scene) {
    size_t count = ties->pairs.count;
    ties->pairs.count = 0;
    for (const PwTie *tie = ties->pairs.items; tie < ties->pairs.items + count; tie++) {
        PwTieState *finder = &ties->states.items[tie->finder];
        // One that has left the world is in no index, and so is not examined.
        if (pw_scene_placement(scene, tie->finder)->realm > PW_REALM_PINNED) finder->signature = 0;
        if (tie->signature == finder->signature) ties->pairs.items[ties->pairs.count++] = *tie;
    }
    return ties->pairs.count < count;
}

static bool finish_round(PwTies *ties, const PwScene *scene) {
    bool changed = (ties->touched || ties->found) && (drop_stale_pairs(ties, scene) || ties->found);
    ties->round.count = ties->done = 0;
    ties->saved = 0;
    ties->touched = ties->found = false;
    return changed && pw_ties_sink(ties);
}

// A round ends with a pass over all ties. Where they are many, that waits until enough work has been saved up.
static bool can_afford_to_finish(PwTies *ties, PwTieSearch *search) {
    if (!search->hurried || !(ties->touched || ties->found)) return true;
    ties->saved += search->work_left;
    if (ties->saved >= PER_TIE * (int64_t)ties->pairs.count) return true;
    search->work_left = 0;
    return false;
}

static void enqueue_all(PwTies *ties, const PwPlacements *placed) {
    for (PwRealm realm = PW_REALM_WORLD; realm <= PW_REALM_PINNED; realm++)
        for (size_t i = 0; i < placed->indexes[realm].slots.count; i++)
            enqueue(ties, placed->indexes[realm].slots.items[i]);
    ties->touched = true; // Both objects of a pair may have gone.
}

// Finishes the round that is under way and the next, as far as the work allows.
static bool work_off(PwTies *ties, PwTieSearch search) {
    bool changed = false;
    search.flats_sink = ties->flats_sink;
    for (int rounds = ties->round.count ? 2 : 1; rounds && search.work_left > 0; rounds--) {
        if (!ties->round.count) {
            PwSlots spare = ties->round;
            ties->round = ties->next;
            ties->next = spare;
        }
        while (ties->done < ties->round.count && search.work_left > 0)
            examine(ties, &search, ties->round.items[ties->done++]);
        if (search.flats_sink != ties->flats_sink) {
            ties->flats_sink = true;
            enqueue_all(ties, &search.scene->placed);
            rounds++;
        }
        if (ties->done == ties->round.count && can_afford_to_finish(ties, &search))
            changed |= finish_round(ties, search.scene);
    }
    pw_array_free(&search.around);
    return changed;
}

static void enqueue_damaged(PwTies *ties, PwTieSearch *search) {
    const PwPlacements *placed = &search->scene->placed;
    if (placed->all_damaged || placed->damage.count > MANY_CHANGES) {
        enqueue_all(ties, placed);
        return;
    }
    size_t found = 0;
    for (const PwDamage *damage = placed->damage.items; damage < placed->damage.items + placed->damage.count;
         damage++) {
        if (damage->recolored || damage->realm == PW_REALM_SCREEN) continue;
        pw_find_around(search, damage->box);
        for (size_t i = 0; i < search->around.count; i++) enqueue(ties, search->around.items[i]);
        found += search->around.count;
        if (found <= ties->states.count + MANY_CHANGES) continue;
        enqueue_all(ties, placed); // Large changes are finding the same objects over and over.
        return;
    }
}

bool pw_ties_follow(PwTies *ties, const PwScene *scene) {
    if (!scene->placed.all_damaged && !scene->placed.damage.count) return false;
    size_t slots = scene->objects.count, known = ties->states.count;
    if (slots > known) {
        pw_array_reserve(&ties->states, slots);
        memset(&ties->states.items[known], 0, (slots - known) * sizeof *ties->states.items);
        ties->states.count = slots;
    }
    PwTieSearch search = {scene, .hurried = true};
    enqueue_damaged(ties, &search);
    size_t waiting = ties->round.count - ties->done + ties->next.count;
    search.work_left = waiting * PER_OBJECT < IN_PASSING ? IN_PASSING : WITH_NO_END_IN_SIGHT;
    return work_off(ties, search);
}

bool pw_ties_advance(PwTies *ties, const PwScene *scene) {
    return work_off(ties, (PwTieSearch){scene, .work_left = IN_A_STEP});
}
