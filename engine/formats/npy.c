#include "formats/npy.h"

#include "platform/os/file.h"

#define MAGIC "\x93NUMPY"
enum { MAGIC_SIZE = 6, LONGEST_HEADER = 1 << 16, ALIGNMENT = 64 };

// NumPy's names for the types, in the order of PwScalar; then those that are converted.
static const struct Dtype {
    char code[3];
    PwScalar type;
} dtypes[] = {{"i1", PW_I8},  {"u1", PW_U8},  {"i2", PW_I16}, {"u2", PW_U16}, {"i4", PW_I32}, {"u4", PW_U32},
              {"i8", PW_I64}, {"f4", PW_F32}, {"f8", PW_F64}, {"b1", PW_U8},  {"u8", PW_I64}, {"f2", PW_F32}};

typedef struct Header {
    const struct Dtype *dtype;
    bool big_endian, fortran_order;
    PwShape shape;
    uint64_t end; // Where the numbers start.
} Header;

static size_t stored_size(const struct Dtype *dtype) { return (size_t)(dtype->code[1] - '0'); }

// The header is a Python dictionary. Returns where the key's value starts, or an empty string.
static const char *find_value(const char *text, const char *key) {
    const char *at = strstr(text, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + strspn(at, ": \t") : "";
}

static bool parse_dtype(const PwSource *source, const char *text, Header *header) {
    if (*text == '[') return pw_source_fail(source, "it holds records with named fields; save each field by itself");
    if (*text != '\'' && *text != '"') return pw_source_fail(source, "its header has no 'descr'");
    header->big_endian = *++text == '>';
    size_t length = strcspn(text, "'\""), order = strspn(text, "<>|=");
    for (header->dtype = dtypes; header->dtype < dtypes + PW_COUNT(dtypes); header->dtype++)
        if (length == order + 2 && strncmp(text + order, header->dtype->code, 2) == 0) return true;
    return pw_source_fail(source, "it holds the type '%.*s', and an Array holds only real numbers",
                          (int)PW_MIN(length, (size_t)20), text);
}

static bool parse_shape(const PwSource *source, const char *text, PwShape *shape) {
    if (*text++ != '(') return pw_source_fail(source, "its header has no 'shape'");
    *shape = (PwShape){.sizes = {1}};
    for (char *end; *(text += strspn(text, ", L")) != ')'; text = end) {
        unsigned long long size = strtoull(text, &end, 10);
        if (*text < '0' || *text > '9') return pw_source_fail(source, "the shape in its header is not valid");
        if (shape->rank == PW_MAX_RANK) return pw_source_fail(source, "it has more than %d dimensions", PW_MAX_RANK);
        shape->sizes[shape->rank++] = (uint32_t)size;
        if (size > PW_MAX_NUMBERS || !pw_shape_fits(shape))
            return pw_source_fail(source, "it has more than %zu numbers", PW_MAX_NUMBERS);
    }
    shape->rank = PW_MAX(shape->rank, 1U); // A single number has no dimensions in NumPy.
    return true;
}

static bool read_header(const PwSource *source, Header *header) {
    uint8_t start[MAGIC_SIZE + 6] = {0};
    size_t known = PW_MIN(source->size, (size_t)MAGIC_SIZE);
    if (!pw_source_read(source, 0, start, known)) return false;
    if (memcmp(start, "PK", 2) == 0)
        return pw_source_fail(source, "it is a ZIP archive, as numpy.savez writes; write one array with numpy.save");
    if (memcmp(start, MAGIC, known) != 0) return pw_source_fail(source, "it is not a NumPy .npy file");
    if (!pw_source_read(source, 0, start, MAGIC_SIZE + 2)) return false;
    uint8_t version = start[MAGIC_SIZE], length_size = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        return pw_source_fail(source, "it is version %u, and only 1 to 3 are read", version);
    if (!pw_source_read(source, MAGIC_SIZE + 2, start + MAGIC_SIZE + 2, length_size)) return false;
    uint32_t length = pw_u32_at(start + MAGIC_SIZE + 2);
    if (length > LONGEST_HEADER) return pw_source_fail(source, "its header is over %d bytes long", LONGEST_HEADER);
    header->end = (uint64_t)MAGIC_SIZE + 2 + length_size + length;
    char *text = pw_source_load(source, header->end - length, length);
    bool ok = text && parse_dtype(source, find_value(text, "descr"), header) &&
              parse_shape(source, find_value(text, "shape"), &header->shape);
    const char *order = ok ? find_value(text, "fortran_order") : "";
    header->fortran_order = strncmp(order, "True", 4) == 0;
    if (ok && !header->fortran_order && strncmp(order, "False", 5) != 0)
        ok = pw_source_fail(source, "its header has no 'fortran_order'");
    free(text);
    return ok;
}

static void swap_bytes(char *values, size_t count, size_t size) {
    for (char *value = values; count--; value += size) {
        for (size_t i = 0; i < size / 2; i++) {
            char byte = value[i];
            value[i] = value[size - 1 - i];
            value[size - 1 - i] = byte;
        }
    }
}

// In place, and so from the end.
static void widen_halves(char *values, size_t count) {
    while (count--) {
        unsigned half = (unsigned)pw_scalar_at(values + 2 * count, PW_U16), fraction = half & 1023;
        int exponent = (int)(half >> 10 & 31);
        double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                      : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                     : ldexp(fraction, -24);
        pw_scalar_put(values + 4 * count, PW_F32, half >> 15 ? -size : size);
    }
}

static bool check_signs(const PwSource *source, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i] < 0) return pw_source_fail(source, "number %zu is too large for i64", i + 1);
    return true;
}

// In Fortran's order the first dimension varies fastest. Takes `numbers` over.
static PwNumbers *to_c_order(PwNumbers *numbers, const PwShape *shape) {
    PwNumbers *out = pw_numbers_new(numbers->type, numbers->count, numbers->width);
    size_t strides[PW_MAX_RANK] = {1}, places[PW_MAX_RANK] = {0}, size = pw_scalar_size(numbers->type), from = 0;
    for (uint32_t d = 1; d < shape->rank; d++) strides[d] = strides[d - 1] * shape->sizes[d - 1];
    for (size_t to = 0, total = out ? pw_shape_total(shape) : 0; to < total; to++) {
        memcpy((char *)out->values + to * size, (char *)numbers->values + from * size, size);
        for (uint32_t d = shape->rank; d--; places[d] = 0) {
            from += strides[d];
            if (++places[d] < shape->sizes[d]) break;
            from -= strides[d] * shape->sizes[d];
        }
    }
    pw_release(numbers);
    return out;
}

static bool read_values(const PwSource *source, const Header *header, void *values) {
    size_t total = pw_shape_total(&header->shape), size = stored_size(header->dtype);
    if (!pw_source_read(source, header->end, values, total * size)) return false;
    if (header->big_endian) swap_bytes(values, total, size);
    if (strcmp(header->dtype->code, "f2") == 0) widen_halves(values, total);
    return strcmp(header->dtype->code, "u8") != 0 || check_signs(source, values, total);
}

static bool check_size(const PwSource *source, const Header *header) {
    unsigned long long wanted = pw_shape_total(&header->shape) * stored_size(header->dtype);
    unsigned long long found = source->size - header->end;
    if (found < wanted)
        return pw_source_fail(source, "the file is cut off: an array of %s needs %llu bytes, and it has %llu",
                              pw_shape_text(&header->shape).text, wanted, found);
    return found == wanted ||
           pw_source_fail(source, "%llu bytes follow its array; save each array in a file of its own", found - wanted);
}

PwNumbers *pw_npy_read(const PwSource *source, PwShape *shape) {
    Header header = {.dtype = dtypes};
    if (!read_header(source, &header) || !check_size(source, &header)) return NULL;
    *shape = header.shape;
    PwNumbers *numbers = pw_numbers_new(header.dtype->type, shape->sizes[0], pw_shape_width(shape));
    if (numbers && !read_values(source, &header, numbers->values)) {
        pw_release(numbers);
        return NULL;
    }
    if (numbers && header.fortran_order) numbers = to_c_order(numbers, shape);
    if (!numbers) pw_source_fail_memory(source);
    return numbers;
}

typedef struct Writing {
    PwScalar type;
    const PwShape *shape;
    const void *values;
} Writing;

static bool write_file(FILE *file, void *context, PwError *err) {
    (void)err; // The caller looks for the stream's errors.
    const Writing *writing = context;
    char text[256];
    size_t size = pw_scalar_size(writing->type);
    int length = sprintf(text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (", size == 1 ? '|' : '<',
                         dtypes[writing->type].code);
    for (uint32_t i = 0; i < writing->shape->rank; i++)
        length += sprintf(text + length, "%s%u", i ? ", " : "", writing->shape->sizes[i]);
    length += sprintf(text + length, "%s), }", writing->shape->rank == 1 ? "," : "");
    int before = MAGIC_SIZE + 4, padded = (before + length) / ALIGNMENT * ALIGNMENT + ALIGNMENT - before;
    fprintf(file, MAGIC "%c%c%c%c%-*s\n", 1, 0, padded & 255, padded >> 8, padded - 1, text);
    fwrite(writing->values, size, pw_shape_total(writing->shape), file);
    return true;
}

bool pw_npy_write(const char *path, PwScalar type, const PwShape *shape, const void *values, PwError *err) {
    return pw_file_replace(path, write_file, &(Writing){type, shape, values}, err);
}
