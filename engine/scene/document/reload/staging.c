// Staging what a run declares, and giving it the objects and meshes that the last run had.
#include "base/hash.h"
#include "scene/document/meshes.h"
#include "scene/document/reload/script_run.h"
#include "scene/document/slots.h"

static void chain_meshes(PwChains *chains, const PwDeclarations *old) {
    chains->next = pw_alloc(old->meshes.count, sizeof(uint32_t));
    for (size_t i = old->meshes.count; i--;) {
        const PwDocumentMesh *mesh = pw_document_mesh(old->meshes.items[i]);
        if (mesh->origin == PW_MESH_SCRIPT) pw_chains_prepend(chains, mesh->source, i);
    }
}

static PwRequest request_of(const PwDocument *document, PwSlot slot, PwPropertySet given) {
    const PwProps *props = pw_props(document, slot);
    const PwSlotInfo *parent = pw_slot_info(document, props->parent);
    PwRequest request = {.name =
                             pw_value_fingerprint(&pw_properties[PW_PROPERTY_NAME], &(PwValue){.shared = props->name}),
                         .arguments = props->mesh ? pw_document_mesh(props->mesh)->source : 0,
                         .parent = parent->staged ? parent->declaration - 1 : props->parent,
                         .parent_staged = parent->staged};
    pw_set_remove(&given, PW_PROPERTY_NAME);
    pw_set_remove(&given, PW_PROPERTY_PARENT);
    pw_set_remove(&given, PW_PROPERTY_MESH);
    for (const PwProperty *property; (property = pw_set_take(&given));) {
        PwValue value = pw_document_get(document, slot, property);
        if (!pw_value_difference(property, &value, &property->initial)) continue;
        request.arguments =
            pw_hash(request.arguments + pw_property_row(property), pw_value_fingerprint(property, &value));
    }
    return request;
}

static bool is_under_overlay(const PwDocument *document, PwSlot slot) {
    while (slot && slot != document->run->parking && !pw_props(document, slot)->overlay)
        slot = pw_props(document, slot)->parent;
    return slot && slot != document->run->parking;
}

void pw_script_run_declare(PwDocument *document, PwSlot slot, const PwPropertySet *given) {
    PwDeclarations *declared = &document->run->declared;
    PwSlotInfo *info = pw_slot_info(document, slot);
    PwDeclaration new = {.slot = slot};
    PwRequest request = request_of(document, slot, *given);
    if (document->declared.objects.count) pw_array_push(&document->run->requests, request);
    if (!is_under_overlay(document, slot))
        pw_matcher_match(&document->run->matcher, &request, declared->objects.items, &new);
    if (new.live) {
        info->handle = pw_slot_info(document, new.live)->handle;
        pw_slot_info(document, new.live)->staged_as = slot;
    }
    pw_slot_set_order(document, slot, document->first_order + declared->objects.count);
    pw_slot_hold(document, slot);
    pw_array_push(&declared->objects, new);
    info->declaration = (uint32_t)declared->objects.count;
    info->staged = true;

    PwValue mesh = {.shared = pw_script_run_inherit_mesh(document, slot, pw_props(document, slot)->mesh)};
    if (mesh.shared != pw_props(document, slot)->mesh)
        pw_slot_write(document, slot, &pw_properties[PW_PROPERTY_MESH], &mesh, PW_ALL_PARTS);
}

// Declares an older mesh again. Until the run ends, it has the geometry and data that a cold start would give it.
static void restage_mesh(PwDocument *document, PwMesh *of, PwGeometry *geometry, PwFields *fields) {
    PwDocumentMesh *mesh = pw_document_mesh(of);
    mesh->live_geometry = pw_retain(of->geometry);
    mesh->live_history = mesh->history;
    mesh->history = (PwMeshHistory){0};
    mesh->live_fields = pw_retain(of->fields);
    if (geometry != of->geometry || fields != of->fields) pw_scene_mesh_edited(document->scene, of);
    if (geometry != of->geometry) pw_mesh_set_geometry(of, geometry);
    if (fields != of->fields) pw_mesh_set_fields(of, fields);
    pw_script_run_declare_mesh(document, of);
}

PwMesh *pw_script_run_match_mesh(PwDocument *document, uint64_t source, PwGeometry *geometry) {
    PwChains *chains = &document->run->meshes_by_source;
    if (!chains->next) chain_meshes(chains, &document->declared);
    uint64_t *first = pw_map_find(&chains->first, source);
    if (!first || !*first) return NULL;
    PwMesh *mesh = document->declared.meshes.items[*first - 1];
    *first = chains->next[*first - 1];
    restage_mesh(document, mesh, geometry, geometry->data.fields);
    return mesh;
}

void pw_script_run_declare_mesh(PwDocument *document, PwMesh *mesh) {
    pw_document_mesh(mesh)->staged = true;
    pw_array_push(&document->run->declared.meshes, pw_retain(mesh));
}

static bool can_inherit(const PwDocumentMesh *old, const PwDocumentMesh *fresh) {
    return old && !old->staged && old->origin == fresh->origin && old->source == fresh->source &&
           old->owner == fresh->owner;
}

PwMesh *pw_script_run_inherit_mesh(PwDocument *document, PwSlot slot, PwMesh *of) {
    PwDocumentMesh *fresh = pw_document_mesh(of);
    if (!fresh || !fresh->staged || fresh->origin == PW_MESH_SCRIPT || !fresh->source) return of;
    if (fresh->stands_for) return fresh->stands_for;
    PwSlot live = pw_script_run_live_slot(document, slot);
    bool in_use = fresh->origin == PW_MESH_FILE && (fresh->used_by_permanent || fresh->used_by_transient);
    if (live == slot || in_use || fresh->live_geometry || fresh->history.declared_edits) return of;

    const PwProps *declared = document->declared.objects.items[pw_slot_info(document, live)->declaration - 1].declared;
    PwMesh *old = declared ? declared->mesh : NULL;
    if (!can_inherit(pw_document_mesh(old), fresh)) old = pw_props(document, live)->mesh;
    if (!can_inherit(pw_document_mesh(old), fresh)) return of;
    restage_mesh(document, old, of->geometry, of->fields);
    pw_document_offer_geometry(document, old);
    fresh->stands_for = old;
    return old;
}
