// Committing a run: a three-way merge, as in version control. The base is what the last run declared, and the two
// sides are what this run declares and what is live. A value that the script has changed takes the new declaration, and
// any other keeps its live value. Vectors merge by component.
//
// Values are merged first and the hierarchy afterwards, since a parent may come later than its child. Last, what was
// declared anew is struck from the undo history (revision.h).
#include "scene/document/kinds/rebuild.h"
#include "scene/document/slots.h"

// Where an object is to go, once every object has its values.
typedef struct Move {
    PwSlot slot, parent;
} Move;

typedef struct Merge {
    PwDocument *document;
    PwRevision revision;
    PwMap changed_meshes;
    PW_ARRAY(Move) moves;
    PwSlots returning, leaving; // Objects that the script now keeps where it removed them before, and the reverse.
    PwMergeCounts counts;
    bool bounds_changed;
} Merge;

// The shape, plus 1, if the mesh is the built-in that this object names; or else 0.
static int builtin_of(const PwMesh *of, PwSlot slot) {
    const PwDocumentMesh *mesh = pw_document_mesh(of);
    bool named = mesh && (mesh->origin == PW_MESH_BUILTIN || (mesh->origin == PW_MESH_OWN && mesh->owner == slot));
    return named ? (int)mesh->shape + 1 : 0;
}

// Whether two values that each run makes anew are made of the same, and so count as the same declaration.
static bool is_made_again(const PwProperty *property, PwSlot slot, const PwValue *old, const PwValue *new) {
    if (property->type == PW_TYPE_MESH)
        return builtin_of(old->shared, slot) && builtin_of(old->shared, slot) == builtin_of(new->shared, slot);
    return property->type == PW_TYPE_TOOLTIP && old->shared &&
           new->shared &&pw_value_fingerprint(property, old) == pw_value_fingerprint(property, new);
}

PwParts pw_redeclared_parts(const PwProperty *property, PwSlot slot, const PwValue *old, const PwValue *new) {
    return is_made_again(property, slot, old, new) ? 0 : pw_value_difference(property, old, new);
}

PwParts pw_merge_property(const PwProperty *property, PwSlot slot, PwValue *live, const PwValue *old,
                          const PwValue *new) {
    // An equal value may still be a newer one, such as a function, or a built-in that the script has now edited.
    if (pw_property_is_shared(property) && live->shared == old->shared) *live = *new;
    return is_made_again(property, slot, old, new) ? 0 : pw_merge_value(property, live, old, new);
}

// Returns whether the declaration changed. Sets *departs if the object is left with a value that was not declared.
static bool merge_property(Merge *merge, const PwDeclaration *old, PwSlot staged, const PwProperty *property,
                           bool *departs) {
    PwDocument *document = merge->document;
    PwValue live = pw_document_get(document, old->slot, property), new = pw_document_get(document, staged, property);
    PwValue before = old->declared ? pw_property_get(property, old->declared) : live;
    PwValue merged = live;
    PwParts changed = pw_merge_property(property, old->slot, &merged, &before, &new);
    if (pw_value_difference(property, &live, &merged))
        pw_slot_write(document, old->slot, property, &merged, PW_ALL_PARTS);
    if (changed) pw_revise_property(&merge->revision, old->slot, (uint8_t)pw_property_row(property), changed);
    merge->bounds_changed |= changed && property->affects_bounds;
    *departs |= pw_value_difference(property, &merged, &new) != 0;
    return changed;
}

static bool merge_parent(Merge *merge, const PwDeclaration *old, PwSlot parent, bool *departs) {
    PwSlot live = pw_script_run_outer_parent(merge->document, old->slot);
    PwValue merged = {.slot = live}, before = {.slot = old->declared ? old->declared->parent : live};
    bool changed = pw_merge_value(&pw_properties[PW_PROPERTY_PARENT], &merged, &before, &(PwValue){.slot = parent});
    if (changed) {
        pw_array_push(&merge->moves, (Move){old->slot, parent});
        pw_revise_property(&merge->revision, old->slot, PW_PROPERTY_PARENT, PW_ALL_PARTS);
    }
    merge->bounds_changed |= changed;
    *departs |= merged.slot != parent;
    return changed;
}

static void merge_presence(Merge *merge, const PwDeclaration *old, const PwDeclaration *new) {
    if (old->present == new->present) return;
    pw_array_push(new->present ? &merge->returning : &merge->leaving, old->slot);
    pw_revise_property(&merge->revision, old->slot, PW_PRESENCE, PW_ALL_PARTS);
    ++*(new->present ? &merge->counts.added : &merge->counts.removed);
}

// The properties that need merging. Nearly every object is declared just as before and has not been touched since,
// which leaves at most the values that each run makes anew.
static PwPropertySet properties_in_question(const PwDocument *document, const PwDeclaration *old, PwSlot staged) {
    PwProps props = *pw_props(document, staged);
    props.parent = pw_props(document, old->slot)->parent;
    PwPropertySet differing =
        old->declared ? pw_tracked_properties() : pw_props_may_differ(&props, pw_props(document, old->slot));
    pw_set_remove(&differing, PW_PROPERTY_PARENT);
    return differing;
}

static void merge_object(Merge *merge, PwDeclaration *new, bool data_changed) {
    PwDocument *document = merge->document;
    const PwDeclaration *old = &document->declared.objects.items[pw_slot_info(document, new->live)->declaration - 1];
    PwSlot parent = pw_script_run_lasting_parent(document, new->slot);
    bool departs = false, changed = merge_parent(merge, old, parent, &departs) || data_changed;
    PwPropertySet left = properties_in_question(document, old, new->slot);
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        if (property->type == PW_TYPE_DATA) {
            PwValue data = pw_document_get(document, new->slot, property);
            pw_slot_write(document, old->slot, property, &data, PW_ALL_PARTS);
        } else {
            changed |= merge_property(merge, old, new->slot, property, &departs);
        }
    }
    if (data_changed) pw_revise_property(&merge->revision, old->slot, PW_PROPERTY_DATA, PW_ALL_PARTS);
    if (departs) {
        PwProps values = pw_props_copy(pw_props(document, new->slot));
        values.parent = parent;
        new->declared = pw_copy(&values, 1, sizeof values);
    }
    changed |= pw_map_get(&merge->changed_meshes, (uintptr_t)pw_props(document, new->slot)->mesh) != 0;
    merge->counts.changed += changed && old->present && new->present;
    merge_presence(merge, old, new);
    pw_assembly_hand_over(document, new->slot, old->slot);
    pw_slot_info(document, old->slot)->source = pw_slot_info(document, new->slot)->source;
    pw_slot_set_order(document, old->slot, pw_scene_object(document->scene, new->slot)->order);
}

static void merge_objects(Merge *merge, const bool *data_changes) {
    PwDocument *document = merge->document;
    PwDeclarations *declared = &document->run->declared;
    for (size_t i = 0; i < declared->objects.count; i++) {
        PwDeclaration *new = &declared->objects.items[i];
        new->present = pw_is_attached(document, new->slot);
        PwSlot live_parent = pw_script_run_lasting_parent(document, new->slot);
        if (new->live) {
            merge_object(merge, new, data_changes[i]);
        } else {
            if (live_parent != pw_props(document, new->slot)->parent)
                pw_array_push(&merge->moves, (Move){new->slot, live_parent});
            merge->counts.added += new->group != 0 && new->present;
        }
        pw_slot_info(document, new->live ? new->live : new->slot)->removed_by_script = !new->present;
    }
}

// An object that has its own copy of a built-in keeps it, edits and all, though this run may never have asked for it.
static void claim_builtins(PwDocument *document) {
    const PwDeclarations *declared = &document->run->declared;
    for (size_t i = 0; i < declared->objects.count; i++) {
        const PwDeclaration *new = &declared->objects.items[i];
        const PwMesh *live = new->live ? pw_props(document, new->live)->mesh : NULL;
        if (live && pw_document_mesh(live)->origin == PW_MESH_OWN) pw_document_claim_mesh(document, new->slot);
    }
}

// Attaches each object once its parent is attached. The parent may come later in the list, so this takes several
// passes. An object whose parent was removed after loading stays removed.
static void bring_back(PwDocument *document, const PwSlots *slots) {
    for (bool progress = true; progress;) {
        progress = false;
        for (const PwSlot *slot = slots->items; slot < slots->items + slots->count; slot++) {
            if (pw_is_attached(document, *slot) || !pw_is_attached(document, pw_props(document, *slot)->parent))
                continue;
            pw_slot_attach(document, *slot);
            progress = true;
        }
    }
}

static void move_objects(Merge *merge) {
    PwDocument *document = merge->document;
    const Move *moves = merge->moves.items;
    // All leave their places first, so that an object and its child can change roles.
    for (size_t i = 0; i < merge->moves.count; i++) pw_slot_move(document, moves[i].slot, 0);
    bring_back(document, &merge->returning);
    for (size_t i = 0; i < merge->moves.count; i++) {
        if (!pw_is_attached(document, moves[i].parent)) pw_remove_along(document, moves[i].slot, moves[i].parent);
        pw_slot_move(document, moves[i].slot, moves[i].parent);
    }
}

// Moves an object out from under a parent that is about to go, to the same place in the world.
static void move_up(PwDocument *document, PwSlot slot, PwSlot parent) {
    const PwProps *above = pw_props(document, parent), *own = pw_props(document, slot);
    PwProps values = *own;
    values.space = PW_MAX(own->space, above->space);
    if (pw_length(above->rotation) + pw_length(above->shear) + pw_length(pw_sub(above->scale, pw_vec3(1, 1, 1))) == 0) {
        values.position = pw_add(own->position, above->position);
    } else {
        PwTransform outer = pw_pose_transform(&above->pose), inner = pw_pose_transform(&own->pose);
        PwTransform both = pw_transform_compose(&outer, &inner);
        values.pose = pw_pose_near(&both, &own->pose);
        if (own->fixed_size) {
            values.scale = own->scale;
            values.shear = own->shear;
        }
    }
    values.parent = above->parent;
    PwError err;
    for (const PwProperty *property = pw_properties; property->name; property++) {
        if (!property->affects_bounds) continue;
        PwValue value = pw_property_get(property, &values);
        pw_document_set(document, slot, property, &value, PW_ALL_PARTS, &err);
    }
}

void pw_remove_undeclared(PwDocument *document, const PwSlots *leaving) {
    for (size_t i = 0; i < leaving->count; i++) pw_slot_info(document, leaving->items[i])->removed_by_script = true;
    for (size_t i = 0; i < leaving->count; i++) {
        PwSlot root = leaving->items[i];
        if (!pw_is_attached(document, root)) continue;
        PwSlots staying = {0};
        for (PwSlot slot = root; !pw_props(document, root)->overlay && slot;
             slot = pw_scene_next(document->scene, root, slot)) {
            bool orphaned = pw_slot_info(document, pw_props(document, slot)->parent)->removed_by_script;
            if (orphaned && !pw_slot_info(document, slot)->removed_by_script && !pw_props(document, slot)->overlay)
                pw_array_push(&staying, slot);
        }
        for (size_t k = 0; k < staying.count; k++)
            for (PwSlot parent;
                 pw_slot_info(document, parent = pw_props(document, staying.items[k])->parent)->removed_by_script;)
                move_up(document, staying.items[k], parent);
        pw_array_free(&staying);
        pw_slot_discard(document, root);
    }
}

// The run's declarations become the document's. Matched staged objects are dropped in favour of the live ones, and
// live objects that nothing matched are listed as leaving.
static void exchange_declarations(Merge *merge) {
    PwDocument *document = merge->document;
    PwDeclarations new = document->run->declared, old = document->declared;
    for (size_t i = 0; i < old.objects.count; i++) {
        const PwDeclaration *gone = &old.objects.items[i];
        if (gone->matched) continue;
        pw_slot_hold(document, gone->slot);
        pw_array_push(&merge->leaving, gone->slot);
        merge->counts.removed += gone->present && gone->group;
    }
    for (size_t i = 0; i < new.objects.count; i++)
        if (new.objects.items[i].live) pw_script_run_adopt_children(document, &new.objects.items[i]);
    for (size_t i = 0; i < new.objects.count; i++)
        if (new.objects.items[i].live) pw_script_run_unstage(document, &new.objects.items[i]);
    for (size_t i = new.objects.count; i--;) {
        PwDeclaration *declaration = &new.objects.items[i];
        pw_slot_info(document, declaration->slot)->staged = false;
        if (!declaration->live) continue;
        pw_slot_info(document, declaration->slot)->declaration = 0;
        pw_slot_hold(document, declaration->live);
        pw_slot_drop(document, declaration->slot);
        declaration->slot = declaration->live;
        declaration->live = 0;
    }
    pw_declarations_free(document, &document->declared);
    for (size_t i = 0; i < new.objects.count; i++)
        pw_slot_info(document, new.objects.items[i].slot)->declaration = (uint32_t)i + 1;
    document->declared = new;
    document->run->declared = (PwDeclarations){0};
}

PwMergeCounts pw_script_run_commit(PwDocument *document, const bool *data_changes) {
    Merge merge = {.document = document};
    PwStep *recording = document->recording;
    document->recording = NULL;
    pw_script_run_unpark(document);
    claim_builtins(document);
    merge.changed_meshes = pw_merge_meshes(document, &document->declared, &document->run->declared, &merge.revision);
    merge_objects(&merge, data_changes);
    pw_revise_step(&merge.revision, document->run->live_changes);
    move_objects(&merge);
    for (size_t i = 0; i < merge.leaving.count; i++) pw_slot_hold(document, merge.leaving.items[i]);
    exchange_declarations(&merge);
    PwMergeCounts of_instances = pw_rebuilds_commit(document);

    pw_script_run_free(document);
    document->repeating = false;
    pw_remove_undeclared(document, &merge.leaving);
    pw_revision_apply(&merge.revision, document);
    pw_views_commit_run(&document->views, merge.bounds_changed || merge.changed_meshes.count || merge.counts.added ||
                                              merge.counts.removed);
    document->recording = recording;

    pw_slots_drop(document, &merge.leaving);
    pw_array_free(&merge.returning);
    pw_array_free(&merge.moves);
    pw_map_free(&merge.changed_meshes);
    return (PwMergeCounts){.added = merge.counts.added + of_instances.added,
                           .changed = merge.counts.changed + of_instances.changed,
                           .removed = merge.counts.removed + of_instances.removed};
}
