// The three-way merge of a mesh that two runs have declared from the same source.
#include "scene/document/reload/revision.h"
#include "scene/document/reload/script_run.h"

static bool same_numbering(const PwGeometry *a, const PwGeometry *b) {
    return a->data.vertex_count == b->data.vertex_count && a->data.faces.count == b->data.faces.count;
}

// Carries the edits made after loading over to the new geometry, but for cells that the script now sets otherwise.
static void carry_edits(PwDocumentMesh *mesh, PwRevision *revision) {
    static const PwProperty any_cell = {.type = PW_TYPE_DOUBLE}; // Doubles are compared bit for bit.
    const PwMesh live = {.geometry = mesh->live_geometry};
    PwPagedMap *originals = &mesh->live_history.originals;
    for (PwMapWalk cell = {0}; pw_paged_map_next(originals, &cell);) {
        PwValue declared = {.bits = pw_cell_read(mesh->mesh, cell.key)};
        PwValue merged = {.bits = pw_cell_read(&live, cell.key)};
        if (pw_merge_value(&any_cell, &merged, &(PwValue){.bits = *cell.value}, &declared)) {
            pw_revise_cell(revision, mesh->mesh, cell.key);
            pw_paged_map_remove(&mesh->lifted, cell.key);
        } else {
            pw_cell_write(mesh->mesh, cell.key, merged.bits);
        }
        *cell.value = declared.bits;
    }
    mesh->history.originals = *originals;
}

// True if the script's edits have changed.
static bool merge_mesh(PwDocument *document, PwDocumentMesh *mesh, PwRevision *revision) {
    bool changed = mesh->history.declared_edits != mesh->live_history.declared_edits;
    if (!changed) {
        mesh->history = mesh->live_history;
        if (mesh->mesh->geometry == mesh->live_geometry) return false;
        pw_mesh_set_geometry(mesh->mesh, mesh->live_geometry); // With all that was built for drawing it.
    } else if (mesh->live_history.replaced || !same_numbering(mesh->mesh->geometry, mesh->live_geometry)) {
        pw_revise_cell(revision, mesh->mesh, PW_WHOLE_MESH);
        pw_paged_map_free(&mesh->live_history.originals);
        pw_paged_map_free(&mesh->lifted);
    } else {
        carry_edits(mesh, revision);
    }
    pw_scene_mesh_edited(document->scene, mesh->mesh);
    mesh->version += changed;
    return changed;
}

PwMap pw_merge_meshes(PwDocument *document, const PwDeclarations *old, PwDeclarations *new, PwRevision *revision) {
    PwMap changed = {0};
    for (size_t i = 0; i < old->meshes.count; i++) pw_document_mesh(old->meshes.items[i])->declared = false;
    size_t kept = 0;
    for (size_t i = 0; i < new->meshes.count; i++) {
        PwDocumentMesh *mesh = pw_document_mesh(new->meshes.items[i]);
        bool differs = mesh->live_geometry ? merge_mesh(document, mesh, revision) : mesh->history.declared_edits != 0;
        if (mesh->live_geometry)
            differs |= pw_merge_fields(document, mesh);
        else
            pw_fields_assign(&mesh->declared_fields, mesh->mesh->fields);
        if (differs) pw_map_at(&changed, (uintptr_t)mesh->mesh, true);
        pw_release(mesh->live_geometry);
        pw_fields_assign(&mesh->live_fields, NULL);
        mesh->live_geometry = NULL;
        mesh->declared = !mesh->stands_for;
        pw_unstage_mesh(document, mesh->mesh);
        if (mesh->declared)
            new->meshes.items[kept++] = mesh->mesh;
        else
            pw_release(mesh->mesh);
    }
    new->meshes.count = kept;
    return changed;
}
