// The journal, which undo, the rollback of a failed action and the rollback of a failed reload all use.
//
// It is a log of differences, not of snapshots, so a step costs what it changed. A step lists each change with the
// values before and after, and is played backwards to undo it and forwards to redo it. Writes to one value are
// coalesced into one entry, so a drag of a thousand moves costs as much as one move. Removed objects and replaced
// values are not copied: the entry holds a reference to them.
#pragma once
#include "base/hash.h"
#include "scene/document/meshes.h"

#define PW_PRESENCE UINT8_MAX // In the place of a property: the object was added or removed.

// A change to an object. It holds the slots and the shared values that it names.
typedef struct PwChange {
    PwSlot slot;
    uint8_t property;
    PwParts parts; // Those that playing it writes. A reload clears the ones that it declares anew.
    bool added;
    union {
        struct {
            PwValue before, after;
        };
        PwSlots taken; // What left the scene with the object, itself included. Empty while it is in the scene.
    };
} PwChange;

// A change to a mesh, which it holds.
typedef struct PwEdit {
    PwMesh *mesh;
    PwCell cell;
    union {
        struct {
            uint64_t before, after;
        };
        // For the next three, whichever of the old and the new is not in use. Playing swaps them.
        PwGeometry *other; // PW_WHOLE_MESH
        PwVertices *vertices;
        struct {
            PwField *field; // NULL for none.
            uint32_t place; // Among the mesh's fields.
        };
        PwRowLog *rows;
        PwShared *held; // Any of the four.
    };
} PwEdit;

typedef struct PwStep {
    PwDocument *document;
    PW_ARRAY(PwChange) changes;
    PW_ARRAY(PwEdit) edits;
    struct PwStep *next, *previous;

    // A value that changes again and again takes one entry: this finds it, by a fingerprint of what it is about.
    PwPagedMap entries;
    size_t last_move;       // 1 + the last entry that changed the hierarchy. The order of those matters.
    size_t last_whole_mesh; // Likewise, among the edits...
    size_t last_shape;      // ...and counting those that moved all the vertices too.
} PwStep;

PwStep *pw_step_new(PwDocument *document);
void pw_step_clear(PwStep *step);
void pw_step_free(PwStep *step);

// Each takes references and holds of its own.
void pw_step_note_change(PwStep *step, const PwChange *change);
// `taken` is NULL for an add.
void pw_step_note_presence(PwStep *step, PwSlot slot, const PwSlots *taken);
void pw_step_note_edit(PwStep *step, const PwEdit *edit);

// Fingerprints of what an entry is about. Neighbouring slots and cells get neighbouring ones, and all
// the edits to one field get the same.
static inline uint64_t pw_change_key(PwSlot slot, uint8_t property) { return (uint64_t)property << 32 | slot; }
static inline uint64_t pw_edit_key(const PwMesh *mesh, PwCell cell) {
    if (pw_cell_kind(cell) == PW_CELL_ROWS) cell = pw_cell(PW_CELL_FIELD, pw_cell_column(cell), pw_cell_index(cell));
    return pw_hash((uintptr_t)mesh, cell / PW_PAGE_KEYS) * PW_PAGE_KEYS + cell % PW_PAGE_KEYS;
}

// Leaves the entry with no effect, for pw_step_trim to drop.
void pw_edit_strike(PwEdit *edit);

void pw_change_hold(PwDocument *document, const PwChange *change);
void pw_change_release(PwDocument *document, const PwChange *change);

// The bytes that a large step needs if its array is about to double, or else 0. Takes NULL.
static inline size_t pw_step_growth(const PwStep *step) {
    enum { FEW_CHANGES = 4096, OLD_AND_DOUBLED = 3 };
    bool full =
        step && step->changes.count > FEW_CHANGES && step->changes.count + PW_MAX_PROPERTIES > step->changes.capacity;
    return full ? OLD_AND_DOUBLED * step->changes.count * sizeof(PwChange) : 0;
}

// Appends the later step to `step`, and leaves it empty.
void pw_step_absorb(PwStep *step, PwStep *later);
// Drops the entries that have no effect.
void pw_step_trim(PwStep *step);
// Call when the last change has been noted. A step that has changed nothing in the end is left empty.
void pw_step_finish(PwStep *step);
static inline bool pw_step_is_empty(const PwStep *step) { return !step->changes.count && !step->edits.count; }

// Undoes or redoes the step. What other code has removed since is left alone.
void pw_step_play(PwStep *step, bool forwards);

// The objects that the step changes or whose meshes it edits, each once, oldest first.
PwSlots pw_step_objects(const PwStep *step);

// About how much memory a step keeps in use.
typedef struct PwStepCost {
    size_t bytes; // Without the following.
    PwMap large;  // The bytes of each large value that no object shows, by its serial: other steps may hold it too.
} PwStepCost;

PwStepCost pw_step_cost(const PwStep *step);
