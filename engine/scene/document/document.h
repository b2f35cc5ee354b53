// The scene as scripts change it. Every change comes through here, so that undo (journal.h) and the reload merge
// (reload/) see it.
#pragma once
#include "base/map.h"
#include "geometry/primitives.h"
#include "scene/document/views/views.h"
#include "scene/properties.h"

#define PW_MAX_DEPTH 10000 // Ancestors of one object.

// Where a script made an object.
typedef struct PwScriptLine {
    uint32_t file; // A symbol.
    uint32_t line;
} PwScriptLine;

// Names an object for as long as the caller likes. A slot is used again once its object is gone for good, but with
// another generation, so an id that has outlived its object resolves to nothing. All zeros is no object.
typedef struct PwObjectId {
    PwSlot slot;
    uint32_t generation;
} PwObjectId;

// What the document keeps for each slot of the scene.
typedef struct PwSlotInfo {
    uint32_t generation; // How many objects have been destroyed in this slot.
    PwSlot staged_as;    // During a run, the staged object that this one's id resolves to; otherwise 0.
    PwScriptLine source;
    int handle;                        // The number that Lua knows the object by; 0 if there is none.
    uint32_t holds;                    // A reference count. A removed object keeps its slot until that is 0.
    uint32_t declaration;              // 1 + its index among the declarations; 0 if it was added after loading.
    PwSlot next_named, previous_named; // A ring of the attached objects with one name.
    struct PwAssembly *assembly;       // The one that it is a part of, or NULL (kinds/assembly.h). It is a reference.
    uint32_t part;                     // Its index there.
    uint8_t rebuilds;       // How many of those under way have declared it. Changes to it are then not journalled.
    bool previewed;         // reload/preview.h
    bool staged;            // The run in progress declared it; `declaration` is among that run's.
    bool removed_by_script; // Removed by the script itself, so undo must not bring it back.
    bool pinned;            // pw_script_run_pin holds it.
    bool preview;           // Transient ever since it was added.
} PwSlotInfo;

// What a script said of one object while it loaded. It holds the slot.
typedef struct PwDeclaration {
    PwSlot slot;
    PwSlot live;        // While it is staged: the object that it matched, or 0.
    uint64_t group;     // A fingerprint of the parent and the name given to pw.add; 0 for an overlay.
    uint64_t arguments; // A fingerprint of the group and the other arguments.
    PwProps *declared;  // NULL while the object's own values are still the declared ones.
    bool present;       // The script did not remove it again.
    bool matched;       // A declaration of the run in progress stands for it...
    bool guessed;       // ...though their arguments differ.
    bool reserved;      // An earlier try at the run had exactly its arguments, so it must not be guessed at.
} PwDeclaration;

static inline void pw_declaration_forget_values(PwDeclaration *declaration) {
    if (declaration->declared) pw_props_release(declaration->declared);
    free(declaration->declared);
    declaration->declared = NULL;
}

typedef struct PwDeclarations {
    PW_ARRAY(PwDeclaration) objects;
    PW_ARRAY(PwMesh *) meshes; // Each is a reference.
} PwDeclarations;

// What the document needs of the language that scripts are in.
typedef struct PwScriptHost {
    // Says that the object with this handle is gone for good.
    void (*release_handle)(void *context, int handle);
    // Whether the object that is being added comes from lines that the script did not have in its last run.
    bool (*is_inserted)(void *context);
    void *context;
} PwScriptHost;

typedef struct PwDocument {
    PwScene *scene;
    PW_ARRAY(PwSlotInfo) slot_infos; // By slot.
    PwScriptHost host;               // Zeroed while no language is bound to the document.

    PwMap names; // names.h
    bool names_indexed;
    PwMap symbol_numbers;
    PW_ARRAY(PwString *) symbols;
    PwMesh *builtins[PW_PRIMITIVE_COUNT]; // meshes.h
    struct PwMeshSources *sources;
    PwViews views;

    struct PwStep *recording; // Where changes are noted; NULL if they are not.
    struct PwStep *steps;     // A list of all steps, for a reload to revise.

    PwDeclarations declared;     // By the last run that succeeded.
    uint64_t first_order;        // Declared objects are ordered from this PwObject.order on; 0 before the first run.
    struct PwScriptRun *run;     // The one in progress, or NULL.
    struct PwRebuilds *rebuilds; // kinds/rebuild.h
    bool repeating;              // The run is the second try at the same reload.
    bool undeclared;             // Objects added now belong neither to the run nor to a rebuild.
} PwDocument;

PwDocument *pw_document_new(PwScene *scene);
// Leaves the scene empty. Steps must have been freed.
void pw_document_free(PwDocument *document);
// Makes everything as it is at the start. Steps stay valid, and empty.
void pw_document_reset(PwDocument *document);

// Both pointers hold until the next object is added.
static inline PwSlotInfo *pw_slot_info(const PwDocument *document, PwSlot slot) {
    return &document->slot_infos.items[slot];
}
static inline const PwProps *pw_props(const PwDocument *document, PwSlot slot) {
    return &pw_scene_object(document->scene, slot)->props;
}
static inline bool pw_is_attached(const PwDocument *document, PwSlot slot) {
    return pw_scene_object(document->scene, slot)->attached;
}

// The id of a staged object is that of the live one that it stands for.
PwObjectId pw_document_id(const PwDocument *document, PwSlot slot);
// The object's slot, even if it is removed and only kept for undo; or 0 once it is gone for good.
static inline PwSlot pw_document_resolve(const PwDocument *document, PwObjectId id) {
    const PwSlotInfo *info = id.slot < document->slot_infos.count ? pw_slot_info(document, id.slot) : NULL;
    return !info || info->generation != id.generation ? 0 : info->staged_as ? info->staged_as : id.slot;
}
// The same, but 0 for any removed object.
static inline PwSlot pw_document_find(const PwDocument *document, PwObjectId id) {
    PwSlot slot = pw_document_resolve(document, id);
    return pw_is_attached(document, slot) ? slot : 0;
}

// The changes below keep no rule but the limit on depth, since undo and the merge use them too. Others should use
// operations.h.

// Takes over the references in `props` and leaves the defaults there. `given` has each property that may differ from
// its default. The slot's handle is 0 unless a reload or a rebuild has matched an earlier object. 0 on failure.
PwSlot pw_document_add(PwDocument *document, PwProps *props, const PwPropertySet *given, PwScriptLine source,
                       PwError *err);
// With all its descendants.
void pw_document_remove(PwDocument *document, PwSlot slot);

// A shared value is borrowed.
static inline PwValue pw_document_get(const PwDocument *document, PwSlot slot, const PwProperty *property) {
    return pw_property_get(property, pw_props(document, slot));
}
// Fails only for a parent that would make a cycle or lies too deep. Not for x, y and z: they are parts of the position.
bool pw_document_set(PwDocument *document, PwSlot slot, const PwProperty *property, const PwValue *value, PwParts parts,
                     PwError *err);

// Call before a change that does not go through pw_document_set. The values that a script declared are copied only
// when the first of them is about to change.
void pw_document_keep_declared(PwDocument *document, PwSlot slot);

// Whether the object or one of its ancestors is transient or an overlay.
bool pw_document_is_transient(const PwDocument *document, PwSlot slot);
// Whether it shows in lists: it is under no overlay, and not set aside for the run in progress.
bool pw_document_is_listed(const PwDocument *document, PwSlot slot);
// Appends the children that a script sees, oldest first.
void pw_document_list_children(const PwDocument *document, PwSlot slot, PwSlots *list);
// Puts the oldest first.
void pw_document_sort(const PwDocument *document, PwSlots *slots);

// The number of a string that the document keeps for good, such as a file's or a face column's name.
uint32_t pw_document_symbol(PwDocument *document, const char *text, size_t length);
