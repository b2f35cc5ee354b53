// What a step keeps in use: its entries, and the values that undoing it would bring back.
#include "scene/document/journal.h"

enum { LARGE = 64 << 10 }; // Bytes, from which a value is listed by itself, so that it is counted only once.

static void charge(PwStepCost *cost, const PwShared *value, size_t bytes) {
    if (bytes < LARGE)
        cost->bytes += bytes / PW_MAX(value->references / 2, 1); // Two steps hold a value that came and went.
    else
        pw_map_at(&cost->large, value->serial, bytes);
}

static void charge_geometry(PwStepCost *cost, const PwGeometry *geometry) {
    enum { VERTEX_BYTES = 32, TRIANGLE_BYTES = 32 }; // With what is derived from them.
    size_t bytes =
        geometry->data.vertex_count * (size_t)VERTEX_BYTES + geometry->triangle_count * (size_t)TRIANGLE_BYTES;
    charge(cost, &geometry->shared, sizeof *geometry + bytes);
}

static void charge_field(PwStepCost *cost, const PwField *field) {
    charge(cost, &field->numbers->shared, pw_numbers_size(field->numbers));
}

static void charge_mesh(PwStepCost *cost, const PwMesh *mesh) {
    charge_geometry(cost, mesh->geometry);
    for (uint32_t i = 0; i < pw_fields_count(mesh->fields); i++) charge_field(cost, mesh->fields->items[i]);
}

static void charge_value(PwStepCost *cost, PwPropertyType type, const void *value) {
    if (!value) return;
    const PwImage *image = value;
    if (type == PW_TYPE_MESH && pw_document_mesh(value)->origin != PW_MESH_BUILTIN)
        charge_mesh(cost, value);
    else if (type == PW_TYPE_STRING)
        charge(cost, value, ((const PwString *)value)->length);
    else if (type == PW_TYPE_DATA || type == PW_TYPE_TOOLTIP)
        charge(cost, value, ((const PwOpaque *)value)->size);
    else if (pw_type_is_spec(type))
        charge(cost, value, ((const PwSpec *)value)->size);
    else if (type == PW_TYPE_UNIFORMS)
        charge(cost, value, ((const PwUniforms *)value)->count * sizeof(struct PwUniform));
    else if (type == PW_TYPE_TEXTURE)
        charge(cost, value, (size_t)image->width * image->height * 4 + (image->encoded ? image->encoded->length : 0));
}

static void charge_object(PwStepCost *cost, const PwProps *props) {
    cost->bytes += sizeof(PwObject) + sizeof(PwPlacement) + sizeof(PwSlotInfo);
    charge_value(cost, PW_TYPE_MESH, props->mesh);
    charge_value(cost, PW_TYPE_TEXTURE, props->texture);
    charge_value(cost, PW_TYPE_STRING, props->text);
    charge_value(cost, PW_TYPE_UNIFORMS, props->uniforms);
    charge_value(cost, PW_TYPE_INSTANCES, pw_rare(props)->instances);
    charge_value(cost, PW_TYPE_DATA, props->data);
}

static void charge_edit(PwStepCost *cost, const PwEdit *edit) {
    if (edit->cell == PW_WHOLE_MESH)
        charge_geometry(cost, edit->other);
    else if (edit->cell == PW_ALL_VERTICES)
        cost->bytes += pw_vertices_size(edit->vertices);
    else if (pw_cell_kind(edit->cell) == PW_CELL_ROWS)
        cost->bytes += pw_row_log_size(edit->rows);
    else if (pw_cell_kind(edit->cell) == PW_CELL_FIELD && edit->field)
        charge_field(cost, edit->field);
}

// A value that an object shows stays in memory with or without the step, so the step is not charged for it.
static void waive_shown(PwMap *large, const PwDocument *document) {
    for (PwSlot slot = 1; large->count && slot < document->slot_infos.count; slot++) {
        if (!pw_is_attached(document, slot)) continue;
        const PwProps *props = pw_props(document, slot);
        if (props->mesh) pw_map_remove(large, props->mesh->geometry->shared.serial);
        for (uint32_t i = 0; props->mesh && i < pw_fields_count(props->mesh->fields); i++)
            pw_map_remove(large, props->mesh->fields->items[i]->numbers->shared.serial);
        if (props->texture) pw_map_remove(large, props->texture->shared.serial);
    }
}

PwStepCost pw_step_cost(const PwStep *step) {
    PwStepCost cost = {.bytes = step->changes.capacity * sizeof(PwChange) + step->edits.capacity * sizeof(PwEdit)};
    for (size_t i = 0; i < step->changes.count; i++) {
        const PwChange *change = &step->changes.items[i];
        if (change->property == PW_PRESENCE)
            for (size_t k = 0; k < change->taken.count; k++)
                charge_object(&cost, pw_props(step->document, change->taken.items[k]));
        else if (pw_property_is_shared(&pw_properties[change->property]))
            charge_value(&cost, pw_properties[change->property].type, change->before.shared);
    }
    for (size_t i = 0; i < step->edits.count; i++) charge_edit(&cost, &step->edits.items[i]);
    waive_shown(&cost.large, step->document);
    return cost;
}
