// What a script, or a C program, can do to an object, with the rules that each operation keeps: the ranges of values,
// the limits on clip planes and on depth, and who owns a mesh. An operation that fails has changed nothing.
#pragma once
#include "scene/document/document.h"

// New values for some of an object's properties.
typedef struct PwPatch {
    PwProps values;         // The defaults where none is given. It owns its shared values.
    PwPropertySet given;    // x, y and z count as the position.
    PwParts position_parts; // The components of the position that are given.
} PwPatch;

static inline PwPatch pw_patch_empty(void) { return (PwPatch){.values = *pw_props_defaults()}; }
// A shared value is retained. The position does not overwrite components that have been put before, so x, y and z win
// over it in either order.
void pw_patch_put(PwPatch *patch, const PwProperty *property, const PwValue *value);
// Releases the values and leaves the patch empty.
void pw_patch_clear(PwPatch *patch);

// Returns the new object, and leaves the patch empty; or 0.
PwSlot pw_object_add(PwDocument *document, PwPatch *patch, PwScriptLine source, PwError *err);
// With all its descendants.
bool pw_object_remove(PwDocument *document, PwSlot slot, PwError *err);
bool pw_object_set(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value, PwError *err);
// Sets all that the patch gives, or none of it.
bool pw_object_apply(PwDocument *document, PwSlot slot, const PwPatch *patch, PwError *err);
// Gives the object another parent, and the pose that keeps it where it is in the world.
bool pw_object_reparent(PwDocument *document, PwSlot slot, PwSlot parent, PwError *err);
// Turns, scales and shears the object so that its axes are these vectors in the world.
bool pw_object_set_axes(PwDocument *document, PwSlot slot, const PwVec3 axes[3], PwError *err);

typedef struct PwFamilyMember {
    PwObjectId original, copy;
    size_t parent; // Its index in the family.
} PwFamilyMember;

// An object and its descendants, parents first, while they are cloned. They are cloned one at a time, since the caller
// has to copy each one's `data`. The list is made beforehand, since the clone may be put inside the original.
typedef struct PwFamily {
    PwShared shared;
    PW_ARRAY(PwFamilyMember) members;
} PwFamily;

// A new reference.
PwFamily *pw_family_new(const PwDocument *document, PwSlot root);
// The member's original; or 0, if it has been removed since.
PwSlot pw_family_original(const PwDocument *document, const PwFamily *family, size_t index, PwError *err);
// Like pw_object_add, with the original's values where the patch gives none. Clone the members in their order.
PwSlot pw_family_clone(PwDocument *document, PwFamily *family, size_t index, PwPatch *patch, PwScriptLine source,
                       PwError *err);
