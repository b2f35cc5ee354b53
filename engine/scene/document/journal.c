// Writing steps. replay.c reads them.
#include "scene/document/journal.h"

#include "scene/document/slots.h"

#include <assert.h>

PwStep *pw_step_new(PwDocument *document) {
    PwStep *step = pw_alloc(1, sizeof *step);
    *step = (PwStep){.document = document, .next = document->steps};
    if (step->next) step->next->previous = step;
    document->steps = step;
    return step;
}

void pw_change_hold(PwDocument *document, const PwChange *change) {
    const PwProperty *property = &pw_properties[change->property];
    pw_slot_hold(document, change->slot);
    if (property->type == PW_TYPE_OBJECT) {
        pw_slot_hold(document, change->before.slot);
        pw_slot_hold(document, change->after.slot);
    } else if (pw_property_is_shared(property)) {
        pw_retain(change->before.shared);
        pw_retain(change->after.shared);
    }
}

void pw_change_release(PwDocument *document, const PwChange *change) {
    if (change->property == PW_PRESENCE) {
        PwSlots taken = change->taken;
        pw_slots_drop(document, &taken);
    } else if (pw_properties[change->property].type == PW_TYPE_OBJECT) {
        pw_slot_drop(document, change->before.slot);
        pw_slot_drop(document, change->after.slot);
    } else if (pw_property_is_shared(&pw_properties[change->property])) {
        pw_release(change->before.shared);
        pw_release(change->after.shared);
    }
    pw_slot_drop(document, change->slot);
}

void pw_edit_strike(PwEdit *edit) {
    if (!pw_cell_is_value(edit->cell)) pw_release(edit->held);
    edit->cell = PW_NO_CELL;
    edit->held = NULL;
}

static void release_edit(PwEdit *edit) {
    pw_edit_strike(edit);
    pw_release(edit->mesh);
}

static void forget_entries(PwStep *step) {
    pw_paged_map_free(&step->entries);
    step->last_move = step->last_whole_mesh = step->last_shape = 0;
}

void pw_step_clear(PwStep *step) {
    while (step->changes.count) pw_change_release(step->document, &step->changes.items[--step->changes.count]);
    while (step->edits.count) release_edit(&step->edits.items[--step->edits.count]);
    pw_array_free(&step->changes);
    pw_array_free(&step->edits);
    forget_entries(step);
}

void pw_step_free(PwStep *step) {
    if (!step) return;
    pw_step_clear(step);
    if (step->document->recording == step) step->document->recording = NULL;
    if (step->next) step->next->previous = step->previous;
    *(step->previous ? &step->previous->next : &step->document->steps) = step->next;
    free(step);
}

// Coalesces two changes of one property: `earlier` keeps its old value and takes the new value of `later`.
static void extend(PwDocument *document, PwChange *earlier, const PwChange *later) {
    PwChange old = *earlier;
    if (pw_property_is_vector(&pw_properties[later->property])) {
        for (int i = 0; i < 3; i++) {
            if (later->parts >> i & 1) earlier->after.vector.v[i] = later->after.vector.v[i];
            if (!(earlier->parts >> i & 1)) earlier->before.vector.v[i] = later->before.vector.v[i];
        }
    } else {
        earlier->after = later->after;
        if (!earlier->parts) earlier->before = later->before;
    }
    earlier->parts |= later->parts;
    pw_change_hold(document, earlier);
    pw_change_release(document, &old);
}

void pw_step_note_change(PwStep *step, const PwChange *change) {
    bool moves = change->property == PW_PROPERTY_PARENT;
    uint64_t *entry = pw_paged_map_at(&step->entries, pw_change_key(change->slot, change->property), 0);
    if (*entry && (!moves || *entry == step->last_move)) {
        extend(step->document, &step->changes.items[*entry - 1], change);
        return;
    }
    pw_change_hold(step->document, change);
    pw_array_push(&step->changes, *change);
    *entry = step->changes.count;
    if (moves) step->last_move = step->changes.count;
}

void pw_step_note_presence(PwStep *step, PwSlot slot, const PwSlots *taken) {
    PwChange change = {.slot = slot, .property = PW_PRESENCE, .parts = PW_ALL_PARTS, .added = !taken};
    change.taken = (PwSlots){0};
    if (taken) change.taken = (PwSlots){pw_copy(taken->items, taken->count, sizeof slot), taken->count, taken->count};
    for (size_t i = 0; i < change.taken.count; i++) pw_slot_hold(step->document, change.taken.items[i]);
    pw_slot_hold(step->document, slot);
    pw_array_push(&step->changes, change);
    step->last_move = step->changes.count;
}

static bool is_about_field(PwCell cell) {
    return pw_cell_kind(cell) == PW_CELL_FIELD || pw_cell_kind(cell) == PW_CELL_ROWS;
}

// Whether an edit from `first` on needs the geometry or the vertices that it was made in, in order to be undone.
static bool is_relied_on(const PwStep *step, size_t first, const PwEdit *replacement) {
    for (const PwEdit *edit = step->edits.items + first; edit < step->edits.items + step->edits.count; edit++)
        if (edit->mesh == replacement->mesh && (replacement->cell == PW_WHOLE_MESH || !is_about_field(edit->cell)))
            return true;
    return false;
}

// Folds an edit into the latest entry that is about the same thing, if the order of playing allows.
static bool coalesce(PwStep *step, size_t entry, const PwEdit *edit) {
    PwEdit *earlier = &step->edits.items[entry - 1];
    if (earlier->mesh != edit->mesh || earlier->cell == PW_NO_CELL) return false;
    if (is_about_field(edit->cell)) {
        if (entry < step->last_whole_mesh || !is_about_field(earlier->cell)) return false;
        if (pw_cell_kind(earlier->cell) == PW_CELL_FIELD) return true; // It brings back the whole field.
        return earlier->cell == edit->cell && pw_row_log_append(&earlier->rows, edit->rows);
    }
    if (earlier->cell != edit->cell) return false;
    if (!pw_cell_is_value(edit->cell)) return !is_relied_on(step, entry, edit);
    if (entry < step->last_shape) return false;
    earlier->after = edit->after;
    return true;
}

void pw_step_note_edit(PwStep *step, const PwEdit *edit) {
    if (edit->cell == PW_NO_CELL) return;
    uint64_t *entry = pw_paged_map_at(&step->entries, pw_edit_key(edit->mesh, edit->cell), 0);
    if (*entry && coalesce(step, *entry, edit)) return;
    pw_retain(edit->mesh);
    if (!pw_cell_is_value(edit->cell)) pw_retain(edit->held);
    pw_array_push(&step->edits, *edit);
    *entry = step->edits.count;
    if (edit->cell == PW_WHOLE_MESH) step->last_whole_mesh = *entry;
    if (edit->cell == PW_WHOLE_MESH || edit->cell == PW_ALL_VERTICES) step->last_shape = *entry;
}

void pw_step_absorb(PwStep *step, PwStep *later) {
    assert(step->document == later->document);
    for (size_t i = 0; i < later->changes.count; i++) {
        const PwChange *change = &later->changes.items[i];
        if (change->property != PW_PRESENCE)
            pw_step_note_change(step, change);
        else if (change->parts)
            pw_step_note_presence(step, change->slot, change->added ? NULL : &change->taken);
    }
    for (size_t i = 0; i < later->edits.count; i++) pw_step_note_edit(step, &later->edits.items[i]);
    pw_step_clear(later);
}

static bool has_effect(const PwChange *change) {
    if (change->property == PW_PRESENCE) return change->parts;
    return pw_value_difference(&pw_properties[change->property], &change->before, &change->after) & change->parts;
}

static bool edit_has_effect(const PwEdit *edit) {
    if (pw_cell_is_value(edit->cell)) return edit->before != edit->after;
    return pw_cell_kind(edit->cell) == PW_CELL_ROWS ? pw_row_log_has_effect(edit->rows) : edit->cell != PW_NO_CELL;
}

// Whether all that the step touches are objects that it adds and then removes again.
static bool leaves_no_trace(const PwStep *step) {
    PwMap added = {0};
    bool traceless = true;
    for (size_t i = 0; traceless && i < step->changes.count; i++) {
        const PwChange *change = &step->changes.items[i];
        if (!has_effect(change)) continue;
        if (change->added) pw_map_at(&added, change->slot, 1);
        traceless = pw_map_get(&added, change->slot) && !pw_is_attached(step->document, change->slot);
    }
    pw_map_free(&added);
    return traceless;
}

void pw_step_trim(PwStep *step) {
    size_t kept = 0;
    for (size_t i = 0; i < step->changes.count; i++) {
        const PwChange *change = &step->changes.items[i];
        if (has_effect(change))
            step->changes.items[kept++] = *change;
        else
            pw_change_release(step->document, change);
    }
    step->changes.count = kept;
    kept = 0;
    for (size_t i = 0; i < step->edits.count; i++) {
        PwEdit *edit = &step->edits.items[i];
        if (edit_has_effect(edit) && !pw_mesh_is_transient(edit->mesh))
            step->edits.items[kept++] = *edit;
        else
            release_edit(edit);
    }
    step->edits.count = kept;
    forget_entries(step);
}

void pw_step_finish(PwStep *step) {
    if (leaves_no_trace(step))
        for (size_t i = 0; i < step->changes.count; i++) step->changes.items[i].parts = 0;
    pw_step_trim(step);
    pw_array_shrink(&step->changes);
    pw_array_shrink(&step->edits);
    for (size_t i = 0; i < step->edits.count; i++)
        if (pw_cell_kind(step->edits.items[i].cell) == PW_CELL_ROWS) pw_row_log_shrink(step->edits.items[i].rows);
}
