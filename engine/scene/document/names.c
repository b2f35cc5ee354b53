// The map takes a name's fingerprint to the first object of its ring. A ring is sorted by age when it is next searched.
#include "scene/document/names.h"

#include "base/hash.h"

#define UNSORTED ((uint64_t)1 << 32)

static uint64_t key_of(const char *name, size_t length) { return pw_hash_bytes(0, name, length); }

static void join(PwDocument *document, PwSlot before, PwSlot after) {
    pw_slot_info(document, before)->next_named = after;
    pw_slot_info(document, after)->previous_named = before;
}

void pw_names_add(PwDocument *document, PwSlot slot) {
    const PwString *name = document->names_indexed ? pw_props(document, slot)->name : NULL;
    if (!name) return;
    uint64_t *ring = pw_map_at(&document->names, key_of(name->chars, name->length), slot);
    PwSlot first = (PwSlot)*ring, last = first == slot ? slot : pw_slot_info(document, first)->previous_named;
    join(document, last, slot);
    join(document, slot, first);
    if (pw_scene_object(document->scene, last)->order > pw_scene_object(document->scene, slot)->order)
        *ring |= UNSORTED;
}

void pw_names_remove(PwDocument *document, PwSlot slot) {
    const PwString *name = document->names_indexed ? pw_props(document, slot)->name : NULL;
    if (!name) return;
    uint64_t key = key_of(name->chars, name->length), *ring = pw_map_at(&document->names, key, slot);
    PwSlot next = pw_slot_info(document, slot)->next_named;
    join(document, pw_slot_info(document, slot)->previous_named, next);
    if (next == slot)
        pw_map_remove(&document->names, key);
    else if ((PwSlot)*ring == slot)
        *ring = (*ring & UNSORTED) | next;
}

static void index_all(PwDocument *document) {
    document->names_indexed = true;
    for (PwSlot slot = 1; slot < document->slot_infos.count; slot++)
        if (pw_is_attached(document, slot)) pw_names_add(document, slot);
}

void pw_names_forget(PwDocument *document) {
    pw_map_free(&document->names);
    document->names_indexed = false;
}

static PwSlot sort_ring(PwDocument *document, PwSlot first) {
    PwSlots slots = {0};
    PwSlot slot = first;
    do {
        pw_array_push(&slots, slot);
        slot = pw_slot_info(document, slot)->next_named;
    } while (slot != first);
    pw_document_sort(document, &slots);
    for (size_t i = 0; i < slots.count; i++) join(document, slots.items[i], slots.items[(i + 1) % slots.count]);
    first = slots.items[0];
    pw_array_free(&slots);
    return first;
}

PwSlot pw_names_find(PwDocument *document, const char *name, size_t length) {
    if (!document->names_indexed) index_all(document);
    uint64_t *ring = pw_map_find(&document->names, key_of(name, length));
    if (!ring) return 0;
    if (*ring & UNSORTED) *ring = sort_ring(document, (PwSlot)*ring);
    PwSlot slot = (PwSlot)*ring;
    do {
        const PwString *own = pw_props(document, slot)->name;
        if (pw_string_is(own, name, length) && pw_document_is_listed(document, slot)) return slot;
        slot = pw_slot_info(document, slot)->next_named;
    } while (slot != *ring);
    return 0;
}
