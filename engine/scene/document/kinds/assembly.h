// What a kind's function has declared for one instance: the base of that instance's three-way merge. A model that was
// loaded at run time has one too, so that it can follow its file.
//
// The instance's own object is the first part. An instance that a function makes has no assembly of its own: it and its
// parts are a stretch of the outer one. Each part's slot has a reference to the assembly. The assembly holds no slots,
// so it keeps nothing in the scene, and goes with the last of its parts.
#pragma once
#include "scene/document/document.h"

// What an assembly knows of a part besides its declaration.
typedef struct PwPart {
    PwString *name;       // As given to pw.add, which is what the part is matched by...
    PwSlot parent;        // ...along with this.
    uint32_t generation;  // Of the declaration's slot.
    uint32_t inner_count; // For an instance: how many of the parts after it its own function has made.
} PwPart;

typedef struct PwAssembly {
    PwShared shared;
    PwDeclarations declared;
    PW_ARRAY(PwPart) parts; // One for each declared object.

    // The parts of a clone or of a loaded file were not made by running the function, so what it declared for them is
    // not known. Until it has run, this says for each part which properties had changed since they were declared.
    PW_ARRAY(PwPropertySet) changed;
    bool is_guess; // Not even that is known: some of the parts may be the user's own objects.
} PwAssembly;

// One part in the form that outlasts its slot, for a clone or a file. The position counts as x, y and z.
typedef struct PwPartRecord {
    PwSlot slot;     // 0 if it has been removed.
    bool left_out;   // It has not been removed, though: the function may make it afresh.
    PwString *name;  // Borrowed.
    uint32_t parent; // 1 + the index of its parent's record; 0 if the parent is no part.
    uint32_t inner_count;
    PwPropertySet changed;
} PwPartRecord;

typedef PW_ARRAY(PwPartRecord) PwPartRecords;

PwAssembly *pw_assembly_new(void);
// Appends a part. `declaration.slot` is the object's lasting slot, not a staged one.
void pw_assembly_add(const PwDocument *document, PwAssembly *assembly, PwDeclaration declaration, PwString *name,
                     PwSlot parent);
// The part's slot, even if it is removed and only kept for undo; or 0.
PwSlot pw_assembly_slot(const PwDocument *document, const PwAssembly *assembly, size_t index);
// Makes it the assembly of each of its parts.
void pw_assembly_install(PwDocument *document, PwAssembly *assembly);
// At a commit: the live object takes the staged one's place in an assembly.
void pw_assembly_hand_over(PwDocument *document, PwSlot staged, PwSlot live);

// The outermost instance that is in the scene and has this object as a part. Else the object itself.
PwSlot pw_assembly_root(const PwDocument *document, PwSlot slot);
// Whether a mesh of the instance or the model has been edited since it was declared.
bool pw_assembly_has_mesh_edits(const PwDocument *document, PwSlot root);

// Appends the instance's own object and the parts that its function made. Nothing, for an object with no assembly.
void pw_assembly_describe(const PwDocument *document, PwSlot root, PwPartRecords *records);
// A new reference to an assembly for the objects in `records`. Those without any are taken to be `root` and all under
// it.
PwAssembly *pw_assembly_assume(const PwDocument *document, PwSlot root, const PwPartRecords *records);

// The components of a property that a part's set of changes covers.
PwParts pw_changed_parts(const PwPropertySet *changed, const PwProperty *property);
