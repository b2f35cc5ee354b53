// STL, binary and text. Corners at the same position are welded into one vertex, so that faces have neighbours.
#include "base/scalar.h"
#include "formats/read/colors.h"
#include "formats/read/lines.h"
#include "formats/read/missing.h"
#include "formats/stl/colors.h"

#include <float.h>

enum { HEADER = PW_STL_TITLE_SIZE + 4, FACET = 50, NORMAL = 12, ATTRIBUTE = 48 };
enum { FACETS_A_BATCH = 32, FACETS_A_BLOCK = 64 * FACETS_A_BATCH };

typedef struct Binary {
    const PwSource *source;
    uint32_t count;
    PwInterner vertices;
    uint32_t *corners;
    PwRgba *attributes; // NULL while all are zero.
    bool has_missing;   // Some corner is NaN or infinite.
} Binary;

static bool keep_attributes(Binary *binary, const uint8_t *facets, size_t first, uint32_t count) {
    if (!binary->attributes) binary->attributes = pw_source_alloc(binary->source, binary->count, sizeof(PwRgba));
    for (size_t i = 0; binary->attributes && i < count; i++)
        binary->attributes[first + i] = (PwRgba)pw_scalar_at(facets + i * FACET + ATTRIBUTE, PW_U16);
    return binary->attributes != NULL;
}

static bool weld_batch(Binary *binary, const uint8_t *facets, size_t first, uint32_t count) {
    float keys[FACETS_A_BATCH][9];
    bool finite = true;
    unsigned any_attribute = 0;
    for (size_t i = 0; i < count; i++) {
        memcpy(keys[i], facets + i * FACET + NORMAL, sizeof *keys);
        for (int k = 0; k < 9; k++) {
            keys[i][k] += 0.0F; // Makes -0 and 0 the same key.
            finite &= fabsf(keys[i][k]) <= FLT_MAX;
        }
        any_attribute |= facets[i * FACET + ATTRIBUTE] | facets[i * FACET + ATTRIBUTE + 1];
    }
    binary->has_missing |= !finite;
    if (any_attribute && !keep_attributes(binary, facets, first, count)) return false;
    return pw_intern_batch(&binary->vertices, keys, sizeof(float[3]), 3 * count, binary->corners + 3 * first) ||
           pw_source_fail_memory(binary->source);
}

static bool weld_facets(Binary *binary) {
    uint8_t block[FACETS_A_BLOCK * FACET];
    for (size_t first = 0, count = binary->count; first < count; first += FACETS_A_BATCH) {
        size_t in_block = first % FACETS_A_BLOCK, block_size = PW_MIN(count - first, FACETS_A_BLOCK) * FACET;
        if (!in_block && !pw_source_read(binary->source, HEADER + first * FACET, block, block_size)) return false;
        if (!weld_batch(binary, block + in_block * FACET, first, PW_MIN(count - first, FACETS_A_BATCH))) return false;
    }
    return true;
}

// STL has no comments, but some programs declare their unit in a binary file's title, or in the name of a solid.
static void heed_title(PwReader *reader, const char *title, size_t size) {
    char *text = pw_text_copy(title, size);
    char *end = text;
    while ((unsigned char)*end >= ' ') end++;
    while (end > text && end[-1] == ' ') end--;
    *end = 0;
    if (pw_reader_heed_comment(reader, text)) pw_reader_keep_comment(reader, "comment", text);
    free(text);
}

static bool read_binary(PwReader *reader, const char *title, uint32_t count) {
    const PwSource *source = &reader->source;
    uint64_t size = HEADER + (uint64_t)count * FACET;
    if (size > source->size)
        return pw_source_fail_byte(source, source->size, "the file is cut off: %u faces take %llu bytes", count,
                                   (unsigned long long)size);
    if (count > PW_MAX_ELEMENTS) return pw_source_fail(source, "a mesh holds at most %u triangles", PW_MAX_ELEMENTS);
    if (source->size - size >= FACET)
        pw_reader_warn(reader, "the %llu bytes after the header's %u faces are left out",
                       (unsigned long long)(source->size - size), count);
    heed_title(reader, title, PW_STL_TITLE_SIZE);
    Binary binary = {.source = source, .count = count, .vertices.key_size = sizeof(float[3])};
    binary.corners = pw_source_alloc(source, count, sizeof(uint32_t[3]));
    // A closed surface has half as many vertices as triangles.
    bool ok = (pw_interner_reserve(&binary.vertices, count / 2 + count / 64) || pw_source_fail_memory(source)) &&
              binary.corners && weld_facets(&binary);
    PwWhole whole = {
        .data = {.vertex_count = binary.vertices.count, .faces = {.count = count, .indices = binary.corners}}};
    whole.data.positions = pw_interner_take_keys(&binary.vertices);
    pw_interner_free(&binary.vertices);
    PwStlColors custom = pw_stl_colors_of(title);
    PwMaterial material = pw_material_default();
    if (!reader->options.ignore_material_colors && pw_stl_color_faces(&custom, binary.attributes, count, &material))
        whole.data.face_colors = binary.attributes;
    else
        free(binary.attributes);
    ok = ok && (!binary.has_missing || pw_whole_drop_missing(reader, &whole)) &&
         pw_reader_add_only_whole(reader, &whole, material);
    pw_whole_free(&whole);
    return ok;
}

typedef struct Text {
    PwReader *reader;
    PwLines lines;
    PwInterner vertices;
    PwListBuilder faces;
    PwIndices facet;
    PwStrings solids;
    PW_ARRAY(PwFileMaterial) colors; // One for each "color" statement.
    uint32_t color;                  // The one in force, or PW_NONE.
    PwWhole whole;
    bool in_solid, in_facet;
} Text;

static bool end_facet(Text *text) {
    const PwSource *source = &text->reader->source;
    uint32_t size = (uint32_t)text->facet.count, face = text->faces.count;
    if (size < 3) return pw_lines_fail(&text->lines, "face %u has fewer than 3 vertices", face + 1);
    uint32_t *corners = pw_lists_append(source, &text->faces, size);
    if (!corners) return false;
    memcpy(corners, text->facet.items, size * sizeof *corners);
    text->facet.count = 0;
    text->in_facet = false;
    PwElementRange range = {PW_RANGE_FACES, face, face + 1, (uint32_t)text->solids.count - 1, text->color};
    return pw_whole_add_range(source, &text->whole, range);
}

static bool read_corner(Text *text, uint32_t at) {
    const PwLines *lines = &text->lines;
    PwVec3 point;
    if (!pw_lines_point(lines, at, &point, &text->reader->needs_doubles)) return false;
    uint32_t vertex = pw_intern_point(&text->vertices, point);
    return vertex == PW_NONE ? pw_source_fail_memory(lines->source)
                             : pw_source_push(lines->source, &text->facet, vertex);
}

// Moves *at past a keyword that is written as one word or as two, such as "endloop" and "end loop".
static inline bool take_end(const PwLines *lines, uint32_t *at, const char *word) {
    bool apart = pw_lines_is(lines, *at, "end") && pw_lines_is(lines, *at + 1, word + strlen("end"));
    if (!apart && !pw_lines_is(lines, *at, word)) return false;
    *at += 1 + apart;
    return true;
}

static bool read_in_facet(Text *text, uint32_t *at) {
    const PwLines *lines = &text->lines;
    if (pw_lines_is(lines, *at, "vertex")) return read_corner(text, (*at += 4) - 3);
    if (pw_lines_is(lines, *at, "outer")) {
        *at += 1 + pw_lines_is(lines, *at + 1, "loop");
        return true;
    }
    if (take_end(lines, at, "endloop")) return true;
    return take_end(lines, at, "endfacet") ? end_facet(text) : pw_lines_expected(lines, *at, "'vertex' or 'endfacet'");
}

static bool read_color(Text *text, uint32_t at) {
    PwVec3 c;
    bool unused = false;
    if (!pw_lines_point(&text->lines, at, &c, &unused)) return false;
    float full = pw_colors_full_value((float[]){pw_tame(c.x), pw_tame(c.y), pw_tame(c.z)}, 3);
    PwMaterial material = pw_material_default();
    material.color = pw_color_unpack(pw_rgba_of(c.x, c.y, c.z, full, full));
    material.colored = true;
    text->color = (uint32_t)text->colors.count;
    return pw_source_push(text->lines.source, &text->colors, (PwFileMaterial){NULL, material});
}

static bool read_in_solid(Text *text, uint32_t *at) {
    const PwLines *lines = &text->lines;
    uint32_t first = *at;
    if (pw_lines_is(lines, first, "facet")) {
        text->in_facet = true; // Its normal is passed over, however it is spelt.
        while (*at < lines->count && !pw_lines_is(lines, *at, "outer") && !pw_lines_is(lines, *at, "vertex")) ++*at;
        return true;
    }
    *at = lines->count;
    if (pw_lines_is(lines, first, "color")) return read_color(text, first + 1);
    text->in_solid = !pw_lines_is(lines, first, "endsolid") && !pw_lines_is(lines, first, "end");
    return !text->in_solid || pw_lines_expected(lines, first, "'facet' or 'endsolid'");
}

// A solid's name takes the rest of its line. Other statements may share one.
static bool read_line(Text *text) {
    const PwLines *lines = &text->lines;
    if (!text->in_solid) {
        if (!pw_lines_is(lines, 0, "solid")) return pw_lines_expected(lines, 0, "'solid'");
        char *name = pw_lines_rest(lines, 0);
        pw_array_push(&text->solids, name);
        heed_title(text->reader, name, strlen(name));
        text->color = PW_NONE;
        text->in_solid = true;
        return true;
    }
    for (uint32_t at = 0; at < lines->count;)
        if (!(text->in_facet ? read_in_facet(text, &at) : read_in_solid(text, &at))) return false;
    return true;
}

static bool add_solids(Text *text) {
    PwReader *reader = text->reader;
    PwPartPieces pieces = {0};
    text->whole.data.faces = pw_lists_take(&text->faces);
    text->whole.materials = text->colors.items;
    bool ok =
        pw_whole_take_vertices(reader, &text->whole, pw_interner_take_keys(&text->vertices), text->vertices.count) &&
        pw_whole_cut(reader, &text->whole, &pieces);
    pw_reader_keep_pieces(reader, &pieces);
    for (size_t i = 0; ok && i < pieces.count; i++) {
        const char *name = text->solids.items[pieces.items[i].part];
        ok = pw_reader_add_part(reader, pw_model_node(*name ? name : NULL, PW_NONE), &pieces.items[i], 1) != PW_NONE;
    }
    free(pieces.items);
    return ok;
}

static bool read_text(PwReader *reader) {
    const PwSource *source = &reader->source;
    Text text = {.reader = reader, .vertices.key_size = sizeof(PwVec3)};
    bool ok = pw_lines_open(&text.lines, source, 0);
    while (ok && pw_lines_next(&text.lines)) ok = read_line(&text);
    if (text.in_solid) ok = pw_source_fail_line(source, source->size, "the file is cut off: there is no 'endsolid'");
    ok = ok && add_solids(&text);
    pw_lines_close(&text.lines);
    pw_interner_free(&text.vertices);
    pw_lists_free(&text.faces);
    pw_whole_free(&text.whole);
    pw_strings_free(&text.solids);
    free(text.facet.items);
    free(text.colors.items);
    return ok;
}

// Binary files may start with "solid" too, but their face count or first facet has a zero byte.
static bool is_text(const char *head, size_t size) {
    bool utf16 =
        memcmp(head, "\xFF\xFE", 2) == 0 || memcmp(head, "\xFE\xFF", 2) == 0 || memcmp(head, "s\0o\0l", 5) == 0;
    return utf16 || !memchr(head, 0, size);
}

bool pw_read_stl(PwReader *reader) {
    const PwSource *source = &reader->source;
    char head[HEADER + 8 * FACET] = {0};
    size_t size = PW_MIN(source->size, sizeof head);
    if (!pw_source_read(source, 0, head, size)) return false;
    uint32_t count = pw_u32_at(head + HEADER - 4);
    if (HEADER + (uint64_t)count * FACET != source->size && is_text(head, size)) return read_text(reader);
    // A program that streams its facets may never go back to fill in their count.
    if (!count && size >= HEADER && (source->size - HEADER) % FACET == 0)
        count = (uint32_t)PW_MIN((source->size - HEADER) / FACET, UINT32_MAX);
    return size < HEADER ? pw_source_fail_byte(source, size, "the file is cut off in its header")
                         : read_binary(reader, head, count);
}
