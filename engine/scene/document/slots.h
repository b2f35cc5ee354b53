// The life of a slot, and the plain writes under the document's changes. Nothing here is journalled or declared.
//
// An object is destroyed when it is detached and nothing holds it. Until then it keeps its properties, and holds
// its parent, so that undo or a reload can bring it back.
#pragma once
#include "scene/document/document.h"

// A detached object with one hold, which has taken over the references in `props`. 0 on failure.
PwSlot pw_slot_create(PwDocument *document, const PwProps *props, PwError *err);
// Both take slot 0.
void pw_slot_hold(PwDocument *document, PwSlot slot);
void pw_slot_drop(PwDocument *document, PwSlot slot);
// Drops a hold on each, and frees the list.
void pw_slots_drop(PwDocument *document, PwSlots *slots);

// Attaches a detached object under its nearest attached ancestor.
void pw_slot_attach(PwDocument *document, PwSlot slot);
// Detaches an attached object and its descendants. Returns them, parents first, each with a hold.
PwSlots pw_slot_take_out(PwDocument *document, PwSlot root);
// The same, for objects that nobody means to put back. Does nothing to a detached one.
void pw_slot_discard(PwDocument *document, PwSlot root);

// An attached object goes under `parent` or, if that is detached, its nearest attached ancestor. False on a cycle.
bool pw_slot_move(PwDocument *document, PwSlot slot, PwSlot parent);
// For any property but the parent.
void pw_slot_write(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value, PwParts parts);
// Sets the object's place in creation order.
void pw_slot_set_order(PwDocument *document, PwSlot slot, uint64_t order);
