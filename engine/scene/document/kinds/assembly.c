#include "scene/document/kinds/assembly.h"

#include "scene/document/meshes.h"
#include "scene/document/reload/script_run.h"

static void destroy_assembly(void *value) {
    PwAssembly *assembly = value;
    for (size_t i = 0; i < assembly->parts.count; i++) {
        pw_release(assembly->parts.items[i].name);
        pw_declaration_forget_values(&assembly->declared.objects.items[i]);
    }
    for (size_t i = 0; i < assembly->declared.meshes.count; i++) pw_release(assembly->declared.meshes.items[i]);
    pw_array_free(&assembly->declared.objects);
    pw_array_free(&assembly->declared.meshes);
    pw_array_free(&assembly->parts);
    pw_array_free(&assembly->changed);
}

PwAssembly *pw_assembly_new(void) { return pw_shared_new(sizeof(PwAssembly), destroy_assembly); }

void pw_assembly_add(const PwDocument *document, PwAssembly *assembly, PwDeclaration declaration, PwString *name,
                     PwSlot parent) {
    uint32_t generation = pw_slot_info(document, declaration.slot)->generation;
    pw_array_push(&assembly->declared.objects, declaration);
    pw_array_push(&assembly->parts, (PwPart){.name = pw_retain(name), .parent = parent, .generation = generation});
}

PwSlot pw_assembly_slot(const PwDocument *document, const PwAssembly *assembly, size_t index) {
    PwObjectId id = {assembly->declared.objects.items[index].slot, assembly->parts.items[index].generation};
    return pw_document_resolve(document, id);
}

static void join(PwDocument *document, PwSlot slot, PwAssembly *assembly, uint32_t index) {
    PwSlotInfo *info = pw_slot_info(document, slot);
    PwAssembly *before = info->assembly;
    info->assembly = pw_retain(assembly);
    info->part = index;
    pw_release(before);
}

void pw_assembly_install(PwDocument *document, PwAssembly *assembly) {
    for (uint32_t i = 0; i < assembly->parts.count; i++) {
        PwSlot slot = pw_assembly_slot(document, assembly, i);
        if (slot) join(document, slot, assembly, i);
    }
}

void pw_assembly_hand_over(PwDocument *document, PwSlot staged, PwSlot live) {
    const PwSlotInfo *info = pw_slot_info(document, staged);
    if (info->assembly) pw_document_keep_declared(document, staged); // The live object's values may be others.
    join(document, live, info->assembly, info->part);
}

PwSlot pw_assembly_root(const PwDocument *document, PwSlot slot) {
    const PwSlotInfo *info = pw_slot_info(document, slot);
    if (!info->assembly) return slot;
    for (uint32_t i = 0; i < info->part; i++) {
        if (i + info->assembly->parts.items[i].inner_count < info->part) continue;
        PwSlot outer = pw_assembly_slot(document, info->assembly, i);
        if (pw_is_attached(document, outer) && outer && pw_slot_info(document, outer)->assembly == info->assembly)
            return outer;
    }
    return slot;
}

bool pw_assembly_has_mesh_edits(const PwDocument *document, PwSlot root) {
    const PwAssembly *assembly = pw_slot_info(document, root)->assembly;
    for (size_t i = 0; assembly && i < assembly->parts.count; i++) {
        PwSlot slot = pw_assembly_slot(document, assembly, i);
        if (slot && pw_mesh_has_edits(pw_props(document, slot)->mesh)) return true;
        if (assembly->changed.count && pw_set_has(&assembly->changed.items[i], PW_PROPERTY_MESH)) return true;
    }
    return false;
}

PwParts pw_changed_parts(const PwPropertySet *changed, const PwProperty *property) {
    if (pw_set_has(changed, pw_property_row(property))) return PW_ALL_PARTS;
    PwParts parts = 0;
    for (int axis = 0; property == &pw_properties[PW_PROPERTY_POSITION] && axis < 3; axis++)
        parts |= (PwParts)(pw_set_has(changed, PW_PROPERTY_X + axis) << axis);
    return parts;
}

static PwPropertySet changes_of(const PwDocument *document, const PwAssembly *assembly, size_t index, PwSlot slot) {
    PwPropertySet changed = assembly->changed.count ? assembly->changed.items[index] : (PwPropertySet){0};
    const PwProps *declared = assembly->declared.objects.items[index].declared;
    PwProps live = *pw_props(document, slot);
    live.parent = pw_script_run_lasting_parent(document, slot);
    if (pw_mesh_has_edits(live.mesh)) pw_set_add(&changed, PW_PROPERTY_MESH);
    PwPropertySet left = declared ? pw_props_may_differ(declared, &live) : (PwPropertySet){0};
    pw_set_remove(&left, PW_PROPERTY_DATA);
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        PwValue before = pw_property_get(property, declared), now = pw_property_get(property, &live);
        PwParts parts = pw_redeclared_parts(property, pw_script_run_live_slot(document, slot), &before, &now);
        if (parts && property != &pw_properties[PW_PROPERTY_POSITION]) pw_set_add(&changed, pw_property_row(property));
        for (int axis = 0; property == &pw_properties[PW_PROPERTY_POSITION] && axis < 3; axis++)
            if (parts >> axis & 1) pw_set_add(&changed, PW_PROPERTY_X + axis);
    }
    return changed;
}

void pw_assembly_describe(const PwDocument *document, PwSlot root, PwPartRecords *records) {
    const PwSlotInfo *info = pw_slot_info(document, root);
    const PwAssembly *assembly = info->assembly;
    if (!assembly || assembly->is_guess) return;
    PwMap places = {0};
    for (size_t i = info->part; i <= info->part + assembly->parts.items[info->part].inner_count; i++) {
        const PwPart *part = &assembly->parts.items[i];
        const PwDeclaration *declaration = &assembly->declared.objects.items[i];
        PwSlot slot = pw_assembly_slot(document, assembly, i);
        PwPartRecord record = {.name = part->name, .inner_count = part->inner_count};
        record.parent = (uint32_t)pw_map_get(&places, part->parent);
        record.left_out = !declaration->present;
        if (slot && pw_is_attached(document, slot)) {
            record.slot = slot;
            record.changed = changes_of(document, assembly, i, slot);
        }
        pw_array_push(records, record);
        if (declaration->slot) *pw_map_at(&places, declaration->slot, 0) = records->count;
    }
    pw_map_free(&places);
}

static void assume_part(const PwDocument *document, PwAssembly *assembly, const PwPartRecord *record, PwSlot parent) {
    PwDeclaration declaration = {.slot = pw_script_run_live_slot(document, record->slot), .present = !record->left_out};
    // The arguments of its pw.add are not known, so unnamed parts are matched by their order.
    if (assembly->parts.count) declaration.group = pw_matcher_group(pw_name_fingerprint(record->name), parent);
    pw_assembly_add(document, assembly, declaration, record->name, parent);
    assembly->parts.items[assembly->parts.count - 1].inner_count = record->inner_count;
    pw_array_push(&assembly->changed, record->changed);
}

static void assume_family(const PwDocument *document, PwAssembly *assembly, PwSlot root) {
    PwSlots family = {0};
    pw_array_push(&family, root);
    for (size_t i = 0; i < family.count; i++) {
        PwSlot slot = family.items[i];
        const PwProps *props = pw_props(document, slot);
        // Another instance among them stays as it is, with its own parts.
        if (i && pw_slot_info(document, slot)->assembly) continue;
        PwPartRecord record = {.slot = slot, .name = props->name, .changed = pw_tracked_properties()};
        assume_part(document, assembly, &record, pw_script_run_lasting_parent(document, slot));
        pw_document_list_children(document, slot, &family);
    }
    pw_array_free(&family);
    assembly->is_guess = true;
}

PwAssembly *pw_assembly_assume(const PwDocument *document, PwSlot root, const PwPartRecords *records) {
    PwAssembly *assembly = pw_assembly_new();
    if (!records->count) assume_family(document, assembly, root);
    for (size_t i = 0; i < records->count; i++) {
        PwPartRecord record = records->items[i];
        record.inner_count = PW_MIN(record.inner_count, (uint32_t)(records->count - 1 - i));
        PwSlot parent = record.slot ? pw_script_run_lasting_parent(document, record.slot) : 0;
        if (record.parent && record.parent <= i) parent = assembly->declared.objects.items[record.parent - 1].slot;
        assume_part(document, assembly, &record, parent);
    }
    assembly->parts.items[0].inner_count = (uint32_t)assembly->parts.count - 1;
    return assembly;
}
