#include "formats/ply/rows.h"

#include "formats/ply/data.h"
#include "formats/read/colors.h"
#include "platform/os/jobs.h"

#include <float.h>
#include <strings.h>

enum { BLOCK = 1 << 16 };

bool pw_ply_open_body(PwPlyBody *body, PwReader *reader, const PwPlyHeader *header, bool flows) {
    *body = (PwPlyBody){.reader = reader, .format = header->format, .offset = header->size, .flows = flows};
    if (header->format == PW_PLY_ASCII) return pw_lines_open(&body->lines, &reader->source, header->size);
    body->block = pw_alloc(BLOCK, 1);
    return true;
}

void pw_ply_close_body(PwPlyBody *body) {
    pw_lines_close(&body->lines);
    pw_lists_free(&body->faces);
    free(body->corner_uvs.items);
    free(body->block);
}

static void reverse(uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size / 2; i++) {
        uint8_t byte = bytes[i];
        bytes[i] = bytes[size - 1 - i];
        bytes[size - 1 - i] = byte;
    }
}

static double decode(const uint8_t *bytes, PwScalar type, PwPlyFormat format) {
    if (format == PW_PLY_LITTLE_ENDIAN) return pw_scalar_at(bytes, type);
    uint8_t swapped[8] = {0};
    reverse(memcpy(swapped, bytes, pw_scalar_size(type)), pw_scalar_size(type));
    return pw_scalar_at(swapped, type);
}

static bool is_index(double value, double limit) { return value >= 0 && value < limit && value == (uint32_t)value; }

// A binary file's bits arrive as a whole number. Text has that number too, or else the float that the bits make.
static PwRgba unpack_color(double value) {
    uint32_t bits = 0;
    if (fabs(value) <= UINT32_MAX && value == floor(value))
        bits = (uint32_t)(int64_t)value;
    else if (fabs(value) <= FLT_MAX)
        memcpy(&bits, &(float){(float)value}, sizeof bits);
    return (bits & 0xFF00FF00U) | (bits >> 16 & 255) | (bits & 255) << 16;
}

// False for a vertex index that is out of range.
static bool store(PwPlyBody *body, const PwPlyProperty *property, size_t row, double value) {
    if (property->use == PW_PLY_SKIP) return true;
    void *out = property->out + row * property->stride;
    switch (property->use) {
    case PW_PLY_POSITION:
        *(float *)out = (float)value;
        if (!isfinite(value) && !body->has_missing) body->has_missing = true;
        return true;
    case PW_PLY_FLOAT: *(float *)out = pw_tame(value); return true;
    case PW_PLY_DOUBLE: *(double *)out = value; return true;
    case PW_PLY_CHANNEL: *(uint8_t *)out = (uint8_t)value; return true;
    case PW_PLY_RAW_CHANNEL:
        // A channel that is declared signed still holds the bits of an unsigned one.
        if (value < 0 && property->type <= PW_U16) value += property->type <= PW_U8 ? 0x100 : 0x10000;
        *(float *)out = pw_raw_channel(value);
        return true;
    case PW_PLY_PACKED_COLOR: *(PwRgba *)out = unpack_color(value); return true;
    default:
        if (!is_index(value, body->vertex_count)) return false;
        *(uint32_t *)out = (uint32_t)value;
        return true;
    }
}

// Binary rows of one size, which all cores can read at once. Each list is taken to be as long as in the first.
typedef struct Table {
    PwPlyBody *body;
    const PwPlyElement *element;
    size_t row_size;
    uint32_t lengths[PW_MAX_PLY_PROPERTIES];
    atomic_bool irregular; // A list has another length than in the first row, or a value is not valid.
} Table;

// The two loops that nearly all of a large file goes through.
static inline void copy_values(const uint8_t *in, size_t step, size_t rows, char *out, size_t stride, size_t size) {
    for (size_t i = 0; i < rows; i++) memcpy(out + i * stride, in + i * step, size);
}

static inline bool copy_corners(const uint8_t *in, size_t step, size_t rows, uint32_t *out, uint32_t length,
                                uint32_t vertices) {
    bool valid = true;
    for (size_t i = 0; i < rows; i++, in += step) {
        valid &= *in == length;
        for (size_t k = 0; k < length; k++) valid &= (*out++ = pw_u32_at(in + 1 + 4 * k)) < vertices;
    }
    return valid;
}

// Says where a list's values go, from the `first` of them all on.
static PwPlyProperty entry_of(const PwPlyBody *body, const PwPlyProperty *list, size_t first) {
    PwPlyProperty entry = {.type = list->type, .stride = 4};
    if (list->use == PW_PLY_SKIP || list->use == PW_PLY_DATA) return entry;
    entry.use = list->use == PW_PLY_CORNERS ? PW_PLY_VERTEX : PW_PLY_FLOAT;
    entry.out = list->use == PW_PLY_CORNERS ? (char *)(body->faces.indices.items + first)
                                            : (char *)(list->floats->items + first);
    return entry;
}

// Named data is copied, not decoded, so that it keeps every bit.
static void copy_data(const PwPlyBody *body, const PwPlyProperty *property, const uint8_t *in, size_t step,
                      size_t first, size_t rows) {
    size_t size = property->stride, each = pw_scalar_size(property->type);
    char *out = property->out + first * size;
    switch (size) { // With a constant size, each copy compiles to one move.
    case 1: copy_values(in, step, rows, out, 1, 1); break;
    case 2: copy_values(in, step, rows, out, 2, 2); break;
    case 4: copy_values(in, step, rows, out, 4, 4); break;
    default: copy_values(in, step, rows, out, size, size);
    }
    for (size_t at = 0; body->format == PW_PLY_BIG_ENDIAN && at < rows * size; at += each)
        reverse((uint8_t *)out + at, each);
}

static bool read_lists(const Table *table, const PwPlyProperty *list, const uint8_t *in, size_t first, size_t rows) {
    PwPlyBody *body = table->body;
    uint32_t length = table->lengths[list - table->element->properties.items];
    PwPlyProperty entry = entry_of(body, list, first * length);
    size_t skip = pw_scalar_size(list->count_type), size = pw_scalar_size(list->type);
    if (list->use == PW_PLY_CORNERS && body->format == PW_PLY_LITTLE_ENDIAN && skip == 1 &&
        (list->type == PW_I32 || list->type == PW_U32))
        return length == 3 ? copy_corners(in, table->row_size, rows, (uint32_t *)entry.out, 3, body->vertex_count)
                           : copy_corners(in, table->row_size, rows, (uint32_t *)entry.out, length, body->vertex_count);
    if (list->use == PW_PLY_DATA) copy_data(body, list, in + skip, table->row_size, first, rows);
    for (size_t i = 0; i < rows; i++, in += table->row_size) {
        if (decode(in, list->count_type, body->format) != length) return false;
        for (size_t k = 0; entry.use != PW_PLY_SKIP && k < length; k++)
            if (!store(body, &entry, i * length + k, decode(in + skip + k * size, list->type, body->format)))
                return false;
    }
    return true;
}

// Whether the floats are all numbers, and below 2^99, so that `store` would keep them as they are.
static bool are_tame(const uint8_t *in, size_t step, size_t rows) {
    enum { EXPONENT_BIAS = 127, LIMIT = 99 }; // Shifting the sign out leaves the exponent in the top byte.
    bool tame = true;
    for (size_t i = 0; i < rows; i++) tame &= pw_u32_at(in + i * step) << 1 < (uint32_t)(EXPONENT_BIAS + LIMIT) << 24;
    return tame;
}

static bool read_column(const Table *table, const PwPlyProperty *property, const uint8_t *in, size_t first,
                        size_t rows) {
    PwPlyBody *body = table->body;
    if (property->list) return read_lists(table, property, in, first, rows);
    if (property->use == PW_PLY_SKIP) return true;
    bool as_stored = body->format == PW_PLY_LITTLE_ENDIAN,
         is_float = property->use == PW_PLY_POSITION || property->use == PW_PLY_FLOAT;
    char *out = property->out + first * property->stride;
    if (property->use == PW_PLY_DATA)
        copy_data(body, property, in, table->row_size, first, rows);
    else if (as_stored && is_float && property->type == PW_F32 && are_tame(in, table->row_size, rows))
        copy_values(in, table->row_size, rows, out, property->stride, sizeof(float));
    else if (as_stored && property->use == PW_PLY_DOUBLE && property->type == PW_F64)
        copy_values(in, table->row_size, rows, out, property->stride, sizeof(double));
    else if (property->use == PW_PLY_CHANNEL)
        copy_values(in, table->row_size, rows, out, property->stride, 1);
    else
        for (size_t i = 0; i < rows; i++, in += table->row_size)
            if (!store(body, property, first + i, decode(in, property->type, body->format))) return false;
    return true;
}

static size_t column_size(const Table *table, const PwPlyProperty *property) {
    size_t size = pw_scalar_size(property->type), length = table->lengths[property - table->element->properties.items];
    return property->list ? pw_scalar_size(property->count_type) + length * size : size;
}

static void read_table_rows(void *context, size_t begin, size_t end) {
    Table *table = context;
    uint8_t block[BLOCK];
    for (size_t rows; begin < end && !table->irregular; begin += rows) {
        rows = PW_MIN(end - begin, BLOCK / table->row_size);
        bool ok = pw_source_read(&table->body->reader->source, table->body->offset + begin * table->row_size, block,
                                 rows * table->row_size);
        const PwPlyProperty *property = table->element->properties.items;
        for (size_t at = 0; ok && at < table->row_size; at += column_size(table, property++))
            ok = read_column(table, property, block + at, begin, rows);
        if (!ok) table->irregular = true;
    }
}

// Finds the lengths of the first row's lists, and so its size. False unless the file has room for so many such rows.
static bool measure_row(Table *table) {
    const PwPlyBody *body = table->body;
    const PwSource *source = &body->reader->source;
    for (size_t i = 0; i < table->element->properties.count; i++) {
        const PwPlyProperty *property = &table->element->properties.items[i];
        uint8_t bytes[8];
        uint64_t at = body->offset + table->row_size, size = pw_scalar_size(property->count_type);
        if (property->use == PW_PLY_STRIPS) return false;
        if (property->list) {
            if (at + size > source->size || !pw_source_read(source, at, bytes, size)) return false;
            double length = decode(bytes, property->count_type, body->format);
            if (!is_index(length, INT8_MAX) || length < (property->use == PW_PLY_CORNERS ? 3 : 1)) return false;
            table->lengths[i] = (uint32_t)length;
        }
        table->row_size += column_size(table, property);
    }
    return table->row_size <= BLOCK && (uint64_t)table->row_size * table->element->count <= source->size - body->offset;
}

static bool make_room(PwPlyBody *body, const PwPlyElement *element, PwPlyProperty *property, size_t length) {
    size_t rows = element->count;
    if (property->use == PW_PLY_DATA)
        return pw_ply_fit_data(&body->reader->source, body->format, element, property, property->list ? length : 1);
    if (property->use == PW_PLY_FLOATS) return pw_array_try_reserve(property->floats, rows * length);
    if (property->use != PW_PLY_CORNERS) return true;
    return rows * length <= 3 * (size_t)PW_MAX_ELEMENTS && pw_array_try_reserve(&body->faces.indices, rows * length);
}

static void keep_lists(PwPlyBody *body, const PwPlyProperty *property, uint32_t rows, uint32_t length) {
    if (property->use == PW_PLY_FLOATS) property->floats->count = (size_t)rows * length;
    if (property->use != PW_PLY_CORNERS) return;
    body->faces.count = rows;
    body->faces.indices.count = (size_t)rows * length;
    if (length == 3) return;
    body->faces.starts.count = (size_t)rows + 1;
    body->faces.starts.items = pw_source_alloc(&body->reader->source, body->faces.starts.count, sizeof(uint32_t));
    for (uint32_t i = 0; body->faces.starts.items && i <= rows; i++) body->faces.starts.items[i] = i * length;
}

// False if the rows must be read one by one, which also finds the place of a fault.
static bool read_table(PwPlyBody *body, const PwPlyElement *element) {
    Table table = {.body = body, .element = element};
    if (!measure_row(&table)) return false;
    for (size_t i = 0; i < element->properties.count; i++)
        if (!make_room(body, element, &element->properties.items[i], table.lengths[i])) return false;
    enum { ROWS_PER_RANGE = 1 << 17 };
    pw_parallel_for(element->count, ROWS_PER_RANGE, read_table_rows, &table);
    if (table.irregular) return false;
    body->offset += (uint64_t)table.row_size * element->count;
    for (size_t i = 0; i < element->properties.count; i++)
        keep_lists(body, &element->properties.items[i], element->count, table.lengths[i]);
    return true;
}

#define FAIL(body, ...)                                                                                                \
    ((body)->format == PW_PLY_ASCII ? pw_lines_fail(&(body)->lines, __VA_ARGS__)                                       \
                                    : pw_source_fail_byte(&(body)->reader->source, (body)->offset, __VA_ARGS__))

static bool next_text(PwPlyBody *body, double *value) {
    PwLines *lines = &body->lines;
    *value = 0;
    if (body->flows && !pw_lines_flow(lines, &body->token)) return false;
    uint32_t i = body->token++;
    if (!pw_lines_value(lines, i, value)) return false;
    if (!isnan(*value)) return true;
    double spelt = strtod(pw_lines_text(lines, i), NULL); // Named data keeps an infinity apart from NaN.
    if (isinf(spelt)) *value = spelt;
    return true;
}

// The next bytes of a binary file, or NULL.
static const uint8_t *next_bytes(PwPlyBody *body, uint32_t size) {
    const PwSource *source = &body->reader->source;
    if (body->offset + size > body->block_end) {
        body->block_offset = body->offset;
        body->block_end = PW_CLAMP(source->size, body->offset + size, body->offset + BLOCK);
        if (!pw_source_read(source, body->offset, body->block, body->block_end - body->offset)) return NULL;
    }
    body->offset += size;
    return body->block + (body->offset - size - body->block_offset);
}

static bool next_value(PwPlyBody *body, PwScalar type, double *value) {
    if (body->format == PW_PLY_ASCII) return next_text(body, value);
    const uint8_t *bytes = next_bytes(body, pw_scalar_size(type));
    *value = bytes ? decode(bytes, type, body->format) : 0;
    return bytes;
}

// Reads the `count` values of one row of named data, and passes over them if the property has been given up.
static bool read_data(PwPlyBody *body, const PwPlyElement *element, PwPlyProperty *property, size_t row,
                      uint32_t count) {
    if (!pw_ply_fit_data(&body->reader->source, body->format, element, property, count)) return false;
    uint32_t size = pw_scalar_size(property->type);
    for (uint32_t k = 0; k < count; k++) {
        double value;
        if (!property->data || body->format == PW_PLY_ASCII) {
            if (!next_value(body, property->type, &value)) return false;
            if (!property->data) continue;
            pw_numbers_set(property->data, row, k, value);
            property->needs_doubles |=
                isfinite(value) && (body->lines.tokens[body->token - 1].needs_double || fabs(value) > FLT_MAX);
            continue;
        }
        const uint8_t *bytes = next_bytes(body, size);
        if (!bytes) return false;
        uint8_t *out = memcpy(pw_numbers_at(property->data, row, k), bytes, size);
        if (body->format == PW_PLY_BIG_ENDIAN) reverse(out, size);
    }
    return true;
}

static bool fail_index(const PwPlyBody *body, double value) {
    return FAIL(body, "the vertex index %.10g is out of range: there are %u vertices", value, body->vertex_count);
}

static bool read_scalar(PwPlyBody *body, const PwPlyProperty *property, size_t row) {
    double value;
    return next_value(body, property->type, &value) && (store(body, property, row, value) || fail_index(body, value));
}

// Each index makes a triangle with the two before it, and every second one is wound backwards. An index of -1 starts a
// new strip; so does a repeated one, in effect, as the triangles that have it twice are only there to join strips.
static bool read_strips(PwPlyBody *body, const PwPlyProperty *list, uint32_t count) {
    uint32_t a = 0, b = 0;
    for (uint32_t i = 0, length = 0; i < count; i++) {
        double value;
        if (!next_value(body, list->type, &value)) return false;
        if (!is_index(value, body->vertex_count)) {
            if (value != -1 && value != pw_scalar_full(list->type)) return fail_index(body, value);
            length = 0;
            continue;
        }
        uint32_t c = (uint32_t)value;
        if (length >= 2 && a != b && b != c && a != c) {
            uint32_t *corners = pw_lists_append(&body->reader->source, &body->faces, 3);
            if (!corners) return false;
            memcpy(corners, (uint32_t[]){length % 2 ? b : a, length % 2 ? a : b, c}, sizeof(uint32_t[3]));
        }
        a = b, b = c, length++;
    }
    return true;
}

static bool read_list(PwPlyBody *body, const PwPlyElement *element, PwPlyProperty *list, size_t row) {
    const PwSource *source = &body->reader->source;
    double length;
    if (!next_value(body, list->count_type, &length)) return false;
    uint64_t room = body->format != PW_PLY_ASCII ? (source->size - body->offset) / pw_scalar_size(list->type)
                    : body->flows                ? source->size / 2
                                                 : body->lines.count - body->token;
    if (!is_index(length, PW_MAX_ELEMENTS) || length > (double)room)
        return FAIL(body, "a list of %.10g values is cut off, or its count is wrong", length);
    uint32_t count = (uint32_t)length, *corners = NULL;
    size_t first = list->use == PW_PLY_FLOATS ? list->floats->count : body->faces.indices.count;
    if (list->use == PW_PLY_DATA) return read_data(body, element, list, row, count);
    if (list->use == PW_PLY_STRIPS) return read_strips(body, list, count);
    if (list->use == PW_PLY_CORNERS) {
        if (count < (body->flows ? 3 : 1)) return FAIL(body, "face %u has too few vertices", body->faces.count + 1);
        if (!(corners = pw_lists_append(source, &body->faces, PW_MAX(count, 3)))) return false;
        body->short_faces += count < 3;
    } else if (list->use == PW_PLY_FLOATS) {
        if (!pw_array_try_reserve(list->floats, first + count + 1)) return pw_source_fail_memory(source);
        list->floats->count += count;
    }
    PwPlyProperty entry = entry_of(body, list, first);
    for (uint32_t i = 0; i < count; i++)
        if (!read_scalar(body, &entry, i)) return false;
    if (corners) pw_lists_pad(corners, count, 3);
    return true;
}

// A face with no texture has an empty list of uvs. Zeros keep those of the faces after it in step.
static bool pad_uvs(PwPlyBody *body, size_t before, bool is_short) {
    PwPlyFloats *uvs = &body->corner_uvs;
    if (!uvs->items || (uvs->count > before && !is_short)) return true;
    body->faces_without_uvs += uvs->count == before;
    while (uvs->count < 2 * body->faces.indices.count)
        if (!pw_source_push(&body->reader->source, uvs, 0)) return false;
    return true;
}

// Values too many in the first row are taken for a property that the header forgot. Later they are a mistake.
static bool end_line(PwPlyBody *body, PwPlyElement *element, size_t row, bool is_short) {
    if (body->token == body->lines.count) return true;
    element->has_surplus |= row == 0;
    return (element->has_surplus && !is_short) || pw_lines_expected(&body->lines, body->token, "the line to end");
}

static bool read_row(PwPlyBody *body, PwPlyElement *element, size_t row, bool of_vertices) {
    const PwSource *source = &body->reader->source;
    bool text = body->format == PW_PLY_ASCII, is_line = text && !body->flows;
    if (is_line && !pw_lines_next(&body->lines))
        return pw_source_fail_line(source, source->size, "the file is cut off after %zu of the %u of element '%.40s'",
                                   row, element->count, element->name);
    if (is_line) body->token = 0;
    uint64_t start = 0;
    if (body->flows && !pw_lines_begin_flowing(&body->lines, &body->token, &start)) return false;
    size_t uvs = body->corner_uvs.count, faces = body->faces.count, short_faces = body->short_faces;
    for (size_t i = 0; i < element->properties.count; i++) {
        PwPlyProperty *property = &element->properties.items[i];
        bool ok = property->list                 ? read_list(body, element, property, row)
                  : property->use == PW_PLY_DATA ? read_data(body, element, property, row, 1)
                                                 : read_scalar(body, property, row);
        if (!ok) return false;
        if (text && of_vertices && property->use == PW_PLY_DOUBLE)
            body->reader->needs_doubles |= body->lines.tokens[body->token - 1].needs_double;
    }
    if (body->flows && !pw_lines_end_flowing(&body->lines, body->token, start)) return false;
    bool is_short = body->short_faces > short_faces;
    return (body->faces.count == faces || pad_uvs(body, uvs, is_short)) &&
           (!is_line || end_line(body, element, row, is_short));
}

bool pw_ply_read_element(PwPlyBody *body, PwPlyElement *element) {
    if (!element->properties.count || (body->format != PW_PLY_ASCII && read_table(body, element)))
        return !body->reader->source.failure->failed;
    bool of_vertices = strcasecmp(element->name, "vertex") == 0;
    for (size_t row = 0; row < element->count; row++)
        if (!read_row(body, element, row, of_vertices)) return false;
    return true;
}

bool pw_ply_check_end(PwPlyBody *body) {
    PwReader *reader = body->reader;
    if (body->flows) return body->token == body->lines.count && !pw_lines_next(&body->lines);
    if (body->format != PW_PLY_ASCII) {
        unsigned long long rest = reader->source.size - body->offset;
        if (rest > 2) // More than a line end.
            pw_reader_warn(reader, "the %llu bytes after what the header counts are left out", rest);
        return true;
    }
    PwLineTally rest = {0};
    while (pw_lines_next(&body->lines)) pw_tally_line(&rest, pw_lines_offset(&body->lines));
    // If the vertex count is too low, the last vertices have just been taken for such faces.
    if (rest.count && body->short_faces)
        return pw_source_fail_line(&reader->source, rest.first,
                                   "there is more data than the header's counts allow for");
    pw_reader_warn_lines(reader, rest, "a line after those that the header counts is left out");
    return !reader->source.failure->failed;
}
