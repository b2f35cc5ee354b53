#include "scene/document/document.h"

#include "base/hash.h"
#include "scene/document/journal.h"
#include "scene/document/kinds/rebuild.h"
#include "scene/document/meshes.h"
#include "scene/document/names.h"
#include "scene/document/reload/script_run.h"
#include "scene/document/slots.h"

#include <assert.h>

PwDocument *pw_document_new(PwScene *scene) {
    PwDocument *document = pw_alloc(1, sizeof *document);
    *document = (PwDocument){.scene = scene, .rebuilds = pw_alloc(1, sizeof(PwRebuilds))};
    pw_array_push(&document->slot_infos, (PwSlotInfo){0});
    pw_document_symbol(document, "?", 1); // So that a zeroed PwScriptLine is valid.
    pw_meshes_init(document);
    pw_views_reset(&document->views, scene);
    return document;
}

void pw_document_reset(PwDocument *document) {
    while (document->rebuilds->current) pw_rebuild_abort(document);
    if (document->run) pw_script_run_abort(document);
    pw_rebuilds_commit(document);
    document->recording = NULL;
    pw_names_forget(document);
    for (PwStep *step = document->steps; step; step = step->next) pw_step_clear(step);
    pw_declarations_free(document, &document->declared);
    for (PwSlot slot = 1; slot < document->slot_infos.count; slot++) pw_script_run_pin(document, slot, false);
    for (PwSlot root; (root = pw_scene_object(document->scene, 0)->last_child);) pw_slot_discard(document, root);
    document->first_order = 0;
    document->repeating = false;
    document->undeclared = false;
    pw_views_reset(&document->views, document->scene);
}

void pw_document_free(PwDocument *document) {
    pw_document_reset(document);
    assert(!document->steps);
    pw_meshes_free(document);
    pw_views_free(&document->views);
    for (size_t i = 0; i < document->symbols.count; i++) pw_release(document->symbols.items[i]);
    pw_array_free(&document->symbols);
    pw_map_free(&document->symbol_numbers);
    pw_array_free(&document->slot_infos);
    free(document->rebuilds);
    free(document);
}

uint32_t pw_document_symbol(PwDocument *document, const char *text, size_t length) {
    uint64_t number = *pw_map_at(&document->symbol_numbers, pw_hash_bytes(0, text, length), document->symbols.count);
    if (number == document->symbols.count) pw_array_push(&document->symbols, pw_string_new(text, length));
    return (uint32_t)number;
}

PwObjectId pw_document_id(const PwDocument *document, PwSlot slot) {
    slot = pw_script_run_live_slot(document, slot);
    return (PwObjectId){slot, pw_slot_info(document, slot)->generation};
}

bool pw_document_is_transient(const PwDocument *document, PwSlot slot) {
    PwSlot parking = document->run ? document->run->parking : 0;
    for (; slot && slot != parking; slot = pw_props(document, slot)->parent)
        if (pw_props(document, slot)->transient || pw_props(document, slot)->overlay) return true;
    return false;
}

bool pw_document_is_listed(const PwDocument *document, PwSlot slot) {
    for (; slot; slot = pw_props(document, slot)->parent)
        if (pw_props(document, slot)->overlay) return false;
    return true;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = ((const PwMapEntry *)a)->key, second = ((const PwMapEntry *)b)->key;
    return (first > second) - (first < second);
}

void pw_document_sort(const PwDocument *document, PwSlots *slots) {
    const PwObject *objects = document->scene->objects.items;
    size_t sorted = 1;
    while (sorted < slots->count && objects[slots->items[sorted - 1]].order < objects[slots->items[sorted]].order)
        sorted++;
    if (sorted >= slots->count) return;
    PwMapEntry *pairs = pw_alloc(slots->count, sizeof *pairs);
    for (size_t i = 0; i < slots->count; i++) pairs[i] = (PwMapEntry){objects[slots->items[i]].order, slots->items[i]};
    qsort(pairs, slots->count, sizeof *pairs, compare_keys);
    for (size_t i = 0; i < slots->count; i++) slots->items[i] = (PwSlot)pairs[i].value;
    free(pairs);
}

void pw_document_list_children(const PwDocument *document, PwSlot slot, PwSlots *list) {
    PwSlot child = pw_scene_object(document->scene, slot)->first_child;
    if (!child || (pw_slot_info(document, slot)->rebuilds && pw_rebuild_list_children(document, slot, list))) return;
    bool in_tool = false; // Overlays are listed only as the children of other overlays.
    for (PwSlot above = slot; above; above = pw_script_run_outer_parent(document, above))
        in_tool |= pw_props(document, above)->overlay;
    size_t before = list->count;
    for (; child; child = pw_scene_object(document->scene, child)->next)
        if (in_tool || !pw_props(document, child)->overlay) pw_array_push(list, child);
    if (list->count > before) pw_document_sort(document, &(PwSlots){list->items + before, list->count - before, 0});
}

static int depth_of(const PwDocument *document, PwSlot slot) {
    int count = 0;
    for (; slot; slot = pw_props(document, slot)->parent) count++;
    return count;
}

// How many generations there are under an object.
static int height_of(const PwScene *scene, PwSlot root) {
    int height = 0, depth = 0;
    for (PwSlot slot = root, next; (next = pw_scene_next(scene, root, slot)); slot = next) {
        for (; slot != pw_scene_object(scene, next)->props.parent; slot = pw_scene_object(scene, slot)->props.parent)
            depth--;
        depth++;
        height = PW_MAX(height, depth);
    }
    return height;
}

// `slot` is 0 for a new object.
static bool check_depth(const PwDocument *document, PwSlot slot, PwSlot parent, PwError *err) {
    int depth = depth_of(document, parent);
    if (slot && pw_scene_object(document->scene, slot)->first_child && depth >= depth_of(document, slot))
        depth += height_of(document->scene, slot);
    return depth <= PW_MAX_DEPTH || pw_fail(err, "an object can have at most %d ancestors", PW_MAX_DEPTH);
}

static PwSlot add_new(PwDocument *document, const PwProps *props, const PwPropertySet *given, PwError *err) {
    PwSlot slot = pw_slot_create(document, props, err);
    if (!slot) return 0;
    pw_slot_info(document, slot)->preview = props->transient;
    pw_slot_hold(document, props->parent);
    if (pw_script_run_declares(document))
        pw_script_run_declare(document, slot, given);
    else if (document->run && pw_rebuild_current(document))
        pw_step_note_presence(document->run->live_changes, slot, NULL);
    pw_slot_attach(document, slot);
    if (document->recording && !pw_document_is_transient(document, slot))
        pw_step_note_presence(document->recording, slot, NULL);
    pw_slot_drop(document, slot);
    return slot;
}

PwSlot pw_document_add(PwDocument *document, PwProps *props, const PwPropertySet *given, PwScriptLine source,
                       PwError *err) {
    if (!check_depth(document, 0, props->parent, err)) return 0;
    bool is_part = pw_rebuild_current(document);
    PwSlot slot = is_part ? pw_rebuild_claim(document, props, given) : 0;
    if (!slot) slot = add_new(document, props, given, err);
    if (is_part) pw_rebuild_note(document, slot);
    if (!slot) return 0;
    *props = *pw_props_defaults();
    pw_slot_info(document, slot)->source = source;
    pw_mesh_note_use(pw_props(document, slot)->mesh, pw_document_is_transient(document, slot));
    return slot;
}

// A failed run puts back only what was there before it.
static bool is_older_than_run(const PwDocument *document, PwSlot slot) {
    return !pw_slot_info(document, slot)->staged &&
           pw_scene_object(document->scene, slot)->order <= document->run->last_order;
}

void pw_document_remove(PwDocument *document, PwSlot slot) {
    assert(slot);
    if (pw_slot_info(document, slot)->rebuilds && pw_rebuild_has_borrowed(document, slot)) {
        pw_slot_discard(document, slot);
        return;
    }
    bool transient = pw_document_is_transient(document, slot), any_live = false;
    PwSlots taken = pw_slot_take_out(document, slot);
    if (document->recording && !transient) pw_step_note_presence(document->recording, slot, &taken);
    for (size_t i = 0; document->run && i < taken.count; i++) any_live |= is_older_than_run(document, taken.items[i]);
    if (any_live) pw_step_note_presence(document->run->live_changes, slot, &taken);
    pw_slots_drop(document, &taken);
}

static void keep_values(const PwDocument *document, PwSlot slot, PwDeclaration *declaration) {
    if (declaration->declared) return;
    PwProps values = pw_props_copy(pw_props(document, slot));
    values.parent = pw_script_run_lasting_parent(document, slot);
    declaration->declared = pw_copy(&values, 1, sizeof values);
}

void pw_document_keep_declared(PwDocument *document, PwSlot slot) {
    const PwSlotInfo *info = pw_slot_info(document, slot);
    if (info->rebuilds) return;
    if (info->assembly) keep_values(document, slot, &info->assembly->declared.objects.items[info->part]);
    if (!info->declaration || info->staged) return;
    PwDeclaration *declaration = &document->declared.objects.items[info->declaration - 1];
    if (declaration->group) keep_values(document, slot, declaration);
}

// A preview that stops being transient is, as far as undo goes, added at that moment.
static void make_permanent(PwDocument *document, PwSlot root, const PwProperty *cause) {
    for (PwSlot slot = root; slot; slot = pw_scene_next(document->scene, root, slot))
        pw_mesh_note_use(pw_props(document, slot)->mesh, pw_document_is_transient(document, slot));
    PwSlotInfo *info = pw_slot_info(document, root);
    bool added = info->preview && cause->type == PW_TYPE_BOOLEAN;
    info->preview = false;
    if (added && document->recording) pw_step_note_presence(document->recording, root, NULL);
}

static bool write(PwDocument *document, const PwChange *change) {
    const PwProperty *property = &pw_properties[change->property];
    if (property->type == PW_TYPE_OBJECT) return pw_slot_move(document, change->slot, change->after.slot);
    pw_slot_write(document, change->slot, property, &change->after, change->parts);
    return true;
}

// Writes a change that undo, or the rollback of the run in progress, may have to know of.
static bool write_and_note(PwDocument *document, const PwChange *change) {
    const PwProperty *property = &pw_properties[change->property];
    PwSlot slot = change->slot;
    bool was_transient = pw_document_is_transient(document, slot), was_preview = pw_slot_info(document, slot)->preview;
    pw_change_hold(document, change);
    bool written = write(document, change);
    if (written) {
        bool is_transient = pw_document_is_transient(document, slot);
        if (was_transient && !is_transient) make_permanent(document, slot, property);
        if (property->type == PW_TYPE_MESH) pw_mesh_note_use(change->after.shared, is_transient);
        bool undoable = !was_transient || (!is_transient && !(was_preview && property->type == PW_TYPE_BOOLEAN));
        bool is_declaration = pw_slot_info(document, slot)->rebuilds;
        if (document->recording && undoable && !is_declaration) pw_step_note_change(document->recording, change);
        if (document->run && !pw_slot_info(document, slot)->staged && !is_declaration)
            pw_step_note_change(document->run->live_changes, change);
    }
    pw_change_release(document, change);
    return written;
}

bool pw_document_set(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value, PwParts parts,
                     PwError *err) {
    assert(slot && !property->part_of_position);
    PwChange change = {.slot = slot, .property = (uint8_t)pw_property_row(property), .parts = parts};
    change.before = pw_document_get(document, slot, property);
    change.after = *value;
    if (property->untracked) {
        // No merge will carry it over, so it goes to the live object at once.
        pw_slot_write(document, pw_script_run_live_slot(document, slot), property, value, parts);
        return write(document, &change);
    }
    if (!(pw_value_difference(property, &change.before, value) & parts)) return true;
    if (property->type == PW_TYPE_OBJECT && !check_depth(document, slot, value->slot, err)) return false;
    pw_document_keep_declared(document, slot);
    bool may_end_transient =
        property->type == PW_TYPE_OBJECT || (property->type == PW_TYPE_BOOLEAN && property->inherited);
    bool plain = !document->recording && !document->run && !may_end_transient && property->type != PW_TYPE_MESH;
    return (plain ? write(document, &change) : write_and_note(document, &change)) ||
           pw_fail(err, "an object cannot be its own parent or ancestor");
}
