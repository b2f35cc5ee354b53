#include "formats/vtk/surface.h"

#include "formats/vtk/outer_faces.h"

#include <stdio.h>

typedef struct Builder {
    PwVtkPiece *piece;
    const PwSource *source;
    PwVtkSurface *out;
    PwVtkOmissions *omissions;
    PwListBuilder faces, lines;
    uint8_t *visibility; // A PwVtkVisibility for each cell, or NULL if all are shown.
    uint32_t cell;       // The one that is being added,
    bool reversed;       // and whether the corners of its current face run clockwise.
} Builder;

// Cells that collapse an edge repeat a point. The repeats are dropped, and so is a face that is left with no area.
static bool add_face(Builder *builder, const uint32_t *points, uint32_t count) {
    uint32_t size = 0;
    for (uint32_t k = 0; k < count; k++) size += points[k] != points[k + 1 < count ? k + 1 : 0];
    if (size < 3) return true;
    uint32_t *corners = pw_lists_append(builder->source, &builder->faces, size);
    for (uint32_t k = 0, made = 0; corners && k < count; k++) {
        if (points[k] == points[k + 1 < count ? k + 1 : 0]) continue;
        corners[builder->reversed && made ? size - made : made] = points[k];
        made++;
    }
    return corners && pw_source_push(builder->source, &builder->out->face_cells, builder->cell);
}

#define ADD_FACE(builder, ...) add_face(builder, (uint32_t[]){__VA_ARGS__}, PW_COUNT(((uint32_t[]){__VA_ARGS__})))

// A quadratic face is cut at its middle points, so that its curve and the values there show.
static bool add_quadratic_face(Builder *builder, PwVtkCorners corners, const uint32_t *middles, uint32_t centre) {
    const uint32_t *c = corners.points, count = corners.count;
    if (middles[0] == PW_NONE || middles[1] == PW_NONE) { // A quad that has them on two opposite edges only.
        uint32_t k = middles[0] == PW_NONE;
        return ADD_FACE(builder, c[k], middles[k], middles[k + 2], c[(k + 3) % 4]) &&
               ADD_FACE(builder, middles[k], c[k + 1], c[k + 2], middles[k + 2]);
    }
    for (uint32_t k = 0, before = middles[count - 1]; k < count; before = middles[k++])
        if (!(centre == PW_NONE ? ADD_FACE(builder, c[k], middles[k], before)
                                : ADD_FACE(builder, c[k], middles[k], centre, before)))
            return false;
    return centre != PW_NONE || add_face(builder, middles, count);
}

// `winding` is NULL for a cell that has no volume, which keeps the order that the file gives it.
static bool add_cell_face(Builder *builder, const PwVtkCell *cell, uint32_t face, const PwVtkWinding *winding) {
    uint32_t room[PW_VTK_MOST_CORNERS], middles[4] = {0}, used = cell->shape.points;
    PwVtkCorners corners = pw_vtk_corners(cell, face, room);
    builder->reversed = winding && pw_vtk_points_inward(builder->piece, winding, corners);
    const PwVtkOutline *outline = cell->shape.outline;
    if (!outline || used == outline->corners) return add_face(builder, corners.points, corners.count);
    const struct PwVtkFace *nodes = &outline->faces[face];
    for (uint32_t k = 0; k < corners.count; k++)
        middles[k] = nodes->middles[k] < used ? cell->points[nodes->middles[k]] : PW_NONE;
    return add_quadratic_face(builder, corners, middles, nodes->centre < used ? cell->points[nodes->centre] : PW_NONE);
}

static bool add_line(Builder *builder, const uint32_t *points, uint32_t count, bool ends_first) {
    uint32_t *line = pw_lists_append(builder->source, &builder->lines, count);
    for (uint32_t k = 0; line && k < count; k++) line[k] = points[!ends_first || !k ? k : k + 1 < count ? k + 1 : 1];
    return line != NULL;
}

static bool add_points(Builder *builder, const uint32_t *points, uint32_t count) {
    for (uint32_t k = 0; k < count; k++)
        if (!pw_source_push(builder->source, &builder->out->points, points[k]) ||
            !pw_source_push(builder->source, &builder->out->point_cells, builder->cell))
            return false;
    return true;
}

static bool add_strip(Builder *builder, const uint32_t *points, uint32_t count) {
    for (uint32_t k = 0; k + 2 < count; k++) {
        builder->reversed = k % 2;
        if (!add_face(builder, points + k, 3)) return false;
    }
    return true;
}

// Makes it the current cell, and says whether it is to be shown.
static bool begin_cell(Builder *builder, const PwVtkCell *cell) {
    builder->cell = cell->number;
    builder->reversed = false;
    if (builder->visibility && builder->visibility[cell->number] != PW_VTK_SHOWN) return false;
    builder->omissions->by_corners += cell->shape.any_order && cell->size > cell->shape.points;
    return true;
}

// For all cells but those with volume.
static bool add_flat_cell(Builder *builder, const PwVtkCell *cell) {
    static const uint8_t fewest[] = {
        [PW_VTK_AS_LINE] = 2,    [PW_VTK_AS_CURVE] = 2,     [PW_VTK_AS_STRIP] = 3, [PW_VTK_AS_QUADRATIC_POLYGON] = 6,
        [PW_VTK_AS_POLYGON] = 3, [PW_VTK_AS_POLYHEDRON] = 0};
    uint32_t count = cell->shape.points ? cell->shape.points : cell->size;
    if (!begin_cell(builder, cell)) return true;
    if (count < fewest[cell->shape.form]) {
        builder->omissions->too_short++;
        return true;
    }
    switch (cell->shape.form) {
    case PW_VTK_AS_POINTS: return add_points(builder, cell->points, count);
    case PW_VTK_AS_LINE:
    case PW_VTK_AS_CURVE: return add_line(builder, cell->points, count, cell->shape.form == PW_VTK_AS_CURVE);
    case PW_VTK_AS_STRIP: return add_strip(builder, cell->points, count);
    case PW_VTK_AS_POLYGON: return add_face(builder, cell->points, count);
    case PW_VTK_AS_QUADRATIC_POLYGON:
        return add_quadratic_face(builder, (PwVtkCorners){cell->points, count / 2}, cell->points + count / 2, PW_NONE);
    case PW_VTK_AS_SHELL: return add_cell_face(builder, cell, 0, NULL);
    default: return true;
    }
}

// Most polydata is polygons and nothing else. Those are taken as they are.
static bool is_plain_mesh(const Builder *builder) {
    const PwIndexLists *polygons = &builder->piece->sections[PW_VTK_POLYS];
    uint32_t total = pw_lists_total(polygons), points = builder->piece->counts[PW_VERTEX], faults = 0;
    if (builder->visibility || polygons->count != builder->piece->counts[PW_FACE]) return false;
    for (uint32_t i = 0; polygons->starts && i < polygons->count; i++) faults |= pw_lists_size(polygons, i) < 3;
    for (uint32_t i = 0; i < total; i++) faults |= polygons->indices[i] >= points;
    return !faults;
}

static bool add_polydata(Builder *builder) {
    static const uint8_t types[] = {PW_VTK_POLY_VERTEX, PW_VTK_POLY_LINE, PW_VTK_POLYGON, PW_VTK_TRIANGLE_STRIP};
    uint32_t number = 0;
    for (int section = 0; section < PW_VTK_SECTIONS; section++) {
        const PwIndexLists *lists = &builder->piece->sections[section];
        for (uint32_t i = 0; i < lists->count; i++) {
            PwVtkCell cell = {number++, pw_vtk_shape(types[section], 0), lists->indices + pw_lists_start(lists, i),
                              pw_lists_size(lists, i)};
            if (!pw_vtk_check_cell(builder->piece, &cell) || !add_flat_cell(builder, &cell)) return false;
        }
    }
    return true;
}

static bool check_cells(Builder *builder) {
    const PwVtkPiece *piece = builder->piece;
    for (uint32_t number = 0, named = PW_NONE; number < piece->counts[PW_FACE]; number++) {
        PwVtkCell cell = pw_vtk_cell(piece, number);
        if (!pw_vtk_check_cell(piece, &cell)) return false;
        if (cell.shape.form != PW_VTK_UNKNOWN || piece->types[number] == named) continue;
        char name[16];
        snprintf(name, sizeof name, "%d", (int32_t)(named = piece->types[number]));
        pw_name_list_add_text(&builder->omissions->unknown_types, name);
    }
    return true;
}

static bool add_unstructured(Builder *builder) {
    const PwVtkPiece *piece = builder->piece;
    size_t count = 0, next = 0;
    PwVtkFaceId *outer = check_cells(builder) ? pw_vtk_outer_faces(piece, builder->visibility, &count) : NULL;
    bool ok = outer && !builder->source->failure->failed;
    for (uint32_t number = 0; ok && number < piece->counts[PW_FACE]; number++) {
        PwVtkCell cell = pw_vtk_cell(piece, number);
        size_t first = next;
        while (next < count && outer[next].cell == number) next++;
        if (!pw_vtk_has_volume(&cell)) {
            ok = add_flat_cell(builder, &cell);
            continue;
        }
        builder->omissions->has_inside = true;
        if (first == next || !begin_cell(builder, &cell)) continue;
        PwVtkWinding winding = pw_vtk_winding(piece, &cell);
        for (size_t i = first; ok && i < next; i++) ok = add_cell_face(builder, &cell, outer[i].face, &winding);
    }
    free(outer);
    return ok;
}

// The axes along which a structured grid has more than one point. Its cells are hexahedra, quads, lines or one point.
typedef struct Lattice {
    uint32_t dimensions, cells[3], point_strides[3], cell_strides[3];
} Lattice;

static Lattice lattice_of(const PwVtkGrid *grid) {
    Lattice lattice = {.cells = {1, 1, 1}};
    for (uint32_t axis = 0, points = 1, cells = 1; axis < 3; points *= grid->size[axis++]) {
        if (grid->size[axis] < 2) continue;
        lattice.point_strides[lattice.dimensions] = points;
        lattice.cell_strides[lattice.dimensions] = cells;
        cells *= lattice.cells[lattice.dimensions++] = grid->size[axis] - 1;
    }
    return lattice;
}

// Fills in the cell's place along each axis, and the points that the result refers to.
static PwVtkCell lattice_cell(const Lattice *lattice, uint32_t number, uint32_t place[3], uint32_t points[8]) {
    static const uint8_t types[] = {PW_VTK_POLY_VERTEX, PW_VTK_POLY_LINE, PW_VTK_QUAD, PW_VTK_HEXAHEDRON};
    const uint32_t *strides = lattice->point_strides;
    uint32_t first = 0;
    for (uint32_t axis = 0, rest = number; axis < 3; rest /= lattice->cells[axis++])
        first += (place[axis] = rest % lattice->cells[axis]) * strides[axis];
    for (uint32_t k = 0; k < 8; k++)
        points[k] = first + ((k + 1) / 2 % 2) * strides[0] + (k / 2 % 2) * strides[1] + k / 4 * strides[2];
    return (PwVtkCell){number, pw_vtk_shape(types[lattice->dimensions], 0), points, 1U << lattice->dimensions};
}

static bool add_lattice_faces(Builder *builder, const Lattice *lattice, const PwVtkCell *cell,
                              const uint32_t place[3]) {
    PwVtkWinding winding = {0};
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2, stride = lattice->cell_strides[axis];
        bool at_border = place[axis] == (face % 2 ? lattice->cells[axis] - 1 : 0);
        uint32_t neighbour = face % 2 ? cell->number + stride : cell->number - stride;
        if (!at_border && (!builder->visibility || builder->visibility[neighbour] != PW_VTK_HIDDEN)) continue;
        if (!winding.consistent) winding = pw_vtk_winding(builder->piece, cell);
        if (!add_cell_face(builder, cell, face, &winding)) return false;
    }
    return true;
}

static bool add_structured(Builder *builder) {
    Lattice lattice = lattice_of(&builder->piece->grid);
    uint32_t place[3], points[8];
    builder->omissions->has_inside |= lattice.dimensions == 3;
    for (uint32_t number = 0; number < builder->piece->counts[PW_FACE]; number++) {
        PwVtkCell cell = lattice_cell(&lattice, number, place, points);
        if (lattice.dimensions < 3 ? !add_flat_cell(builder, &cell)
                                   : begin_cell(builder, &cell) && !add_lattice_faces(builder, &lattice, &cell, place))
            return false;
        // Of a row that runs through the inside, only the two ends can show.
        bool inside = place[1] && place[2] && place[1] + 1 < lattice.cells[1] && place[2] + 1 < lattice.cells[2];
        if (inside && !builder->visibility && !place[0] && lattice.cells[0] > 2) number += lattice.cells[0] - 2;
    }
    return true;
}

static const uint8_t *ghost_flags(const PwVtkPiece *piece, PwDomain domain) {
    const PwField *field = pw_fields_find(piece->fields, domain, "vtkGhostType");
    return field && field->numbers->type == PW_U8 && field->numbers->width == 1 ? field->numbers->values : NULL;
}

// A structured grid also hides the cells round a hidden point, which is how flow solvers blank their grids.
static bool find_visibility(Builder *builder) {
    enum { DUPLICATE_CELL = 1, REFINED_CELL = 8, HIDDEN_CELL = 32, HIDDEN_POINT = 2 };
    const PwVtkPiece *piece = builder->piece;
    const uint8_t *cells = ghost_flags(piece, PW_FACE);
    const uint8_t *points = piece->kind == PW_VTK_STRUCTURED ? ghost_flags(piece, PW_VERTEX) : NULL;
    if (!cells && !points) return true;
    builder->visibility = pw_source_alloc(builder->source, piece->counts[PW_FACE], 1);
    Lattice lattice = lattice_of(&piece->grid);
    for (uint32_t i = 0, place[3], corners[8]; builder->visibility && i < piece->counts[PW_FACE]; i++) {
        uint32_t flags = cells ? cells[i] : 0, size = points ? lattice_cell(&lattice, i, place, corners).size : 0;
        for (uint32_t k = 0; k < size; k++)
            if (points[corners[k]] & HIDDEN_POINT) flags |= HIDDEN_CELL;
        if (flags & DUPLICATE_CELL) builder->visibility[i] = PW_VTK_GHOST;
        if (flags & (REFINED_CELL | HIDDEN_CELL)) builder->visibility[i] = PW_VTK_HIDDEN;
        builder->omissions->has_inside |= builder->visibility[i] != PW_VTK_SHOWN;
    }
    return builder->visibility != NULL;
}

bool pw_vtk_find_surface(PwVtkPiece *piece, PwVtkSurface *out, PwVtkOmissions *omissions) {
    Builder builder = {.piece = piece, .source = piece->source, .out = out, .omissions = omissions};
    *out = (PwVtkSurface){0};
    if (!find_visibility(&builder)) return false;
    if (piece->kind == PW_VTK_POLYDATA && is_plain_mesh(&builder)) {
        out->faces = piece->sections[PW_VTK_POLYS];
        piece->sections[PW_VTK_POLYS] = (PwIndexLists){0};
        return true;
    }
    bool ok = piece->kind == PW_VTK_POLYDATA       ? add_polydata(&builder)
              : piece->kind == PW_VTK_UNSTRUCTURED ? add_unstructured(&builder)
                                                   : add_structured(&builder);
    out->faces = pw_lists_take(&builder.faces);
    out->lines = pw_lists_take(&builder.lines);
    free(builder.visibility);
    return ok;
}

void pw_vtk_surface_free(PwVtkSurface *surface) {
    pw_vtk_free_lists(&surface->faces);
    pw_vtk_free_lists(&surface->lines);
    pw_array_free(&surface->points);
    pw_array_free(&surface->face_cells);
    pw_array_free(&surface->point_cells);
}
