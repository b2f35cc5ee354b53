// What a reload has declared anew. Undo must never overwrite that, so it is struck from every step.
#pragma once
#include "scene/document/journal.h"

typedef struct PwRevision {
    PwMap changes; // The parts of each property, or the presence, of an object.
    PwMap edits;   // Cells of meshes, and whole meshes.
} PwRevision;

// `property` may be PW_PRESENCE.
void pw_revise_property(PwRevision *revision, PwSlot slot, uint8_t property, PwParts parts);
// `cell` may be PW_WHOLE_MESH.
void pw_revise_cell(PwRevision *revision, const PwMesh *mesh, PwCell cell);
// All that a step covers.
void pw_revise_step(PwRevision *revision, const PwStep *step);

// Removes an object that is declared under a removed one, so that the undo which brings that back brings this too.
void pw_remove_along(PwDocument *document, PwSlot slot, PwSlot parent);

// Strikes it all from the document's steps, along with their changes to objects that are no longer declared, and
// leaves the revision empty.
void pw_revision_apply(PwRevision *revision, PwDocument *document);

// Merges the named data of a mesh that has been declared again, once its geometry is settled. True if the script's
// changed.
bool pw_merge_fields(PwDocument *document, PwDocumentMesh *mesh);
// Merges the meshes that have been declared anew. Returns those that it has changed, as keys.
PwMap pw_merge_meshes(PwDocument *document, const PwDeclarations *old, PwDeclarations *new, PwRevision *revision);
