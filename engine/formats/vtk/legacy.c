// VTK's legacy format: keywords and counts as text, each followed by its array as text or as big-endian binary.
#include "formats/read/lines.h"
#include "formats/read/named.h"
#include "formats/vtk/scanner.h"
#include "formats/vtk/vtk.h"

#include <stdio.h>
#include <strings.h>

typedef char Word[PW_VTK_WORD_SIZE];

typedef enum Dataset { POLYDATA, UNSTRUCTURED_GRID, STRUCTURED_GRID, RECTILINEAR_GRID, STRUCTURED_POINTS } Dataset;
enum { NO_DOMAIN = PW_DOMAINS };

typedef struct Legacy {
    PwVtk *vtk;
    PwVtkScanner scanner;
    PwVtkPiece piece;
    Dataset dataset;
    bool binary, has_dimensions, is_complete; // The last: all points and cells have been read and checked.
    size_t type_count;
    int domain;     // That of the arrays that are being read, or NO_DOMAIN.
    Word last_name; // The last array's, to which any METADATA belongs.
    size_t last_width;
} Legacy;

typedef struct Type {
    const char *name;
    PwScalar scalar;
    enum { NUMBERS, BITS, STRINGS } holds;
} Type;

// Moves past the next word if it is `keyword`, in any letter case.
static bool accept(Legacy *legacy, const char *keyword) {
    const char *text = pw_vtk_peek(&legacy->scanner);
    size_t length = strlen(keyword);
    if (strncasecmp(text, keyword, length) != 0 || !pw_is_blank(text[length])) return false;
    legacy->scanner.at += length;
    return true;
}

static bool read_count(Legacy *legacy, const char *what, uint32_t most, size_t *out) {
    uint32_t count = 0;
    *out = 0;
    // Something always follows a count, so one that ends the file may have lost digits.
    if (!pw_vtk_scan_numbers(&legacy->scanner, PW_U32, &count, 1) || (count && !pw_vtk_left(&legacy->scanner)))
        return pw_vtk_expected(&legacy->scanner, "the number of %s", what);
    *out = count;
    return count <= most || pw_source_fail_line(legacy->piece.source, pw_vtk_offset(&legacy->scanner),
                                                "the number of %s is %u, but may be at most %u", what, count, most);
}

static bool read_width(Legacy *legacy, size_t *width) {
    return read_count(legacy, "components", PW_MAX_COMPONENTS, width) &&
           (*width ||
            pw_source_fail_line(legacy->piece.source, pw_vtk_offset(&legacy->scanner), "an array has no components"));
}

static bool read_type(Legacy *legacy, Type *out) {
    static const Type types[] = {{"float", PW_F32, NUMBERS},
                                 {"double", PW_F64, NUMBERS},
                                 {"int", PW_I32, NUMBERS},
                                 {"unsigned_int", PW_U32, NUMBERS},
                                 {"char", PW_I8, NUMBERS},
                                 {"signed_char", PW_I8, NUMBERS},
                                 {"unsigned_char", PW_U8, NUMBERS},
                                 {"short", PW_I16, NUMBERS},
                                 {"unsigned_short", PW_U16, NUMBERS},
                                 {"long", PW_I64, NUMBERS},
                                 {"unsigned_long", PW_I64, NUMBERS},
                                 {"vtkIdType", PW_I32, NUMBERS},
                                 {"vtktypeint8", PW_I8, NUMBERS},
                                 {"vtktypeuint8", PW_U8, NUMBERS},
                                 {"vtktypeint16", PW_I16, NUMBERS},
                                 {"vtktypeuint16", PW_U16, NUMBERS},
                                 {"vtktypeint32", PW_I32, NUMBERS},
                                 {"vtktypeuint32", PW_U32, NUMBERS},
                                 {"vtktypeint64", PW_I64, NUMBERS},
                                 {"vtktypeuint64", PW_I64, NUMBERS},
                                 {"vtktypefloat32", PW_F32, NUMBERS},
                                 {"vtktypefloat64", PW_F64, NUMBERS},
                                 {"bit", PW_U8, BITS},
                                 {"string", PW_U8, STRINGS},
                                 {"utf8_string", PW_U8, STRINGS}};
    *out = types[0];
    for (size_t i = 0; i < PW_COUNT(types); i++) {
        if (!accept(legacy, types[i].name)) continue;
        *out = types[i];
        return true;
    }
    return pw_vtk_expected(&legacy->scanner, "a type such as 'float'");
}

static bool fail_cut(Legacy *legacy, const char *what) {
    return pw_source_fail_byte(legacy->piece.source, legacy->piece.source->size, "the file is cut off in %.80s", what);
}

static PwNumbers *read_binary(Legacy *legacy, Type type, size_t count, size_t width, const char *what) {
    const PwSource *source = legacy->piece.source;
    Word rest;
    pw_vtk_line(&legacy->scanner, rest);
    size_t size = type.holds == BITS ? (count * width + 7) / 8 : count * width * pw_scalar_size(type.scalar);
    if (size > pw_vtk_left(&legacy->scanner) && !fail_cut(legacy, what)) return NULL;
    PwNumbers *numbers = type.holds == BITS ? pw_source_numbers(source, PW_U8, size, 1)
                                            : pw_source_numbers(source, type.scalar, count, width);
    if (!numbers || !pw_vtk_read_bytes(&legacy->scanner, numbers->values, size)) {
        pw_release(numbers);
        return NULL;
    }
    pw_vtk_swap_bytes(numbers);
    return type.holds == BITS ? pw_vtk_unpack_bits(source, numbers, count, width) : numbers;
}

static PwNumbers *read_text(Legacy *legacy, Type type, size_t count, size_t width, const char *what) {
    size_t total = count * width, room = PW_MIN(total, pw_vtk_left(&legacy->scanner) / 2 + 1);
    PwNumbers *numbers = pw_source_numbers(legacy->piece.source, type.scalar, room, 1);
    size_t found = numbers ? pw_vtk_scan_numbers(&legacy->scanner, type.scalar, numbers->values, room) : 0;
    if (numbers && found == total) {
        numbers->count = count;
        numbers->width = width;
        return numbers;
    }
    pw_release(numbers);
    pw_vtk_expected(&legacy->scanner, "value %zu of the %zu in %.80s (%s)", found + 1, total, what, type.name);
    return NULL;
}

// `what` names the array in a failure.
static PwNumbers *read_values(Legacy *legacy, Type type, size_t count, size_t width, const char *what) {
    snprintf(legacy->last_name, sizeof legacy->last_name, "%s", what);
    legacy->last_width = width;
    if (type.holds != STRINGS) return (legacy->binary ? read_binary : read_text)(legacy, type, count, width, what);
    pw_source_fail_line(legacy->piece.source, pw_vtk_offset(&legacy->scanner), "%.80s must hold numbers", what);
    return NULL;
}

static PwNumbers *read_typed(Legacy *legacy, size_t count, size_t width, const char *what) {
    Type type;
    return read_type(legacy, &type) ? read_values(legacy, type, count, width, what) : NULL;
}

// As text each has a line. In binary each has its length before it, whose top two bits say how many bytes that takes.
static bool skip_strings(Legacy *legacy, size_t count, const char *name) {
    PwVtkScanner *scanner = &legacy->scanner;
    Word line;
    pw_vtk_line(scanner, line);
    for (size_t i = 0; i < count; i++) {
        uint8_t byte = 0;
        if (legacy->binary ? !pw_vtk_read_bytes(scanner, &byte, 1) : !pw_vtk_line(scanner, line))
            return fail_cut(legacy, name);
        if (!legacy->binary) continue;
        uint64_t length = byte & 0x3FU;
        for (int more = (8 >> (byte >> 6)) - 1; more > 0; more--, length = length << 8 | byte)
            if (!pw_vtk_read_bytes(scanner, &byte, 1)) return fail_cut(legacy, name);
        if (length > pw_vtk_left(scanner)) return fail_cut(legacy, name);
        pw_vtk_seek(scanner, pw_vtk_offset(scanner) + length);
    }
    pw_name_list_add_text(&legacy->vtk->text_arrays, name);
    return true;
}

// What follows an array is the names of its components, and cached ranges. A blank line ends it.
static void skip_metadata(Legacy *legacy) {
    Word line;
    if (!accept(legacy, "METADATA")) return;
    pw_vtk_line(&legacy->scanner, line);
    while (pw_vtk_line(&legacy->scanner, line) && line[strspn(line, " \t")]) {
        if (strncasecmp(line, "COMPONENT_NAMES", 15) != 0) continue;
        pw_name_list_add_text(&legacy->vtk->component_names, legacy->last_name);
        for (size_t i = 0; i < legacy->last_width && pw_vtk_line(&legacy->scanner, line);) i++;
    }
}

static bool read_vector(Legacy *legacy, const char *keyword, PwVec3 *out) {
    return (pw_vtk_scan_numbers(&legacy->scanner, PW_F64, out->v, 3) == 3 && isfinite(pw_length(*out))) ||
           pw_vtk_expected(&legacy->scanner, "three numbers after %s", keyword);
}

// Text may have more digits than its type says, as survey coordinates do, and those are kept.
static PwNumbers *read_coordinates(Legacy *legacy, size_t width, const char *keyword) {
    size_t count;
    Type type;
    if (!read_count(legacy, "points", PW_VTK_MAX_ELEMENTS, &count) || !read_type(legacy, &type)) return NULL;
    legacy->scanner.needs_doubles = type.scalar != PW_F32;
    if (!legacy->binary) type.scalar = PW_F64;
    PwNumbers *numbers = read_values(legacy, type, count, width, keyword);
    legacy->vtk->reader->needs_doubles |= legacy->scanner.needs_doubles;
    return numbers;
}

// Before version 5.1, each cell is the number of its points and then the points.
static bool take_counted_lists(Legacy *legacy, PwIndexLists *out, PwNumbers *numbers, size_t count,
                               const char *keyword) {
    const PwSource *source = legacy->piece.source;
    size_t size = numbers ? numbers->count : 0, at = 0, cell = 0;
    out->indices = pw_vtk_take_indices(source, numbers);
    out->starts = out->indices ? pw_source_alloc(source, PW_MIN(count, size) + 1, sizeof *out->starts) : NULL;
    if (!out->starts) return false;
    bool all_triangles = true;
    for (; cell < count && at < size && out->indices[at] < size - at; cell++) {
        uint32_t points = out->indices[at];
        memmove(out->indices + out->starts[cell], out->indices + at + 1, points * sizeof *out->indices);
        out->starts[cell + 1] = out->starts[cell] + points;
        all_triangles &= points == 3;
        at += 1 + (size_t)points;
    }
    if (cell < count || at < size)
        return pw_source_fail_line(source, pw_vtk_offset(&legacy->scanner),
                                   "the %zu values of %s do not make up %zu cells", size, keyword, count);
    out->count = (uint32_t)count;
    if (all_triangles) {
        free(out->starts);
        out->starts = NULL;
    }
    return true;
}

static bool has_offsets(Legacy *legacy) {
    uint64_t offset = pw_vtk_offset(&legacy->scanner);
    if (accept(legacy, "OFFSETS")) return true;
    pw_vtk_seek(&legacy->scanner, offset); // What looked like blanks may be the start of binary values.
    return false;
}

static bool read_lists(Legacy *legacy, PwIndexLists *out, const char *keyword) {
    size_t count, size;
    pw_vtk_free_lists(out);
    if (!read_count(legacy, "cells", PW_VTK_MAX_ELEMENTS, &count) || !read_count(legacy, "values", PW_NONE, &size))
        return false;
    if (!has_offsets(legacy))
        return take_counted_lists(legacy, out, read_values(legacy, (Type){"int", PW_I32, NUMBERS}, size, 1, keyword),
                                  count, keyword);
    PwNumbers *offsets = read_typed(legacy, count, 1, "OFFSETS");
    if (!offsets) return false;
    skip_metadata(legacy);
    bool follows = accept(legacy, "CONNECTIVITY") || pw_vtk_expected(&legacy->scanner, "CONNECTIVITY");
    return pw_vtk_take_lists(legacy->piece.source, out, offsets, true,
                             follows ? read_typed(legacy, size, 1, "CONNECTIVITY") : NULL, "cells");
}

static bool read_cell_types(Legacy *legacy) {
    free(legacy->piece.types);
    legacy->piece.types = NULL;
    if (!read_count(legacy, "cells", PW_VTK_MAX_ELEMENTS, &legacy->type_count)) return false;
    PwNumbers *types = read_values(legacy, (Type){"int", PW_I32, NUMBERS}, legacy->type_count, 1, "CELL_TYPES");
    legacy->piece.types = pw_vtk_take_indices(legacy->piece.source, types);
    return legacy->piece.types != NULL;
}

static bool read_grid_part(Legacy *legacy) {
    static const char *const axes[] = {"X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES"};
    PwVtkGrid *grid = &legacy->piece.grid;
    PwVec3 size;
    if (accept(legacy, "DIMENSIONS")) {
        legacy->has_dimensions = true;
        return read_vector(legacy, "DIMENSIONS", &size) && pw_vtk_set_grid_size(&legacy->piece, size.v);
    }
    for (int axis = 0; legacy->dataset == RECTILINEAR_GRID && axis < 3; axis++) {
        if (!accept(legacy, axes[axis])) continue;
        pw_release(grid->axes[axis]);
        return (grid->axes[axis] = read_coordinates(legacy, 1, axes[axis])) != NULL;
    }
    if (legacy->dataset != STRUCTURED_POINTS) return false;
    if (accept(legacy, "ORIGIN")) return read_vector(legacy, "ORIGIN", &grid->origin);
    if (accept(legacy, "DIRECTION"))
        return read_vector(legacy, "DIRECTION", &grid->direction[0]) &&
               read_vector(legacy, "DIRECTION", &grid->direction[1]) &&
               read_vector(legacy, "DIRECTION", &grid->direction[2]);
    return (accept(legacy, "SPACING") || accept(legacy, "ASPECT_RATIO")) &&
           read_vector(legacy, "SPACING", &grid->spacing);
}

// Like the two beside it, it returns false with no failure recorded if the next word is not one of its keywords.
static bool read_geometry(Legacy *legacy) {
    static const char *const sections[] = {"VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"};
    PwVtkPiece *piece = &legacy->piece;
    if (legacy->dataset <= STRUCTURED_GRID && accept(legacy, "POINTS"))
        return pw_vtk_set_points(piece, read_coordinates(legacy, 3, "POINTS"));
    for (int i = 0; legacy->dataset == POLYDATA && i < PW_VTK_SECTIONS; i++)
        if (accept(legacy, sections[i])) return read_lists(legacy, &piece->sections[i], sections[i]);
    if (legacy->dataset == UNSTRUCTURED_GRID && accept(legacy, "CELLS"))
        return read_lists(legacy, &piece->cells, "CELLS");
    if (legacy->dataset == UNSTRUCTURED_GRID && accept(legacy, "CELL_TYPES")) return read_cell_types(legacy);
    return legacy->dataset >= STRUCTURED_GRID && read_grid_part(legacy);
}

static bool check_grid(Legacy *legacy) {
    const PwVtkPiece *piece = &legacy->piece;
    if (!legacy->has_dimensions) return pw_vtk_expected(&legacy->scanner, "DIMENSIONS");
    if (piece->points && piece->points->count != piece->counts[PW_VERTEX])
        return pw_source_fail(piece->source, "it has %zu POINTS, but its DIMENSIONS call for %u", piece->points->count,
                              piece->counts[PW_VERTEX]);
    for (int axis = 0; legacy->dataset == RECTILINEAR_GRID && axis < 3; axis++) {
        const PwNumbers *steps = piece->grid.axes[axis];
        if (!steps) return pw_vtk_expected(&legacy->scanner, "%c_COORDINATES", "XYZ"[axis]);
        if (steps->count != piece->grid.size[axis])
            return pw_source_fail(piece->source, "it has %zu %c_COORDINATES, but its DIMENSIONS call for %u",
                                  steps->count, "XYZ"[axis], piece -> grid.size[axis]);
    }
    return true;
}

// Called where the data begins, or at the end of a file that has none.
static bool complete_geometry(Legacy *legacy) {
    PwVtkPiece *piece = &legacy->piece;
    if (legacy->is_complete) return true;
    legacy->is_complete = true;
    if (legacy->dataset <= STRUCTURED_GRID && !piece->points) return pw_vtk_expected(&legacy->scanner, "POINTS");
    if (piece->kind == PW_VTK_STRUCTURED) return check_grid(legacy);
    if (piece->cells.count && !piece->types) return pw_vtk_expected(&legacy->scanner, "CELL_TYPES");
    if (piece->cells.count != legacy->type_count)
        return pw_source_fail(piece->source, "it has %u CELLS, but %zu CELL_TYPES", piece->cells.count,
                              legacy->type_count);
    uint64_t cells = piece->cells.count;
    for (int i = 0; i < PW_VTK_SECTIONS; i++) cells += piece->sections[i].count;
    piece->counts[PW_VERTEX] = (uint32_t)piece->points->count;
    piece->counts[PW_FACE] = (uint32_t)PW_MIN(cells, PW_NONE);
    return true;
}

static bool begin_data(Legacy *legacy, PwDomain domain) {
    const char *what = domain == PW_FACE ? "cells" : "points";
    size_t count;
    legacy->domain = (int)domain;
    if (!complete_geometry(legacy) || !read_count(legacy, what, PW_VTK_MAX_ELEMENTS, &count)) return false;
    return count == legacy->piece.counts[domain] ||
           pw_source_fail_line(legacy->piece.source, pw_vtk_offset(&legacy->scanner),
                               "the data is for %zu %s, but there are %u", count, what, legacy->piece.counts[domain]);
}

static bool read_name(Legacy *legacy, Word name) {
    if (!*pw_vtk_peek(&legacy->scanner)) return pw_vtk_expected(&legacy->scanner, "the name of an array");
    pw_vtk_word(&legacy->scanner, name);
    pw_unescape(name);
    return true;
}

static bool read_array(Legacy *legacy, const char *name, Type type, size_t count, size_t width, PwVtkRole role) {
    if (type.holds == STRINGS) return skip_strings(legacy, count * width, name);
    if (legacy->domain != NO_DOMAIN && count != legacy->piece.counts[legacy->domain])
        return pw_source_fail_line(legacy->piece.source, pw_vtk_offset(&legacy->scanner),
                                   "the array '%.80s' has %zu rows, but there are %u %s", name, count,
                                   legacy->piece.counts[legacy->domain],
                                   legacy->domain == PW_FACE ? "cells" : "points");
    PwNumbers *numbers = read_values(legacy, type, count, width, name);
    if (!numbers) return false;
    if (legacy->domain != NO_DOMAIN)
        return pw_vtk_add_array(&legacy->piece, (PwDomain)legacy->domain, name, numbers, role);
    pw_name_list_add_text(&legacy->vtk->field_data, name);
    pw_release(numbers);
    return true;
}

static bool read_field(Legacy *legacy) {
    Word name;
    size_t arrays, width, count;
    Type type;
    if (!read_name(legacy, name) || !read_count(legacy, "arrays", PW_NONE, &arrays)) return false;
    for (size_t i = 0; i < arrays; i++, skip_metadata(legacy))
        if (!accept(legacy, "NULL_ARRAY") &&
            !(read_name(legacy, name) && read_width(legacy, &width) &&
              read_count(legacy, "rows", PW_VTK_MAX_ELEMENTS, &count) && read_type(legacy, &type) &&
              read_array(legacy, name, type, count, width, PW_VTK_ROLES)))
            return false;
    return true;
}

// Colours are bytes in binary, and run from 0 to 1 in text.
static PwNumbers *read_colors(Legacy *legacy, size_t count, size_t width, const char *name) {
    PwNumbers *given =
        read_values(legacy, (Type){"colours", legacy->binary ? PW_U8 : PW_F32, NUMBERS}, count, width, name);
    if (!given || legacy->binary) return given;
    PwNumbers *bytes = pw_source_numbers(legacy->piece.source, PW_U8, count, width);
    for (size_t i = 0; bytes && i < count * width; i++)
        pw_numbers_set(bytes, 0, i, UINT8_MAX * pw_numbers_get(given, 0, i));
    pw_release(given);
    return bytes;
}

static bool skip_lookup_table(Legacy *legacy) {
    Word name;
    size_t count;
    if (!read_name(legacy, name) || !read_count(legacy, "colours", PW_VTK_MAX_ELEMENTS, &count)) return false;
    PwNumbers *colors = read_colors(legacy, count, 4, name);
    pw_name_list_add_text(&legacy->vtk->lookup_tables, name);
    pw_release(colors);
    return colors != NULL;
}

// The line that names a lookup table is due, but files that people type leave it out.
static bool read_scalars(Legacy *legacy, size_t count) {
    Word name, table;
    Type type;
    size_t width = 1;
    if (!read_name(legacy, name) || !read_type(legacy, &type)) return false;
    const char *more = pw_vtk_peek_in_line(&legacy->scanner);
    if (*more >= '0' && *more <= '9' && !read_width(legacy, &width)) return false;
    uint64_t offset = pw_vtk_offset(&legacy->scanner);
    if (!accept(legacy, "LOOKUP_TABLE"))
        pw_vtk_seek(&legacy->scanner, offset);
    else if (!read_name(legacy, table))
        return false;
    return read_array(legacy, name, type, count, width, PW_VTK_ROLES);
}

static bool read_attribute(Legacy *legacy) {
    static const struct {
        const char *keyword;
        size_t width; // 0 if the file gives it.
        PwVtkRole role;
    } kinds[] = {{"VECTORS", 3, PW_VTK_ROLES},    {"NORMALS", 3, PW_VTK_NORMALS},
                 {"TENSORS", 9, PW_VTK_ROLES},    {"TENSORS6", 6, PW_VTK_ROLES},
                 {"GLOBAL_IDS", 1, PW_VTK_ROLES}, {"PEDIGREE_IDS", 1, PW_VTK_ROLES},
                 {"EDGE_FLAGS", 1, PW_VTK_ROLES}, {"TEXTURE_COORDINATES", 0, PW_VTK_UVS}};
    PwDomain domain = (PwDomain)legacy->domain;
    size_t count = legacy->piece.counts[domain], width;
    Word name;
    Type type;
    if (accept(legacy, "SCALARS")) return read_scalars(legacy, count);
    if (accept(legacy, "LOOKUP_TABLE")) return skip_lookup_table(legacy);
    if (accept(legacy, "COLOR_SCALARS"))
        return read_name(legacy, name) && read_width(legacy, &width) &&
               pw_vtk_add_array(&legacy->piece, domain, name, read_colors(legacy, count, width, name),
                                domain == PW_FACE ? PW_VTK_CELL_COLORS : PW_VTK_POINT_COLORS);
    for (size_t i = 0; i < PW_COUNT(kinds); i++) {
        if (!accept(legacy, kinds[i].keyword)) continue;
        width = kinds[i].width;
        return read_name(legacy, name) && (width || read_width(legacy, &width)) && read_type(legacy, &type) &&
               read_array(legacy, name, type, count, width, domain == PW_FACE ? PW_VTK_ROLES : kinds[i].role);
    }
    return false;
}

static bool read_section(Legacy *legacy) {
    if (accept(legacy, "POINT_DATA")) return begin_data(legacy, PW_VERTEX);
    if (accept(legacy, "CELL_DATA")) return begin_data(legacy, PW_FACE);
    if (accept(legacy, "FIELD")) return read_field(legacy);
    if (legacy->domain == NO_DOMAIN)
        return read_geometry(legacy) || pw_vtk_expected(&legacy->scanner, "a keyword such as POINTS or POINT_DATA");
    return read_attribute(legacy) || pw_vtk_expected(&legacy->scanner, "a keyword such as SCALARS or FIELD");
}

static bool read_header(Legacy *legacy) {
    static const char *const datasets[] = {"POLYDATA", "UNSTRUCTURED_GRID", "STRUCTURED_GRID", "RECTILINEAR_GRID",
                                           "STRUCTURED_POINTS"};
    PwVtkScanner *scanner = &legacy->scanner;
    Word title;
    if (*pw_vtk_peek(scanner) == '#') scanner->at++;
    if (!accept(legacy, "vtk")) return pw_vtk_expected(scanner, "'# vtk DataFile Version', or XML");
    pw_vtk_line(scanner, title);
    // The title's line may be empty, and then the format comes next.
    uint64_t start = pw_vtk_offset(scanner);
    bool is_untitled = (accept(legacy, "ASCII") || accept(legacy, "BINARY")) && accept(legacy, "DATASET");
    pw_vtk_seek(scanner, start);
    pw_vtk_peek(scanner);
    if (!is_untitled && pw_vtk_line(scanner, title) && strcmp(title, "vtk output") != 0 &&
        scanner->source == &legacy->vtk->reader->source) {
        pw_reader_heed_comment(legacy->vtk->reader, title);
        pw_reader_keep_comment(legacy->vtk->reader, "comment", title);
    }
    legacy->binary = accept(legacy, "BINARY");
    if (!legacy->binary && !accept(legacy, "ASCII")) return pw_vtk_expected(scanner, "ASCII or BINARY");
    if (!accept(legacy, "DATASET")) return pw_vtk_expected(scanner, "DATASET");
    for (size_t i = 0; i < PW_COUNT(datasets); i++) {
        if (!accept(legacy, datasets[i])) continue;
        legacy->dataset = (Dataset)i;
        legacy->piece.kind = i == POLYDATA            ? PW_VTK_POLYDATA
                             : i == UNSTRUCTURED_GRID ? PW_VTK_UNSTRUCTURED
                                                      : PW_VTK_STRUCTURED;
        legacy->vtk->reader->needs_doubles |= i == STRUCTURED_POINTS;
        return true;
    }
    return pw_vtk_expected(scanner, "a kind of dataset that has points, such as POLYDATA or UNSTRUCTURED_GRID");
}

bool pw_vtk_read_legacy(PwVtk *vtk, const PwSource *source) {
    Legacy legacy = {.vtk = vtk, .piece = pw_vtk_piece(source), .domain = NO_DOMAIN};
    bool ok = pw_vtk_scanner_open(&legacy.scanner, source, false) && read_header(&legacy);
    for (; ok && (pw_vtk_peek(&legacy.scanner), pw_vtk_left(&legacy.scanner)); skip_metadata(&legacy))
        ok = read_section(&legacy);
    ok = ok && !source->failure->failed && complete_geometry(&legacy) && pw_vtk_add_piece(vtk, &legacy.piece);
    pw_vtk_piece_free(&legacy.piece);
    pw_vtk_scanner_close(&legacy.scanner);
    return ok;
}
