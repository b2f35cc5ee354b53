// Each changed object is planned again, on all threads. Most changes, such as a move or a new colour, leave it in its
// chunks and only rewrite its rows. Any other takes it out, and it comes back as if it were new.
#include "render/hardware/retained.h"

#include "base/hash.h"
#include "platform/os/jobs.h"

#include <string.h>

enum { PER_TASK = 512, FETCH_AHEAD = 4, FEW_OBJECTS = 4096 };

PwRetained *pw_retained_new(const PwScene *scene, PwIndexBuffers *buffers, uint32_t max_texels) {
    PwRetained *retained = pw_alloc(1, sizeof *retained);
    retained->scene = scene;
    retained->rows.limit = max_texels / CONSTANTS_TEXELS;
    retained->chunks = (PwChunks){.buffers = buffers, .rows = &retained->rows};
    return retained;
}

void pw_retained_free(PwRetained *retained) {
    pw_chunks_free(&retained->chunks);
    pw_rows_free(&retained->rows);
    pw_index_free(&retained->listed);
    pw_array_free(&retained->objects);
    free(retained);
}

static PwRow *row_at(const PwRetained *retained, uint32_t row) { return &retained->rows.items.items[row]; }

static bool draws(const PwRow *row, PwSubpass subpass, uint32_t section) {
    return row->section == section && row->kind == subpass.kind && row->side == subpass.side &&
           row->texels == subpass.texels;
}

uint32_t pw_retained_row(const PwRetained *retained, PwSlot slot, PwSubpass subpass, uint32_t section) {
    uint32_t row =
        subpass.phase == PW_PHASE_SOLID && slot < retained->objects.count ? retained->objects.items[slot].first_row : 0;
    while (row && !draws(row_at(retained, row), subpass, section)) row = row_at(retained, row)->next;
    return row;
}

// Brings an object's rows up to date. False if it now needs other rows, or other chunks. Safe on any thread.
static bool write_rows(const PwRetained *retained, const PwPlan *plan, PwSlot slot) {
    uint32_t number = retained->objects.items[slot].first_row;
    for (int i = 0; i < plan->count; i++) {
        for (uint32_t section = 0, sections = pw_plan_sections(plan, i); section < sections; section++) {
            if (!number) return false;
            PwRow *row = row_at(retained, number);
            PwPlannedRow planned;
            pw_plan_row(&planned, plan, retained->scene, i, section);
            if (!draws(row, plan->subpasses[i], section) || row->mesh_key != planned.mesh_key ||
                !pw_chunk_states_are_equal(&row->chunk->state, &planned.state) ||
                !planned.part.geometry->clusters[planned.part.kind])
                return false;
            PwTexel *constants = pw_row_constants(&retained->rows, number);
            row->rewritten |= memcmp(constants->bits, planned.constants->bits, sizeof planned.constants) != 0;
            memcpy(constants, planned.constants, sizeof planned.constants);
            row->edited = row->contents != pw_contents_of(planned.part.geometry);
            row->contents = pw_contents_of(planned.part.geometry);
            row->mirrored = pw_drawable_handedness(&plan->drawable) < 0;
            row->reach = pw_plan_reach(plan, i, section);
            number = row->next;
        }
    }
    return !number;
}

// The same for an object of which only the transform may have changed.
static bool move_rows(const PwRetained *retained, PwSlot slot) {
    uint32_t row = retained->objects.items[slot].first_row;
    if (!row || retained->scene->placements.stamps.slots.items[slot].look > retained->stamp) return false;
    while (row && pw_plan_move(row_at(retained, row), pw_row_constants(&retained->rows, row), retained->scene,
                               &retained->world))
        row = row_at(retained, row)->next;
    return !row;
}

typedef struct Outcome {
    bool written, listed;
    uint32_t rows; // That it needs, if they were not written.
} Outcome;

typedef struct Review {
    const PwRetained *retained;
    const PwSlot *slots;
    Outcome *outcomes;
} Review;

static void review_range(void *context, size_t begin, size_t end) {
    const Review *review = context;
    const PwRetained *retained = review->retained;
    for (size_t i = begin; i < end; i++) {
        if (i + FETCH_AHEAD < end) pw_scene_prefetch(retained->scene, review->slots[i + FETCH_AHEAD]);
        if (move_rows(retained, review->slots[i])) {
            review->outcomes[i] =
                (Outcome){.written = true, .listed = retained->objects.items[review->slots[i]].listed};
            continue;
        }
        PwPlan plan;
        pw_plan(&plan, retained->scene, &retained->world, review->slots[i]);
        Outcome outcome = {write_rows(retained, &plan, review->slots[i]), plan.listed, 0};
        for (int k = 0; !outcome.written && k < plan.count; k++) outcome.rows += pw_plan_sections(&plan, k);
        review->outcomes[i] = outcome;
    }
}

static void set_listed(PwRetained *retained, PwSlot slot, bool listed) {
    bool was = retained->objects.items[slot].listed;
    retained->objects.items[slot].listed = listed;
    if (was && !listed) pw_index_remove(&retained->listed, slot);
    if (!listed) return;
    PwBox box = pw_index_box(&retained->scene->placements.indexes[PW_PARTITION_WORLD], slot);
    (was ? pw_index_move : pw_index_insert)(&retained->listed, slot, &box,
                                            pw_scene_placement(retained->scene, slot)->margin);
}

static void remove_rows(PwRetained *retained, PwSlot slot) {
    uint32_t *first = &retained->objects.items[slot].first_row;
    retained->count -= *first != 0;
    for (; *first; *first = row_at(retained, *first)->next) pw_chunks_remove(&retained->chunks, *first);
}

static uint32_t geometry_serial(const PwRetained *retained, PwSlot slot) {
    return pw_scene_object(retained->scene, slot)->props.mesh->geometry->shared.serial;
}

// A mesh that the card had no room for is not tried again at each change of its object, but only once room is freed.
static bool is_known_not_to_fit(const PwRetained *retained, PwSlot slot) {
    return retained->chunks.buffers->full && retained->objects.items[slot].refused == geometry_serial(retained, slot);
}

// Rewrites the rows of these objects, and leaves in the list those that need new ones. Returns how many they need.
static size_t review(PwRetained *retained, PwSlots *slots) {
    Outcome *outcomes = pw_realloc(NULL, slots->count, sizeof *outcomes);
    pw_parallel_for(slots->count, PER_TASK, review_range, &(Review){retained, slots->items, outcomes});
    size_t count = slots->count, rows = 0;
    slots->count = 0;
    for (size_t i = 0; i < count; i++) {
        PwSlot slot = slots->items[i];
        if (!outcomes[i].written) remove_rows(retained, slot);
        for (uint32_t row = retained->objects.items[slot].first_row; row; row = row_at(retained, row)->next)
            pw_chunks_follow_row(&retained->chunks, row);
        if (outcomes[i].rows && !is_known_not_to_fit(retained, slot)) {
            slots->items[slots->count++] = slot;
            rows += outcomes[i].rows;
        } else {
            set_listed(retained, slot, outcomes[i].listed || outcomes[i].rows);
        }
    }
    free(outcomes);
    return rows;
}

// Gives an object its rows, and takes their number off `room`. False if it needs more than that.
static bool make_rows(PwRetained *retained, PwSlot slot, size_t *room, PwClustering *clustering) {
    PwPlan plan;
    pw_plan(&plan, retained->scene, &retained->world, slot);
    size_t needed = 0;
    for (int i = 0; i < plan.count; i++) needed += pw_plan_sections(&plan, i);
    if (needed > *room) return false;
    *room -= needed;
    uint32_t *link = &retained->objects.items[slot].first_row;
    for (int i = 0; i < plan.count; i++) {
        PwSubpass subpass = plan.subpasses[i];
        for (uint32_t section = 0; section < pw_plan_sections(&plan, i); section++) {
            PwPlannedRow planned;
            pw_plan_row(&planned, &plan, retained->scene, i, section);
            pw_clustering_add(clustering, planned.part.geometry, planned.part.kind);
            *link = pw_rows_add(&retained->rows, (PwRow){.mesh_key = planned.mesh_key,
                                                         .slot = slot,
                                                         .section = (uint16_t)section,
                                                         .kind = subpass.kind,
                                                         .side = subpass.side,
                                                         .texels = subpass.texels});
            pw_chunks_expect(&retained->chunks, *link);
            link = &row_at(retained, *link)->next;
        }
    }
    retained->objects.items[slot].refused = 0;
    retained->count++;
    return true;
}

static void put_in_chunks(PwRetained *retained, PwSlot slot) {
    PwPlan plan;
    pw_plan(&plan, retained->scene, &retained->world, slot);
    uint32_t row = retained->objects.items[slot].first_row;
    for (int i = 0; i < plan.count; i++) {
        for (uint32_t section = 0; section < pw_plan_sections(&plan, i); section++, row = row_at(retained, row)->next) {
            PwPlannedRow planned;
            pw_plan_row(&planned, &plan, retained->scene, i, section);
            pw_chunks_add(&retained->chunks, row, &planned.state, planned.part);
        }
    }
}

// Rows are numbered in the order of the slots, in which scripts tend to change objects too, so that uploads are few.
// Chunks are filled in the order of the scene's spatial index, so that they are compact.
static void add_objects(PwRetained *retained, PwSlots *slots, size_t rows) {
    size_t room = pw_rows_make_room(&retained->rows, rows), count = 0;
    const PwIndex *index = &retained->scene->placements.indexes[PW_PARTITION_WORLD];
    PwKeyed *order = pw_realloc(NULL, slots->count, sizeof *order);
    PwClustering clustering = {0};
    for (size_t i = 0; i < slots->count; i++) {
        PwSlot slot = slots->items[i];
        if (!make_rows(retained, slot, &room, &clustering)) {
            set_listed(retained, slot, true);
            continue;
        }
        order[count] = (PwKeyed){index->leaves.items[slot], slot};
        slots->items[count++] = slot;
    }
    slots->count = count;
    pw_clustering_run(&clustering);
    pw_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count) pw_scene_prefetch(retained->scene, order[i + FETCH_AHEAD].value);
        put_in_chunks(retained, order[i].value);
    }
    review(retained, slots); // This fills in the new rows.
    pw_array_free(&clustering);
    free(order);
}

// What the card has no room for is listed for each draw instead, and goes through the meshlet cache piece by piece.
static void settle(PwRetained *retained) {
    PwSlots homeless = {0};
    pw_chunks_settle(&retained->chunks, &homeless);
    while (homeless.count) {
        retained->order++;
        for (; homeless.count; homeless.count--) {
            PwSlot slot = homeless.items[homeless.count - 1];
            remove_rows(retained, slot);
            set_listed(retained, slot, true);
            retained->objects.items[slot].refused = geometry_serial(retained, slot);
        }
        pw_chunks_settle(&retained->chunks, &homeless);
    }
    pw_array_free(&homeless);
    pw_rows_upload(&retained->rows);
    pw_index_settle(&retained->listed);
}

// The part of a view's projection that rows depend on.
static uint64_t fingerprint_of(const PwProjection *view) {
    const PwViewRules *rules = &view->rules;
    uint64_t hash =
        pw_hash_bytes(pw_hash_bytes(0, &view->background, sizeof view->background), &view->scale, sizeof view->scale);
    hash = pw_hash(pw_hash(hash, rules->style), 4U * view->depth_shading + 2U * rules->is_texture + rules->world);
    return rules->tag ? pw_hash_bytes(pw_hash(hash, 1), rules->tag->chars, rules->tag->length) : hash;
}

// Objects that arrive a few at a time make chunks that overlap. So whenever their number has doubled, all are put in
// chunks afresh, which over time costs as much again as adding them did.
static size_t regroup(PwRetained *retained, PwSlots *slots) {
    slots->count = 0;
    for (PwSlot slot = 1; slot < retained->objects.count; slot++) {
        remove_rows(retained, slot);
        pw_array_push(slots, slot);
    }
    settle(retained);
    retained->rows.items.count = PW_MIN(retained->rows.items.count, 1);
    retained->rows.unused.count = 0;
    retained->order++;
    return review(retained, slots);
}

void pw_retained_follow(PwRetained *retained, const PwProjection *view) {
    const PwPlacements *placements = &retained->scene->placements;
    uint64_t rules = fingerprint_of(view);
    if (rules == retained->rules && retained->stamp == placements->stamps.latest &&
        retained->chunks.failures == retained->chunks.buffers->failures)
        return;
    PwSlots slots = {0};
    if (rules != retained->rules) retained->stamp = 0;
    pw_stamped_since(&placements->stamps, retained->stamp, &slots);
    retained->rules = rules;
    retained->world = pw_world_projection(view, retained->world.eye);
    while (retained->objects.count < retained->scene->objects.count)
        pw_array_push(&retained->objects, (PwRetainedObject){0});

    size_t rows = review(retained, &slots);
    retained->grouped = PW_MIN(retained->grouped, retained->count);
    bool afresh = !retained->count;
    size_t room = pw_rows_make_room(&retained->rows, rows);
    if (!afresh && retained->count + PW_MIN(slots.count, room) > 2 * retained->grouped + FEW_OBJECTS) {
        rows = regroup(retained, &slots);
        afresh = true;
    }
    if (afresh) retained->world.eye = placements->indexes[PW_PARTITION_WORLD].origin;
    add_objects(retained, &slots, rows);
    if (afresh) retained->grouped = retained->count;
    settle(retained);
    retained->stamp = placements->stamps.latest;
    pw_array_free(&slots);
}
