#include "scene/document/slots.h"

#include "scene/document/names.h"

#include <assert.h>

PwSlot pw_slot_create(PwDocument *document, const PwProps *props, PwError *err) {
    if (!pw_array_try_reserve(&document->slot_infos, document->scene->objects.count + 1))
        return pw_fail(err, "not enough memory for another object");
    PwSlot slot = pw_scene_create(document->scene, props, err);
    if (!slot) return 0;
    // The scene takes slots of its own in between, for proxies.
    while (slot >= document->slot_infos.count) pw_array_push(&document->slot_infos, (PwSlotInfo){0});
    pw_slot_info(document, slot)->holds = 1;
    return slot;
}

void pw_slot_hold(PwDocument *document, PwSlot slot) {
    if (slot) pw_slot_info(document, slot)->holds++;
}

void pw_slot_drop(PwDocument *document, PwSlot slot) {
    assert(!slot || pw_slot_info(document, slot)->holds);
    while (slot && !--pw_slot_info(document, slot)->holds && !pw_is_attached(document, slot)) {
        PwSlotInfo *info = pw_slot_info(document, slot);
        PwSlot parent = pw_props(document, slot)->parent;
        if (info->handle) document->host.release_handle(document->host.context, info->handle);
        pw_release(info->assembly);
        *info = (PwSlotInfo){.generation = info->generation + 1};
        pw_scene_destroy(document->scene, slot);
        slot = parent;
    }
}

void pw_slots_drop(PwDocument *document, PwSlots *slots) {
    while (slots->count) pw_slot_drop(document, slots->items[--slots->count]);
    pw_array_free(slots);
}

static PwSlot nearest_attached(const PwDocument *document, PwSlot slot) {
    while (!pw_is_attached(document, slot)) slot = pw_props(document, slot)->parent;
    return slot;
}

void pw_slot_attach(PwDocument *document, PwSlot slot) {
    assert(!pw_is_attached(document, slot));
    PwSlot held = pw_props(document, slot)->parent;
    pw_scene_edit(document->scene, slot)->parent = nearest_attached(document, held);
    pw_scene_attach(document->scene, slot);
    pw_names_add(document, slot);
    pw_slot_drop(document, held);
}

PwSlots pw_slot_take_out(PwDocument *document, PwSlot root) {
    assert(pw_is_attached(document, root));
    size_t count = 0;
    for (PwSlot slot = root; slot; slot = pw_scene_next(document->scene, root, slot)) count++;
    PwSlots taken = {pw_realloc(NULL, count, sizeof(PwSlot)), 0, count};
    for (PwSlot slot = root; slot; slot = pw_scene_next(document->scene, root, slot)) taken.items[taken.count++] = slot;
    while (count--) {
        PwSlot slot = taken.items[count];
        pw_slot_hold(document, slot);
        pw_slot_hold(document, pw_props(document, slot)->parent);
        pw_names_remove(document, slot);
        pw_scene_detach(document->scene, slot);
    }
    return taken;
}

void pw_slot_discard(PwDocument *document, PwSlot root) {
    if (!pw_is_attached(document, root)) return;
    PwSlots taken = pw_slot_take_out(document, root);
    pw_slots_drop(document, &taken);
}

bool pw_slot_move(PwDocument *document, PwSlot slot, PwSlot parent) {
    PwError err;
    if (pw_is_attached(document, slot))
        return pw_scene_set_parent(document->scene, slot, nearest_attached(document, parent), &err);
    // The scene's own check sees attached objects only.
    for (PwSlot above = parent; above; above = pw_props(document, above)->parent)
        if (above == slot) return false;
    PwSlot held = pw_props(document, slot)->parent;
    pw_slot_hold(document, parent);
    pw_scene_edit(document->scene, slot)->parent = parent;
    pw_slot_drop(document, held);
    return true;
}

void pw_slot_write(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value, PwParts parts) {
    assert(property->type != PW_TYPE_OBJECT);
    bool renames = property == &pw_properties[PW_PROPERTY_NAME] && pw_is_attached(document, slot);
    if (renames) pw_names_remove(document, slot);
    pw_property_set(property, pw_scene_edit(document->scene, slot), value, parts);
    if (renames) pw_names_add(document, slot);
}

void pw_slot_set_order(PwDocument *document, PwSlot slot, uint64_t order) {
    if (pw_scene_object(document->scene, slot)->order == order) return;
    bool attached = pw_is_attached(document, slot);
    if (attached) pw_names_remove(document, slot);
    pw_scene_edit(document->scene, slot);
    document->scene->objects.items[slot].order = order;
    if (attached) pw_names_add(document, slot);
}
