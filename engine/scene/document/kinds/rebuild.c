// Beginning and abandoning a rebuild, and claiming parts and meshes for it. rebuild_merge.c finishes it.
#include "scene/document/kinds/rebuild.h"

#include "scene/document/names.h"
#include "scene/document/reload/preview.h"
#include "scene/document/slots.h"

void pw_rebuild_begin(PwDocument *document, PwAssembly *old, bool repeating) {
    PwRebuild *rebuild = pw_alloc(1, sizeof *rebuild);
    *rebuild = (PwRebuild){.outer = document->rebuilds->current,
                           .old = pw_retain(old),
                           .new = pw_assembly_new(),
                           .staged = pw_script_run_declares(document),
                           .repeating = repeating};
    if (old) {
        // There may be very many instances, so each gets just the room that it needed last time.
        PwAssembly *new = rebuild->new;
        new->parts.capacity = new->declared.objects.capacity = old->parts.count;
        new->parts.items = pw_realloc(NULL, old->parts.count, sizeof(PwPart));
        new->declared.objects.items = pw_realloc(NULL, old->parts.count, sizeof(PwDeclaration));
        rebuild->staged = pw_slot_info(document, pw_assembly_slot(document, old, 0))->staged;
        bool knows_lines = document->run && !repeating && !old->changed.count;
        rebuild->matcher = (PwMatcher){.old = &old->declared,
                                       .is_inserted = knows_lines ? document->host.is_inserted : NULL,
                                       .context = document->host.context};
    }
    document->rebuilds->current = rebuild;
}

bool pw_rebuild_must_repeat(PwDocument *document) {
    PwRebuild *rebuild = document->rebuilds->current;
    rebuild->repeats = rebuild->matcher.doubtful && !rebuild->repeating &&
                       !pw_matcher_review(&rebuild->old->declared, &rebuild->new->declared, rebuild->requests.items);
    return rebuild->repeats;
}

PwSlot pw_rebuild_next_root(const PwDocument *document) {
    const PwRebuild *rebuild = pw_rebuild_current(document);
    return rebuild && rebuild->old && !rebuild->claims.count ? pw_assembly_slot(document, rebuild->old, 0) : 0;
}

size_t pw_rebuild_find(const PwRebuild *rebuild, PwSlot slot) {
    for (size_t i = rebuild->claims.count; i--;)
        if (rebuild->claims.items[i].slot == slot) return i;
    return rebuild->claims.count;
}

bool pw_rebuild_has_borrowed(const PwDocument *document, PwSlot slot) {
    for (const PwRebuild *rebuild = document->rebuilds->current; rebuild; rebuild = rebuild->outer) {
        size_t index = pw_rebuild_find(rebuild, slot);
        if (index < rebuild->claims.count && rebuild->claims.items[index].live &&
            !rebuild->claims.items[index].was_attached)
            return true;
    }
    return false;
}

bool pw_rebuild_list_children(const PwDocument *document, PwSlot slot, PwSlots *list) {
    const PwRebuild *rebuild = document->rebuilds->current;
    if (!rebuild->old || pw_rebuild_find(rebuild, slot) == rebuild->claims.count) return false;
    for (const PwClaim *claim = rebuild->claims.items; claim < rebuild->claims.items + rebuild->claims.count; claim++) {
        const PwProps *props = pw_props(document, claim->slot);
        bool is_listed = !props->overlay || !pw_document_is_listed(document, slot);
        if (claim->slot && props->parent == slot && is_listed && pw_is_attached(document, claim->slot))
            pw_array_push(list, claim->slot);
    }
    return true;
}

// Gives an object other values, but leaves its parent and what is never merged. Returns the values that it had.
static PwProps exchange_values(PwDocument *document, PwSlot slot, PwProps values) {
    const PwProps before = *pw_props(document, slot);
    bool renames = pw_is_attached(document, slot) && document->names_indexed &&
                   pw_name_fingerprint(before.name) != pw_name_fingerprint(values.name);
    values.parent = before.parent;
    PwPropertySet untracked = pw_untracked_properties();
    for (const PwProperty *property; (property = pw_set_take(&untracked));) {
        PwValue value = pw_property_get(property, &before);
        pw_property_set(property, &values, &value, PW_ALL_PARTS);
    }
    if (renames) pw_names_remove(document, slot);
    *pw_scene_edit(document->scene, slot) = values;
    if (renames) pw_names_add(document, slot);
    return before;
}

static void claim_object(PwDocument *document, PwClaim *claim, const PwProps *props, bool is_root) {
    claim->was_attached = pw_is_attached(document, claim->slot);
    PwProps live = exchange_values(document, claim->slot, *props);
    claim->live = pw_copy(&live, 1, sizeof live);
    pw_slot_hold(document, live.parent);
    if (!is_root && props->parent != live.parent) pw_slot_move(document, claim->slot, props->parent);
    if (!claim->was_attached) pw_slot_attach(document, claim->slot);
}

PwProps pw_rebuild_return_values(PwDocument *document, const PwClaim *claim) {
    PwSlot parent = pw_script_run_lasting_parent(document, claim->slot);
    PwProps declared = exchange_values(document, claim->slot, *claim->live);
    if (declared.parent != claim->live->parent) pw_slot_move(document, claim->slot, claim->live->parent);
    declared.parent = parent;
    return declared;
}

// Appends a part to one rebuild, and returns the object that it has claimed, if any.
static PwSlot declare_part(PwDocument *document, PwRebuild *rebuild, PwProps *props, const PwRequest *request) {
    PwDeclaration declaration = {0};
    PwDeclaration *earlier = NULL;
    bool is_root = !rebuild->claims.count;
    if (rebuild->old) pw_array_push(&rebuild->requests, *request);
    if (is_root)
        earlier = rebuild->old ? rebuild->old->declared.objects.items : NULL;
    else if (rebuild->old)
        earlier = pw_matcher_match(&rebuild->matcher, request, NULL, &declaration);
    else
        pw_matcher_describe(request, NULL, &declaration);
    PwClaim claim = {0};
    if (earlier) {
        earlier->matched = true;
        claim.earlier = (uint32_t)(earlier - rebuild->old->declared.objects.items) + 1;
        claim.slot = pw_assembly_slot(document, rebuild->old, claim.earlier - 1);
    }
    pw_assembly_add(document, rebuild->new, declaration, props->name, request->parent);
    if (claim.slot) claim_object(document, &claim, props, is_root);
    pw_array_push(&rebuild->claims, claim);
    return claim.slot;
}

PwSlot pw_rebuild_claim(PwDocument *document, PwProps *props, const PwPropertySet *given) {
    PwRequest request = pw_request_of(props, *given);
    request.parent = pw_script_run_live_slot(document, props->parent);
    PwSlot slot = 0;
    for (PwRebuild *rebuild = document->rebuilds->current; rebuild && !slot; rebuild = rebuild->outer)
        slot = declare_part(document, rebuild, props, &request);
    return slot;
}

void pw_rebuild_note(PwDocument *document, PwSlot slot) {
    for (PwRebuild *rebuild = document->rebuilds->current; rebuild; rebuild = rebuild->outer) {
        size_t last = rebuild->claims.count - 1;
        PwClaim *claim = &rebuild->claims.items[last];
        PwObjectId id = pw_document_id(document, slot);
        claim->slot = slot;
        rebuild->new->declared.objects.items[last].slot = id.slot;
        rebuild->new->parts.items[last].generation = id.generation;
        pw_slot_hold(document, slot);
        pw_slot_info(document, slot)->rebuilds += slot != 0;
        if (claim->live) break;
    }
}

// The copy of a built-in that a part had, or was declared with.
static PwMesh *earlier_copy(const PwDocument *document, const PwRebuild *rebuild, const PwDocumentMesh *fresh) {
    PwSlot owner = pw_slot_info(document, fresh->owner)->staged_as;
    size_t index = pw_rebuild_find(rebuild, owner ? owner : fresh->owner);
    const PwClaim *claim = &rebuild->claims.items[index];
    if (index == rebuild->claims.count || !claim->live) return NULL;
    const PwProps *declared = rebuild->old->declared.objects.items[claim->earlier - 1].declared;
    if (declared && pw_mesh_can_stand_for(declared->mesh, fresh->mesh)) return declared->mesh;
    return pw_mesh_can_stand_for(claim->live->mesh, fresh->mesh) ? claim->live->mesh : NULL;
}

// A function that draws from the live scene, as a link's does from its ends, makes just what its handlers have edited
// the last mesh into. That is still the same mesh, and the undo history's edits of it stay of use.
static PwMesh *edited_into(const PwDeclarations *old, const PwDocumentMesh *fresh) {
    enum { MOST_TRIED = 8 };
    for (size_t i = 0; fresh->origin == PW_MESH_SCRIPT && i < PW_MIN(old->meshes.count, MOST_TRIED); i++) {
        PwDocumentMesh *mesh = pw_document_mesh(old->meshes.items[i]);
        if (mesh->staged || mesh->origin != PW_MESH_SCRIPT || !pw_mesh_has_edits(mesh->mesh)) continue;
        if (pw_mesh_data_fingerprint(&mesh->mesh->geometry->data) == fresh->source) return mesh->mesh;
    }
    return NULL;
}

static PwMesh *earlier_mesh(const PwDocument *document, PwRebuild *rebuild, const PwDocumentMesh *fresh) {
    if (!rebuild->old || !fresh->source) return NULL;
    if (fresh->origin == PW_MESH_OWN) return earlier_copy(document, rebuild, fresh);
    PwMesh *same = pw_take_mesh(&rebuild->meshes_by_source, &rebuild->old->declared, fresh->mesh);
    return same ? same : edited_into(&rebuild->old->declared, fresh);
}

PwMesh *pw_rebuild_declare_mesh(PwDocument *document, PwMesh *fresh) {
    PwRebuild *rebuild = document->rebuilds->current;
    while (rebuild->outer) rebuild = rebuild->outer;
    PwMesh *mesh = earlier_mesh(document, rebuild, pw_document_mesh(fresh));
    if (mesh) {
        pw_restage_mesh(document, mesh, fresh->geometry, fresh->fields);
        pw_document_offer_geometry(document, mesh);
    }
    mesh = mesh ? mesh : fresh;
    pw_declare_mesh(&rebuild->new->declared, mesh);
    return mesh;
}

void pw_rebuild_end(PwDocument *document) {
    PwRebuild *rebuild = document->rebuilds->current;
    document->rebuilds->current = rebuild->outer;
    if (!rebuild->outer && document->run) pw_preview_end(document);
    for (size_t i = rebuild->claims.count; i--;) {
        const PwClaim *claim = &rebuild->claims.items[i];
        if (claim->live && !claim->was_attached) {
            pw_slot_discard(document, claim->slot);
            pw_slot_move(document, claim->slot, claim->live->parent);
        }
        if (claim->live) pw_slot_drop(document, claim->live->parent);
        free(claim->live);
        pw_slot_drop(document, claim->slot);
    }
    if (rebuild->old) pw_matcher_forget(&rebuild->old->declared, rebuild->repeats);
    pw_release(rebuild->old);
    pw_release(rebuild->new);
    pw_matcher_free(&rebuild->matcher);
    pw_chains_free(&rebuild->meshes_by_source);
    pw_array_free(&rebuild->claims);
    pw_array_free(&rebuild->requests);
    free(rebuild);
}

void pw_rebuild_abort(PwDocument *document) {
    PwRebuild *rebuild = document->rebuilds->current;
    const PwClaim *claims = rebuild->claims.items;
    for (size_t i = 0; i < rebuild->claims.count; i++) {
        pw_slot_info(document, claims[i].slot)->rebuilds -= claims[i].slot != 0;
        if (!claims[i].live) continue;
        if (!pw_is_attached(document, claims[i].slot)) pw_slot_attach(document, claims[i].slot);
        PwProps declared = pw_rebuild_return_values(document, &claims[i]);
        pw_props_release(&declared);
    }
    for (size_t i = rebuild->claims.count; i--;)
        if (!claims[i].live && claims[i].slot && pw_is_attached(document, claims[i].slot))
            pw_document_remove(document, claims[i].slot);
    if (!rebuild->staged) pw_restore_meshes(document, &rebuild->new->declared);
    pw_rebuild_end(document);
}
