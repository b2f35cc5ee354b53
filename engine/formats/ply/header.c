#include "formats/ply/header.h"

#include "formats/read/lines.h"

#include <strings.h>

typedef struct Parser {
    const PwSource *source;
    PwPlyHeader *header;
    char *line, *rest;
    bool has_format;
} Parser;

#define FAIL(parser, ...)                                                                                              \
    pw_source_fail_line((parser)->source, (uint64_t)((parser)->line - (parser)->header->text), __VA_ARGS__)

// Empty at the end of the line.
static const char *next_word(Parser *p) {
    char *word = p->rest + strspn(p->rest, " \t");
    p->rest = word + strcspn(word, " \t");
    if (*p->rest) *p->rest++ = 0;
    return word;
}

static bool is(const char *word, const char *wanted) { return strcasecmp(word, wanted) == 0; }

static const char *const type_names[PW_SCALAR_TYPES][2] = {
    {"char", "int8"},   {"uchar", "uint8"}, {"short", "int16"},   {"ushort", "uint16"}, {"int", "int32"},
    {"uint", "uint32"}, {"int64", "int64"}, {"float", "float32"}, {"double", "float64"}};

const char *pw_ply_type_name(PwScalar type) { return type_names[type][0]; }

static bool parse_type(Parser *p, const char *word, PwScalar *type) {
    for (*type = PW_I8; *type <= PW_F64; (*type)++)
        if (is(word, type_names[*type][0]) || is(word, type_names[*type][1])) return true;
    return FAIL(p, "'%.40s' is not a PLY type", word);
}

static bool parse_format(Parser *p) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const char *word = next_word(p);
    p->has_format = true;
    for (p->header->format = PW_PLY_ASCII; p->header->format <= PW_PLY_BIG_ENDIAN; p->header->format++)
        if (is(word, names[p->header->format])) return true;
    return FAIL(p, "'%.40s' is not a PLY format", word);
}

static bool parse_element(Parser *p) {
    const char *name = next_word(p), *digits = next_word(p);
    if (!*digits || digits[strspn(digits, "0123456789")] || *next_word(p))
        return FAIL(p, "expected an element's name and count");
    unsigned long long count = strtoull(digits, NULL, 10);
    if (count > PW_MAX_ELEMENTS) return FAIL(p, "the count %.40s is over the limit of %u", digits, PW_MAX_ELEMENTS);
    pw_array_push(&p->header->elements, (PwPlyElement){.name = name, .count = (uint32_t)count});
    return true;
}

static bool parse_property(Parser *p) {
    if (!p->header->elements.count) return FAIL(p, "a property comes before any element");
    PwPlyElement *element = &p->header->elements.items[p->header->elements.count - 1];
    const char *word = next_word(p);
    PwPlyProperty property = {.list = is(word, "list")};
    if (property.list && !parse_type(p, next_word(p), &property.count_type)) return false;
    if (!parse_type(p, property.list ? next_word(p) : word, &property.type)) return false;
    property.name = next_word(p);
    if (!*property.name) return FAIL(p, "the property has no name");
    if (element->properties.count == PW_MAX_PLY_PROPERTIES)
        return FAIL(p, "an element has over %u properties", PW_MAX_PLY_PROPERTIES);
    pw_array_push(&element->properties, property);
    return true;
}

// What follows `word` if the line's rest starts with it, else NULL. Unlike next_word, it leaves the line whole.
static char *after(const Parser *p, const char *word) {
    size_t length = strlen(word);
    if (strncasecmp(p->rest, word, length) != 0 || !pw_is_blank(p->rest[length])) return NULL;
    return p->rest + length + strspn(p->rest + length, " \t");
}

static void add_texture(PwPlyHeader *header, char *name) {
    size_t length = strlen(name);
    if (length > 2 && name[0] == '"' && name[length - 1] == '"') name++ [length - 1] = 0;
    pw_array_push(&header->textures, name);
}

static void parse_comment(Parser *p) {
    PwPlyHeader *header = p->header;
    char *texture = after(p, "TextureFile"), *color = after(p, PW_PLY_COLOR_WORD), *data = after(p, PW_PLY_DATA_WORD);
    if (is(p->rest, PW_PLY_SIGNATURE))
        header->is_ours = true;
    else if (texture)
        add_texture(header, texture);
    else if (color)
        header->color = __builtin_bswap32((uint32_t)strtoul(color, NULL, 16));
    else if (data)
        for (; !pw_is_blank(*data); data++) pw_array_push(&header->data, *data);
    else if (*p->rest)
        pw_array_push(&header->comments, (PwPlyComment){"comment", p->rest});
}

static bool take_keyword(Parser *p, const char *keyword) {
    char *rest = after(p, keyword);
    if (rest) p->rest = rest;
    return rest != NULL;
}

// Text that is pasted from a web page has no-break spaces. They would turn a declaration into a remark, and so shift
// every value after it.
static void mend_spaces(char *line) {
    if (strncasecmp(line, "property", strlen("property")) != 0 && strncasecmp(line, "element", strlen("element")) != 0)
        return;
    for (char *at = line; (at = strstr(at, "\xC2\xA0"));) at[0] = at[1] = ' ';
}

static bool parse_line(Parser *p) {
    mend_spaces(p->rest);
    if (take_keyword(p, "format")) return parse_format(p);
    if (take_keyword(p, "element")) return parse_element(p);
    if (take_keyword(p, "property")) return parse_property(p);
    if (take_keyword(p, "obj_info")) {
        pw_array_push(&p->header->comments, (PwPlyComment){"obj_info", p->rest});
    } else if (!after(p, "ply")) {
        take_keyword(p, "comment"); // Old exporters write remarks with no keyword.
        parse_comment(p);
    }
    return true;
}

static bool check_counts(const PwSource *source, const PwPlyHeader *header) {
    uint64_t least = header->size - (header->format == PW_PLY_ASCII); // The last line need not end.
    for (size_t i = 0; i < header->elements.count; i++) {
        const PwPlyElement *element = &header->elements.items[i];
        for (size_t k = 0; k < element->properties.count; k++) {
            const PwPlyProperty *property = &element->properties.items[k];
            uint64_t size = pw_scalar_size(property->list ? property->count_type : property->type);
            least += element->count * (header->format == PW_PLY_ASCII ? 2 : size);
        }
        if (least > source->size)
            return pw_source_fail_byte(source, source->size,
                                       "the file is cut off: it is too short for the header's %u of element '%.40s'",
                                       element->count, element->name);
    }
    return true;
}

// Ends the current line with a zero, and returns where the next starts; NULL if the line has no end.
// Binary data may begin with a line feed, so one after a carriage return counts only where lines end that way.
static char *end_line(Parser *p, bool *bare_returns) {
    char *end = p->line + strcspn(p->line, "\r\n");
    if (!*end) return NULL;
    *bare_returns |= end[0] == '\r' && end[1] != '\n';
    char *next = end + (end[0] == '\r' && !*bare_returns ? 2 : 1);
    while (end > p->line && pw_is_blank(end[-1])) end--;
    *end = 0;
    return next;
}

bool pw_ply_read_header(const PwSource *source, PwPlyHeader *header) {
    *header = (PwPlyHeader){0};
    int start = pw_text_start(source);
    header->text = start < 0 ? NULL : pw_source_load(source, 0, PW_MIN(source->size, PW_MAX_PLY_HEADER));
    if (!header->text) return false;
    Parser p = {.source = source, .header = header, .line = header->text + start};
    p.line += strspn(p.line, " \t\r\n");
    if (strncasecmp(p.line, "ply", 3) != 0) return FAIL(&p, "it is not a PLY file: it does not start with 'ply'");
    bool bare_returns = false;
    for (char *next; (next = end_line(&p, &bare_returns)); p.line = next) {
        p.rest = p.line + strspn(p.line, " \t");
        if (after(&p, "end_header")) {
            header->size = (uint64_t)(next - header->text);
            return p.has_format ? check_counts(source, header) : FAIL(&p, "the header has no 'format' line");
        }
        if (!parse_line(&p)) return false;
    }
    if ((uint64_t)(p.line - header->text) + strlen(p.line) < PW_MIN(source->size, PW_MAX_PLY_HEADER))
        return FAIL(&p, "a zero byte comes before 'end_header'");
    return FAIL(&p, "the header is cut off, or is over %u bytes long: there is no 'end_header'", PW_MAX_PLY_HEADER);
}

void pw_ply_free_header(PwPlyHeader *header) {
    for (size_t i = 0; i < header->elements.count; i++) {
        PwPlyElement *element = &header->elements.items[i];
        for (size_t k = 0; k < element->properties.count; k++) pw_release(element->properties.items[k].data);
        free(element->properties.items);
    }
    free(header->elements.items);
    free((void *)header->textures.items);
    free(header->comments.items);
    free(header->data.items);
    free(header->text);
}

PwPlyProperty *pw_ply_find_property(const PwPlyElement *element, bool list, const char *const *names) {
    for (; *names; names++) {
        for (size_t i = 0; i < element->properties.count; i++) {
            PwPlyProperty *property = &element->properties.items[i];
            if (property->list == list && is(property->name, *names)) return property;
        }
    }
    return NULL;
}

void *pw_ply_bind(const PwSource *source, const PwPlyElement *element, PwPlyProperty *const *properties, size_t count,
                  PwPlyUse use, size_t size) {
    for (size_t i = 0; i < count; i++)
        if (!properties[i]) return NULL;
    char *array = pw_source_alloc(source, element->count, count * size);
    for (size_t i = 0; array && i < count; i++) {
        properties[i]->use = use;
        properties[i]->out = array + i * size;
        properties[i]->stride = count * size;
    }
    return array;
}
