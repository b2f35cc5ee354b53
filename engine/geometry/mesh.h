// The mesh that scripts hold and edit. Meshes made from one source share a geometry until one of them is edited.
#pragma once
#include "geometry/geometry.h"

typedef struct PwMesh {
    PwShared shared;
    PwGeometry *geometry;
    PwShared *script; // What the bindings keep about it; released with the mesh.
    // What looks different since the scene last asked: the part of data.positions in `edited`, or everything.
    PwBoxF edited;
    bool replaced;
    bool moved;  // More than colours changed there.
    bool queued; // The scene has been told.
} PwMesh;

// Retains `geometry`. The caller holds the mesh's one reference.
PwMesh *pw_mesh_new(PwGeometry *geometry);

// The edits take indices that the caller has checked, and cost only what they touch.
// A scene that shows the mesh must then be told, with pw_scene_mesh_edited.
void pw_mesh_set_geometry(PwMesh *mesh, PwGeometry *geometry);
// False if floats cannot hold the position.
bool pw_mesh_set_vertex(PwMesh *mesh, uint32_t vertex, PwVec3 position);
void pw_mesh_set_face_color(PwMesh *mesh, uint32_t face, PwRgba color);
// Adds the column, filled with zeros, if the mesh has none by that name.
void pw_mesh_set_face_data(PwMesh *mesh, const char *name, uint32_t face, double value);

// The mesh's named data as it is now, borrowed. NULL if it has none by that name.
PwField *pw_mesh_field(const PwMesh *mesh, PwDomain domain, const char *name);
