#include "scene/document/reload/preview.h"

#include "scene/document/journal.h"
#include "scene/document/reload/script_run.h"
#include "scene/document/slots.h"

static void write_value(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value,
                        PwParts parts) {
    if (property->type == PW_TYPE_OBJECT)
        pw_slot_move(document, slot, value->slot);
    else
        pw_slot_write(document, slot, property, value, parts);
}

static void show_merged(PwDocument *document, PwSlot staged, PwSlot live, const PwProps *declared) {
    PwPropertySet left = pw_props_may_differ(declared, pw_props(document, live));
    pw_set_remove(&left, PW_PROPERTY_DATA); // Lua does that.
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        PwChange change = {.slot = staged, .property = (uint8_t)pw_property_row(property)};
        change.before = pw_document_get(document, staged, property);
        change.after = pw_document_get(document, live, property);
        PwValue old = pw_property_get(property, declared), new = change.before;
        if (property->type == PW_TYPE_OBJECT) {
            new.slot = pw_script_run_lasting_parent(document, staged);
            change.after.slot = pw_script_run_lasting_parent(document, live);
        }
        pw_merge_property(property, live, &change.after, &old, &new);
        change.parts = pw_value_difference(property, &change.after, &new);
        if (!change.parts) continue;
        if (property->type == PW_TYPE_OBJECT && pw_slot_info(document, change.after.slot)->staged_as)
            change.after.slot = pw_slot_info(document, change.after.slot)->staged_as;
        pw_step_note_change(document->run->previews, &change);
        write_value(document, staged, property, &change.after, change.parts);
    }
}

void pw_preview_object(PwDocument *document, PwSlot slot) {
    for (; slot; slot = pw_props(document, slot)->parent) {
        PwSlotInfo *info = pw_slot_info(document, slot);
        PwSlot live = pw_script_run_live_slot(document, slot);
        if (live == slot || info->rebuilds || info->previewed) continue;
        const PwDeclaration *old = &document->declared.objects.items[pw_slot_info(document, live)->declaration - 1];
        if (!old->declared) continue;
        info->previewed = true;
        pw_array_push(&document->run->previewed, slot);
        show_merged(document, slot, live, old->declared);
    }
}

void pw_preview_end(PwDocument *document) {
    PwScriptRun *run = document->run;
    if (!run->previewed.count) return;
    for (size_t i = run->previews->changes.count; i--;) {
        const PwChange *change = &run->previews->changes.items[i];
        const PwProperty *property = &pw_properties[change->property];
        PwValue now = pw_document_get(document, change->slot, property);
        PwParts parts = change->parts & (PwParts)~pw_value_difference(property, &now, &change->after);
        if (parts) write_value(document, change->slot, property, &change->before, parts);
    }
    pw_step_clear(run->previews);
    while (run->previewed.count)
        pw_slot_info(document, run->previewed.items[--run->previewed.count])->previewed = false;
}

static void move_placed_children(PwDocument *document, PwSlot from, PwSlot to) {
    for (PwSlot child = pw_scene_object(document->scene, from)->first_child, next; child; child = next) {
        next = pw_scene_object(document->scene, child)->next;
        if (!pw_slot_info(document, child)->declaration) pw_slot_move(document, child, to);
    }
}

void pw_preview_placed_objects(PwDocument *document) {
    const PwDeclarations *declared = &document->run->declared;
    move_placed_children(document, document->run->parking, 0);
    for (size_t i = 0; i < declared->objects.count; i++) {
        const PwDeclaration *new = &declared->objects.items[i];
        if (new->live && pw_is_attached(document, new->slot)) move_placed_children(document, new->live, new->slot);
    }
}
