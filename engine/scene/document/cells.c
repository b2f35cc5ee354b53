#include "scene/document/cells.h"

#include <assert.h>
#include <string.h>

static double number_of(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

bool pw_cell_exists(const PwMesh *mesh, PwCell cell) {
    const PwMeshData *data = &mesh->geometry->data;
    if (!pw_cell_is_value(cell)) return false;
    return pw_cell_index(cell) < (pw_cell_kind(cell) == PW_CELL_COORDINATE ? data->vertex_count : data->faces.count);
}

uint64_t pw_cell_read(const PwMesh *mesh, PwCell cell) {
    const PwMeshData *data = &mesh->geometry->data;
    if (pw_cell_kind(cell) == PW_CELL_COORDINATE)
        return pw_cell_bits(pw_mesh_data_vertex(data, pw_cell_index(cell)).v[pw_cell_column(cell)]);
    return data->face_colors ? data->face_colors[pw_cell_index(cell)] : 0;
}

void pw_cell_write(PwMesh *mesh, PwCell cell, uint64_t value) {
    assert(pw_cell_exists(mesh, cell));
    if (pw_cell_read(mesh, cell) == value) return;
    if (pw_cell_kind(cell) == PW_CELL_COORDINATE) {
        PwVec3 position = pw_mesh_data_vertex(&mesh->geometry->data, pw_cell_index(cell));
        position.v[pw_cell_column(cell)] = number_of(value);
        pw_mesh_set_vertex(mesh, pw_cell_index(cell), position);
    } else {
        pw_mesh_set_face_color(mesh, pw_cell_index(cell), (PwRgba)value);
    }
}
