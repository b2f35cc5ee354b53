// Objects in a hierarchy, and a log of their changes. It has no camera, and needs no graphics context.
#pragma once
#include "base/array.h"
#include "scene/placement.h"
#include "scene/props.h"

#define PW_MAX_OBJECTS (1U << 24)

typedef PwIndices PwSlots;

typedef struct PwObject {
    PwProps props;
    uint64_t order;                                 // Settles ties in drawing: the higher one is the newer, and on top.
    PwSlot first_child, last_child, previous, next; // Siblings are in the order they joined their parent.
    bool attached;     // False before pw_scene_attach and after pw_scene_detach: it then is no part of the scene.
    bool is_proxy;     // It draws for its parent; see fields/proxies.h.
    uint32_t instance; // A proxy's row of its owner's instances, or PW_NONE.
} PwObject;

typedef struct PwScene {
    PW_ARRAY(PwObject) objects;  // By slot. Slot 0 is the root: its children are the objects with no parent.
    struct PwCoplanar *coplanar; // coplanar/coplanar.h
    PwPlacements placements;     // Derived from the objects by pw_scene_update.
    PwSlots free_slots;
    PwSlots ancestry; // Scratch space for an object and its ancestors.
    uint64_t last_order;
} PwScene;

PwScene *pw_scene_new(void);
void pw_scene_free(PwScene *scene);

// The pointer holds until the next pw_scene_create.
static inline const PwObject *pw_scene_object(const PwScene *scene, PwSlot slot) { return &scene->objects.items[slot]; }

// The object that a script knows the slot as.
static inline PwSlot pw_owner_of(const PwScene *scene, PwSlot slot) {
    return pw_scene_object(scene, slot)->is_proxy ? pw_scene_object(scene, slot)->props.parent : slot;
}
// The slot's row of its owner's instances, or PW_NONE.
static inline uint32_t pw_instance_of(const PwScene *scene, PwSlot slot) {
    return pw_scene_object(scene, slot)->is_proxy ? pw_scene_object(scene, slot)->instance : PW_NONE;
}
// The mesh whose named data the slot shows. A warped copy has none of its own.
static inline PwMesh *pw_data_mesh(const PwScene *scene, PwSlot slot) {
    return pw_scene_object(scene, pw_owner_of(scene, slot))->props.mesh;
}

// A detached object that has taken over the references in `props`, or 0 if there is no room for more.
PwSlot pw_scene_create(PwScene *scene, const PwProps *props, PwError *err);
// Puts a detached object in the scene as the last child of props.parent, which must be attached or 0.
void pw_scene_attach(PwScene *scene, PwSlot slot);
// Takes an object that has no children out of the scene. It keeps its properties, so undo can attach it again.
void pw_scene_detach(PwScene *scene, PwSlot slot);
// Frees a detached object's slot for reuse.
void pw_scene_destroy(PwScene *scene, PwSlot slot);
// Works on detached objects too. Fails if the object would be its own ancestor.
bool pw_scene_set_parent(PwScene *scene, PwSlot slot, PwSlot parent, PwError *err);

// The one way to change an object: call this, then write through the pointer before any other scene call.
PwProps *pw_scene_edit(PwScene *scene, PwSlot slot);
void pw_scene_mesh_edited(PwScene *scene, PwMesh *mesh);
// Has the slot placed again by the next update, or by the one under way.
void pw_scene_mark_dirty(PwScene *scene, PwSlot slot);

// Walks `root` and all under it, parents first: the object after `slot`, or 0 at the end. Needs no stack.
PwSlot pw_scene_next(const PwScene *scene, PwSlot root, PwSlot slot);
// The same, passing over what is under `slot`.
PwSlot pw_scene_skip(const PwScene *scene, PwSlot root, PwSlot slot);

// Brings scene->placements up to date with every change so far, at a cost that goes by what changed.
void pw_scene_update(PwScene *scene);
static inline bool pw_scene_is_up_to_date(const PwScene *scene) {
    return !scene->placements.dirty.count && !scene->placements.edited_meshes.count;
}
// Logs that an object looks different though none of its properties has changed.
void pw_scene_log_object(PwScene *scene, PwSlot slot);

static inline const PwPlacement *pw_scene_placement(const PwScene *scene, PwSlot slot) {
    return &scene->placements.items.items[slot];
}

// Starts fetching what drawing will read of an object.
static inline void pw_scene_prefetch(const PwScene *scene, PwSlot slot) {
    const char *object = (const char *)pw_scene_object(scene, slot),
               *placement = (const char *)pw_scene_placement(scene, slot);
    for (int offset = 0; offset <= 128; offset += 64) {
        __builtin_prefetch(object + offset);
        __builtin_prefetch(placement + offset);
    }
}

// These answer for the scene as it is now.
PwTransform pw_scene_world(PwScene *scene, PwSlot slot);
// The pose that gives an object the transform `world` under `parent`, as like its present pose as it can be. False if
// that parent is squashed flat.
bool pw_scene_pose_under(PwScene *scene, PwSlot slot, PwSlot parent, const PwTransform *world, PwPose *pose);
// The tight bounds of an object and its children, in the world or in window points.
PwBox pw_scene_bounds(PwScene *scene, PwSlot slot);
// The attached objects that are no overlays, and their triangles.
void pw_scene_count(PwScene *scene, size_t *objects, size_t *triangles);
