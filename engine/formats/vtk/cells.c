#include "formats/vtk/cells.h"

#include "base/hash.h"

PwVtkCell pw_vtk_cell(const PwVtkPiece *piece, uint32_t number) {
    PwVtkShape shape = pw_vtk_shape(piece->types[number], pw_lists_size(&piece->cells, number));
    const PwIndexLists *lists =
        shape.form == PW_VTK_AS_POLYHEDRON && piece->face_streams.count ? &piece->face_streams : &piece->cells;
    return (PwVtkCell){number, shape, lists->indices + pw_lists_start(lists, number), pw_lists_size(lists, number)};
}

static bool check_points(const PwVtkPiece *piece, const PwVtkCell *cell, const uint32_t *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (points[i] >= piece->counts[PW_VERTEX])
            return pw_source_fail(piece->source, "cell %u uses the point id %d, but there are only %u points",
                                  cell->number + 1, (int32_t)points[i], piece->counts[PW_VERTEX]);
    return true;
}

static bool check_polyhedron(const PwVtkPiece *piece, const PwVtkCell *cell) {
    uint32_t at = 1, faces = 0;
    for (; at < cell->size && cell->points[at] && cell->points[at] < cell->size - at; faces++) {
        if (!check_points(piece, cell, cell->points + at + 1, cell->points[at])) return false;
        at += 1 + cell->points[at];
    }
    return (at == cell->size && faces == cell->points[0]) ||
           pw_source_fail(piece->source, "cell %u is a polyhedron, but its list of faces is missing or malformed",
                          cell->number + 1);
}

bool pw_vtk_check_cell(const PwVtkPiece *piece, const PwVtkCell *cell) {
    PwVtkShape shape = cell->shape;
    if (shape.form == PW_VTK_UNKNOWN || shape.form == PW_VTK_AS_NOTHING) return true;
    if (shape.form == PW_VTK_AS_POLYHEDRON) return check_polyhedron(piece, cell);
    if (shape.points && (cell->size < shape.points || (cell->size > shape.points && !shape.any_order)))
        return pw_source_fail(piece->source, "cell %u has %u points, but its type has %u", cell->number + 1, cell->size,
                              shape.points);
    return check_points(piece, cell, cell->points, cell->size);
}

uint32_t pw_vtk_first_face(const PwVtkCell *cell) { return cell->shape.outline ? 0 : cell->size > 1 ? 1 : PW_NONE; }

uint32_t pw_vtk_next_face(const PwVtkCell *cell, uint32_t face) {
    const PwVtkOutline *outline = cell->shape.outline;
    uint32_t next = face + 1 + (outline ? 0 : cell->points[face]);
    return next < (outline ? outline->face_count : cell->size) ? next : PW_NONE;
}

PwVtkCorners pw_vtk_corners(const PwVtkCell *cell, uint32_t face, uint32_t room[PW_VTK_MOST_CORNERS]) {
    if (!cell->shape.outline) return (PwVtkCorners){cell->points + face + 1, cell->points[face]};
    const struct PwVtkFace *outline = &cell->shape.outline->faces[face];
    for (uint32_t k = 0; k < outline->size; k++) room[k] = cell->points[outline->corners[k]];
    return (PwVtkCorners){room, outline->size};
}

// Six times the signed volume of the pyramid between a face and a point, which is positive if the face points away.
static double volume_under(const PwVtkPiece *piece, PwVtkCorners corners, PwVec3 apex) {
    PwVec3 first = pw_sub(pw_vtk_point(piece, corners.points[0]), apex), before = first;
    double volume = 0;
    for (uint32_t k = 1; k < corners.count; k++) {
        PwVec3 next = pw_sub(pw_vtk_point(piece, corners.points[k]), apex);
        volume += pw_dot(first, pw_cross(before, next));
        before = next;
    }
    return volume;
}

PwVtkWinding pw_vtk_winding(const PwVtkPiece *piece, const PwVtkCell *cell) {
    uint32_t room[PW_VTK_MOST_CORNERS], count = 0;
    uint64_t unpaired = 0; // Faces that are wound one way run along each edge once in each direction, which cancels.
    PwVec3 sum = {0};
    for (uint32_t face = pw_vtk_first_face(cell); face != PW_NONE; face = pw_vtk_next_face(cell, face)) {
        PwVtkCorners corners = pw_vtk_corners(cell, face, room);
        for (uint32_t k = 0; k < corners.count; k++, count++) {
            uint32_t from = corners.points[k], to = corners.points[(k + 1) % corners.count];
            unpaired += pw_hash(from, to) - pw_hash(to, from);
            sum = pw_add(sum, pw_vtk_point(piece, from));
        }
    }
    PwVtkWinding winding = {.consistent = !unpaired, .centre = pw_scale(sum, 1.0 / PW_MAX(count, 1))};
    double volume = 0;
    for (uint32_t face = pw_vtk_first_face(cell); face != PW_NONE; face = pw_vtk_next_face(cell, face))
        volume += volume_under(piece, pw_vtk_corners(cell, face, room), winding.centre);
    winding.inside_out = volume < 0;
    return winding;
}

bool pw_vtk_points_inward(const PwVtkPiece *piece, const PwVtkWinding *winding, PwVtkCorners corners) {
    return winding->consistent ? winding->inside_out : volume_under(piece, corners, winding->centre) < 0;
}
