#include "scene/document/reload/revision.h"

#include "scene/document/slots.h"

void pw_revise_property(PwRevision *revision, PwSlot slot, uint8_t property, PwParts parts) {
    *pw_map_at(&revision->changes, pw_change_key(slot, property), 0) |= parts;
}

void pw_revise_cell(PwRevision *revision, const PwMesh *mesh, PwCell cell) {
    pw_map_at(&revision->edits, pw_edit_key(mesh, cell), true);
}

void pw_revise_step(PwRevision *revision, const PwStep *step) {
    for (const PwChange *change = step->changes.items; change < step->changes.items + step->changes.count; change++)
        pw_revise_property(revision, change->slot, change->property, change->parts);
    for (const PwEdit *edit = step->edits.items; edit < step->edits.items + step->edits.count; edit++)
        pw_revise_cell(revision, edit->mesh, edit->cell);
}

static bool has_taken(const PwChange *change, PwSlot slot) {
    for (size_t i = 0; change->property == PW_PRESENCE && i < change->taken.count; i++)
        if (change->taken.items[i] == slot) return true;
    return false;
}

void pw_remove_along(PwDocument *document, PwSlot slot, PwSlot parent) {
    if (!pw_is_attached(document, slot)) return;
    PwSlots taken = pw_slot_take_out(document, slot);
    for (PwStep *step = document->steps; step; step = step->next) {
        for (PwChange *change = step->changes.items; change < step->changes.items + step->changes.count; change++) {
            for (size_t i = 0, count = has_taken(change, parent) ? taken.count : 0; i < count; i++) {
                pw_slot_hold(document, taken.items[i]);
                pw_array_push(&change->taken, taken.items[i]);
            }
        }
    }
    pw_slots_drop(document, &taken);
}

// Whether the change is to an object that the script no longer declares. Its removal still counts if it took other
// objects along, since undo can bring those back.
static bool is_obsolete(const PwDocument *document, const PwChange *change) {
    const PwSlotInfo *info = pw_slot_info(document, change->slot);
    return info->removed_by_script && !info->declaration &&
           (change->property != PW_PRESENCE || change->taken.count <= 1);
}

static void strike(const PwRevision *revision, PwStep *step) {
    for (PwChange *change = step->changes.items; change < step->changes.items + step->changes.count; change++) {
        change->parts &= (PwParts)~pw_map_get(&revision->changes, pw_change_key(change->slot, change->property));
        if (is_obsolete(step->document, change)) change->parts = 0;
    }
    for (PwEdit *edit = step->edits.items; revision->edits.count && edit < step->edits.items + step->edits.count;
         edit++) {
        if (!pw_map_get(&revision->edits, pw_edit_key(edit->mesh, edit->cell)) &&
            !pw_map_get(&revision->edits, pw_edit_key(edit->mesh, PW_WHOLE_MESH)))
            continue;
        pw_edit_strike(edit);
    }
    pw_step_trim(step);
}

void pw_revision_apply(PwRevision *revision, PwDocument *document) {
    for (PwStep *step = document->steps; step; step = step->next) strike(revision, step);
    pw_map_free(&revision->changes);
    pw_map_free(&revision->edits);
}
