// STL, binary and text. Corners at the same position are welded into one vertex, so that faces have neighbours.
#include "formats/read/lines.h"
#include "formats/read/parts.h"
#include "formats/read/scalar.h"

#include <float.h>

enum { HEADER = 84, FACET = 50, NORMAL = 12, FACETS_A_BATCH = 32, FACETS_A_BLOCK = 64 * FACETS_A_BATCH };

// `offset` is where `facets` lie in the file.
static bool weld_batch(const PwSource *source, const uint8_t *facets, uint32_t count, uint64_t offset,
                       PwInterner *vertices, uint32_t *corners) {
    float keys[FACETS_A_BATCH][9];
    for (size_t i = 0; i < count; i++) {
        memcpy(keys[i], facets + i * FACET + NORMAL, sizeof *keys);
        bool finite = true;
        for (int k = 0; k < 9; k++) {
            keys[i][k] += 0.0F; // Makes -0 and 0 the same key.
            finite &= fabsf(keys[i][k]) <= FLT_MAX;
        }
        if (!finite) return pw_source_fail_byte(source, offset + i * FACET, "a corner is not a finite number");
    }
    return pw_intern_batch(vertices, keys, sizeof(float[3]), 3 * count, corners) || pw_source_fail_memory(source);
}

static bool weld_facets(const PwSource *source, uint32_t count, PwInterner *vertices, uint32_t *corners) {
    uint8_t block[FACETS_A_BLOCK * FACET];
    for (size_t first = 0; first < count; first += FACETS_A_BATCH) {
        uint64_t offset = HEADER + first * FACET;
        size_t in_block = first % FACETS_A_BLOCK;
        if (!in_block && !pw_source_read(source, offset, block, PW_MIN(count - first, FACETS_A_BLOCK) * FACET))
            return false;
        if (!weld_batch(source, block + in_block * FACET, PW_MIN(count - first, FACETS_A_BATCH), offset, vertices,
                        corners + 3 * first))
            return false;
    }
    return true;
}

static bool read_binary(PwReader *reader, uint32_t count) {
    const PwSource *source = &reader->source;
    uint64_t size = HEADER + (uint64_t)count * FACET;
    if (size > source->size)
        return pw_source_fail_byte(source, source->size, "the file is cut off: %u faces take %llu bytes", count,
                                   (unsigned long long)size);
    if (count > PW_MAX_ELEMENTS) return pw_source_fail(source, "a mesh holds at most %u triangles", PW_MAX_ELEMENTS);
    if (source->size - size >= FACET)
        pw_reader_warn(reader, "the %llu bytes after the header's %u faces are left out",
                       (unsigned long long)(source->size - size), count);
    PwInterner vertices = {.key_size = sizeof(float[3])};
    PwMeshData data = {.faces = {.count = count, .indices = pw_source_alloc(source, count, sizeof(uint32_t[3]))}};
    // A closed surface has half as many vertices as triangles.
    bool ok = (pw_interner_reserve(&vertices, count / 2 + count / 64) || pw_source_fail_memory(source)) &&
              data.faces.indices && weld_facets(source, count, &vertices, data.faces.indices);
    data.vertex_count = vertices.count;
    data.positions = pw_interner_take_keys(&vertices);
    pw_interner_free(&vertices);
    ok = ok && pw_reader_add_only_part(reader, &data, pw_look_default());
    pw_mesh_data_free(&data);
    return ok;
}

typedef struct Text {
    PwReader *reader;
    PwLines lines;
    PwInterner vertices;
    PwListBuilder faces;
    PwIndices facet;
    PwStrings solids;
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
    PwElementRun run = {PW_RUN_FACES, face, face + 1, (uint32_t)text->solids.count - 1, PW_NONE};
    return pw_whole_add_run(source, &text->whole, run);
}

static bool read_facet_line(Text *text) {
    const PwLines *lines = &text->lines;
    if (pw_lines_is(lines, 0, "vertex")) {
        PwVec3 point;
        if (!pw_lines_point(lines, 1, &point, &text->reader->needs_doubles)) return false;
        if (lines->count > 4) return pw_lines_expected(lines, 4, "the line to end");
        uint32_t vertex = pw_intern_point(&text->vertices, point);
        return vertex == PW_NONE ? pw_source_fail_memory(lines->source)
                                 : pw_source_push(lines->source, &text->facet, vertex);
    }
    bool two_words = pw_lines_is(lines, 0, "end");
    if (pw_lines_is(lines, two_words, two_words ? "facet" : "endfacet")) return end_facet(text);
    return pw_lines_is(lines, 0, "outer") || pw_lines_is(lines, two_words, two_words ? "loop" : "endloop") ||
           pw_lines_expected(lines, 0, "'vertex' or 'endfacet'");
}

static bool read_line(Text *text) {
    const PwLines *lines = &text->lines;
    if (text->in_facet) return read_facet_line(text);
    if (!text->in_solid) {
        if (!pw_lines_is(lines, 0, "solid")) return pw_lines_expected(lines, 0, "'solid'");
        pw_array_push(&text->solids, pw_lines_rest(lines, 0));
        text->in_solid = true;
        return true;
    }
    text->in_facet = pw_lines_is(lines, 0, "facet");
    text->in_solid = !pw_lines_is(lines, 0, "endsolid") && !pw_lines_is(lines, 0, "end");
    return text->in_facet || !text->in_solid || pw_lines_is(lines, 0, "color") ||
           pw_lines_expected(lines, 0, "'facet' or 'endsolid'");
}

static bool add_solids(Text *text) {
    PwReader *reader = text->reader;
    PwPartPieces pieces = {0};
    text->whole.data.faces = pw_lists_take(&text->faces);
    bool ok = pw_reader_take_vertices(reader, &text->whole.data, pw_interner_take_keys(&text->vertices),
                                      text->vertices.count) &&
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
                         : read_binary(reader, count);
}
