// Brings what derives from the objects up to date, by dirty flags. Parents are placed first, from the top down, and
// then all childless objects in parallel. Each real change updates the spatial index and the census, and logs the
// object's old and new box, from which the views work out what to repaint. Last, the proxies of the
// objects that have changed are made to match, and placed in the same way.
#include "platform/os/jobs.h"
#include "scene/fields/color_by.h"
#include "scene/fields/proxies.h"

enum { PER_TASK = 512, BATCH = 32 * PER_TASK, FETCH_AHEAD = 4 };

static void tally(PwPlacements *placements, unsigned census_bits, int sign) {
    for (; census_bits; census_bits &= census_bits - 1) placements->census[__builtin_ctz(census_bits)] += sign;
}

static void log_box(PwPlacements *placements, const PwPlacement *placement, PwBox box, bool recolored) {
    pw_log_change(&placements->changes, (PwSceneChange){box, placement->inherited.audience, placement->margin,
                                                        placement->partition, recolored});
}

void pw_scene_log_object(PwScene *scene, PwSlot slot) {
    const PwPlacement *placement = pw_scene_placement(scene, slot);
    if (placement->partition == PW_PARTITION_NONE) return;
    pw_stamp(&scene->placements.stamps, slot, false);
    log_box(&scene->placements, placement, pw_index_box(&scene->placements.indexes[placement->partition], slot), false);
}

static void toggle_listing(PwSlots *slots, PwSlot slot) {
    size_t at = slots->count;
    while (at && slots->items[at - 1] != slot) at--;
    if (at)
        slots->items[at - 1] = slots->items[--slots->count];
    else
        pw_array_push(slots, slot);
}

static bool reads_data(const PwProps *props) {
    return pw_rare(props)->color_by || (props->shader && props->shader->reads_data);
}

// Meshlets carry their rows of the named data only once some object needs them, so those packed until then must go.
static void number_meshlets(PwGeometry *geometry) {
    if (geometry->numbered || !geometry->triangle_count) return;
    geometry->numbered = true;
    pw_release(geometry->gpu);
    geometry->gpu = NULL;
}

static void account_for(PwScene *scene, PwSlot slot, const PwPlacementChange *was) {
    if (!was->changed) return;
    PwPlacements *placements = &scene->placements;
    const PwPlacement *now = &placements->items.items[slot];
    pw_stamp(&placements->stamps, slot, was->only_moved);
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    if (now->has_proxies || pw_needs_proxies(props)) pw_array_push(&placements->changed_owners, slot);
    if (props->mesh && reads_data(props) && !pw_needs_proxies(props)) number_meshlets(props->mesh->geometry);
    tally(placements, was->census_bits & ~now->census_bits, -1);
    tally(placements, now->census_bits & ~was->census_bits, 1);
    if ((was->census_bits ^ now->census_bits) >> PW_CENSUS_SHOWING_VIEW & 1)
        toggle_listing(&placements->showing_views, slot);
    placements->triangles += (int64_t)now->triangles - was->triangles;
    // No reader runs during an update. So once that has overrun the log, all start afresh, whatever else is logged.
    bool logs = pw_log_reaches_back(&placements->changes, placements->changes.update_began);
    if (was->partition != PW_PARTITION_NONE) {
        PwIndex *index = &placements->indexes[was->partition];
        if (logs)
            pw_log_change(&placements->changes, (PwSceneChange){pw_index_box(index, slot), was->audience, was->margin,
                                                                was->partition, false});
        if (was->partition != now->partition) pw_index_remove(index, slot);
    }
    if (now->partition == PW_PARTITION_NONE) return;
    (was->partition == now->partition ? pw_index_move : pw_index_insert)(&placements->indexes[now->partition], slot,
                                                                         &was->box, now->margin);
    if (logs) log_box(placements, now, was->box, false);
    placements->widest_stroke = PW_MAX(placements->widest_stroke, was->stroke_margin);
}

// Returns whether its children have to be placed again.
static bool place_now(PwScene *scene, PwSlot slot) {
    PwPlacementChange change = pw_place(scene, slot);
    account_for(scene, slot, &change);
    return change.affects_children;
}

// Leaves the objects that have no children in the list of dirty ones. An object placed under a parent that is still
// dirty is placed again with that parent's children.
static void place_parents(PwScene *scene) {
    PwPlacements *placements = &scene->placements;
    for (size_t i = 0; i < placements->dirty_parents.count; i++) {
        PwSlot root = placements->dirty_parents.items[i];
        if (!placements->items.items[root].dirty || !pw_scene_object(scene, root)->first_child ||
            !place_now(scene, root))
            continue;
        for (PwSlot slot = pw_scene_next(scene, root, root); slot; slot = pw_scene_next(scene, root, slot)) {
            PwPlacement *placement = &placements->items.items[slot];
            bool listed = placement->dirty;
            placement->stale = placement->dirty = true;
            if (pw_scene_object(scene, slot)->first_child)
                place_now(scene, slot);
            else if (!listed)
                pw_array_push(&placements->dirty, slot);
        }
    }
    placements->dirty_parents.count = 0;
}

typedef struct Batch {
    PwScene *scene;
    const PwSlot *slots;
    PwPlacementChange *results;
} Batch;

// Labels stay dirty: they are measured on the main thread.
static void place_range(void *context, size_t begin, size_t end) {
    const Batch *batch = context;
    for (size_t i = begin; i < end; i++) {
        if (i + FETCH_AHEAD < end) pw_scene_prefetch(batch->scene, batch->slots[i + FETCH_AHEAD]);
        PwSlot slot = batch->slots[i];
        bool due = pw_scene_placement(batch->scene, slot)->dirty && !pw_scene_object(batch->scene, slot)->props.text;
        batch->results[i] = due ? pw_place(batch->scene, slot) : (PwPlacementChange){.changed = false};
    }
}

// Nothing depends on an object with no children, so these are placed side by side.
static void place_childless(PwScene *scene) {
    PwPlacements *placements = &scene->placements;
    PwPlacementChange *results = pw_realloc(NULL, PW_MIN(placements->dirty.count, (size_t)BATCH), sizeof *results);
    for (size_t first = 0; first < placements->dirty.count; first += BATCH) {
        const PwSlot *slots = placements->dirty.items + first;
        size_t count = PW_MIN(placements->dirty.count - first, (size_t)BATCH);
        pw_parallel_for(count, PER_TASK, place_range, &(Batch){scene, slots, results});
        const PwIndex *world = &placements->indexes[PW_PARTITION_WORLD];
        for (size_t i = 0; i < count; i++) {
            if (i + 2 * FETCH_AHEAD < count) pw_index_prefetch(world, slots[i + 2 * FETCH_AHEAD]);
            if (placements->items.items[slots[i]].dirty) results[i] = pw_place(scene, slots[i]);
            account_for(scene, slots[i], &results[i]);
        }
    }
    placements->dirty.count = 0;
    free(results);
}

// Logs the part of a drawn object that shows what has changed in its mesh's named data.
static void follow_data_edit(PwScene *scene, PwSlot slot, const PwMesh *data) {
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    const PwPlacement *placement = pw_scene_placement(scene, slot);
    if (placement->partition == PW_PARTITION_NONE || !props->mesh || !reads_data(props)) return;
    const PwColorBy *color_by = pw_rare(props)->color_by;
    bool range_may_move = color_by && !color_by->has_range && !color_by->has_classes;
    bool all_over = range_may_move || props->mesh != data || placement->inherited.anchor;
    PwBox box =
        all_over ? pw_placement_box(scene, slot) : pw_mesh_part_box(props, &placement->inherited, &data->data_edited);
    pw_stamp(&scene->placements.stamps, slot, false); // The data may have come, gone or changed its type.
    log_box(&scene->placements, placement, box, !props->shader);
}

static void follow_mesh_edit(PwScene *scene, PwSlot slot, const PwMesh *mesh) {
    PwPlacement *placement = &scene->placements.items.items[slot];
    const PwProps *props = &pw_scene_object(scene, slot)->props;
    if (mesh->replaced || placement->inherited.anchor) {
        placement->stale = true;
        place_now(scene, slot);
        pw_stamp(&scene->placements.stamps, slot, false);
    } else if (placement->partition != PW_PARTITION_NONE && !pw_boxf_is_empty(&mesh->edited)) {
        pw_stamp(&scene->placements.stamps, slot, false);
        log_box(&scene->placements, placement, pw_mesh_part_box(props, &placement->inherited, &mesh->edited),
                !mesh->moved && !props->shader);
    }
}

// A warped copy is edited to match its source here, before its own edits are followed.
static void follow_warped_meshes(PwScene *scene) {
    PwPlacements *placements = &scene->placements;
    for (size_t i = 0; i < placements->proxies.capacity; i++) {
        if (placements->proxies.entries[i].key == PW_NO_KEY) continue;
        PwSlot owner = (PwSlot)placements->proxies.entries[i].key;
        const PwProps *props = &pw_scene_object(scene, owner)->props;
        if (pw_rare(props)->warp && props->mesh && props->mesh->queued)
            pw_array_push(&placements->changed_owners, owner);
    }
}

static void update_proxies(PwScene *scene) {
    PwIndices *owners = &scene->placements.changed_owners;
    for (size_t i = 0; i < owners->count; i++) pw_proxies_update(scene, owners->items[i]);
    place_childless(scene);
    owners->count = 0;
}

static void follow_mesh_edits(PwScene *scene) {
    PwPlacements *placements = &scene->placements;
    for (PwSlot slot = 1; slot < placements->meshes.count; slot++) {
        const PwMesh *mesh = placements->meshes.items[slot];
        if (!mesh || (!mesh->queued && !placements->proxies.count)) continue;
        if (mesh->queued && !placements->items.items[slot].has_proxies) follow_mesh_edit(scene, slot, mesh);
        const PwMesh *data = pw_data_mesh(scene, slot);
        if (!pw_boxf_is_empty(&data->data_edited)) follow_data_edit(scene, slot, data);
    }
    for (size_t i = 0; i < placements->edited_meshes.count; i++) {
        PwMesh *mesh = placements->edited_meshes.items[i];
        mesh->queued = mesh->replaced = mesh->moved = false;
        mesh->edited = mesh->data_edited = pw_boxf_empty();
        pw_release(mesh);
    }
    placements->edited_meshes.count = 0;
}

void pw_scene_update(PwScene *scene) {
    PwPlacements *placements = &scene->placements;
    if (pw_scene_is_up_to_date(scene)) return;
    placements->changes.update_began = placements->changes.count;
    place_parents(scene);
    place_childless(scene);
    if (placements->edited_meshes.count) follow_warped_meshes(scene);
    if (placements->changed_owners.count) update_proxies(scene);
    if (placements->edited_meshes.count) follow_mesh_edits(scene);
    for (int partition = 0; partition < PW_PARTITIONS; partition++) pw_index_settle(&placements->indexes[partition]);
}
