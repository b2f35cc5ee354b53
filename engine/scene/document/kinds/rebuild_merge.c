// Finishing a rebuild by the three-way merge, and committing a batch of them.
#include "scene/document/kinds/rebuild.h"
#include "scene/document/slots.h"

// One claimed part, with its live values back in place.
typedef struct PartMerge {
    PwDocument *document;
    PwSlot slot;
    const PwProps *old;           // As last declared; NULL if that is as it is live.
    const PwProps *new;           // As declared now.
    const PwPropertySet *changed; // In place of `old`, for a part of a clone or a file.
    bool revises;                 // No run of the script will strike the changes from the undo history.
    bool has_changed, departs;    // The object has changed; it is left with a value that was not declared.
} PartMerge;

// A merge is no part of an undo step. Only a run of the script that fails takes it back.
static void write_merged(PartMerge *merge, const PwProperty *property, const PwValue *value, PwParts parts,
                         bool redeclared) {
    PwDocument *document = merge->document;
    PwScriptRun *run = document->run;
    PwStep *recording = document->recording, *live_changes = run ? run->live_changes : NULL;
    document->recording = NULL;
    if (run && !redeclared) run->live_changes = run->renewals;
    PwError err; // The user has since made that parent a descendant: the part stays where it is.
    pw_document_set(document, merge->slot, property, value, parts, &err);
    if (run) run->live_changes = live_changes;
    document->recording = recording;
    merge->has_changed |= redeclared;
    if (redeclared && merge->revises)
        pw_revise_property(&document->rebuilds->revision, merge->slot, (uint8_t)pw_property_row(property), parts);
}

// What the merge takes for the last declaration. Where that is not known, a value that had changed counts as declared
// just as it is now, so it stays, and any other counts as declared as it is live, so it takes the new declaration.
static PwValue base_value(const PartMerge *merge, const PwProperty *property, PwValue live, const PwValue *new) {
    PwValue base = merge->old ? pw_property_get(property, merge->old) : live;
    if (!merge->changed) return base;
    PwParts kept = pw_changed_parts(merge->changed, property) | pw_value_difference(property, &base, &live);
    if (!pw_property_is_vector(property)) return kept ? *new : live;
    for (int i = 0; i < 3; i++) base.vector.v[i] = kept >> i & 1 ? new->vector.v[i] : live.vector.v[i];
    return base;
}

static void merge_property(PartMerge *merge, const PwProperty *property) {
    PwValue live = pw_document_get(merge->document, merge->slot, property), new = pw_property_get(property, merge->new);
    if (property->type == PW_TYPE_DATA) { // Lua has merged it.
        if (live.shared != new.shared) write_merged(merge, property, &new, PW_ALL_PARTS, false);
        return;
    }
    if (property->type == PW_TYPE_OBJECT) live.slot = pw_script_run_lasting_parent(merge->document, merge->slot);
    PwValue base = base_value(merge, property, live, &new), merged = live;
    PwParts changed =
        pw_merge_property(property, pw_script_run_live_slot(merge->document, merge->slot), &merged, &base, &new);
    PwParts parts = pw_value_difference(property, &live, &merged);
    merge->departs |= pw_value_difference(property, &merged, &new) != 0;
    if (!parts) return;
    if (property->type == PW_TYPE_OBJECT && pw_slot_info(merge->document, merged.slot)->staged_as)
        merged.slot = pw_slot_info(merge->document, merged.slot)->staged_as;
    write_merged(merge, property, &merged, parts, changed);
}

// The function's handlers hold the mesh that it has just made. So where a clone or a file has brought an edited one,
// the new mesh takes on that geometry.
static void take_over_edits(PwDocument *document, const PwClaim *claim, PwPropertySet *changed) {
    PwDocumentMesh *made = pw_document_mesh(pw_props(document, claim->slot)->mesh);
    const PwMesh *brought = claim->live->mesh;
    if (!pw_set_has(changed, PW_PROPERTY_MESH) || !made || !made->staged || !brought || brought == made->mesh ||
        pw_mesh_is_plain_builtin(brought))
        return;
    pw_mesh_set_geometry(made->mesh, brought->geometry);
    pw_mesh_set_fields(made->mesh, brought->fields);
    pw_scene_mesh_edited(document->scene, made->mesh);
    made->history.replaced = true;
    pw_set_remove(changed, PW_PROPERTY_MESH);
}

static void merge_part(PwDocument *document, const PwRebuild *rebuild, size_t index) {
    const PwClaim *claim = &rebuild->claims.items[index];
    const PwAssembly *old = rebuild->old;
    PwPropertySet changed = old->changed.count ? old->changed.items[claim->earlier - 1] : (PwPropertySet){0};
    take_over_edits(document, claim, &changed);
    bool has_moved = pw_props(document, claim->slot)->parent != claim->live->parent;
    PwProps new = pw_rebuild_return_values(document, claim);
    PartMerge merge = {.document = document,
                       .slot = claim->slot,
                       .old = old->declared.objects.items[claim->earlier - 1].declared,
                       .new = &new,
                       .changed = old->changed.count ? &changed : NULL,
                       .revises = !document->run && !old->changed.count,
                       .has_changed = claim->data_changed};
    // An instance is made again where it is, so only its function can declare a parent for it.
    if (!index && !has_moved && merge.old) new.parent = merge.old->parent;

    PwProps live = *pw_props(document, claim->slot);
    live.parent = pw_script_run_lasting_parent(document, claim->slot);
    // A value that is live as it is now declared needs no merge.
    PwPropertySet left = pw_props_may_differ(&new, &live);
    for (const PwProperty *property; (property = pw_set_take(&left));) merge_property(&merge, property);
    document->rebuilds->counts.changed += merge.has_changed && claim->was_attached && !rebuild->staged;
    if (merge.departs)
        rebuild->new->declared.objects.items[index].declared = pw_copy(&new, 1, sizeof new);
    else
        pw_props_release(&new);
}

// A part that was removed after it was declared stays removed, and so does one that is new under it.
static void merge_presence(PwDocument *document, PwRebuild *rebuild, size_t index) {
    PwClaim *claim = &rebuild->claims.items[index];
    if (!rebuild->new->declared.objects.items[index].present || !pw_is_attached(document, claim->slot)) return;
    bool was_declared = claim->earlier && rebuild->old->declared.objects.items[claim->earlier - 1].present;
    if (was_declared && !claim->live) pw_document_remove(document, claim->slot);
    if (was_declared) return;
    claim->was_attached = true;
    document->rebuilds->counts.added += rebuild->old && !rebuild->staged;
}

static void list_leaving(PwDocument *document, const PwRebuild *rebuild, PwSlots *leaving) {
    const PwAssembly *old = rebuild->old;
    for (size_t i = 0; old && !old->is_guess && i < old->parts.count; i++) {
        PwSlot slot = old->declared.objects.items[i].matched ? 0 : pw_assembly_slot(document, old, i);
        if (!slot) continue;
        document->rebuilds->counts.removed += pw_is_attached(document, slot) && !rebuild->staged;
        pw_slot_hold(document, slot);
        pw_array_push(leaving, slot);
    }
}

// The run merges these meshes. The assembly lists them too, for when undo has the function run again between saves.
static void list_meshes(const PwDocument *document, const PwRebuild *rebuild) {
    for (size_t i = 0; i < rebuild->claims.count; i++) {
        PwMesh *mesh = pw_props(document, rebuild->claims.items[i].slot)->mesh;
        if (mesh && pw_document_mesh(mesh)->staged) pw_array_push(&rebuild->new->declared.meshes, pw_retain(mesh));
    }
}

void pw_rebuild_finish(PwDocument *document) {
    PwRebuilds *rebuilds = document->rebuilds;
    PwRebuild *rebuild = rebuilds->current;
    const PwClaim *claims = rebuild->claims.items;
    for (size_t i = 0; i < rebuild->claims.count; i++) {
        PwSlot slot = claims[i].slot;
        // A part that has its own copy of a built-in keeps it, though the function may never have asked for it.
        const PwDocumentMesh *mesh = claims[i].live ? pw_document_mesh(claims[i].live->mesh) : NULL;
        if (mesh && mesh->origin == PW_MESH_OWN) pw_document_claim_mesh(document, slot);
        rebuild->new->declared.objects.items[i].present = slot &&pw_is_attached(document, slot);
        pw_slot_info(document, slot)->rebuilds -= slot != 0;
    }
    for (size_t i = 0; i < rebuild->claims.count; i++)
        if (claims[i].live) merge_part(document, rebuild, i);
    for (size_t i = 0; i < rebuild->claims.count; i++) merge_presence(document, rebuild, i);
    if (!rebuild->old) pw_array_shrink(&rebuild->new->parts);
    if (!rebuild->old) pw_array_shrink(&rebuild->new->declared.objects);
    if (rebuild->staged) list_meshes(document, rebuild);
    rebuild->new->parts.items[0].inner_count = (uint32_t)rebuild->claims.count - 1;

    // The run or the outer rebuild that has declared these objects takes them back if it fails, so nothing has to wait.
    bool waits = !rebuild->staged && !rebuild->outer;
    PwSlots leaving = {0};
    list_leaving(document, rebuild, waits ? &rebuilds->leaving : &leaving);
    if (!rebuild->outer) pw_assembly_install(document, rebuild->new);
    if (waits) pw_array_push(&rebuilds->pending, (PwRebuilt){pw_retain(rebuild->old), pw_retain(rebuild->new)});
    pw_rebuild_end(document);
    pw_remove_undeclared(document, &leaving);
    pw_slots_drop(document, &leaving);
}

// Gives the parts each other's places in creation order, so that they are listed and drawn in the order of the
// function's lines, even if an early one is new.
static void put_in_order(PwDocument *document, const PwAssembly *assembly) {
    PwSlots declared = {0}, sorted = {0};
    for (size_t i = 1; assembly->parts.count > 2 && i < assembly->parts.count; i++) {
        PwSlot slot = pw_assembly_slot(document, assembly, i);
        if (!slot || pw_slot_info(document, slot)->declaration) continue;
        pw_array_push(&declared, slot);
        pw_array_push(&sorted, slot);
    }
    pw_document_sort(document, &sorted);
    uint64_t *orders = sorted.count ? pw_alloc(sorted.count, sizeof *orders) : NULL;
    for (size_t i = 0; i < sorted.count; i++) orders[i] = pw_scene_object(document->scene, sorted.items[i])->order;
    for (size_t i = 0; orders && i < declared.count; i++) pw_slot_set_order(document, declared.items[i], orders[i]);
    free(orders);
    pw_array_free(&sorted);
    pw_array_free(&declared);
}

static void forget_pending(PwDocument *document) {
    PwRebuilds *rebuilds = document->rebuilds;
    for (size_t i = 0; i < rebuilds->pending.count; i++) {
        pw_release(rebuilds->pending.items[i].old);
        pw_release(rebuilds->pending.items[i].new);
    }
    pw_array_free(&rebuilds->pending);
    pw_slots_drop(document, &rebuilds->leaving);
    rebuilds->counts = (PwMergeCounts){0};
}

PwMergeCounts pw_rebuilds_commit(PwDocument *document) {
    PwRebuilds *rebuilds = document->rebuilds;
    PwDeclarations none = {0};
    for (size_t i = 0; i < rebuilds->pending.count; i++) {
        const PwRebuilt *rebuilt = &rebuilds->pending.items[i];
        PwDeclarations *old = rebuilt->old ? &rebuilt->old->declared : &none;
        PwMap changed = pw_merge_meshes(document, old, &rebuilt->new->declared, &rebuilds->revision);
        if (rebuilt->old) rebuilds->counts.changed += changed.count;
        if (rebuilt->old && !rebuilt->old->changed.count) put_in_order(document, rebuilt->new);
        pw_map_free(&changed);
    }
    pw_remove_undeclared(document, &rebuilds->leaving);
    if (rebuilds->revision.changes.count || rebuilds->revision.edits.count)
        pw_revision_apply(&rebuilds->revision, document);
    PwMergeCounts counts = rebuilds->counts;
    forget_pending(document);
    return counts;
}

void pw_rebuilds_abort(PwDocument *document) {
    PwRebuilds *rebuilds = document->rebuilds;
    for (size_t i = rebuilds->pending.count; i--;) {
        const PwRebuilt *rebuilt = &rebuilds->pending.items[i];
        pw_restore_meshes(document, &rebuilt->new->declared);
        if (rebuilt->old) pw_assembly_install(document, rebuilt->old);
    }
    forget_pending(document);
}
