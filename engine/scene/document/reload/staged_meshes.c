#include "scene/document/reload/staged_meshes.h"

void pw_declare_mesh(PwDeclarations *declarations, PwMesh *mesh) {
    pw_document_mesh(mesh)->staged = true;
    pw_array_push(&declarations->meshes, pw_retain(mesh));
}

static uint64_t key_of(const PwMesh *mesh) {
    return pw_document_mesh(mesh)->source ^ pw_document_mesh(mesh)->origin << 1;
}

static void chain_meshes(PwChains *chains, const PwDeclarations *old) {
    chains->next = pw_alloc(old->meshes.count, sizeof(uint32_t));
    for (size_t i = old->meshes.count; i--;) pw_chains_prepend(chains, key_of(old->meshes.items[i]), i);
}

PwMesh *pw_take_mesh(PwChains *chains, const PwDeclarations *old, const PwMesh *fresh) {
    if (!old->meshes.count) return NULL;
    if (!chains->next) chain_meshes(chains, old);
    uint64_t *first = pw_map_find(&chains->first, key_of(fresh));
    if (!first || !*first) return NULL;
    PwMesh *mesh = old->meshes.items[*first - 1];
    *first = chains->next[*first - 1];
    return pw_mesh_can_stand_for(mesh, fresh) ? mesh : NULL;
}

bool pw_mesh_can_stand_for(const PwMesh *old, const PwMesh *fresh) {
    const PwDocumentMesh *before = pw_document_mesh(old), *now = pw_document_mesh(fresh);
    return before && !before->staged && before->origin == now->origin && before->source == now->source &&
           before->owner == now->owner;
}

void pw_restage_mesh(PwDocument *document, PwMesh *of, PwGeometry *geometry, PwFields *fields) {
    PwDocumentMesh *mesh = pw_document_mesh(of);
    mesh->live_geometry = pw_retain(of->geometry);
    mesh->live_history = mesh->history;
    mesh->history = (PwMeshHistory){0};
    mesh->live_fields = pw_retain(of->fields);
    if (geometry != of->geometry || fields != of->fields) pw_scene_mesh_edited(document->scene, of);
    if (geometry != of->geometry) pw_mesh_set_geometry(of, geometry);
    if (fields != of->fields) pw_mesh_set_fields(of, fields);
}

void pw_unstage_mesh(PwDocument *document, PwMesh *of) {
    PwDocumentMesh *mesh = pw_document_mesh(of);
    // An unused copy lives until Lua collects it. It lets go of the shared geometry now, since otherwise the next edit
    // of the mesh that took its place would have to copy that.
    if (mesh->stands_for && !mesh->used_by_permanent && !mesh->used_by_transient) {
        pw_mesh_set_geometry(of, pw_document_builtin(document, PW_RECT)->geometry);
        pw_mesh_set_fields(of, NULL);
        pw_fields_assign(&mesh->declared_fields, NULL);
    }
    mesh->staged = false;
    mesh->stands_for = NULL;
}

static void restore_mesh(PwDocument *document, PwDocumentMesh *mesh) {
    pw_unstage_mesh(document, mesh->mesh);
    if (!mesh->live_geometry) return;
    pw_mesh_set_geometry(mesh->mesh, mesh->live_geometry);
    pw_mesh_set_fields(mesh->mesh, mesh->live_fields);
    pw_fields_assign(&mesh->live_fields, NULL);
    pw_scene_mesh_edited(document->scene, mesh->mesh);
    pw_document_offer_geometry(document, mesh->mesh);
    pw_release(mesh->live_geometry);
    mesh->history = mesh->live_history;
    mesh->live_geometry = NULL;
}

void pw_restore_meshes(PwDocument *document, const PwDeclarations *declarations) {
    for (size_t i = 0; i < declarations->meshes.count; i++)
        restore_mesh(document, pw_document_mesh(declarations->meshes.items[i]));
}
