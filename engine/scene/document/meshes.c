#include "scene/document/meshes.h"

#include "base/hash.h"
#include "scene/document/journal.h"
#include "scene/document/kinds/rebuild.h"

// The newest mesh of each file's part, by source. The map holds no references.
// It is shared because a mesh can outlive its document.
typedef struct PwMeshSources {
    PwShared shared;
    PwMap meshes;
} PwMeshSources;

static void destroy_sources(void *sources) { pw_map_free(&((PwMeshSources *)sources)->meshes); }

void pw_meshes_init(PwDocument *document) { document->sources = pw_shared_new(sizeof(PwMeshSources), destroy_sources); }

void pw_meshes_free(PwDocument *document) {
    for (int shape = 0; shape < PW_PRIMITIVE_COUNT; shape++) pw_release(document->builtins[shape]);
    pw_release(document->sources);
}

static void destroy_mesh(void *value) {
    PwDocumentMesh *mesh = value;
    if (mesh->sources && pw_map_pointer(&mesh->sources->meshes, mesh->source) == mesh)
        pw_map_remove(&mesh->sources->meshes, mesh->source);
    pw_release(mesh->sources);
    pw_release(mesh->pristine);
    pw_release(mesh->declared_fields);
    pw_paged_map_free(&mesh->history.originals);
}

static PwDocumentMesh *make_mesh(PwGeometry *geometry, PwMeshOrigin origin, uint64_t source) {
    PwDocumentMesh *mesh = pw_shared_new(sizeof *mesh, destroy_mesh);
    mesh->mesh = pw_mesh_new(geometry);
    mesh->mesh->script = &mesh->shared;
    mesh->declared_fields = pw_retain(mesh->mesh->fields);
    mesh->origin = origin;
    mesh->source = source;
    return mesh;
}

void pw_document_offer_geometry(PwDocument *document, PwMesh *of) {
    PwDocumentMesh *mesh = pw_document_mesh(of);
    if (mesh->origin != PW_MESH_FILE || !mesh->source) return;
    if (!mesh->sources) mesh->sources = pw_retain(document->sources);
    pw_map_set_pointer(&document->sources->meshes, mesh->source, mesh);
}

PwMesh *pw_document_new_mesh(PwDocument *document, PwGeometry *geometry, PwMeshOrigin origin, uint64_t source) {
    PwMesh *fresh = make_mesh(geometry, origin, source)->mesh, *mesh = fresh;
    if (pw_script_run_declares(document))
        mesh = pw_script_run_declare_mesh(document, fresh);
    else if (pw_rebuild_current(document))
        mesh = pw_rebuild_declare_mesh(document, fresh);
    pw_retain(mesh);
    pw_release(fresh);
    if (!pw_map_find(&document->sources->meshes, source)) pw_document_offer_geometry(document, mesh);
    return mesh;
}

PwMesh *pw_document_builtin(PwDocument *document, PwPrimitive shape) {
    if (document->builtins[shape]) return document->builtins[shape];
    PwMeshData data;
    PwError err; // The defaults are never out of range.
    pw_primitive_build(&data, shape, &(PwPrimitiveDesc){0}, &err);
    PwGeometry *geometry = pw_geometry_new(&data);
    PwDocumentMesh *mesh = make_mesh(geometry, PW_MESH_BUILTIN, pw_hash(PW_MESH_BUILTIN, shape + 1));
    pw_release(geometry);
    mesh->shape = shape;
    return document->builtins[shape] = mesh->mesh;
}

PwMesh *pw_document_own_builtin(PwDocument *document, PwSlot slot, PwPrimitive shape) {
    PwMesh *builtin = pw_document_builtin(document, shape);
    PwDocumentMesh *own = make_mesh(builtin->geometry, PW_MESH_OWN, pw_document_mesh(builtin)->source);
    own->shape = shape;
    own->owner = pw_script_run_live_slot(document, slot);
    pw_mesh_note_use(own->mesh, pw_document_is_transient(document, slot));
    PwMesh *mesh = own->mesh;
    if (pw_slot_info(document, slot)->staged)
        mesh = pw_script_run_inherit_mesh(document, slot, pw_script_run_declare_mesh(document, mesh));
    else if (pw_slot_info(document, slot)->rebuilds)
        mesh = pw_rebuild_declare_mesh(document, mesh);
    pw_retain(mesh);
    pw_release(own->mesh);
    return mesh;
}

PwMesh *pw_document_claim_mesh(PwDocument *document, PwSlot slot) {
    PwMesh *mesh = pw_props(document, slot)->mesh;
    if (!mesh || pw_document_mesh(mesh)->origin != PW_MESH_BUILTIN) return mesh;
    PwMesh *own = pw_document_own_builtin(document, slot, pw_document_mesh(mesh)->shape);
    pw_scene_edit(document->scene, slot)->mesh = own;
    pw_release(mesh);
    return own;
}

bool pw_mesh_has_edits(const PwMesh *of) {
    const PwDocumentMesh *mesh = pw_document_mesh(of);
    return mesh && (mesh->history.originals.count || mesh->history.replaced || mesh->declared_fields != of->fields);
}

static bool is_edited(const PwMeshHistory *history) {
    return history->declared_edits || history->originals.count || history->replaced;
}

bool pw_mesh_is_plain_builtin(const PwMesh *of) {
    const PwDocumentMesh *mesh = pw_document_mesh(of);
    return mesh->origin <= PW_MESH_OWN && !is_edited(&mesh->history) && !pw_fields_count(of->fields);
}

PwMesh *pw_document_mesh_for_clone(PwDocument *document, PwMesh *of) {
    const PwDocumentMesh *mesh = pw_document_mesh(of);
    if (!mesh || mesh->origin == PW_MESH_SCRIPT) return pw_retain(of);
    if (pw_mesh_is_plain_builtin(of)) return pw_retain(pw_document_builtin(document, mesh->shape));
    uint64_t source = mesh->history.declared_edits ? pw_hash(mesh->source, mesh->history.declared_edits) : mesh->source;
    bool untracked = mesh->history.originals.count || mesh->history.replaced;
    PwMesh *clone = pw_document_new_mesh(document, of->geometry, PW_MESH_FILE, untracked ? 0 : source);
    pw_mesh_set_fields(clone, of->fields);
    pw_fields_assign(&pw_document_mesh(clone)->declared_fields, of->fields);
    return clone;
}

static void write_cells(PwMesh *mesh, const PwPagedMap *cells) {
    for (PwMapWalk cell = {0}; pw_paged_map_next(cells, &cell);)
        if (pw_cell_exists(mesh, cell.key)) pw_cell_write(mesh, cell.key, *cell.value);
}

// A run must see a file's mesh unedited. Rather than copy the mesh, this takes the edits back in place and sets them
// aside until the run ends.
static void lift_edits(PwDocument *document, PwDocumentMesh *mesh) {
    const PwPagedMap *originals = &mesh->history.originals;
    for (PwMapWalk cell = {0}; pw_paged_map_next(originals, &cell);)
        pw_paged_map_at(&mesh->lifted, cell.key, pw_cell_read(mesh->mesh, cell.key));
    write_cells(mesh->mesh, originals);
    pw_scene_mesh_edited(document->scene, mesh->mesh);
    pw_array_push(&document->run->lifted, pw_retain(mesh->mesh));
}

void pw_document_return_edits(PwDocument *document, PwMesh *of) {
    write_cells(of, &pw_document_mesh(of)->lifted);
    pw_paged_map_free(&pw_document_mesh(of)->lifted);
    pw_scene_mesh_edited(document->scene, of);
}

PwGeometry *pw_document_find_geometry(PwDocument *document, uint64_t source) {
    PwDocumentMesh *mesh = pw_map_pointer(&document->sources->meshes, source);
    if (!mesh || mesh->pristine) return mesh ? pw_retain(mesh->pristine) : NULL;
    if (mesh->history.declared_edits || mesh->history.replaced) return NULL;
    if (document->run && mesh->history.originals.count && !mesh->lifted.count) lift_edits(document, mesh);
    // Outside a run, the edits are taken back on a copy, which is still quicker than reading the file again.
    PwMesh *copy = pw_mesh_new(mesh->mesh->geometry);
    if (!mesh->lifted.count) write_cells(copy, &mesh->history.originals);
    PwGeometry *geometry = pw_retain(copy->geometry);
    pw_release(copy);
    return geometry;
}

void pw_mesh_note_use(PwMesh *of, bool transient) {
    PwDocumentMesh *mesh = pw_document_mesh(of);
    if (mesh) *(transient ? &mesh->used_by_transient : &mesh->used_by_permanent) = true;
}

bool pw_mesh_is_transient(const PwMesh *mesh) {
    return pw_document_mesh(mesh)->used_by_transient && !pw_document_mesh(mesh)->used_by_permanent;
}

static bool is_recorded(const PwDocument *document, const PwMesh *mesh) {
    return document->recording && !pw_mesh_is_transient(mesh);
}

static bool is_live_change(const PwDocument *document, const PwMesh *mesh) {
    return document->run && !pw_document_mesh(mesh)->staged;
}

static void journal_edit(PwDocument *document, const PwEdit *edit) {
    if (is_recorded(document, edit->mesh)) pw_step_note_edit(document->recording, edit);
    if (is_live_change(document, edit->mesh)) pw_step_note_edit(document->run->live_changes, edit);
    pw_scene_mesh_edited(document->scene, edit->mesh);
}

// For an edit to the geometry, before it is made. `fingerprint` is that of the new value.
static void note_edit(PwDocument *document, const PwEdit *edit, uint64_t fingerprint) {
    PwDocumentMesh *mesh = pw_document_mesh(edit->mesh);
    PwMeshHistory *history = &mesh->history;
    journal_edit(document, edit);
    mesh->version += pw_cell_kind(edit->cell) != PW_CELL_FACE_COLOR;
    if (mesh->staged) {
        if (mesh->origin == PW_MESH_FILE && !mesh->pristine && !history->declared_edits)
            mesh->pristine = pw_retain(edit->mesh->geometry);
        history->declared_edits = pw_hash(pw_hash(history->declared_edits, edit->cell), fingerprint) | 1;
    } else if (!pw_cell_is_value(edit->cell) || !(mesh->declared || mesh->origin == PW_MESH_OWN)) {
        history->replaced = true;
        pw_paged_map_free(&history->originals);
    } else if (!history->replaced) {
        pw_paged_map_at(&history->originals, edit->cell, edit->before);
    }
}

static bool note_cell(PwDocument *document, PwMesh *mesh, PwCell cell, uint64_t value) {
    PwEdit edit = {.mesh = mesh, .cell = cell, .before = pw_cell_read(mesh, cell), .after = value};
    if (edit.before != value) note_edit(document, &edit, value);
    return edit.before != value;
}

void pw_document_set_cell(PwDocument *document, PwMesh *mesh, PwCell cell, uint64_t value) {
    if (pw_cell_exists(mesh, cell) && note_cell(document, mesh, cell, value)) pw_cell_write(mesh, cell, value);
}

void pw_document_set_vertex(PwDocument *document, PwMesh *mesh, uint32_t vertex, PwVec3 position) {
    bool moves = false;
    for (uint32_t axis = 0; axis < 3; axis++)
        moves |= note_cell(document, mesh, pw_cell(PW_CELL_COORDINATE, axis, vertex), pw_cell_bits(position.v[axis]));
    if (moves) pw_mesh_set_vertex(mesh, vertex, position);
}

void pw_document_swap_vertices(PwDocument *document, PwMesh *mesh, PwVertices *vertices) {
    PwEdit edit = {.mesh = mesh, .cell = PW_ALL_VERTICES, .vertices = vertices};
    PwMeshData shape = vertices->data;
    shape.normals = NULL;
    note_edit(document, &edit, pw_document_mesh(mesh)->staged ? pw_mesh_data_fingerprint(&shape) : 0);
    pw_mesh_swap_vertices(mesh, vertices);
}

void pw_document_replace_geometry(PwDocument *document, PwMesh *mesh, PwGeometry *geometry) {
    for (uint32_t i = pw_fields_count(mesh->fields); i--;) {
        const PwField *field = mesh->fields->items[i];
        if (field->numbers->count != pw_mesh_data_count(&geometry->data, field->domain))
            pw_document_set_field(document, mesh, field->domain, field->name->chars, NULL);
    }
    PwEdit edit = {.mesh = mesh, .cell = PW_WHOLE_MESH, .other = mesh->geometry};
    note_edit(document, &edit, pw_document_mesh(mesh)->staged ? pw_mesh_data_fingerprint(&geometry->data) : 0);
    pw_mesh_set_geometry(mesh, geometry);
}

void pw_document_note_field(PwDocument *document, PwMesh *mesh, PwDomain domain, const char *name) {
    PwEdit edit = {.mesh = mesh,
                   .cell = pw_field_cell(document, PW_CELL_FIELD, domain, name),
                   .field = pw_mesh_field(mesh, domain, name),
                   .place = pw_fields_index(mesh->fields, domain, name)};
    journal_edit(document, &edit);
}

void pw_document_set_field(PwDocument *document, PwMesh *mesh, PwDomain domain, const char *name, PwNumbers *numbers) {
    if (!numbers && !pw_mesh_field(mesh, domain, name)) return;
    pw_document_note_field(document, mesh, domain, name);
    pw_fields_put(&mesh->fields, domain, name, numbers);
    pw_mesh_note_data(mesh, domain, NULL);
}

void pw_document_set_rows(PwDocument *document, PwMesh *mesh, PwDomain domain, const char *name, const PwIndices *rows,
                          const double *value, size_t width) {
    if (!rows->count) return;
    PwEdit edit = {.mesh = mesh, .cell = pw_field_cell(document, PW_CELL_ROWS, domain, name), .rows = NULL};
    bool logs = is_recorded(document, mesh) || is_live_change(document, mesh);
    pw_write_field_rows(mesh, domain, name, rows, value, width, logs ? &edit.rows : NULL);
    journal_edit(document, &edit);
    pw_release(edit.rows);
}
