#include "formats/ply/rows.h"

#include "base/parallel.h"

#include <strings.h>

enum { BLOCK = 1 << 16 };

bool pw_ply_open_body(PwPlyBody *body, PwReader *reader, const PwPlyHeader *header) {
    *body = (PwPlyBody){.reader = reader, .format = header->format, .offset = header->size};
    if (header->format == PW_PLY_ASCII) return pw_lines_open(&body->lines, &reader->source, header->size);
    body->block = pw_alloc(BLOCK, 1);
    return true;
}

void pw_ply_close_body(PwPlyBody *body) {
    pw_lines_close(&body->lines);
    pw_lists_free(&body->faces);
    free(body->block);
}

static double decode(const uint8_t *bytes, PwScalar type, PwPlyFormat format) {
    if (format == PW_PLY_LITTLE_ENDIAN) return pw_scalar_at(bytes, type);
    uint8_t swapped[8] = {0};
    for (uint32_t i = 0, size = pw_scalar_size(type); i < size; i++) swapped[i] = bytes[size - 1 - i];
    return pw_scalar_at(swapped, type);
}

static bool is_index(double value, double limit) { return value >= 0 && value < limit && value == (uint32_t)value; }

// False for a value that cannot be what the property is.
static bool store(const PwPlyBody *body, const PwPlyProperty *property, size_t row, double value) {
    if (property->use == PW_PLY_SKIP) return true;
    void *out = property->out + row * property->stride;
    switch (property->use) {
    case PW_PLY_POSITION: *(float *)out = (float)value; return isfinite(value);
    case PW_PLY_FLOAT: *(float *)out = pw_tame(value); return true;
    case PW_PLY_DOUBLE: *(double *)out = value; return true;
    case PW_PLY_CHANNEL: {
        double full = property->type == PW_U16 ? UINT16_MAX : property->type >= PW_F32 ? 1 : UINT8_MAX;
        *(uint8_t *)out = (uint8_t)(value > 0 ? PW_MIN(value / full, 1) * UINT8_MAX + 0.5 : 0);
        return true;
    }
    default:
        if (!is_index(value, body->vertex_count)) return false;
        *(uint32_t *)out = (uint32_t)value;
        return true;
    }
}

// Binary rows of one size, which all cores can read at once. A list of corners is taken to be a triangle's.
typedef struct Table {
    const PwPlyBody *body;
    const PwPlyElement *element;
    size_t row_size;
    atomic_bool irregular; // The guess was wrong, or a value is.
} Table;

// The two loops that nearly all of a large file goes through.
static bool copy_positions(const uint8_t *in, size_t step, size_t rows, float (*out)[3]) {
    bool finite = true;
    for (size_t i = 0; i < rows; i++, in += step) {
        memcpy(out[i], in, sizeof(float));
        finite &= (pw_u32_at(in) & 0x7F800000U) != 0x7F800000U;
    }
    return finite;
}

static bool copy_triangles(const uint8_t *in, size_t step, size_t rows, uint32_t *out, uint32_t vertices) {
    bool valid = true;
    for (size_t i = 0; i < rows; i++, in += step, out += 3) {
        uint32_t a = pw_u32_at(in + 1), b = pw_u32_at(in + 5), c = pw_u32_at(in + 9);
        out[0] = a, out[1] = b, out[2] = c;
        valid &= (*in == 3) & (a < vertices) & (b < vertices) & (c < vertices);
    }
    return valid;
}

static bool read_triangles(const Table *table, const PwPlyProperty *list, const uint8_t *in, size_t first,
                           size_t rows) {
    const PwPlyBody *body = table->body;
    uint32_t *out = body->faces.indices.items + 3 * first;
    size_t skip = pw_scalar_size(list->count_type), size = pw_scalar_size(list->type);
    if (body->format == PW_PLY_LITTLE_ENDIAN && skip == 1 && (list->type == PW_I32 || list->type == PW_U32))
        return copy_triangles(in, table->row_size, rows, out, body->vertex_count);
    PwPlyProperty corner = {.use = PW_PLY_VERTEX, .out = (char *)out, .stride = sizeof *out};
    for (size_t i = 0; i < rows; i++, in += table->row_size) {
        if (decode(in, list->count_type, body->format) != 3) return false;
        for (size_t k = 0; k < 3; k++)
            if (!store(body, &corner, 3 * i + k, decode(in + skip + k * size, list->type, body->format))) return false;
    }
    return true;
}

static bool read_column(const Table *table, const PwPlyProperty *property, const uint8_t *in, size_t first,
                        size_t rows) {
    const PwPlyBody *body = table->body;
    if (property->use == PW_PLY_SKIP) return true;
    if (property->use == PW_PLY_CORNERS) return read_triangles(table, property, in, first, rows);
    if (property->use == PW_PLY_POSITION && property->type == PW_F32 && body->format == PW_PLY_LITTLE_ENDIAN)
        return copy_positions(in, table->row_size, rows, (void *)(property->out + first * property->stride));
    for (size_t i = 0; i < rows; i++, in += table->row_size)
        if (!store(body, property, first + i, decode(in, property->type, body->format))) return false;
    return true;
}

static size_t column_size(const PwPlyProperty *property) {
    size_t size = pw_scalar_size(property->type);
    return property->list ? pw_scalar_size(property->count_type) + 3 * size : size;
}

static void read_table_rows(void *context, size_t begin, size_t end) {
    Table *table = context;
    uint8_t block[BLOCK];
    for (size_t rows; begin < end && !table->irregular; begin += rows) {
        rows = PW_MIN(end - begin, BLOCK / table->row_size);
        bool ok = pw_source_read(&table->body->reader->source, table->body->offset + begin * table->row_size, block,
                                 rows * table->row_size);
        const PwPlyProperty *property = table->element->properties.items;
        for (size_t at = 0; ok && at < table->row_size; at += column_size(property++))
            ok = read_column(table, property, block + at, begin, rows);
        if (!ok) table->irregular = true;
    }
}

// False if the rows must be read one by one, which also finds the place of a fault.
static bool read_table(PwPlyBody *body, const PwPlyElement *element) {
    Table table = {.body = body, .element = element};
    bool faces = false;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PwPlyProperty *property = &element->properties.items[i];
        if (property->list && property->use != PW_PLY_CORNERS) return false;
        faces |= property->list;
        table.row_size += column_size(property);
    }
    uint64_t size = (uint64_t)table.row_size * element->count;
    if (!size || size > body->reader->source.size - body->offset) return false;
    if (faces && !pw_array_try_reserve(&body->faces.indices, 3 * (size_t)element->count)) return false;
    pw_parallel_for(element->count, 1 << 17, read_table_rows, &table);
    if (table.irregular) return false;
    body->offset += size;
    if (faces) {
        body->faces.count = element->count;
        body->faces.indices.count = 3 * (size_t)element->count;
    }
    return true;
}

#define FAIL(body, ...)                                                                                                \
    ((body)->format == PW_PLY_ASCII ? pw_lines_fail(&(body)->lines, __VA_ARGS__)                                       \
                                    : pw_source_fail_byte(&(body)->reader->source, (body)->offset, __VA_ARGS__))

static bool next_text(PwPlyBody *body, double *value) {
    const PwLines *lines = &body->lines;
    uint32_t i = body->token++;
    if (i >= lines->count || lines->tokens[i].kind != PW_TOKEN_WORD) return pw_lines_number(lines, i, value);
    char *end;
    *value = strtod(pw_lines_text(lines, i), &end); // For nan and inf, which stand for missing measurements.
    return (!isfinite(*value) && pw_is_blank(*end)) || pw_lines_expected(lines, i, "a number");
}

static bool next_value(PwPlyBody *body, PwScalar type, double *value) {
    if (body->format == PW_PLY_ASCII) return next_text(body, value);
    const PwSource *source = &body->reader->source;
    uint32_t size = pw_scalar_size(type);
    *value = 0;
    if (body->offset + size > body->block_end) {
        body->block_offset = body->offset;
        body->block_end = PW_CLAMP(source->size, body->offset + size, body->offset + BLOCK);
        if (!pw_source_read(source, body->offset, body->block, body->block_end - body->offset)) return false;
    }
    *value = decode(body->block + (body->offset - body->block_offset), type, body->format);
    body->offset += size;
    return true;
}

static bool read_scalar(PwPlyBody *body, const PwPlyProperty *property, size_t row) {
    double value;
    if (!next_value(body, property->type, &value)) return false;
    if (store(body, property, row, value)) return true;
    if (property->use == PW_PLY_POSITION) return FAIL(body, "vertex %zu is not a finite number", row + 1);
    return FAIL(body, "the vertex index %.10g is out of range: there are %u vertices", value, body->vertex_count);
}

static bool read_list(PwPlyBody *body, const PwPlyProperty *list) {
    const PwSource *source = &body->reader->source;
    double length;
    if (!next_value(body, list->count_type, &length)) return false;
    uint64_t room = body->format == PW_PLY_ASCII ? body->lines.count - body->token
                                                 : (source->size - body->offset) / pw_scalar_size(list->type);
    if (!is_index(length, PW_MAX_ELEMENTS) || length > (double)room)
        return FAIL(body, "a list of %.10g values is cut off, or its count is wrong", length);
    uint32_t count = (uint32_t)length;
    PwPlyProperty entry = {.type = list->type, .stride = 4};
    if (list->use == PW_PLY_CORNERS) {
        if (count < 3) return FAIL(body, "face %u has fewer than 3 vertices", body->faces.count + 1);
        entry.use = PW_PLY_VERTEX;
        entry.out = (char *)pw_lists_append(source, &body->faces, count);
        if (!entry.out) return false;
    } else if (list->use == PW_PLY_FLOATS && count) {
        if (!pw_array_try_reserve(list->floats, list->floats->count + count)) return pw_source_fail_memory(source);
        entry.use = PW_PLY_FLOAT;
        entry.out = (char *)(list->floats->items + list->floats->count);
        list->floats->count += count;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!read_scalar(body, &entry, i)) return false;
    return true;
}

static bool read_row(PwPlyBody *body, const PwPlyElement *element, size_t row) {
    const PwSource *source = &body->reader->source;
    bool text = body->format == PW_PLY_ASCII;
    if (text && !pw_lines_next(&body->lines))
        return pw_source_fail_line(source, source->size, "the file is cut off after %zu of the %u of element '%.40s'",
                                   row, element->count, element->name);
    body->token = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PwPlyProperty *property = &element->properties.items[i];
        if (!(property->list ? read_list(body, property) : read_scalar(body, property, row))) return false;
        if (text && property->use == PW_PLY_DOUBLE && strcasecmp(element->name, "vertex") == 0)
            body->reader->needs_doubles |= body->lines.tokens[body->token - 1].needs_double;
    }
    return !text || body->token == body->lines.count || pw_lines_expected(&body->lines, body->token, "the line to end");
}

bool pw_ply_read_element(PwPlyBody *body, const PwPlyElement *element) {
    if (!element->properties.count || (body->format != PW_PLY_ASCII && read_table(body, element))) return true;
    for (size_t row = 0; row < element->count; row++)
        if (!read_row(body, element, row)) return false;
    return true;
}

bool pw_ply_check_end(PwPlyBody *body) {
    if (body->format != PW_PLY_ASCII || !pw_lines_next(&body->lines)) return true;
    return pw_lines_fail(&body->lines, "there is more data than the header's counts allow for");
}
