// One run of a scene script, all or nothing.
//
// The run sees a cold start: the live objects are parked under a hidden group, and whatever it adds is staged in a
// slot of its own. If that matches an object of the last run, that object's id resolves to the staged slot for as
// long as the run lasts. A commit merges staged into live; an abort has little more to do than to throw it away.
#pragma once
#include "scene/document/reload/staged_meshes.h"

typedef struct PwScriptRun {
    PwDeclarations declared;
    PwSlot parking;              // The hidden group.
    struct PwStep *live_changes; // The run's changes to what it did not declare, such as objects kept in pw.state.
    struct PwStep *renewals; // Those that only put a newer value in the place of an equal one. Undo may overwrite them.
    PW_ARRAY(PwMesh *) lifted; // Meshes whose edits are set aside. Each is a reference.
    uint64_t last_order;       // Objects with a higher PwObject.order have been added during the run.
    PwMatcher matcher;
    PW_ARRAY(PwRequest) requests; // One for each declaration, if there was a run before.
    PwChains meshes_by_source;    // Made when it is first needed.
    struct PwStep *previews;      // preview.h
    PwSlots previewed;
    bool repeats; // It got to its end, and is to be run again.
} PwScriptRun;

typedef struct PwMergeCounts {
    size_t added, changed, removed;
} PwMergeCounts;

bool pw_script_run_begin(PwDocument *document, PwError *err);
// Whether the run matched objects wrongly. If so, abort it and run the script once more, which will match better.
bool pw_script_run_must_repeat(PwDocument *document);
void pw_script_run_abort(PwDocument *document);
// Objects keep their staged `data`, so merge that first. `data_changes` has a flag for each declaration.
PwMergeCounts pw_script_run_commit(PwDocument *document, const bool *data_changes);

// The object that a staged slot stands for; any other slot itself.
PwSlot pw_script_run_live_slot(const PwDocument *document, PwSlot slot);
// The object's parent, or 0 if that is the hidden group.
PwSlot pw_script_run_outer_parent(const PwDocument *document, PwSlot slot);
// The same, but the live object where the parent is a staged one.
PwSlot pw_script_run_lasting_parent(const PwDocument *document, PwSlot slot);
// A pinned object keeps its properties when it is removed.
void pw_script_run_pin(PwDocument *document, PwSlot slot, bool pinned);

// For the rest of the document:

// The parts in which two declarations of the object in `slot` differ. Values that each run makes anew, such as a
// function, count as the same if they are made of the same.
PwParts pw_redeclared_parts(const PwProperty *property, PwSlot slot, const PwValue *old, const PwValue *new);
// pw_merge_value for an object's property, by those differences.
PwParts pw_merge_property(const PwProperty *property, PwSlot slot, PwValue *live, const PwValue *old,
                          const PwValue *new);
// Removes objects for good. Their children that are not among them move up, and stay where they are in the world.
void pw_remove_undeclared(PwDocument *document, const PwSlots *leaving);

// What pw.add has asked for, but for the parent.
PwRequest pw_request_of(const PwProps *props, PwPropertySet given);
uint64_t pw_name_fingerprint(PwString *name);
// Stages a new, detached object.
void pw_script_run_declare(PwDocument *document, PwSlot slot, const PwPropertySet *given);
// Returns the mesh to use, borrowed: for a script's, the last run's of the same source if there is one; else `fresh`.
PwMesh *pw_script_run_declare_mesh(PwDocument *document, PwMesh *fresh);
// For a fresh mesh of a file or a built-in: the one of the same source that the staged object had before, if any.
PwMesh *pw_script_run_inherit_mesh(PwDocument *document, PwSlot slot, PwMesh *of);
// Takes the live objects out of the hidden group.
void pw_script_run_unpark(PwDocument *document);
void pw_script_run_free(PwDocument *document);
// Moves the children that are not staged themselves from a staged object to the live one.
void pw_script_run_adopt_children(PwDocument *document, const PwDeclaration *staged);
// Removes a staged object for good, and gives its handle back to the live one.
void pw_script_run_unstage(PwDocument *document, const PwDeclaration *staged);
void pw_declarations_free(PwDocument *document, PwDeclarations *declarations);
