// The document's meshes: where each came from, and how it has been edited.
//
// A reload must keep what the user has painted or moved in a mesh, without reading or copying the mesh again. So each
// mesh has a fingerprint of its source, by which the next run finds it, and a sparse log of the cells that were edited
// after loading, with their declared values. Geometry is shared until it is edited (copy on write).
// Named data needs no such log: the mesh keeps the table that its run declared, and shares what has not changed.
#pragma once
#include "base/paged_map.h"
#include "scene/document/cells.h"
#include "scene/document/row_log.h"

typedef enum PwMeshOrigin {
    PW_MESH_BUILTIN, // Stands in for all objects that name a built-in. No script ever holds or edits it.
    PW_MESH_OWN,     // One object's copy of a built-in.
    PW_MESH_FILE,    // A part of a model.
    PW_MESH_SCRIPT,  // Made by pw.mesh.
} PwMeshOrigin;

// What a run has made of a mesh, and how the mesh has changed since.
typedef struct PwMeshHistory {
    uint64_t declared_edits; // A fingerprint of the edits that the run made; 0 if there were none.
    PwPagedMap originals;    // The declared value of each cell that was edited afterwards.
    bool replaced;           // Afterwards, it got another geometry, or edits that were not kept track of.
} PwMeshHistory;

// What the document keeps for a mesh. PwMesh.script points to it.
typedef struct PwDocumentMesh {
    PwShared shared;
    PwMesh *mesh; // Its owner.
    PwMeshOrigin origin;
    uint64_t source; // A fingerprint of where the geometry came from; 0 if that is not known.
    struct PwMeshSources *sources;
    PwPrimitive shape;    // Of a built-in, or of a copy of one...
    PwSlot owner;         // ...and the object whose copy it is.
    PwGeometry *pristine; // A file's own geometry, kept when a run edits it.
    PwMeshHistory history;
    PwFields *declared_fields;                 // Its named data as the last run left it, or as it was made.
    uint32_t version;                          // Goes up whenever its shape may have changed.
    bool declared;                             // It is among the declarations.
    bool used_by_transient, used_by_permanent; // It has been given to a transient object; to one that is not.

    // While a run is in progress:
    bool staged; // The run declared it. If it did so before too, its live state is set aside here:
    PwGeometry *live_geometry;
    PwFields *live_fields;
    PwMeshHistory live_history;
    PwPagedMap lifted;  // The live values of the cells in `originals`, if the run needed the mesh without them.
    PwMesh *stands_for; // It is a fresh copy of this older mesh, which objects get in its place.
} PwDocumentMesh;

static inline PwDocumentMesh *pw_document_mesh(const PwMesh *mesh) {
    return mesh ? (PwDocumentMesh *)mesh->script : NULL;
}

void pw_meshes_init(PwDocument *document);
void pw_meshes_free(PwDocument *document);

// A new reference. While a script or a kind's function runs, it may be the mesh of the same source that it made last
// time.
PwMesh *pw_document_new_mesh(PwDocument *document, PwGeometry *geometry, PwMeshOrigin origin, uint64_t source);
// Borrowed.
PwMesh *pw_document_builtin(PwDocument *document, PwPrimitive shape);
// A new reference to a copy of a built-in, for the object in `slot` to have.
PwMesh *pw_document_own_builtin(PwDocument *document, PwSlot slot, PwPrimitive shape);
// The object's mesh, borrowed, as a script may hold it: a built-in is first exchanged for a copy. That is no change.
PwMesh *pw_document_claim_mesh(PwDocument *document, PwSlot slot);
// A new reference to the mesh that a clone gets: the same one if a script made it, or else a copy.
PwMesh *pw_document_mesh_for_clone(PwDocument *document, PwMesh *of);
// A new reference to the unedited geometry of `source`, or NULL.
PwGeometry *pw_document_find_geometry(PwDocument *document, uint64_t source);
// At the end of a run: writes back the edits that were set aside in `lifted`.
void pw_document_return_edits(PwDocument *document, PwMesh *of);
// Makes this the mesh that pw_document_find_geometry asks, if it is a file's.
void pw_document_offer_geometry(PwDocument *document, PwMesh *of);

// Whether it has been edited since it was made or declared. Takes NULL.
bool pw_mesh_has_edits(const PwMesh *of);
// Whether the mesh is a built-in or an unedited copy of one.
bool pw_mesh_is_plain_builtin(const PwMesh *mesh);
// Takes NULL. Edits to a mesh that only transient objects have ever shown are not undone.
void pw_mesh_note_use(PwMesh *of, bool transient);
bool pw_mesh_is_transient(const PwMesh *mesh);

// Does nothing to a cell that does not exist.
void pw_document_set_cell(PwDocument *document, PwMesh *mesh, PwCell cell, uint64_t value);
void pw_document_set_vertex(PwDocument *document, PwMesh *mesh, uint32_t vertex, PwVec3 position);
// Moves all the vertices to as many others, and leaves the old ones in `vertices`. Steps may then hold those, so the
// caller only releases them.
void pw_document_swap_vertices(PwDocument *document, PwMesh *mesh, PwVertices *vertices);
// `geometry` is retained. The named data of a domain whose count changes is removed.
void pw_document_replace_geometry(PwDocument *document, PwMesh *mesh, PwGeometry *geometry);

// Sets all of a field, and takes over the reference to `numbers`, which has a row for each element. NULL removes it.
void pw_document_set_field(PwDocument *document, PwMesh *mesh, PwDomain domain, const char *name, PwNumbers *numbers);
// Sets some rows of a field, as pw_write_field_rows does.
void pw_document_set_rows(PwDocument *document, PwMesh *mesh, PwDomain domain, const char *name, const PwIndices *rows,
                          const double *value, size_t width);
// Call before changing a field in any other way.
void pw_document_note_field(PwDocument *document, PwMesh *mesh, PwDomain domain, const char *name);
