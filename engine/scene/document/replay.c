// Reading steps: playing them, and what they cover.
#include "scene/document/journal.h"
#include "scene/document/slots.h"

static void put_back(PwDocument *document, PwSlots *taken) {
    for (size_t i = 0; i < taken->count; i++) {
        PwSlot slot = taken->items[i];
        if (pw_is_attached(document, slot) || pw_slot_info(document, slot)->removed_by_script) continue;
        if (!pw_is_attached(document, pw_props(document, slot)->parent)) pw_document_keep_declared(document, slot);
        pw_slot_attach(document, slot);
    }
    pw_slots_drop(document, taken);
}

static void play_change(PwDocument *document, PwChange *change, bool forwards) {
    if (!change->parts) return;
    if (change->property != PW_PRESENCE) {
        PwError err; // Other code has since made this parent a descendant: the object stays where it is.
        pw_document_set(document, change->slot, &pw_properties[change->property],
                        forwards ? &change->after : &change->before, change->parts, &err);
    } else if (change->added == forwards) {
        put_back(document, &change->taken);
    } else if (pw_is_attached(document, change->slot)) {
        PwSlots taken = pw_slot_take_out(document, change->slot);
        pw_slots_drop(document, &change->taken);
        change->taken = taken;
    }
}

static void play_vertices(PwDocument *document, PwEdit *edit) {
    if (edit->vertices->data.vertex_count != edit->mesh->geometry->data.vertex_count) return;
    PwVertices *vertices = pw_vertices_copy(edit->vertices); // Another step may hold them too.
    pw_document_swap_vertices(document, edit->mesh, vertices);
    pw_release(edit->vertices);
    edit->vertices = vertices;
}

static void play_field(PwDocument *document, PwEdit *edit, bool forwards) {
    PwMesh *mesh = edit->mesh;
    PwDomain domain = (PwDomain)pw_cell_index(edit->cell);
    const char *name = document->symbols.items[pw_cell_column(edit->cell)]->chars;
    pw_document_note_field(document, mesh, domain, name);
    if (pw_cell_kind(edit->cell) == PW_CELL_ROWS) {
        pw_row_log_play(edit->rows, mesh, domain, name, forwards);
        return;
    }
    if (edit->field && edit->field->numbers->count != pw_mesh_data_count(&mesh->geometry->data, domain)) return;
    PwField *in_use = pw_retain(pw_mesh_field(mesh, domain, name));
    if (in_use) edit->place = pw_fields_index(mesh->fields, domain, name);
    if (edit->field)
        pw_fields_place(&mesh->fields, edit->field, edit->place);
    else
        pw_fields_put(&mesh->fields, domain, name, NULL);
    pw_mesh_note_data(mesh, domain, NULL);
    pw_release(edit->field);
    edit->field = in_use;
}

static void play_edit(PwDocument *document, PwEdit *edit, bool forwards) {
    if (edit->cell == PW_WHOLE_MESH) {
        PwGeometry *in_use = pw_retain(edit->mesh->geometry);
        pw_document_replace_geometry(document, edit->mesh, edit->other);
        pw_release(edit->other);
        edit->other = in_use;
    } else if (edit->cell == PW_ALL_VERTICES) {
        play_vertices(document, edit);
    } else if (pw_cell_is_value(edit->cell)) {
        pw_document_set_cell(document, edit->mesh, edit->cell, forwards ? edit->after : edit->before);
    } else if (edit->cell != PW_NO_CELL) {
        play_field(document, edit, forwards);
    }
}

void pw_step_play(PwStep *step, bool forwards) {
    PwDocument *document = step->document;
    PwStep *recording = document->recording;
    document->recording = NULL;
    for (size_t count = step->changes.count, i = 0; i < count; i++)
        play_change(document, &step->changes.items[forwards ? i : count - 1 - i], forwards);
    for (size_t count = step->edits.count, i = 0; i < count; i++)
        play_edit(document, &step->edits.items[forwards ? i : count - 1 - i], forwards);
    document->recording = recording;
}

static void add_users_of_meshes(const PwStep *step, PwSlots *slots) {
    const PwDocument *document = step->document;
    PwMap meshes = {0};
    const PwEdit *edits = step->edits.items;
    for (size_t i = 0; i < step->edits.count; i++)
        if (!i || edits[i].mesh != edits[i - 1].mesh) pw_map_at(&meshes, (uintptr_t)edits[i].mesh, 1);
    for (PwSlot slot = 1; meshes.count && slot < document->slot_infos.count; slot++)
        if (pw_is_attached(document, slot) && pw_map_get(&meshes, (uintptr_t)pw_props(document, slot)->mesh))
            pw_array_push(slots, slot);
    pw_map_free(&meshes);
}

PwSlots pw_step_objects(const PwStep *step) {
    PwSlots slots = {0};
    for (size_t i = 0; i < step->changes.count; i++) {
        const PwChange *change = &step->changes.items[i];
        if (!slots.count || slots.items[slots.count - 1] != change->slot) pw_array_push(&slots, change->slot);
        for (size_t k = 1; change->property == PW_PRESENCE && k < change->taken.count; k++)
            if (!pw_document_is_transient(step->document, change->taken.items[k]))
                pw_array_push(&slots, change->taken.items[k]);
    }
    add_users_of_meshes(step, &slots);
    pw_document_sort(step->document, &slots);
    size_t kept = 0;
    for (size_t i = 0; i < slots.count; i++)
        if (!kept || slots.items[kept - 1] != slots.items[i]) slots.items[kept++] = slots.items[i];
    slots.count = kept;
    return slots;
}
