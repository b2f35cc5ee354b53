#include "geometry/mesh.h"

#include "geometry/closed.h"
#include "geometry/cloud/cloud.h"
#include "geometry/clusters.h"
#include "geometry/normals.h"
#include "geometry/simplify.h"
#include "geometry/topology.h"

#include <float.h>
#include <string.h>

static void destroy(void *value) {
    PwMesh *mesh = value;
    pw_release(mesh->script);
    pw_release(mesh->fields);
    pw_release(mesh->geometry);
}

PwMesh *pw_mesh_new(PwGeometry *geometry) {
    PwMesh *mesh = pw_shared_new(sizeof *mesh, destroy);
    mesh->geometry = pw_retain(geometry);
    mesh->fields = pw_retain(geometry->data.fields);
    mesh->edited = mesh->data_edited = pw_boxf_empty();
    return mesh;
}

void pw_mesh_set_geometry(PwMesh *mesh, PwGeometry *geometry) {
    pw_retain(geometry);
    pw_release(mesh->geometry);
    mesh->geometry = geometry;
    mesh->replaced = true;
}

static PwGeometry *begin_edit(PwMesh *mesh) {
    if (mesh->geometry->shared.references > 1) {
        PwMeshData data = pw_mesh_data_copy(&mesh->geometry->data);
        PwGeometry *own = pw_geometry_new(&data);
        pw_mesh_set_geometry(mesh, own);
        pw_release(own);
    }
    pw_simplify_interrupt(mesh->geometry);
    mesh->geometry->version++;
    return mesh->geometry;
}

static void drop_simplified(PwGeometry *geometry) {
    pw_release(geometry->simplified);
    geometry->simplified = NULL;
}

static void touch(PwMesh *mesh, PwElementKind kind, uint32_t element, bool moved) {
    float(*positions)[3] = mesh->geometry->data.positions;
    uint32_t vertices[3];
    pw_geometry_vertices(mesh->geometry, kind, element, vertices);
    for (int k = 0; k < 3; k++) pw_boxf_add(&mesh->edited, positions[vertices[k]], positions[vertices[k]]);
    pw_clusters_touch(mesh->geometry, kind, element, moved);
}

static void touch_face(PwMesh *mesh, uint32_t face, bool moved) {
    uint32_t end = pw_geometry_first_triangle(mesh->geometry, face + 1);
    for (uint32_t triangle = pw_geometry_first_triangle(mesh->geometry, face); triangle < end; triangle++)
        touch(mesh, PW_TRIANGLES, triangle, moved);
}

// The faces next to a turned face shade differently too, since they share its vertices' normals.
static void touch_ring(PwMesh *mesh, uint32_t face, uint32_t centre) {
    const PwIndexLists *faces = &mesh->geometry->data.faces, *around = pw_vertex_faces(mesh->geometry);
    for (uint32_t corner = pw_lists_start(faces, face); corner < pw_lists_start(faces, face + 1); corner++) {
        uint32_t vertex = faces->indices[corner];
        pw_normals_forget(mesh->geometry, vertex);
        for (uint32_t i = around->starts[vertex]; vertex != centre && i < around->starts[vertex + 1]; i++)
            if (around->indices[i] != face) touch_face(mesh, around->indices[i], false);
    }
}

static void follow_vertex(PwMesh *mesh, uint32_t vertex) {
    PwGeometry *geometry = mesh->geometry;
    touch(mesh, PW_POINTS, vertex, true);
    if (geometry->segment_count) {
        const PwIndexLists *segments = pw_vertex_segments(geometry);
        for (uint32_t i = segments->starts[vertex]; i < segments->starts[vertex + 1]; i++)
            touch(mesh, PW_SEGMENTS, segments->indices[i], true);
    }
    if (!geometry->triangle_count) return;
    const PwIndexLists *around = pw_vertex_faces(geometry);
    uint32_t begin = around->starts[vertex], end = around->starts[vertex + 1];
    for (uint32_t i = begin; i < end; i++) {
        if (!pw_geometry_cut_face(geometry, around->indices[i])) continue;
        free(geometry->opposites);
        geometry->opposites = NULL;
    }
    for (uint32_t i = begin; i < end; i++) touch_face(mesh, around->indices[i], true);
    for (uint32_t i = begin; i < end; i++) touch_ring(mesh, around->indices[i], vertex);
}

static void store_vertex(PwMeshData *data, uint32_t vertex, PwVec3 position) {
    bool rounded = pw_grid_exists(&data->grid); // The position need not lie on it.
    for (int axis = 0; axis < 3; axis++) {
        data->positions[vertex][axis] = (float)(position.v[axis] - data->origin.v[axis]);
        rounded |= data->origin.v[axis] + data->positions[vertex][axis] != position.v[axis];
    }
    if (rounded && !data->exact) {
        PwVec3 *exact = pw_alloc(data->vertex_count, sizeof *exact);
        for (uint32_t i = 0; i < data->vertex_count; i++) exact[i] = pw_mesh_data_vertex(data, i);
        data->exact = exact;
    }
    if (data->exact) data->exact[vertex] = position;
}

bool pw_mesh_set_vertex(PwMesh *mesh, uint32_t vertex, PwVec3 position) {
    if (!(pw_length(pw_sub(position, mesh->geometry->data.origin)) <= FLT_MAX)) return false;
    PwGeometry *geometry = begin_edit(mesh);
    const float *stored = geometry->data.positions[vertex];
    PwBoxF before = geometry->bounds;
    float radius = geometry->radius;
    pw_boxf_add(&mesh->edited, stored, stored);
    const float from[3] = {stored[0], stored[1], stored[2]};
    store_vertex(&geometry->data, vertex, position);
    mesh->replaced |= !pw_cloud_follow(geometry, vertex, from);
    if (geometry->data.vertex_count <= PW_FEW_VERTICES)
        pw_geometry_fit_bounds(geometry);
    else
        pw_boxf_add(&geometry->bounds, stored, stored);
    for (int axis = 0; axis < 3; axis++)
        mesh->replaced |=
            before.min[axis] != geometry->bounds.min[axis] || before.max[axis] != geometry->bounds.max[axis];
    mesh->replaced |= radius != geometry->radius;
    mesh->moved = true;
    follow_vertex(mesh, vertex);
    bool hid_backs = geometry->hides_backs;
    geometry->hides_backs = pw_hides_its_backs(geometry);
    mesh->replaced |= hid_backs != geometry->hides_backs;
    free(geometry->planes);
    geometry->planes = NULL;
    drop_simplified(geometry);
    return true;
}

void pw_mesh_set_face_color(PwMesh *mesh, uint32_t face, PwRgba color) {
    const PwRgba *colors = mesh->geometry->data.face_colors;
    if (color == (colors ? colors[face] : 0)) return;
    PwGeometry *geometry = begin_edit(mesh);
    PwMeshData *data = &geometry->data;
    if (!data->face_colors) data->face_colors = pw_alloc_sparse(data->faces.count, sizeof *data->face_colors);
    data->face_colors[face] = color;
    if (color && pw_rgba_is_translucent(color) && !geometry->translucent) geometry->translucent = mesh->replaced = true;
    mesh->moved |= geometry->translucent; // A face can then be cleared away.
    touch_face(mesh, face, false);
}

void pw_mesh_swap_vertices(PwMesh *mesh, PwVertices *vertices) {
    PwGeometry *geometry = begin_edit(mesh);
    drop_simplified(geometry);
    pw_geometry_swap_vertices(geometry, vertices);
    mesh->replaced = mesh->moved = true;
}

void pw_mesh_set_fields(PwMesh *mesh, PwFields *fields) {
    pw_fields_assign(&mesh->fields, fields);
    pw_mesh_note_data(mesh, PW_VERTEX, NULL);
}

void pw_mesh_note_data(PwMesh *mesh, PwDomain domain, const PwIndices *rows) {
    enum { MOST_ROWS = 1 << 18 }; // Beyond this, finding where they lie would cost more than it saves in repainting.
    const PwGeometry *geometry = mesh->geometry;
    const PwMeshData *data = &geometry->data;
    // A vertex's value shows on the faces and lines around it, which only a table of the whole mesh could tell.
    if (!rows || rows->count > MOST_ROWS || (domain == PW_VERTEX && !pw_geometry_is_cloud(geometry))) {
        pw_boxf_add(&mesh->data_edited, geometry->bounds.min, geometry->bounds.max);
        return;
    }
    for (const uint32_t *row = rows->items; row < rows->items + rows->count; row++) {
        const uint32_t *vertex = domain == PW_FACE ? &data->faces.indices[pw_lists_start(&data->faces, *row)] : row;
        for (uint32_t left = domain == PW_FACE ? pw_lists_size(&data->faces, *row) : 1; left--; vertex++)
            pw_boxf_add(&mesh->data_edited, data->positions[*vertex], data->positions[*vertex]);
    }
}
