#include "scene/scene.h"

#include "platform/os/memory.h"
#include "scene/coplanar/coplanar.h"
#include "scene/fields/proxies.h"

#include <assert.h>

enum { SLOT_BYTES = 1024, SLOT_HEADROOM = 512 }; // What an object takes at once, and later in the lists of a frame.
enum { BATCH = 1024 };                           // Room is asked for so many slots at once.

static PwObject *object_at(PwScene *scene, PwSlot slot) { return &scene->objects.items[slot]; }

static bool reserve_batch(PwScene *scene) {
    PwPlacements *placements = &scene->placements;
    size_t count = scene->objects.count + BATCH;
    return pw_has_room((size_t)BATCH * SLOT_BYTES + count * SLOT_HEADROOM) &&
           pw_array_try_reserve(&scene->objects, count) && pw_array_try_reserve(&placements->items, count) &&
           pw_array_try_reserve(&placements->meshes, count);
}

static void add_slot(PwScene *scene) {
    PwPlacements *placements = &scene->placements;
    scene->objects.count++;
    pw_array_push(&placements->items,
                  (PwPlacement){.inherited.world = pw_transform_identity(), .partition = PW_PARTITION_NONE});
    pw_array_push(&placements->meshes, NULL);
}

PwScene *pw_scene_new(void) {
    PwScene *scene = pw_alloc(1, sizeof *scene);
    scene->coplanar = pw_alloc(1, sizeof *scene->coplanar);
    scene->placements.changes.ring = pw_alloc(PW_CHANGES_KEPT, sizeof(PwSceneChange));
    pw_array_reserve(&scene->objects, 1);
    add_slot(scene);
    *object_at(scene, 0) = (PwObject){.attached = true};
    return scene;
}

void pw_scene_free(PwScene *scene) {
    if (!scene) return;
    for (PwSlot slot = 1; slot < scene->objects.count; slot++) pw_props_release(&object_at(scene, slot)->props);
    pw_proxies_free(&scene->placements);
    pw_placements_free(&scene->placements);
    pw_coplanar_free(scene->coplanar);
    pw_array_free(&scene->objects);
    pw_array_free(&scene->free_slots);
    pw_array_free(&scene->ancestry);
    free(scene);
}

PwSlot pw_scene_create(PwScene *scene, const PwProps *props, PwError *err) {
    PwSlot slot = (PwSlot)scene->objects.count;
    if (scene->free_slots.count) {
        slot = scene->free_slots.items[--scene->free_slots.count];
    } else if (slot > PW_MAX_OBJECTS) {
        return pw_fail(err, "a scene holds at most %u objects", PW_MAX_OBJECTS);
    } else if ((slot - 1) % BATCH == 0 && !reserve_batch(scene)) {
        return pw_fail(err, "not enough memory for another object");
    } else {
        add_slot(scene);
    }
    PwObject *object = object_at(scene, slot);
    for (size_t ahead = 0; ahead < sizeof *object; ahead += 64) __builtin_prefetch((char *)(object + 1) + ahead, 1);
    object->props = *props;
    object->order = ++scene->last_order;
    object->first_child = object->last_child = object->previous = object->next = 0;
    object->attached = object->is_proxy = false;
    return slot;
}

void pw_scene_destroy(PwScene *scene, PwSlot slot) {
    assert(!object_at(scene, slot)->attached);
    pw_props_release(&object_at(scene, slot)->props);
    *object_at(scene, slot) = (PwObject){0};
    pw_array_push(&scene->free_slots, slot);
}

void pw_scene_mark_dirty(PwScene *scene, PwSlot slot) {
    PwPlacements *placements = &scene->placements;
    if (placements->items.items[slot].dirty) return;
    placements->items.items[slot].dirty = true;
    pw_array_push(&placements->dirty, slot);
    if (object_at(scene, slot)->first_child) pw_array_push(&placements->dirty_parents, slot);
}

static void link_to_parent(PwScene *scene, PwSlot slot) {
    PwObject *object = object_at(scene, slot), *parent = object_at(scene, object->props.parent);
    PwPlacement *above = &scene->placements.items.items[object->props.parent];
    if (!parent->first_child && above->dirty) pw_array_push(&scene->placements.dirty_parents, object->props.parent);
    object->previous = parent->last_child;
    *(object->previous ? &object_at(scene, object->previous)->next : &parent->first_child) = slot;
    parent->last_child = slot;
    pw_scene_mark_dirty(scene, slot);
}

static void unlink_from_parent(PwScene *scene, PwSlot slot) {
    PwObject *object = object_at(scene, slot), *parent = object_at(scene, object->props.parent);
    *(object->previous ? &object_at(scene, object->previous)->next : &parent->first_child) = object->next;
    *(object->next ? &object_at(scene, object->next)->previous : &parent->last_child) = object->previous;
    object->previous = object->next = 0;
    pw_scene_mark_dirty(scene, slot);
}

void pw_scene_attach(PwScene *scene, PwSlot slot) {
    assert(!object_at(scene, slot)->attached && object_at(scene, object_at(scene, slot)->props.parent)->attached);
    object_at(scene, slot)->attached = true;
    link_to_parent(scene, slot);
}

void pw_scene_detach(PwScene *scene, PwSlot slot) {
    assert(object_at(scene, slot)->attached && !object_at(scene, slot)->first_child);
    unlink_from_parent(scene, slot);
    object_at(scene, slot)->attached = false;
}

bool pw_scene_set_parent(PwScene *scene, PwSlot slot, PwSlot parent, PwError *err) {
    PwObject *object = object_at(scene, slot);
    if (object->props.parent == parent) return true;
    PwSlot above = parent;
    while (object->first_child && above && above != slot) above = object_at(scene, above)->props.parent;
    if (above == slot) return pw_fail(err, "an object cannot be its own parent or ancestor");
    if (object->attached) unlink_from_parent(scene, slot);
    object->props.parent = parent;
    if (object->attached) link_to_parent(scene, slot);
    return true;
}

PwProps *pw_scene_edit(PwScene *scene, PwSlot slot) {
    PwObject *object = object_at(scene, slot);
    if (object->attached) pw_scene_mark_dirty(scene, slot);
    return &object->props;
}

void pw_scene_mesh_edited(PwScene *scene, PwMesh *mesh) {
    if (!mesh->queued) pw_array_push(&scene->placements.edited_meshes, pw_retain(mesh));
    mesh->queued = true;
}

PwSlot pw_scene_next(const PwScene *scene, PwSlot root, PwSlot slot) {
    PwSlot child = pw_scene_object(scene, slot)->first_child;
    return child ? child : pw_scene_skip(scene, root, slot);
}

PwSlot pw_scene_skip(const PwScene *scene, PwSlot root, PwSlot slot) {
    while (slot != root && !pw_scene_object(scene, slot)->next) slot = pw_scene_object(scene, slot)->props.parent;
    return slot == root ? 0 : pw_scene_object(scene, slot)->next;
}

// Goes by the ancestors alone, so that a script can move a large group and ask where it is, over and over.
static PwInherited inherited_now(PwScene *scene, PwSlot slot) {
    if (!scene->placements.dirty.count && object_at(scene, slot)->attached)
        return pw_scene_placement(scene, slot)->inherited;
    PwSlots *ancestry = &scene->ancestry;
    size_t outdated = ancestry->count = 0;
    for (; slot; slot = object_at(scene, slot)->props.parent) {
        pw_array_push(ancestry, slot);
        if (pw_scene_placement(scene, slot)->dirty || !object_at(scene, slot)->attached) outdated = ancestry->count;
    }
    PwInherited inherited =
        pw_scene_placement(scene, outdated < ancestry->count ? ancestry->items[outdated] : 0)->inherited;
    while (outdated--)
        inherited =
            pw_inherit(&inherited, &object_at(scene, ancestry->items[outdated])->props, ancestry->items[outdated]);
    return inherited;
}

PwTransform pw_scene_world(PwScene *scene, PwSlot slot) { return inherited_now(scene, slot).world; }

bool pw_scene_pose_under(PwScene *scene, PwSlot slot, PwSlot parent, const PwTransform *world, PwPose *pose) {
    PwInherited above = inherited_now(scene, parent);
    PwTransform local = *world, inverse;
    PwProps bare = object_at(scene, slot)->props;
    bare.pose = pw_props_defaults()->pose;
    bare.parent = parent;
    // What it would take from that parent: nothing across spaces, and no scale if its size is fixed.
    PwInherited frame = pw_inherit(&above, &bare, slot);
    PwVec3 offset = pw_sub(local.shift, frame.world.shift); // Exact for neighbours far from the origin.
    if (!pw_transform_invert(&frame.world, &inverse)) return false;
    local = pw_transform_compose(&inverse, &local);
    if (frame.screen == above.screen && !pw_transform_invert(&above.world, &inverse)) return false;
    local.shift = pw_transform_vector(&inverse, offset);
    *pose = pw_pose_near(&local, &object_at(scene, slot)->props.pose);
    return true;
}

void pw_scene_count(PwScene *scene, size_t *objects, size_t *triangles) {
    pw_scene_update(scene);
    *objects = scene->placements.census[PW_CENSUS_COUNTED];
    *triangles = scene->placements.triangles;
}
