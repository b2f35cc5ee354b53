// VTK: opens the files of a model, and makes a mesh of what their pieces show.
#include "formats/read/lines.h"
#include "formats/read/missing.h"
#include "formats/read/named.h"
#include "formats/vtk/vtk.h"

// zlib packs an array of one value to a little under a thousandth, and such arrays are common.
enum { FREE_MEGABYTES = 64, MOST_GROWTH = 1100 };

bool pw_vtk_spend(PwVtk *vtk, const PwSource *source, uint64_t bytes) {
    uint64_t most = ((uint64_t)FREE_MEGABYTES << 20) + MOST_GROWTH * (vtk->reader->source.size + vtk->side_bytes);
    if (bytes > most - vtk->unpacked)
        return pw_source_fail(source, "it unpacks to over %d MB and %d times its size", FREE_MEGABYTES, MOST_GROWTH);
    vtk->unpacked += bytes;
    return true;
}

// The contents decide between the two families, since programs give either one any of the endings.
static bool read_file(PwVtk *vtk, const PwSource *source, int depth) {
    char opening[256] = {0};
    int start = pw_text_start(source);
    if (start < 0 || !pw_source_read(source, 0, opening, PW_MIN(source->size, sizeof opening - 1))) return false;
    if (!source->size) return pw_source_fail(source, "the file is empty");
    bool is_xml = opening[start + strspn(opening + start, " \t\r\n")] == '<';
    return is_xml ? pw_vtk_read_xml(vtk, source, depth) : pw_vtk_read_legacy(vtk, source);
}

bool pw_vtk_read_side_file(PwVtk *vtk, const PwSource *owner, const char *name, int depth) {
    PwSource source = {.path = pw_reader_depend(vtk->reader, pw_side_path(owner->path, name)),
                       .progress = owner->progress,
                       .failure = owner->failure};
    if (!pw_source_open(&source)) return false;
    uint32_t known = vtk->files.count;
    bool is_new = pw_intern_text(&vtk->files, source.path) == known;
    if (is_new) vtk->side_bytes += source.size;
    bool ok = (is_new || pw_vtk_spend(vtk, owner, source.size)) && read_file(vtk, &source, depth);
    pw_source_close(&source);
    return ok;
}

// Removes the array that has the role from the mesh's data, and returns it in the type given; or NULL.
static PwNumbers *take_role(const PwVtk *vtk, PwMeshData *data, PwVtkRole role, PwScalar type) {
    PwDomain domain = role == PW_VTK_CELL_COLORS ? PW_FACE : PW_VERTEX;
    const PwField *field = vtk->roles[role] ? pw_fields_find(data->fields, domain, vtk->roles[role]) : NULL;
    if (!field || !pw_vtk_suits(field->numbers, role)) return NULL;
    PwNumbers *numbers = pw_numbers_convert(field->numbers, type);
    if (numbers) pw_fields_put(&data->fields, domain, vtk->roles[role], NULL);
    return numbers;
}

static PwRgba *take_colors(const PwVtk *vtk, PwMeshData *data, PwVtkRole role) {
    PwNumbers *numbers = take_role(vtk, data, role, PW_U8);
    PwRgba *colors = numbers ? pw_source_alloc(&vtk->reader->source, numbers->count, sizeof *colors) : NULL;
    for (size_t i = 0; colors && i < numbers->count; i++) {
        colors[i] = 0xFF000000U;
        memcpy(&colors[i], pw_numbers_at(numbers, i, 0), PW_MIN(numbers->width, sizeof *colors));
    }
    for (size_t i = 0; colors && role == PW_VTK_CELL_COLORS && i < numbers->count; i++)
        if (!(colors[i] >> 24)) colors[i] = 0; // A cell with no alpha has no colour of its own.
    pw_release(numbers);
    return colors;
}

static void name_omissions(PwVtk *vtk) {
    PwReader *reader = vtk->reader;
    const PwVtkOmissions *omissions = &vtk->omissions;
    pw_reader_leave_out(reader, "cells of these VTK types", &omissions->unknown_types);
    pw_reader_leave_out(reader, "arrays of text", &vtk->text_arrays);
    pw_reader_leave_out(reader, "arrays that belong to neither points nor cells", &vtk->field_data);
    pw_reader_leave_out(reader, "lookup tables", &vtk->lookup_tables);
    pw_reader_leave_out(reader, "the names of the components of arrays", &vtk->component_names);
    pw_reader_leave_out(reader, "the values that lines and single points have in cell arrays", &vtk->line_data);
    if (omissions->has_inside) pw_reader_note_unshown(reader, "the cells and points that are not on the surface");
    if (omissions->too_short)
        pw_reader_warn(reader, "cells with too few points keep their numbers, but show nothing: %u",
                       omissions->too_short);
    if (omissions->by_corners)
        pw_reader_warn(reader, "Lagrange and Bezier cells of a higher order are drawn by their corners: %u",
                       omissions->by_corners);
}

// Points among faces or lines become a mesh of their own, and so do those of a cloud whose cells list only some.
static bool list_ranges(const PwSource *source, PwWhole *whole, size_t vertices) {
    const PwMeshData *data = &whole->data;
    size_t in_order = 0;
    while (in_order < whole->points.count && whole->points.items[in_order] == in_order) in_order++;
    if (!whole->points.count || (in_order == vertices && !data->faces.count && !data->lines.count)) {
        pw_array_free(&whole->points);
        return true;
    }
    return pw_whole_add_full_ranges(source, whole);
}

// A step of a series may be empty, as before the first particle appears, and the model must still have its object.
static bool add_empty_part(PwReader *reader) {
    PwModelNode node = pw_model_node(NULL, PW_NONE);
    node.geometry = pw_reader_keep(reader, pw_geometry_new(&(PwMeshData){.positions = pw_alloc(1, sizeof(float[3]))}));
    return pw_reader_add_node(reader, node);
}

static bool add_mesh(PwVtk *vtk, PwVtkPatch *patch) {
    PwReader *reader = vtk->reader;
    size_t vertices = patch->positions->count;
    if (!vertices) return !reader->model->times.count || add_empty_part(reader);
    PwWhole whole = {.data = {.faces = patch->surface.faces,
                              .lines = patch->surface.lines,
                              .fields = patch->fields,
                              .vertex_numbers = pw_take_numbers(&patch->vertex_points),
                              .face_numbers = pw_take_numbers(&patch->surface.face_cells)},
                     .points = patch->surface.points};
    PwMeshData *data = &whole.data;
    PwNumbers *positions = patch->positions;
    free(patch->surface.point_cells.items);
    *patch = (PwVtkPatch){0};
    if (vertices != vtk->counts[PW_VERTEX]) data->file_counts[PW_VERTEX] = vtk->counts[PW_VERTEX];
    if (data->face_numbers || data->faces.count != vtk->counts[PW_FACE])
        data->file_counts[PW_FACE] = data->faces.count ? vtk->counts[PW_FACE] : 0;
    data->colors = take_colors(vtk, data, PW_VTK_POINT_COLORS);
    data->face_colors = take_colors(vtk, data, PW_VTK_CELL_COLORS);
    data->normals = pw_take_tame_floats(take_role(vtk, data, PW_VTK_NORMALS, PW_F32));
    data->uvs = pw_take_tame_floats(take_role(vtk, data, PW_VTK_UVS, PW_F32));
    bool ok = list_ranges(&reader->source, &whole, vertices);
    ok = pw_whole_take_positions(reader, &whole, positions) && ok &&
         pw_reader_add_only_whole(reader, &whole, pw_material_default());
    reader->model->rooted = true;
    pw_whole_free(&whole);
    return ok;
}

bool pw_read_vtk(PwReader *reader) {
    PwVtk vtk = {.reader = reader};
    pw_array_reserve(&vtk.patches, 1);
    bool ok = read_file(&vtk, &reader->source, 0) && pw_vtk_join(&vtk) && add_mesh(&vtk, vtk.patches.items);
    if (ok) name_omissions(&vtk);
    for (size_t i = 0; reader->model->times.count && i < reader->model->geometries.count; i++)
        reader->model->geometries.items[i]->data.step = reader->options.step + 1;
    for (size_t i = 0; i < vtk.patches.count; i++) pw_vtk_patch_free(&vtk.patches.items[i]);
    for (int role = 0; role < PW_VTK_ROLES; role++) free(vtk.roles[role]);
    free(vtk.patches.items);
    pw_interner_free(&vtk.files);
    return ok;
}
