// Staging what a run declares, and giving it the objects and meshes that the last run had.
#include "base/hash.h"
#include "scene/document/meshes.h"
#include "scene/document/reload/script_run.h"
#include "scene/document/slots.h"

uint64_t pw_name_fingerprint(PwString *name) {
    return pw_value_fingerprint(&pw_properties[PW_PROPERTY_NAME], &(PwValue){.shared = name});
}

PwRequest pw_request_of(const PwProps *props, PwPropertySet given) {
    PwRequest request = {.name = pw_name_fingerprint(props->name),
                         .arguments = props->mesh ? pw_document_mesh(props->mesh)->source : 0};
    pw_set_remove(&given, PW_PROPERTY_NAME);
    pw_set_remove(&given, PW_PROPERTY_PARENT);
    pw_set_remove(&given, PW_PROPERTY_MESH);
    for (const PwProperty *property; (property = pw_set_take(&given));) {
        PwValue value = pw_property_get(property, props);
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
    PwRequest request = pw_request_of(pw_props(document, slot), *given);
    PwSlot parent = pw_props(document, slot)->parent;
    request.parent_staged = pw_slot_info(document, parent)->staged;
    request.parent = request.parent_staged ? pw_slot_info(document, parent)->declaration - 1 : parent;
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

PwMesh *pw_script_run_declare_mesh(PwDocument *document, PwMesh *fresh) {
    PwScriptRun *run = document->run;
    bool is_scripts = pw_document_mesh(fresh)->origin == PW_MESH_SCRIPT;
    PwMesh *old = is_scripts ? pw_take_mesh(&run->meshes_by_source, &document->declared, fresh) : NULL;
    if (old) pw_restage_mesh(document, old, fresh->geometry, fresh->fields);
    pw_declare_mesh(&run->declared, old ? old : fresh);
    return old ? old : fresh;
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
    if (!pw_mesh_can_stand_for(old, of)) old = pw_props(document, live)->mesh;
    if (!pw_mesh_can_stand_for(old, of)) return of;
    pw_restage_mesh(document, old, of->geometry, of->fields);
    pw_declare_mesh(&document->run->declared, old);
    pw_document_offer_geometry(document, old);
    fresh->stands_for = old;
    return old;
}
