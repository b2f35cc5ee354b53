// The mesh that scripts hold and edit. Meshes made from one source share a geometry until one of them is edited.
#pragma once
#include "geometry/vertices.h"

typedef struct PwMesh {
    PwShared shared;
    PwGeometry *geometry;
    PwFields
        *fields; // Its named data. It begins as the geometry's, and is apart so that editing it copies no geometry.
    PwShared *script; // What the bindings keep about it; released with the mesh.
    // What looks different since the scene last asked: the part of data.positions in `edited`, or everything.
    PwBoxF edited;
    PwBoxF data_edited; // Likewise, the part on which named data has changed.
    bool replaced;
    bool moved;  // More than colours changed there.
    bool queued; // The scene has been told.
} PwMesh;

// Retains `geometry`. The caller holds the mesh's one reference.
PwMesh *pw_mesh_new(PwGeometry *geometry);

// The edits take indices that the caller has checked, and cost only what they touch.
// A scene that shows the mesh must then be told, with pw_scene_mesh_edited.
// Keeps the named data, so the caller sees to it that it fits.
void pw_mesh_set_geometry(PwMesh *mesh, PwGeometry *geometry);
// False if floats cannot hold the position.
bool pw_mesh_set_vertex(PwMesh *mesh, uint32_t vertex, PwVec3 position);
void pw_mesh_set_face_color(PwMesh *mesh, uint32_t face, PwRgba color);
// Moves all the vertices to as many others, and leaves the old ones in `vertices`. Trees are refitted, not built again.
void pw_mesh_swap_vertices(PwMesh *mesh, PwVertices *vertices);
// Shares the table.
void pw_mesh_set_fields(PwMesh *mesh, PwFields *fields);
// Notes that named data has changed in those rows, or anywhere for NULL.
void pw_mesh_note_data(PwMesh *mesh, PwDomain domain, const PwIndices *rows);

// The mesh's named data as it is now, borrowed. NULL if it has none by that name.
static inline PwField *pw_mesh_field(const PwMesh *mesh, PwDomain domain, const char *name) {
    return pw_fields_find(mesh->fields, domain, name);
}
