#include "scene/document/operations.h"

#include "platform/os/memory.h"
#include "scene/clip.h"
#include "scene/document/journal.h"
#include "scene/document/reload/script_run.h"

#include <assert.h>

static const PwProperty *const position = &pw_properties[PW_PROPERTY_POSITION];

void pw_patch_put(PwPatch *patch, const PwProperty *property, const PwValue *value) {
    PwParts parts = property == position ? PW_ALL_PARTS & ~patch->position_parts : PW_ALL_PARTS;
    pw_property_set(property, &patch->values, value, parts);
    patch->position_parts |= property == position ? PW_ALL_PARTS : property->part_of_position;
    pw_set_add(&patch->given, property->part_of_position ? PW_PROPERTY_POSITION : pw_property_row(property));
}

void pw_patch_clear(PwPatch *patch) {
    if (!pw_set_take(&patch->given)) return;
    pw_props_release(&patch->values);
    patch->given = (PwPropertySet){0};
    patch->position_parts = 0;
}

static PwParts parts_given(const PwPatch *patch, const PwProperty *property) {
    return property == position ? patch->position_parts : PW_ALL_PARTS;
}

static bool check_values(const PwPatch *patch, PwError *err) {
    PwPropertySet left = patch->given;
    for (const PwProperty *property; (property = pw_set_take(&left));)
        if (!pw_value_check(property, pw_property_field(property, &patch->values), err)) return false;
    return true;
}

// The object in `slot`, or a new one if that is 0, is to have that parent and those clip planes.
static bool check_planes(const PwDocument *document, PwSlot slot, PwSlot parent, const PwClip *clip, PwError *err) {
    return pw_planes_fit(document->scene, slot, parent, clip) ||
           pw_fail(err, "an object and its ancestors can have at most %d clip planes together", PW_MAX_FAMILY_PLANES);
}

// Whether the steps that are being written have the memory for a few more entries.
static bool check_step_room(const PwDocument *document, PwError *err) {
    size_t growth = pw_step_growth(document->recording);
    if (document->run) growth += pw_step_growth(document->run->live_changes);
    return !growth || pw_has_room(growth) || pw_fail(err, "not enough memory for the undo step");
}

static PwSlot add_checked(PwDocument *document, PwPatch *patch, PwScriptLine source, PwError *err) {
    PwProps *values = &patch->values;
    if ((values->clip && !check_planes(document, 0, values->parent, values->clip, err)) ||
        !check_step_room(document, err))
        return 0;
    PwSlot slot = pw_document_add(document, values, &patch->given, source, err);
    if (!slot) return 0;
    patch->given = (PwPropertySet){0};
    patch->position_parts = 0;
    return slot;
}

PwSlot pw_object_add(PwDocument *document, PwPatch *patch, PwScriptLine source, PwError *err) {
    return check_values(patch, err) ? add_checked(document, patch, source, err) : 0;
}

bool pw_object_remove(PwDocument *document, PwSlot slot, PwError *err) {
    if (!check_step_room(document, err)) return false;
    if (slot && pw_is_attached(document, slot)) pw_document_remove(document, slot);
    return true;
}

// Undo and redo must bring back the very mesh that later steps have edited. So while changes are recorded, the object
// gets a copy of a built-in mesh and never the shared one. Naming the built-in that it already shows changes nothing.
static bool set_mesh(PwDocument *document, PwSlot slot, PwMesh *mesh, PwError *err) {
    const PwDocumentMesh *new = pw_document_mesh(mesh), *old = pw_document_mesh(pw_props(document, slot)->mesh);
    bool named = mesh && new->origin == PW_MESH_BUILTIN;
    if (named && old && pw_mesh_is_plain_builtin(old->mesh) && old->shape == new->shape &&
        (old == new || old->owner == pw_script_run_live_slot(document, slot)))
        return true;
    if (document->recording) pw_document_claim_mesh(document, slot);
    PwValue value = {.shared = named && document->recording ? pw_document_own_builtin(document, slot, new->shape)
                                                            : pw_retain(mesh)};
    bool ok = pw_document_set(document, slot, &pw_properties[PW_PROPERTY_MESH], &value, PW_ALL_PARTS, err);
    pw_release(value.shared);
    return ok;
}

static bool set_checked(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value,
                        PwParts parts, PwError *err) {
    assert(slot);
    return property->type == PW_TYPE_MESH ? set_mesh(document, slot, value->shared, err)
                                          : pw_document_set(document, slot, property, value, parts, err);
}

bool pw_object_set(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value, PwError *err) {
    const PwProps *own = pw_props(document, slot);
    if (!pw_value_check(property, value, err) ||
        (property->type == PW_TYPE_OBJECT && !check_planes(document, slot, value->slot, own->clip, err)) ||
        (property->type == PW_TYPE_CLIP && !check_planes(document, slot, own->parent, value->shared, err)) ||
        !check_step_room(document, err))
        return false;
    if (!property->part_of_position) return set_checked(document, slot, property, value, PW_ALL_PARTS, err);
    PwValue vector = {.vector = pw_vec3(value->number, value->number, value->number)};
    return set_checked(document, slot, position, &vector, property->part_of_position, err);
}

bool pw_object_apply(PwDocument *document, PwSlot slot, const PwPatch *patch, PwError *err) {
    const PwProps *own = pw_props(document, slot);
    const PwProperty *property;
    PwPropertySet left = patch->given;
    bool moves = pw_set_has(&left, PW_PROPERTY_PARENT);
    PwValue parent = {.slot = moves ? patch->values.parent : own->parent};
    const PwClip *clip = own->clip;
    for (PwPropertySet each = left; (property = pw_set_take(&each));)
        if (property->type == PW_TYPE_CLIP) clip = patch->values.clip;
    // The parent is set first, since it is the only property that can still be refused after these checks.
    if (!check_values(patch, err) || !check_planes(document, slot, parent.slot, clip, err) ||
        !check_step_room(document, err) ||
        (moves && !set_checked(document, slot, &pw_properties[PW_PROPERTY_PARENT], &parent, PW_ALL_PARTS, err)))
        return false;
    while ((property = pw_set_take(&left))) {
        PwValue value = pw_property_get(property, &patch->values);
        if (property->type != PW_TYPE_OBJECT)
            set_checked(document, slot, property, &value, parts_given(patch, property), err);
    }
    return true;
}

// Gives the object all of a pose but its position, besides what the patch has. No value in it may be shared.
static bool apply_with_axes(PwDocument *document, PwSlot slot, PwPatch *patch, PwError *err) {
    for (int row = PW_PROPERTY_ROTATION; row <= PW_PROPERTY_SHEAR; row++) pw_set_add(&patch->given, row);
    return pw_object_apply(document, slot, patch, err);
}

bool pw_object_reparent(PwDocument *document, PwSlot slot, PwSlot parent, PwError *err) {
    PwTransform world = pw_scene_world(document->scene, slot);
    PwPatch patch = {.values.parent = parent, .position_parts = PW_ALL_PARTS};
    if (!pw_scene_pose_under(document->scene, slot, parent, &world, &patch.values.pose))
        return pw_fail(err, "nothing keeps its place under a scale of 0");
    pw_set_add(&patch.given, PW_PROPERTY_PARENT);
    pw_set_add(&patch.given, PW_PROPERTY_POSITION);
    return apply_with_axes(document, slot, &patch, err);
}

bool pw_object_set_axes(PwDocument *document, PwSlot slot, const PwVec3 axes[3], PwError *err) {
    PwTransform world = pw_transform_of_axes(axes, pw_scene_world(document->scene, slot).shift);
    PwPatch patch = {0};
    if (!pw_scene_pose_under(document->scene, slot, pw_props(document, slot)->parent, &world, &patch.values.pose))
        return pw_fail(err, "an object under a scale of 0 cannot be given axes");
    return apply_with_axes(document, slot, &patch, err);
}

static void destroy_family(void *family) { pw_array_free(&((PwFamily *)family)->members); }

PwFamily *pw_family_new(const PwDocument *document, PwSlot root) {
    PwFamily *family = pw_shared_new(sizeof *family, destroy_family);
    PwSlots slots = {0};
    pw_array_push(&slots, root);
    for (size_t i = 0; i < slots.count; i++) {
        pw_document_list_children(document, slots.items[i], &slots);
        while (family->members.count < slots.count) {
            PwObjectId id = pw_document_id(document, slots.items[family->members.count]);
            pw_array_push(&family->members, (PwFamilyMember){.original = id, .parent = i});
        }
    }
    pw_array_free(&slots);
    return family;
}

static PwSlot find_member(const PwDocument *document, PwObjectId id, PwError *err) {
    PwSlot slot = pw_document_find(document, id);
    return slot ? slot : pw_fail(err, "an object has been removed while it was being cloned");
}

PwSlot pw_family_original(const PwDocument *document, const PwFamily *family, size_t index, PwError *err) {
    return find_member(document, family->members.items[index].original, err);
}

PwSlot pw_family_clone(PwDocument *document, PwFamily *family, size_t index, PwPatch *patch, PwScriptLine source,
                       PwError *err) {
    PwFamilyMember *member = &family->members.items[index];
    PwSlot original = find_member(document, member->original, err);
    if (!original || !check_values(patch, err)) return 0;
    PwSlot parent = index ? find_member(document, family->members.items[member->parent].copy, err)
                          : pw_script_run_outer_parent(document, original);
    if (index && !parent) return 0;

    PwProps values = pw_props_copy(pw_props(document, original));
    values.parent = parent;
    if (!pw_set_has(&patch->given, PW_PROPERTY_MESH)) {
        PwMesh *shown = values.mesh;
        values.mesh = pw_document_mesh_for_clone(document, shown);
        pw_release(shown);
    }
    PwPropertySet left = pw_untracked_properties(); // These take the patch's defaults.
    for (size_t i = 0; i < PW_COUNT(left.words); i++) left.words[i] |= patch->given.words[i];
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        PwValue value = pw_property_get(property, &patch->values);
        pw_property_set(property, &values, &value, parts_given(patch, property));
    }
    pw_patch_clear(patch);
    patch->values = values;
    patch->given = pw_tracked_properties();
    PwSlot copy = add_checked(document, patch, source, err);
    member->copy = pw_document_id(document, copy);
    return copy;
}
