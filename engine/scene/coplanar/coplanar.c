#include "scene/coplanar/coplanar.h"

#include "base/hash.h"
#include "base/sort.h"

#include <assert.h>
#include <string.h>

// Costs, in the units of PwCoplanarSearch.work_left.
enum { PER_OBJECT = 50, PER_KEPT_PAIR = 15 };
// How much work is done at once: by a frame or a pick that may finish the search, by one that cannot, and when idle.
enum { BUDGET_TO_FINISH = 150000, BUDGET_WITH_BACKLOG = 15000, BUDGET_AT_REST = 1200000 };
enum { MANY_CHANGES = 1024 };

void pw_coplanar_free(PwCoplanar *coplanar) {
    pw_array_free(&coplanar->states);
    pw_array_free(&coplanar->pairs);
    pw_array_free(&coplanar->round);
    pw_array_free(&coplanar->next);
    pw_array_free(&coplanar->lowered);
    free(coplanar);
}

static void enqueue(PwCoplanar *coplanar, PwSlot slot) {
    if (!slot || coplanar->states.items[slot].queued) return;
    coplanar->states.items[slot].queued = true;
    pw_array_push(&coplanar->next, slot);
}

static uint32_t hash_of(const PwCoplanarPair *pair) {
    uint64_t hash = pw_hash(pw_hash(pair->lower, pair->upper), pair->rank.age);
    return (uint32_t)pw_hash(pw_hash(hash, pw_float_key(pair->rank.layer)), (uint64_t)pair->gap << 1 | pair->exact);
}

static void examine(PwCoplanar *coplanar, PwCoplanarSearch *search, PwSlot slot) {
    PwCoplanarState *state = &coplanar->states.items[slot];
    size_t first = coplanar->pairs.count;
    state->queued = false;
    search->work_left -= PER_OBJECT;
    bool complete = pw_find_coplanar_pairs(search, slot, &coplanar->pairs);
    if (!complete) enqueue(coplanar, slot);
    uint32_t signature = 0;
    for (size_t i = first; i < coplanar->pairs.count; i++) signature += hash_of(&coplanar->pairs.items[i]);
    coplanar->touched |= state->paired;
    if (!complete || signature == state->signature) {
        coplanar->pairs.count = first;
        return;
    }
    state->signature = signature;
    for (size_t i = first; i < coplanar->pairs.count; i++) coplanar->pairs.items[i].signature = signature;
    coplanar->found = true;
}

// Returns whether it dropped any.
static bool drop_stale_pairs(PwCoplanar *coplanar, const PwScene *scene) {
    size_t count = coplanar->pairs.count;
    coplanar->pairs.count = 0;
    for (const PwCoplanarPair *pair = coplanar->pairs.items; pair < coplanar->pairs.items + count; pair++) {
        PwCoplanarState *finder = &coplanar->states.items[pair->finder];
        // One that has left the world is in no index, and so is not examined.
        if (pw_scene_placement(scene, pair->finder)->partition > PW_PARTITION_PINNED) finder->signature = 0;
        if (pair->signature == finder->signature) coplanar->pairs.items[coplanar->pairs.count++] = *pair;
    }
    return coplanar->pairs.count < count;
}

static void finish_round(PwScene *scene) {
    PwCoplanar *coplanar = scene->coplanar;
    bool changed = (coplanar->touched || coplanar->found) && (drop_stale_pairs(coplanar, scene) || coplanar->found);
    coplanar->round.count = coplanar->done = 0;
    coplanar->saved = 0;
    coplanar->touched = coplanar->found = false;
    if (changed) pw_coplanar_assign_bias(scene);
}

// A round ends with a pass over all pairs. Where they are many, that waits until enough work has been saved up.
static bool can_afford_to_finish(PwCoplanar *coplanar, PwCoplanarSearch *search) {
    if (!search->hurried || !(coplanar->touched || coplanar->found)) return true;
    coplanar->saved += search->work_left;
    if (coplanar->saved >= PER_KEPT_PAIR * (int64_t)coplanar->pairs.count) return true;
    search->work_left = 0;
    return false;
}

static void enqueue_all(PwCoplanar *coplanar, const PwPlacements *placements) {
    for (PwPartition partition = PW_PARTITION_WORLD; partition <= PW_PARTITION_PINNED; partition++)
        for (size_t i = 0; i < placements->indexes[partition].slots.count; i++)
            enqueue(coplanar, placements->indexes[partition].slots.items[i]);
    coplanar->all_due = false;
    coplanar->touched = true; // Both objects of a pair may have gone.
}

// Finishes the round that is under way and the next, as far as the work allows.
static void work_off(PwScene *scene, PwCoplanarSearch search) {
    PwCoplanar *coplanar = scene->coplanar;
    search.flats_are_lowered = coplanar->flats_are_lowered;
    for (int rounds = coplanar->round.count ? 2 : 1; rounds && search.work_left > 0; rounds--) {
        if (!coplanar->round.count) {
            if (coplanar->all_due) enqueue_all(coplanar, &search.scene->placements);
            PwSlots spare = coplanar->round;
            coplanar->round = coplanar->next;
            coplanar->next = spare;
        }
        while (coplanar->done < coplanar->round.count && search.work_left > 0)
            examine(coplanar, &search, coplanar->round.items[coplanar->done++]);
        if (search.flats_are_lowered != coplanar->flats_are_lowered) {
            coplanar->flats_are_lowered = true;
            coplanar->all_due = true;
            rounds++;
        }
        if (coplanar->done == coplanar->round.count && can_afford_to_finish(coplanar, &search)) finish_round(scene);
    }
    pw_array_free(&search.around);
    coplanar->cursor = scene->placements.changes.count; // A change of bias makes no new pairs.
}

static void enqueue_changed(PwCoplanar *coplanar, PwCoplanarSearch *search) {
    const PwPlacements *placements = &search->scene->placements;
    coplanar->all_due |= placements->changes.count - coplanar->cursor > MANY_CHANGES;
    size_t found = 0;
    for (uint64_t at = coplanar->cursor; !coplanar->all_due && at < placements->changes.count; at++) {
        const PwSceneChange *change = pw_change_at(&placements->changes, at);
        if (change->recolored || change->partition == PW_PARTITION_SCREEN) continue;
        pw_find_around(search, change->box);
        for (size_t i = 0; i < search->around.count; i++) enqueue(coplanar, search->around.items[i]);
        found += search->around.count;
        // Past this, large changes are finding the same objects over and over.
        coplanar->all_due = found > coplanar->states.count + MANY_CHANGES;
    }
}

void pw_coplanar_follow(PwScene *scene) {
    assert(pw_scene_is_up_to_date(scene));
    PwCoplanar *coplanar = scene->coplanar;
    if (coplanar->cursor == scene->placements.changes.count) return;
    size_t slots = scene->objects.count, known = coplanar->states.count;
    if (slots > known) {
        pw_array_reserve(&coplanar->states, slots);
        memset(&coplanar->states.items[known], 0, (slots - known) * sizeof *coplanar->states.items);
        coplanar->states.count = slots;
    }
    PwCoplanarSearch search = {scene, .hurried = true};
    enqueue_changed(coplanar, &search);
    const PwIndex *indexes = scene->placements.indexes;
    size_t all = (size_t)indexes[PW_PARTITION_WORLD].count + indexes[PW_PARTITION_PINNED].count;
    size_t waiting = coplanar->round.count - coplanar->done + (coplanar->all_due ? all : coplanar->next.count);
    search.work_left = waiting * PER_OBJECT < BUDGET_TO_FINISH ? BUDGET_TO_FINISH : BUDGET_WITH_BACKLOG;
    work_off(scene, search);
}

void pw_coplanar_advance(PwScene *scene) {
    pw_coplanar_follow(scene);
    work_off(scene, (PwCoplanarSearch){scene, .work_left = BUDGET_AT_REST});
}
