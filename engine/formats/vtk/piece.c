#include "formats/vtk/piece.h"

#include "formats/read/named.h"

PwVtkPiece pw_vtk_piece(const PwSource *source) {
    return (PwVtkPiece){
        .source = source,
        .grid = {.spacing = pw_vec3(1, 1, 1), .direction = {pw_vec3(1, 0, 0), pw_vec3(0, 1, 0), pw_vec3(0, 0, 1)}}};
}

void pw_vtk_free_lists(PwIndexLists *lists) {
    free(lists->starts);
    free(lists->indices);
    *lists = (PwIndexLists){0};
}

void pw_vtk_piece_free(PwVtkPiece *piece) {
    pw_release(piece->points);
    pw_release(piece->fields);
    for (int axis = 0; axis < 3; axis++) pw_release(piece->grid.axes[axis]);
    for (int i = 0; i < PW_VTK_SECTIONS; i++) pw_vtk_free_lists(&piece->sections[i]);
    for (int i = 0; i < PW_VTK_ROLES; i++) free(piece->roles[i]);
    pw_vtk_free_lists(&piece->cells);
    pw_vtk_free_lists(&piece->face_streams);
    free(piece->types);
    *piece = (PwVtkPiece){0};
}

bool pw_vtk_set_grid_size(PwVtkPiece *piece, const double size[3]) {
    double points = 1, cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        points *= size[axis];
        cells *= PW_MAX(size[axis] - 1, 1);
        if (size[axis] < 0 || size[axis] != floor(size[axis]) || PW_MAX(points, size[axis]) > PW_VTK_MAX_ELEMENTS)
            return pw_source_fail(piece->source, "a grid has from 0 to %u points, not %g x %g x %g",
                                  PW_VTK_MAX_ELEMENTS, size[0], size[1], size[2]);
        piece->grid.size[axis] = (uint32_t)size[axis];
    }
    piece->counts[PW_VERTEX] = (uint32_t)points;
    piece->counts[PW_FACE] = points > 0 ? (uint32_t)cells : 0;
    return true;
}

bool pw_vtk_set_points(PwVtkPiece *piece, PwNumbers *numbers) {
    if (!numbers) return false;
    pw_release(piece->points);
    piece->points = pw_scalar_is_whole(numbers->type) ? pw_numbers_convert(numbers, PW_F64) : pw_retain(numbers);
    pw_release(numbers);
    return piece->points || pw_source_fail_memory(piece->source);
}

bool pw_vtk_suits(const PwNumbers *numbers, PwVtkRole role) {
    if (role == PW_VTK_NORMALS || role == PW_VTK_UVS) return numbers->width == (role == PW_VTK_UVS ? 2 : 3);
    return role != PW_VTK_ROLES && numbers->type == PW_U8 && (numbers->width == 3 || numbers->width == 4);
}

bool pw_vtk_add_array(PwVtkPiece *piece, PwDomain domain, const char *name, PwNumbers *numbers, PwVtkRole role) {
    const PwField *field = numbers ? pw_add_named(piece->source, &piece->fields, domain, name, numbers) : NULL;
    if (field && pw_vtk_suits(field->numbers, role) && !piece->roles[role])
        piece->roles[role] = pw_text_copy(field->name->chars, field->name->length);
    return field != NULL;
}

PwVec3 pw_vtk_point(const PwVtkPiece *piece, uint32_t point) {
    const PwVtkGrid *grid = &piece->grid;
    PwVec3 at;
    for (uint32_t axis = 0, rest = point; axis < 3; axis++) {
        if (piece->points) {
            at.v[axis] = pw_numbers_get(piece->points, point, axis);
            continue;
        }
        uint32_t step = rest % grid->size[axis];
        rest /= grid->size[axis];
        at.v[axis] = grid->axes[axis] ? pw_numbers_get(grid->axes[axis], step, 0)
                                      : (grid->first.v[axis] + step) * grid->spacing.v[axis];
    }
    if (piece->points || grid->axes[0]) return at;
    return pw_add(grid->origin, pw_vec3(pw_dot(grid->direction[0], at), pw_dot(grid->direction[1], at),
                                        pw_dot(grid->direction[2], at)));
}

uint32_t *pw_vtk_take_indices(const PwSource *source, PwNumbers *numbers) {
    if (!numbers) return NULL;
    if (numbers->type == PW_I32 || numbers->type == PW_U32) return pw_take_values(numbers);
    size_t count = numbers->count * numbers->width;
    uint32_t *indices = pw_source_alloc(source, count, sizeof *indices);
    for (size_t i = 0; indices && numbers->type == PW_I64 && i < count; i++)
        indices[i] = (uint32_t)PW_MIN(((const uint64_t *)numbers->values)[i], PW_NONE);
    for (size_t i = 0; indices && numbers->type != PW_I64 && i < count; i++) {
        double value = pw_numbers_get(numbers, 0, i);
        indices[i] = pw_scalar_holds(PW_U32, value) ? (uint32_t)value : PW_NONE;
    }
    pw_release(numbers);
    return indices;
}

static bool set_starts(const PwSource *source, PwIndexLists *out, const uint32_t *ends, size_t total,
                       const char *what) {
    uint32_t count = out->count, irregular = 0;
    for (uint32_t i = 0; i < count; i++) irregular |= ends[i] ^ 3 * (i + 1);
    size_t last = count ? ends[count - 1] : 0;
    if (last != total)
        return pw_source_fail(source, "the offsets of the %s end at %zu, but their connectivity has %zu values", what,
                              last, total);
    if (!irregular && total == 3 * (size_t)count) return true;
    out->starts = pw_source_alloc(source, count + (size_t)1, sizeof *out->starts);
    for (uint32_t i = 0; out->starts && i < count; i++) {
        if (ends[i] < out->starts[i])
            return pw_source_fail(source, "the offsets of the %s fall from %u to %u", what, out->starts[i], ends[i]);
        out->starts[i + 1] = ends[i];
    }
    return out->starts != NULL;
}

bool pw_vtk_take_lists(const PwSource *source, PwIndexLists *out, PwNumbers *offsets, bool leading_zero,
                       PwNumbers *connectivity, const char *what) {
    size_t count = offsets ? offsets->count : 0, total = connectivity ? connectivity->count : 0;
    size_t skipped = leading_zero && count;
    uint32_t *ends = pw_vtk_take_indices(source, offsets);
    pw_vtk_free_lists(out);
    *out = (PwIndexLists){.count = (uint32_t)(count - skipped), .indices = pw_vtk_take_indices(source, connectivity)};
    bool ok = ends && out->indices;
    if (ok && count > PW_VTK_MAX_ELEMENTS) ok = pw_source_fail(source, "it has over %u %s", PW_VTK_MAX_ELEMENTS, what);
    if (ok && skipped && ends[0]) ok = pw_source_fail(source, "the offsets of the %s do not start at 0", what);
    ok = ok && set_starts(source, out, ends + skipped, total, what);
    free(ends);
    return ok;
}
