// Following changes: which objects are placed again, and what that does to the indexes, the counts and the picture.
#include "base/parallel.h"
#include "scene/scene.h"

enum { MAX_DAMAGE = 4096 }; // Past this many pieces, working out what to repaint costs more than it saves.
enum { GRAIN = 512, BATCH = 32 * GRAIN, FETCH_AHEAD = 4 };

static void damage(PwPlacements *placed, PwDamage part) {
    placed->all_damaged |= placed->damage.count == MAX_DAMAGE;
    if (!placed->all_damaged) pw_array_push(&placed->damage, part);
}

static void tally(PwPlacements *placed, unsigned traits, int sign) {
    for (; traits; traits &= traits - 1) placed->having[__builtin_ctz(traits)] += sign;
}

static void account_for(PwPlacements *placed, PwSlot slot, const PwPlaced *was) {
    if (!was->changed) return;
    const PwPlacement *now = &placed->items.items[slot];
    tally(placed, was->traits & ~now->traits, -1);
    tally(placed, now->traits & ~was->traits, 1);
    placed->triangles += (int64_t)now->triangles - was->triangles;
    if (was->realm != PW_REALM_NONE) {
        PwIndex *index = &placed->indexes[was->realm];
        if (!placed->all_damaged) damage(placed, (PwDamage){pw_index_box(index, slot), was->margin, was->realm, false});
        if (was->realm != now->realm) pw_index_remove(index, slot);
    }
    if (now->realm == PW_REALM_NONE) return;
    (was->realm == now->realm ? pw_index_move : pw_index_insert)(&placed->indexes[now->realm], slot, &was->box,
                                                                 now->margin);
    if (!placed->all_damaged) damage(placed, (PwDamage){was->box, now->margin, now->realm, false});
}

// Returns whether its children have to be placed again.
static bool place_now(PwScene *scene, PwSlot slot) {
    PwPlaced placed = pw_place(scene, slot);
    account_for(&scene->placed, slot, &placed);
    return placed.affects_children;
}

// Leaves the objects that have no children in the list of dirty ones. An object placed under a parent that is still
// dirty is placed again with that parent's children.
static void place_parents(PwScene *scene) {
    PwPlacements *placed = &scene->placed;
    for (size_t i = 0; i < placed->dirty_parents.count; i++) {
        PwSlot root = placed->dirty_parents.items[i];
        if (!placed->items.items[root].dirty || !pw_scene_object(scene, root)->first_child || !place_now(scene, root))
            continue;
        for (PwSlot slot = pw_scene_next(scene, root, root); slot; slot = pw_scene_next(scene, root, slot)) {
            PwPlacement *placement = &placed->items.items[slot];
            bool listed = placement->dirty;
            placement->stale = placement->dirty = true;
            if (pw_scene_object(scene, slot)->first_child)
                place_now(scene, slot);
            else if (!listed)
                pw_array_push(&placed->dirty, slot);
        }
    }
    placed->dirty_parents.count = 0;
}

typedef struct Batch {
    PwScene *scene;
    const PwSlot *slots;
    PwPlaced *results;
} Batch;

// Labels stay dirty: they are measured on the main thread.
static void place_range(void *context, size_t begin, size_t end) {
    const Batch *batch = context;
    for (size_t i = begin; i < end; i++) {
        if (i + FETCH_AHEAD < end) pw_scene_prefetch(batch->scene, batch->slots[i + FETCH_AHEAD]);
        PwSlot slot = batch->slots[i];
        bool due = pw_scene_placement(batch->scene, slot)->dirty && !pw_scene_object(batch->scene, slot)->props.text;
        batch->results[i] = due ? pw_place(batch->scene, slot) : (PwPlaced){.changed = false};
    }
}

// Nothing depends on an object with no children, so these are placed side by side.
static void place_childless(PwScene *scene) {
    PwPlacements *placed = &scene->placed;
    PwPlaced *results = pw_realloc(NULL, PW_MIN(placed->dirty.count, (size_t)BATCH), sizeof *results);
    for (size_t first = 0; first < placed->dirty.count; first += BATCH) {
        const PwSlot *slots = placed->dirty.items + first;
        size_t count = PW_MIN(placed->dirty.count - first, (size_t)BATCH);
        pw_parallel_for(count, GRAIN, place_range, &(Batch){scene, slots, results});
        for (size_t i = 0; i < count; i++) {
            if (placed->items.items[slots[i]].dirty) results[i] = pw_place(scene, slots[i]);
            account_for(placed, slots[i], &results[i]);
        }
    }
    placed->dirty.count = 0;
    free(results);
}

static void follow_mesh_edits(PwScene *scene) {
    PwPlacements *placed = &scene->placed;
    for (PwSlot slot = 1; slot < placed->meshes.count; slot++) {
        PwPlacement *placement = &placed->items.items[slot];
        const PwMesh *mesh = placed->meshes.items[slot];
        if (!mesh || !mesh->queued) continue;
        const PwProps *props = &pw_scene_object(scene, slot)->props;
        if (mesh->replaced || placement->is.anchor) {
            placement->stale = true;
            place_now(scene, slot);
        } else if (placement->realm != PW_REALM_NONE && !pw_boxf_is_empty(&mesh->edited)) {
            damage(placed, (PwDamage){pw_mesh_part_box(props, &placement->is, &mesh->edited), placement->margin,
                                      placement->realm, !mesh->moved && !props->shader});
        }
    }
    for (size_t i = 0; i < placed->edited_meshes.count; i++) {
        PwMesh *mesh = placed->edited_meshes.items[i];
        mesh->queued = mesh->replaced = mesh->moved = false;
        mesh->edited = pw_boxf_empty();
        pw_release(mesh);
    }
    placed->edited_meshes.count = 0;
}

void pw_scene_update(PwScene *scene) {
    PwPlacements *placed = &scene->placed;
    if (!placed->dirty.count && !placed->edited_meshes.count) return;
    place_parents(scene);
    place_childless(scene);
    if (placed->edited_meshes.count) follow_mesh_edits(scene);
    for (int realm = 0; realm < PW_REALMS; realm++) pw_index_settle(&placed->indexes[realm]);
}
