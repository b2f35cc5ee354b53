// PCD, the Point Cloud Library's format: a header of text, and then the points as text, as binary rows, or as binary
// columns compressed with LZF.
#include "formats/points/columns.h"
#include "formats/read/lines.h"

#include <lzf.h>
#include <strings.h>

enum { LONGEST_HEADER = 1 << 16, BLOCK_BYTES = 1 << 18, LONGEST_ROW = 1 << 20 };
enum { MOST_GROWTH = 100 }; // LZF makes at most 88 bytes of one.

typedef struct Field {
    char *name;
    uint32_t size, count;
    char kind;          // I, U or F.
    PwNumbers *numbers; // The whole has them. NULL for padding, which is named "_".
} Field;

typedef struct Pcd {
    PwReader *reader;
    const PwSource *source;
    PW_ARRAY(Field) fields;
    uint32_t width, height, points;
    enum { NO_DATA, ASCII, BINARY, COMPRESSED } form;
    uint64_t body, row_size;
    uint32_t values; // On a line of text.
    PwWhole whole;
} Pcd;

static bool read_names(Pcd *pcd, const PwLines *lines) {
    if (pcd->fields.count) return pw_lines_fail(lines, "the header has FIELDS twice");
    for (uint32_t i = 1; i < lines->count; i++) {
        const char *name = pw_lines_text(lines, i);
        pw_array_push(&pcd->fields, (Field){pw_text_copy(name, strcspn(name, " \t\r\n")), 4, 1, 'F', NULL});
    }
    return true;
}

static bool read_field_values(Pcd *pcd, const PwLines *lines) {
    if (lines->count - 1 != pcd->fields.count)
        return pw_lines_fail(lines, "the line has %u values for %zu FIELDS", lines->count - 1, pcd->fields.count);
    for (uint32_t i = 1; i < lines->count; i++) {
        Field *field = &pcd->fields.items[i - 1];
        if (pw_lines_is(lines, 0, "size") && !pw_lines_count(lines, i, 9, "a size in bytes", &field->size))
            return false;
        if (pw_lines_is(lines, 0, "count") &&
            !pw_lines_count(lines, i, PW_MAX_COMPONENTS + 1, "a count", &field->count))
            return false;
        if (!pw_lines_is(lines, 0, "type")) continue;
        field->kind = pw_lines_is(lines, i, "f") ? 'F' : pw_lines_is(lines, i, "u") ? 'U' : 'I';
        if (field->kind == 'I' && !pw_lines_is(lines, i, "i")) return pw_lines_expected(lines, i, "I, U or F");
    }
    return true;
}

// The sensor's pose does not move the points. It is kept as a comment, unless it is the default.
static bool read_viewpoint(const Pcd *pcd, const PwLines *lines) {
    bool is_default = true;
    for (uint32_t i = 1; i < lines->count; i++) is_default &= lines->tokens[i].number == (i == 4);
    char *rest = pw_lines_rest(lines, 0);
    if (!is_default) pw_reader_keep_comment(pcd->reader, "comment VIEWPOINT", rest);
    free(rest);
    return true;
}

static bool read_header_line(Pcd *pcd, const PwLines *lines) {
    const uint32_t limit = PW_MAX_ELEMENTS + 1;
    if (pw_lines_is(lines, 0, "fields") || pw_lines_is(lines, 0, "columns")) return read_names(pcd, lines);
    if (pw_lines_is(lines, 0, "size") || pw_lines_is(lines, 0, "type") || pw_lines_is(lines, 0, "count"))
        return read_field_values(pcd, lines);
    if (pw_lines_is(lines, 0, "width")) return pw_lines_count(lines, 1, limit, "a width", &pcd->width);
    if (pw_lines_is(lines, 0, "height")) return pw_lines_count(lines, 1, limit, "a height", &pcd->height);
    if (pw_lines_is(lines, 0, "points")) return pw_lines_count(lines, 1, limit, "a number of points", &pcd->points);
    if (pw_lines_is(lines, 0, "viewpoint")) return read_viewpoint(pcd, lines);
    if (!pw_lines_is(lines, 0, "data"))
        return pw_lines_is(lines, 0, "version") || pw_lines_expected(lines, 0, "a keyword such as FIELDS or DATA");
    pcd->form = pw_lines_is(lines, 1, "ascii")               ? ASCII
                : pw_lines_is(lines, 1, "binary")            ? BINARY
                : pw_lines_is(lines, 1, "binary_compressed") ? COMPRESSED
                                                             : NO_DATA;
    uint64_t end = lines->offset + lines->tokens->at + strcspn(pw_lines_text(lines, 0), "\r\n");
    const char *bytes = (const char *)lines->source->bytes;
    pcd->body = end + (bytes[end] == '\r' && bytes[end + 1] == '\n' ? 2 : 1);
    return pcd->form != NO_DATA || pw_lines_expected(lines, 1, "ascii, binary or binary_compressed");
}

// Lines can only be read of text, so they are given the start of the file up to any zero byte.
static bool read_header(Pcd *pcd) {
    PwSource head = *pcd->source;
    char *text = pw_text_start(&head) >= 0 ? pw_source_load(&head, 0, PW_MIN(head.size, LONGEST_HEADER)) : NULL;
    if (!text) return false;
    head.bytes = (const uint8_t *)text;
    head.size = strlen(text);
    PwLines lines = {0};
    bool ok = head.size && pw_lines_open(&lines, &head, 0);
    while (ok && !pcd->form && pw_lines_next(&lines) && !pw_lines_is_unfinished(&lines))
        ok = read_header_line(pcd, &lines);
    pw_lines_close(&lines);
    free(text);
    return pcd->form || pw_source_fail_line(pcd->source, head.size, "%s",
                                            head.size == pcd->source->size ? "the file is cut off in its header"
                                                                           : "the header has no line DATA");
}

static bool is_color(const Field *field) {
    return field->size == 4 && field->count == 1 &&
           (!strcasecmp(field->name, "rgb") || !strcasecmp(field->name, "rgba"));
}

// As text, floats may have more digits than they hold, as survey coordinates do, and those are kept.
static bool type_of(const Pcd *pcd, const Field *field, PwScalar *out) {
    static const PwScalar whole[] = {[1] = PW_I8, [2] = PW_I16, [4] = PW_I32, [8] = PW_I64};
    uint32_t size = field->size;
    if (!size || size & (size - 1) || (field->kind == 'F' && size < 4))
        return pw_source_fail(pcd->source, "the field '%.80s' has the type %c and the size %u", field->name,
                              field->kind, size);
    bool is_coordinate = !field->name[1] && strchr("xyzXYZ", *field->name);
    pcd->reader->needs_doubles |= is_coordinate && (size == 8 || field->kind != 'F');
    *out = is_color(field)      ? PW_U32
           : field->kind != 'F' ? (PwScalar)(whole[size] + (field->kind == 'U' && size < 8))
           : size == 8 || (is_coordinate && pcd->form == ASCII) ? PW_F64
                                                                : PW_F32;
    return true;
}

static bool check_counts(Pcd *pcd) {
    uint64_t area = (uint64_t)pcd->width * pcd->height, values = 0, left = pcd->source->size - pcd->body;
    if (pcd->points == PW_NONE) pcd->points = (uint32_t)PW_MIN(area, PW_NONE);
    if (pcd->width && area != pcd->points)
        return pw_source_fail(pcd->source, "the header has %u POINTS, but a WIDTH of %u and a HEIGHT of %u",
                              pcd->points, pcd->width, pcd->height);
    for (const Field *field = pcd->fields.items; field && field < pcd->fields.items + pcd->fields.count; field++) {
        pcd->row_size += (uint64_t)field->size * field->count;
        values += strcmp(field->name, "_") ? field->count : 0;
    }
    if (!values || pcd->row_size > LONGEST_ROW || pcd->points > PW_MAX_ELEMENTS)
        return pw_source_fail(pcd->source, "the header must list from 1 to %d bytes of FIELDS, for up to %u points",
                              LONGEST_ROW, PW_MAX_ELEMENTS);
    pcd->values = (uint32_t)values;
    uint64_t room = pcd->form == ASCII ? (left + 1) / 2 / values
                                       : left * (pcd->form == BINARY ? 1 : MOST_GROWTH) / PW_MAX(pcd->row_size, 1);
    return pcd->points <= room ||
           pw_source_fail_byte(pcd->source, pcd->source->size, "the file is cut off: it is too short for its %u points",
                               pcd->points);
}

static bool make_columns(Pcd *pcd) {
    for (Field *field = pcd->fields.items; field < pcd->fields.items + pcd->fields.count; field++) {
        PwScalar type = PW_F32;
        if (!field->count || strcmp(field->name, "_") == 0) continue;
        if (!type_of(pcd, field, &type)) return false;
        field->numbers = pw_source_numbers(pcd->source, type, pcd->points, field->count);
        if (!pw_add_named(pcd->source, &pcd->whole.data.fields, PW_VERTEX, field->name, field->numbers)) return false;
    }
    return true;
}

// A colour is four bytes, which text gives either as a whole number or as the float that has those bits.
static bool read_value(Pcd *pcd, const PwLines *lines, uint32_t i, const Field *field, void *out) {
    double value;
    PwScalar type = field->numbers->type;
    if (!pw_lines_value(lines, i, &value)) return false;
    if (type == PW_F64 && field->size == 4) pcd->reader->needs_doubles |= lines->tokens[i].needs_double;
    if (is_color(field)) type = lines->tokens[i].kind != PW_TOKEN_INTEGER ? PW_F32 : value < 0 ? PW_I32 : PW_U32;
    if (type == PW_I64 && lines->tokens[i].kind == PW_TOKEN_INTEGER)
        memcpy(out, &(uint64_t){strtoull(pw_lines_text(lines, i), NULL, 10)}, sizeof(uint64_t));
    else if (!pw_scalar_is_whole(type) || pw_scalar_holds(type, value))
        pw_scalar_put(out, type, value);
    else
        return pw_lines_fail(lines, "the field '%.80s' cannot hold %g", field->name, value);
    return true;
}

static bool fail_cut(const Pcd *pcd, uint32_t row) {
    return pw_source_fail_line(pcd->source, pcd->source->size, "the file is cut off after %u of its %u points", row,
                               pcd->points);
}

static bool read_row(Pcd *pcd, const PwLines *lines, uint32_t row) {
    if (lines->count != pcd->values || (row + 1 < pcd->points && pw_lines_is_unfinished(lines)))
        return pw_lines_is_unfinished(lines) && lines->count <= pcd->values
                   ? fail_cut(pcd, row)
                   : pw_lines_fail(lines, "the line has %u values, but the header lists %u", lines->count, pcd->values);
    uint32_t i = 0;
    for (const Field *field = pcd->fields.items; field < pcd->fields.items + pcd->fields.count; field++)
        for (uint32_t k = 0; field->numbers && k < field->count; k++)
            if (!read_value(pcd, lines, i++, field, pw_numbers_at(field->numbers, row, k))) return false;
    return true;
}

static bool read_text(Pcd *pcd) {
    PwLines lines;
    bool ok = pw_lines_open(&lines, pcd->source, pcd->body);
    for (uint32_t row = 0; ok && row < pcd->points; row++)
        ok = pw_lines_next(&lines) ? read_row(pcd, &lines, row) : fail_cut(pcd, row);
    if (ok && pw_lines_next(&lines))
        pw_reader_warn_line(pcd->reader, pw_lines_offset(&lines), "the lines after the header's %u points are left out",
                            pcd->points);
    pw_lines_close(&lines);
    return ok;
}

// PCL pads a binary file with up to a page of zeros.
static void check_end(const Pcd *pcd, uint64_t end) {
    char rest[4096 + 1] = {0};
    size_t size = PW_MIN(pcd->source->size - end, sizeof rest);
    if (size == sizeof rest ||
        (pw_source_read(pcd->source, end, rest, size) && (*rest || memcmp(rest, rest + 1, size) != 0)))
        pw_reader_warn(pcd->reader, "the %llu bytes after the header's %u points are left out",
                       (unsigned long long)(pcd->source->size - end), pcd->points);
}

static bool read_rows(const Pcd *pcd) {
    size_t most = BLOCK_BYTES / pcd->row_size + 1;
    char *block = pw_source_alloc(pcd->source, PW_MIN(most, pcd->points), pcd->row_size);
    bool ok = block != NULL;
    for (size_t first = 0, count; ok && first < pcd->points; first += count) {
        count = PW_MIN(most, pcd->points - first);
        ok = pw_source_read(pcd->source, pcd->body + first * pcd->row_size, block, count * pcd->row_size);
        const char *in = block;
        for (const Field *field = pcd->fields.items; field < pcd->fields.items + pcd->fields.count; field++) {
            size_t size = (size_t)field->size * field->count;
            if (field->numbers)
                pw_copy_strided(pw_numbers_at(field->numbers, first, 0), in, size, pcd->row_size, count);
            in += size;
        }
    }
    free(block);
    if (ok) check_end(pcd, pcd->body + pcd->points * pcd->row_size);
    return ok;
}

// Compressed, the values go column by column, and PCL leaves the padding out.
static bool read_compressed(const Pcd *pcd) {
    uint32_t sizes[2];
    uint64_t unpadded = 0;
    if (!pw_source_read(pcd->source, pcd->body, sizes, sizeof sizes)) return false;
    for (const Field *field = pcd->fields.items; field < pcd->fields.items + pcd->fields.count; field++)
        unpadded += field->numbers ? pw_numbers_size(field->numbers) : 0;
    if (sizes[1] != unpadded && sizes[1] != pcd->points * pcd->row_size)
        return pw_source_fail_byte(pcd->source, pcd->body,
                                   "the points unpack to %u bytes, but the header calls for %llu", sizes[1],
                                   (unsigned long long)unpadded);
    char *packed = pw_source_load(pcd->source, pcd->body + sizeof sizes, sizes[0]);
    char *columns = packed ? pw_source_alloc(pcd->source, sizes[1], 1) : NULL;
    bool ok =
        columns && ((sizes[0] && lzf_decompress(packed, sizes[0], columns, sizes[1]) == sizes[1]) ||
                    pw_source_fail_byte(pcd->source, pcd->body, "the points are corrupt: they cannot be decompressed"));
    const char *in = columns;
    for (const Field *field = pcd->fields.items; ok && field < pcd->fields.items + pcd->fields.count; field++) {
        size_t size = (size_t)field->size * field->count * pcd->points;
        if (field->numbers) memcpy(field->numbers->values, in, size);
        if (field->numbers || sizes[1] != unpadded) in += size;
    }
    free(packed);
    free(columns);
    if (ok) check_end(pcd, pcd->body + sizeof sizes + sizes[0]);
    return ok;
}

// PCL's viewers ignore alpha, and its writers leave anything there. So one that varies is data, and no transparency.
static bool take_colors(Pcd *pcd) {
    PwMeshData *data = &pcd->whole.data;
    PwField *rgba = pw_find_column(data->fields, "rgba"), *column = rgba ? rgba : pw_find_column(data->fields, "rgb");
    if (!column || column->numbers->type != PW_U32) return true;
    PwRgba *colors = data->colors = pw_take_values(pw_take_column(&data->fields, column));
    uint32_t varies = 0;
    for (uint32_t i = 0; rgba && i < pcd->points; i++) varies |= (colors[i] ^ colors[0]) >> 24;
    PwNumbers *alpha = varies ? pw_source_numbers(pcd->source, PW_U8, pcd->points, 1) : NULL;
    for (uint32_t i = 0; i < pcd->points; i++) {
        if (alpha) ((uint8_t *)alpha->values)[i] = (uint8_t)(colors[i] >> 24);
        colors[i] = __builtin_bswap32(colors[i]) >> 8 | 0xFF000000U;
    }
    return !varies || pw_add_named(pcd->source, &data->fields, PW_VERTEX, "alpha", alpha);
}

bool pw_read_pcd(PwReader *reader) {
    Pcd pcd = {.reader = reader, .source = &reader->source, .height = 1, .points = PW_NONE};
    bool ok = read_header(&pcd) && check_counts(&pcd) &&
              (pcd.points || pw_source_fail(pcd.source, "it holds no points")) && make_columns(&pcd) &&
              (pcd.form == ASCII    ? read_text(&pcd)
               : pcd.form == BINARY ? read_rows(&pcd)
                                    : read_compressed(&pcd)) &&
              take_colors(&pcd) && pw_add_columns_as_cloud(reader, &pcd.whole);
    for (size_t i = 0; i < pcd.fields.count; i++) free(pcd.fields.items[i].name);
    free(pcd.fields.items);
    pw_whole_free(&pcd.whole);
    return ok;
}
