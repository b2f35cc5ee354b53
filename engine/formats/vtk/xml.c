// VTK's XML formats: makes pieces of the arrays that a file's tags list, and follows its references to other files.
#include "formats/read/named.h"
#include "formats/vtk/xml_tags.h"

enum { MOST_DEPTH = 2 }; // A series names files, which name pieces.

typedef struct XmlFile {
    PwVtk *vtk;
    const PwSource *source;
    PwVtkScanner scanner;
    PwVtkFileTags tags;
    const PwVtkPieceTags *current;
} XmlFile;

// The holder's array of that name or, if there is no name, its array number `index`. NULL if it has none.
static const PwVtkArray *find_array(const XmlFile *file, PwVtkHolder holder, const char *name, int index) {
    for (size_t i = 0; i < file->current->arrays.count; i++) {
        const PwVtkHeldArray *held = &file->current->arrays.items[i];
        if (held->holder == holder && (name ? strcmp(held->array.name, name) == 0 : !index--)) return &held->array;
    }
    return NULL;
}

static PwNumbers *fail_missing(const XmlFile *file, PwVtkHolder holder, const char *what) {
    pw_source_fail_line(file->source, file->current->tag, "the piece has no array of %s in <%s>", what,
                        pw_vtk_holder_names[holder]);
    return NULL;
}

// Some writers give a list of triangles three components, which changes nothing.
static PwNumbers *read_list(XmlFile *file, PwVtkHolder holder, const char *name, size_t count) {
    const PwVtkArray *found = find_array(file, holder, name, 0);
    if (file->source->failure->failed) return NULL;
    if (!found) return fail_missing(file, holder, name);
    PwVtkArray array = *found;
    array.width = 1;
    return pw_vtk_read_array(file->vtk, &file->scanner, &file->tags.encoding, &array, count);
}

// Text may have more digits than its type says, as survey coordinates do, and those are kept.
static PwNumbers *read_coordinates(XmlFile *file, PwVtkHolder holder, int index, size_t count, uint32_t width) {
    const PwVtkArray *found = find_array(file, holder, NULL, index);
    if (!found) return fail_missing(file, holder, "coordinates");
    PwVtkArray array = *found;
    array.width = width;
    file->scanner.needs_doubles = array.type != PW_F32;
    if (array.format == PW_VTK_ASCII) array.type = PW_F64;
    PwNumbers *numbers = pw_vtk_read_array(file->vtk, &file->scanner, &file->tags.encoding, &array, count);
    file->vtk->reader->needs_doubles |= file->scanner.needs_doubles;
    return numbers;
}

static bool read_lists(XmlFile *file, PwVtkHolder holder, const char *offsets, const char *entries, size_t count,
                       PwIndexLists *out) {
    if (!count) return true;
    PwNumbers *ends = read_list(file, holder, offsets, count);
    return pw_vtk_take_lists(file->source, out, ends, false, read_list(file, holder, entries, PW_VTK_ANY_COUNT),
                             pw_vtk_holder_names[holder]);
}

// Before VTK 9.4, polyhedra had their face streams in the file. A cell of another type has the offset -1.
static bool read_face_streams(XmlFile *file, PwVtkPiece *piece) {
    PwNumbers *ends = read_list(file, PW_VTK_IN_CELLS, "faceoffsets", piece->cells.count);
    for (size_t i = 0; ends && i < ends->count; i++)
        if (pw_numbers_get(ends, i, 0) <= 0) pw_numbers_set(ends, i, 0, i ? pw_numbers_get(ends, i - 1, 0) : 0);
    return pw_vtk_take_lists(file->source, &piece->face_streams, ends, false,
                             read_list(file, PW_VTK_IN_CELLS, "faces", PW_VTK_ANY_COUNT), "polyhedra");
}

static bool append_face_stream(XmlFile *file, PwListBuilder *streams, const PwIndexLists *faces, const uint32_t *chosen,
                               uint32_t count) {
    uint64_t size = 1;
    for (uint32_t k = 0; k < count; k++) {
        if (chosen[k] >= faces->count)
            return pw_source_fail(file->source, "cell %u uses the face id %d, but there are only %u faces",
                                  streams->count + 1, (int32_t)chosen[k], faces->count);
        size += 1 + (uint64_t)pw_lists_size(faces, chosen[k]);
    }
    if (!pw_vtk_spend(file->vtk, file->source, size * sizeof *chosen)) return false;
    uint32_t *stream = pw_lists_append(file->source, streams, (uint32_t)PW_MIN(size, PW_NONE));
    if (!stream) return false;
    *stream++ = count;
    for (uint32_t k = 0; k < count; k++, stream += 1 + *stream) {
        *stream = pw_lists_size(faces, chosen[k]);
        memcpy(stream + 1, faces->indices + pw_lists_start(faces, chosen[k]), *stream * sizeof *stream);
    }
    return true;
}

// Since then, there is one list of all faces, and for each cell a list of those that it has.
static bool read_shared_faces(XmlFile *file, PwVtkPiece *piece) {
    PwIndexLists faces = {0}, chosen = {0};
    PwListBuilder streams = {0};
    bool ok =
        read_lists(file, PW_VTK_IN_CELLS, "face_offsets", "face_connectivity", PW_VTK_ANY_COUNT, &faces) &&
        read_lists(file, PW_VTK_IN_CELLS, "polyhedron_offsets", "polyhedron_to_faces", piece->cells.count, &chosen);
    for (uint32_t i = 0; ok && i < chosen.count; i++)
        ok = append_face_stream(file, &streams, &faces, chosen.indices + pw_lists_start(&chosen, i),
                                pw_lists_size(&chosen, i));
    piece->face_streams = pw_lists_take(&streams);
    pw_vtk_free_lists(&faces);
    pw_vtk_free_lists(&chosen);
    return ok;
}

static bool read_unstructured(XmlFile *file, PwVtkPiece *piece) {
    uint32_t count = piece->counts[PW_FACE] = file->current->counts[PW_VTK_IN_CELLS];
    piece->kind = PW_VTK_UNSTRUCTURED;
    if (!count) return true;
    if (!read_lists(file, PW_VTK_IN_CELLS, "offsets", "connectivity", count, &piece->cells)) return false;
    piece->types = pw_vtk_take_indices(file->source, read_list(file, PW_VTK_IN_CELLS, "types", count));
    if (!piece->types) return false;
    if (find_array(file, PW_VTK_IN_CELLS, "faces", 0)) return read_face_streams(file, piece);
    return !find_array(file, PW_VTK_IN_CELLS, "face_offsets", 0) || read_shared_faces(file, piece);
}

static bool read_polydata(XmlFile *file, PwVtkPiece *piece) {
    uint64_t cells = 0;
    for (int i = 0; i < PW_VTK_SECTIONS; i++) {
        if (!read_lists(file, (PwVtkHolder)i, "offsets", "connectivity", file->current->counts[i], &piece->sections[i]))
            return false;
        cells += piece->sections[i].count;
    }
    piece->counts[PW_FACE] = (uint32_t)PW_MIN(cells, PW_NONE);
    return true;
}

static bool read_grid(XmlFile *file, PwVtkPiece *piece) {
    const double *extent = file->current->extent;
    PwVtkGrid *grid = &piece->grid;
    double size[3];
    piece->kind = PW_VTK_STRUCTURED;
    *grid = file->tags.image;
    for (int axis = 0; axis < 3; axis++) {
        grid->first.v[axis] = extent[2 * axis];
        size[axis] = PW_MAX(extent[2 * axis + 1] - extent[2 * axis] + 1, 0);
    }
    if (!pw_vtk_set_grid_size(piece, size)) return false;
    file->vtk->reader->needs_doubles |= file->tags.type == PW_VTK_IMAGE_DATA;
    for (int axis = 0; file->tags.type == PW_VTK_RECTILINEAR_GRID && piece->counts[PW_VERTEX] && axis < 3; axis++) {
        grid->axes[axis] = read_coordinates(file, PW_VTK_IN_COORDINATES, axis, grid->size[axis], 1);
        if (!grid->axes[axis]) return false;
    }
    return true;
}

static bool read_data(XmlFile *file, PwVtkPiece *piece) {
    for (size_t i = 0; i < file->current->arrays.count; i++) {
        const PwVtkHeldArray *held = &file->current->arrays.items[i];
        PwDomain domain = held->holder == PW_VTK_IN_CELL_DATA ? PW_FACE : PW_VERTEX;
        if (held->holder < PW_VTK_IN_POINT_DATA || !piece->counts[domain]) continue;
        PwNumbers *numbers =
            pw_vtk_read_array(file->vtk, &file->scanner, &file->tags.encoding, &held->array, piece->counts[domain]);
        if (!pw_vtk_add_array(piece, domain, held->array.name, numbers, held->role)) return false;
    }
    return true;
}

static bool read_piece(XmlFile *file) {
    PwVtkFileType type = file->tags.type;
    PwVtkPiece piece = pw_vtk_piece(file->source);
    piece.counts[PW_VERTEX] = file->current->counts[PW_VTK_IN_POINTS];
    bool ok = (type == PW_VTK_POLY_DATA           ? read_polydata
               : type == PW_VTK_UNSTRUCTURED_GRID ? read_unstructured
                                                  : read_grid)(file, &piece);
    if (ok && type <= PW_VTK_STRUCTURED_GRID && piece.counts[PW_VERTEX])
        ok = pw_vtk_set_points(&piece, read_coordinates(file, PW_VTK_IN_POINTS, 0, piece.counts[PW_VERTEX], 3));
    ok = ok && read_data(file, &piece) && pw_vtk_add_piece(file->vtk, &piece);
    pw_vtk_piece_free(&piece);
    return ok;
}

// The XML parser has stopped short of the appended bytes, so it cannot tell whether the file is whole.
static bool open_appended(XmlFile *file) {
    static const char closing[] = "</VTKFile>";
    PwVtkEncoding *encoding = &file->tags.encoding;
    char tail[256];
    size_t size = PW_MIN(sizeof tail, file->source->size - encoding->appended), length = sizeof closing - 1;
    if (!pw_source_read(file->source, file->source->size - size, tail, size)) return false;
    while (size >= length && memcmp(tail + size - length, closing, length) != 0) size--;
    if (size < length)
        return pw_source_fail_byte(file->source, file->source->size, "the file is cut off in its appended data");
    pw_vtk_seek(&file->scanner, encoding->appended);
    bool has_mark = *pw_vtk_peek(&file->scanner) == '_';
    encoding->appended = pw_vtk_offset(&file->scanner) + has_mark;
    return true;
}

static int compare_times(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

// Gives the model the times of a series, each once and in order, and finds that of the step that is asked for.
static bool choose_time(XmlFile *file, double *time) {
    PwReader *reader = file->vtk->reader;
    PwTimes *times = &reader->model->times;
    size_t count = file->tags.references.count;
    if (!count) return pw_source_fail(file->source, "the series lists no <DataSet>");
    if (!pw_array_try_reserve(times, count)) return pw_source_fail_memory(file->source);
    for (size_t i = 0; i < count; i++) times->items[i] = file->tags.references.items[i].time;
    qsort(times->items, count, sizeof *times->items, compare_times);
    for (size_t i = 0; i < count; i++)
        if (!i || times->items[i] != times->items[i - 1]) times->items[times->count++] = times->items[i];
    if (reader->options.step >= times->count)
        return pw_source_fail(file->source, "there is no step %u: the series has %zu", reader->options.step + 1,
                              times->count);
    *time = times->items[reader->options.step];
    return true;
}

static bool follow_references(XmlFile *file, int depth) {
    bool is_series = file->tags.type == PW_VTK_COLLECTION;
    double time = 0;
    if (is_series ? depth > 0 : depth == MOST_DEPTH && file->tags.references.count)
        return pw_source_fail(file->source, "it lists other files, where a dataset is expected");
    if (is_series && !choose_time(file, &time)) return false;
    for (size_t i = 0; i < file->tags.references.count; i++) {
        const PwVtkReference *reference = &file->tags.references.items[i];
        if (reference->time == time &&
            !pw_vtk_read_side_file(file->vtk, file->source, reference->name, is_series ? 1 : MOST_DEPTH))
            return false;
    }
    return true;
}

bool pw_vtk_read_xml(PwVtk *vtk, const PwSource *source, int depth) {
    XmlFile file = {.vtk = vtk, .source = source};
    bool ok = pw_vtk_scanner_open(&file.scanner, source, true) && pw_vtk_read_tags(vtk, source, &file.tags) &&
              (!file.tags.encoding.appended || open_appended(&file));
    for (size_t i = 0; ok && i < file.tags.pieces.count; i++) {
        file.current = &file.tags.pieces.items[i];
        ok = read_piece(&file);
    }
    ok = ok && follow_references(&file, depth);
    pw_vtk_free_tags(&file.tags);
    pw_vtk_scanner_close(&file.scanner);
    return ok;
}
