// One run of a kind's function, for one instance. The first time it only notes what is declared (assembly.h).
//
// Later it works in place, so that the function's variables and handlers hold the very objects that are in the scene.
// Each pw.add claims the part that it matches: the part's live values are set aside, and it takes the given ones. When
// the function has returned, the part has its new declaration. It then gets its live values back, and the three-way
// merge writes what has changed.
//
// That is all or nothing too. Before its merge, a rebuild is aborted by giving the live values back. After it, its
// changes are among those that a failed run of the script takes back, and what cannot be taken back waits for
// pw_rebuilds_commit.
#pragma once
#include "scene/document/kinds/assembly.h"
#include "scene/document/reload/revision.h"
#include "scene/document/reload/script_run.h"

// A part while the function runs. It holds the slot.
typedef struct PwClaim {
    PwSlot slot;
    uint32_t earlier;  // 1 + its index in the last assembly; 0 if it is new.
    PwProps *live;     // The values that are set aside; NULL if the object has just been added. It holds their parent.
    bool was_attached; // A part that only undo holds is put in the scene for as long as the function runs.
    bool data_changed; // Lua merges `data` before the rest, and says here whether it was declared otherwise.
} PwClaim;

typedef struct PwRebuild {
    struct PwRebuild *outer; // A function may clone or load another instance, whose parts then are its parts too.
    PwAssembly *old, *new;   // References. The first is NULL for a new instance.
    PW_ARRAY(PwClaim) claims;
    PW_ARRAY(PwRequest) requests; // One for each part, if there is an old assembly.
    PwMatcher matcher;
    PwChains meshes_by_source; // Made when it is first needed.
    bool staged;               // The script declares the instance, so its run merges the parts and their meshes.
    bool repeating, repeats;   // It is the second try; a second try is to follow.
} PwRebuild;

// A rebuild that has been merged and not yet committed. Both are references.
typedef struct PwRebuilt {
    PwAssembly *old, *new;
} PwRebuilt;

typedef struct PwRebuilds {
    PwRebuild *current;
    PW_ARRAY(PwRebuilt) pending;
    PwSlots leaving; // The parts that are no longer declared. It holds them.
    PwRevision revision;
    PwMergeCounts counts;
} PwRebuilds;

// Takes a reference to `old` of its own. The first object that is added afterwards is the instance.
void pw_rebuild_begin(PwDocument *document, PwAssembly *old, bool repeating);
// Whether parts were matched wrongly. If so, abort it and run the function once more, which will match better.
bool pw_rebuild_must_repeat(PwDocument *document);
void pw_rebuild_finish(PwDocument *document);
void pw_rebuild_abort(PwDocument *document);
// The instance, if the next object that is added will claim it; or 0.
PwSlot pw_rebuild_next_root(const PwDocument *document);
// The index of an object among the parts so far, searching from the newest; or their count.
size_t pw_rebuild_find(const PwRebuild *rebuild, PwSlot slot);

// A run of the script calls these as it ends. Outside a run, commit after each batch of rebuilds.
PwMergeCounts pw_rebuilds_commit(PwDocument *document);
void pw_rebuilds_abort(PwDocument *document);

// Whether a script or a kind's function is running, so that what is made may have to be matched later.
static inline bool pw_document_is_declaring(const PwDocument *document) {
    return document->run || document->rebuilds->current;
}

// For the rest of the document:

// The rebuild that what is added now belongs to, or NULL.
static inline PwRebuild *pw_rebuild_current(const PwDocument *document) {
    return document->undeclared ? NULL : document->rebuilds->current;
}
// Whether what is added now is declared by the run in progress.
static inline bool pw_script_run_declares(const PwDocument *document) {
    return document->run && !document->undeclared &&
           (!document->rebuilds->current || document->rebuilds->current->staged);
}
// Whether the object is a removed part that is in the scene only while a function runs. Removing it is no change.
bool pw_rebuild_has_borrowed(const PwDocument *document, PwSlot slot);
// A function sees only the children that it has declared so far, as it did the first time. False if the object is no
// part of the present rebuild, or that is the first.
bool pw_rebuild_list_children(const PwDocument *document, PwSlot slot, PwSlots *list);
// Declares a part. Returns the object that it matches, which has taken over the references in `props`; or 0.
PwSlot pw_rebuild_claim(PwDocument *document, PwProps *props, const PwPropertySet *given);
// After pw_rebuild_claim, with the object that was claimed or added. With 0, the part could not be added.
void pw_rebuild_note(PwDocument *document, PwSlot slot);
// Declares a fresh mesh, and returns the mesh to use in its place, borrowed: the last assembly's of the same source,
// or else itself.
PwMesh *pw_rebuild_declare_mesh(PwDocument *document, PwMesh *fresh);

// For rebuild.c and rebuild_merge.c:

// Gives a claimed object its live values back, and returns those that it had, with their references.
PwProps pw_rebuild_return_values(PwDocument *document, const PwClaim *claim);
// Takes the parts that were in the scene only for the function out of it again, and ends the rebuild.
void pw_rebuild_end(PwDocument *document);
