#include "scene/document/cells.h"

#include <assert.h>
#include <string.h>

static uint32_t column_of(PwCell cell) {
    return (uint32_t)(cell % ((PwCell)1 << PW_CELL_KIND_SHIFT) >> PW_CELL_COLUMN_SHIFT);
}
static uint32_t index_of(PwCell cell) { return (uint32_t)cell; }
static const char *name_of(const PwDocument *document, PwCell cell) {
    return document->symbols.items[column_of(cell)]->chars;
}

static double number_of(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

bool pw_cell_exists(const PwMesh *mesh, PwCell cell) {
    const PwMeshData *data = &mesh->geometry->data;
    if (pw_cell_kind(cell) > PW_CELL_COLUMN) return false;
    return index_of(cell) < (pw_cell_kind(cell) == PW_CELL_COORDINATE ? data->vertex_count : data->faces.count);
}

uint64_t pw_cell_read(const PwDocument *document, const PwMesh *mesh, PwCell cell) {
    const PwMeshData *data = &mesh->geometry->data;
    if (pw_cell_kind(cell) == PW_CELL_COORDINATE)
        return pw_cell_bits(pw_mesh_data_vertex(data, index_of(cell)).v[column_of(cell)]);
    if (pw_cell_kind(cell) == PW_CELL_FACE_COLOR) return data->face_colors ? data->face_colors[index_of(cell)] : 0;
    const PwField *column = pw_mesh_field(mesh, PW_FACE, name_of(document, cell));
    if (pw_cell_kind(cell) == PW_CELL_COLUMN) return column != NULL;
    return column ? pw_cell_bits(pw_numbers_get(column->numbers, index_of(cell), 0)) : 0;
}

// Undoes the creation of a column. It stays if it is not all zeros, since other code has then written to it.
static void drop_column(PwMesh *mesh, const char *name) {
    const PwNumbers *values = pw_mesh_field(mesh, PW_FACE, name)->numbers;
    for (uint32_t face = 0; face < mesh->geometry->data.faces.count; face++)
        if (pw_numbers_get(values, face, 0) != 0) return;
    pw_mesh_set_face_data(mesh, name, 0, 0); // The geometry is now this mesh's alone.
    pw_fields_put(&mesh->geometry->data.fields, PW_FACE, name, NULL);
}

void pw_cell_write(const PwDocument *document, PwMesh *mesh, PwCell cell, uint64_t value) {
    assert(pw_cell_exists(mesh, cell));
    if (pw_cell_read(document, mesh, cell) == value) return;
    if (pw_cell_kind(cell) == PW_CELL_COORDINATE) {
        PwVec3 position = pw_mesh_data_vertex(&mesh->geometry->data, index_of(cell));
        position.v[column_of(cell)] = number_of(value);
        pw_mesh_set_vertex(mesh, index_of(cell), position);
    } else if (pw_cell_kind(cell) == PW_CELL_FACE_COLOR) {
        pw_mesh_set_face_color(mesh, index_of(cell), (PwRgba)value);
    } else if (pw_cell_kind(cell) == PW_CELL_FACE_DATA) {
        pw_mesh_set_face_data(mesh, name_of(document, cell), index_of(cell), number_of(value));
    } else if (value) {
        pw_mesh_set_face_data(mesh, name_of(document, cell), 0, 0);
    } else {
        drop_column(mesh, name_of(document, cell));
    }
}
