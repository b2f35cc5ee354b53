// OFF, with the normals, colours and texture coordinates that its ST, C and N variants add.
//
// Most files have a line for each vertex and face, but the format lets numbers be parted by any blanks. Only the end of
// a line tells whether a face has a colour, so the layouts are tried in turn.
#include "formats/read/colors.h"
#include "formats/read/lines.h"
#include "formats/read/missing.h"

#include <strings.h>

enum {
    RECORD_PER_LINE,
    WRAPPED, // A vertex or face may run over several lines, and has the rest of its last one.
    FLOWING, // Line ends mean nothing. Vertex colours have four channels, and faces have none.
    LAYOUTS
};

typedef struct Off {
    PwReader *reader;
    PwLines lines;
    int layout;
    uint32_t at;     // The next token of the line.
    uint64_t record; // Where the vertex or face in hand starts, when they flow.
    bool has_uvs, has_colors, has_normals;
    bool colors_first; // MeshLab writes "NCOFF", and the colour before the normal.
    uint32_t vertex_count, face_count, short_faces;
    PwVec3 *vertices;
    PwRawColor *vertex_colors, *face_colors;
    PwListBuilder faces;
    PwWhole whole;
    PwLineTally long_lines, palette_faces;
} Off;

static bool begin_record(Off *off, const char *what, uint32_t done, uint32_t count) {
    const PwSource *source = &off->reader->source;
    if (off->layout == FLOWING) return pw_lines_begin_flowing(&off->lines, &off->at, &off->record);
    off->at = 0;
    return pw_lines_next(&off->lines) ||
           pw_source_fail_line(source, source->size, "the file is cut off after %u of its %u %s", done, count, what);
}

static inline uint32_t values_left(const Off *off) { return off->lines.count - off->at; }

// In a layout that is a guess, values too many show that the guess is wrong.
static inline bool end_record(Off *off) {
    if (off->layout == FLOWING) return pw_lines_end_flowing(&off->lines, off->at, off->record);
    if (!values_left(off)) return true;
    pw_tally_line(&off->long_lines, pw_lines_offset(&off->lines));
    return off->layout == RECORD_PER_LINE;
}

static inline bool reach_value(Off *off) {
    return off->layout == RECORD_PER_LINE || pw_lines_flow(&off->lines, &off->at);
}

static inline bool read_value(Off *off, double *out) {
    return reach_value(off) && pw_lines_value(&off->lines, off->at++, out);
}

static inline bool read_count(Off *off, uint32_t limit, const char *wanted, uint32_t *out) {
    return reach_value(off) && pw_lines_count(&off->lines, off->at++, limit, wanted, out);
}

static bool take_prefix(const char **text, const char *prefix, bool *found) {
    if (*found || strncasecmp(*text, prefix, strlen(prefix)) != 0) return false;
    *text += strlen(prefix);
    return *found = true;
}

// The vertex count may follow with no space, as it does in ModelNet's files.
static bool read_keyword(Off *off, bool *has_count) {
    const PwLines *lines = &off->lines;
    const char *text = pw_lines_text(lines, off->at++);
    bool is_off = false;
    off->colors_first = strncasecmp(text, "NC", 2) == 0;
    while (take_prefix(&text, "ST", &off->has_uvs) || take_prefix(&text, "C", &off->has_colors) ||
           take_prefix(&text, "N", &off->has_normals))
        continue;
    if (!take_prefix(&text, "OFF", &is_off)) return pw_lines_expected(lines, 0, "'OFF', in three dimensions");
    if (pw_lines_is(lines, 1, "binary")) return pw_lines_fail(lines, "binary OFF is not supported");
    if (pw_is_blank(*text) || *text == '#') return true;
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (!pw_is_blank(*end) || count > PW_MAX_ELEMENTS) return pw_lines_expected(lines, 0, "'OFF'");
    off->vertex_count = (uint32_t)count;
    return *has_count = true;
}

// The keyword is optional, and the counts may follow on its line. So is the third count, of edges, which means nothing.
static bool read_counts(Off *off) {
    PwLines *lines = &off->lines;
    const PwSource *source = &off->reader->source;
    bool has_count = false;
    if (!pw_lines_next(lines)) return pw_source_fail_line(source, source->size, "there is no OFF header");
    if (lines->tokens->kind == PW_TOKEN_WORD && !read_keyword(off, &has_count)) return false;
    if (!has_count &&
        !(pw_lines_flow(lines, &off->at) && read_count(off, PW_MAX_ELEMENTS, "a vertex count", &off->vertex_count)))
        return false;
    bool are_apart = !values_left(off);
    uint32_t edges;
    return read_count(off, PW_MAX_ELEMENTS, "a face count", &off->face_count) &&
           (off->layout == RECORD_PER_LINE || !(are_apart || values_left(off)) ||
            read_count(off, UINT32_MAX, "an edge count", &edges));
}

static bool allocate(Off *off) {
    const PwSource *source = &off->reader->source;
    PwMeshData *data = &off->whole.data;
    uint32_t count = off->vertex_count;
    if (6ULL * count + 4ULL * off->face_count > source->size)
        return pw_lines_fail(&off->lines, "the file is cut off: it is too short for %u vertices and %u faces", count,
                             off->face_count);
    off->vertices = pw_source_alloc(source, count, sizeof *off->vertices);
    if (off->has_normals) data->normals = pw_source_alloc(source, count, sizeof *data->normals);
    if (off->has_colors) data->colors = pw_source_alloc(source, count, sizeof *data->colors);
    if (off->has_colors) off->vertex_colors = pw_source_alloc(source, count, sizeof *off->vertex_colors);
    if (off->has_uvs) data->uvs = pw_source_alloc(source, count, sizeof *data->uvs);
    return !source->failure->failed;
}

static bool read_floats(Off *off, float *out, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double value;
        if (!read_value(off, &value)) return false;
        out[i] = pw_tame(value);
    }
    return true;
}

// It has an alpha if the line has one more value than the `following` ones that it must have.
static bool read_color(Off *off, uint32_t following, PwRawColor *out) {
    *out = PW_NO_RAW_COLOR;
    for (int k = 0; k < 3 || (k == 3 && (off->layout == FLOWING || values_left(off) > following)); k++) {
        double value;
        if (!read_value(off, &value)) return false;
        out->v[k] = pw_raw_channel(value);
    }
    return true;
}

static bool read_vertex(Off *off, uint32_t i) {
    PwMeshData *data = &off->whole.data;
    for (int axis = 0; axis < 3; axis++) {
        if (!read_value(off, &off->vertices[i].v[axis])) return false;
        off->reader->needs_doubles |= off->lines.tokens[off->at - 1].needs_double;
    }
    bool early_normal = off->has_normals && !off->colors_first, late_normal = off->has_normals && off->colors_first;
    if (off->has_colors) data->colors[i] = UINT32_MAX;
    return (!early_normal || read_floats(off, data->normals[i], 3)) &&
           (!off->has_colors || read_color(off, 3U * late_normal + 2U * off->has_uvs, &off->vertex_colors[i])) &&
           (!late_normal || read_floats(off, data->normals[i], 3)) &&
           (!off->has_uvs || read_floats(off, data->uvs[i], 2));
}

static bool make_face_colors(Off *off) {
    const PwSource *source = off->lines.source;
    off->whole.data.face_colors = pw_source_alloc(source, off->face_count, sizeof(PwRgba));
    off->face_colors = pw_source_alloc(source, off->face_count, sizeof *off->face_colors);
    for (uint32_t i = 0; off->face_colors && i < off->face_count; i++) off->face_colors[i] = PW_NO_RAW_COLOR;
    return !source->failure->failed;
}

static bool read_face_color(Off *off, uint32_t face) {
    if (values_left(off) == 1) {
        pw_tally_line(&off->palette_faces, pw_lines_offset(&off->lines));
        off->at++;
        return off->layout == RECORD_PER_LINE;
    }
    bool has_point = false;
    for (uint32_t i = off->at; i < off->lines.count; i++) has_point |= off->lines.tokens[i].kind == PW_TOKEN_REAL;
    if ((!off->face_colors && !make_face_colors(off)) || !read_color(off, 0, &off->face_colors[face])) return false;
    if (!has_point) return true;
    // A file may mix faces in whole numbers up to 255 with faces in decimals up to 1.
    const float *c = off->face_colors[face].v;
    if (!(c[0] <= 1 && c[1] <= 1 && c[2] <= 1) || c[3] > 1) return true;
    off->whole.data.face_colors[face] = pw_rgba_of(c[0], c[1], c[2], c[3] > 0 ? c[3] : 1, 1);
    off->face_colors[face] = PW_NO_RAW_COLOR;
    return true;
}

static bool read_face(Off *off, uint32_t face) {
    const PwLines *lines = &off->lines;
    bool is_line = off->layout == RECORD_PER_LINE;
    uint32_t size;
    if (!read_count(off, PW_MAX_ELEMENTS, "a face's vertex count", &size)) return false;
    if (size < (is_line ? 1 : 3)) return pw_lines_fail(lines, "face %u has too few vertices", face + 1);
    if (size > (is_line ? values_left(off) : lines->source->size / 2))
        return pw_lines_expected(lines, lines->count, "a vertex index");
    uint32_t *corners = pw_lists_append(lines->source, &off->faces, PW_MAX(size, 3));
    if (!corners) return false;
    for (uint32_t k = 0; k < size; k++)
        if (!read_count(off, off->vertex_count, "a vertex index", &corners[k])) return false;
    pw_lists_pad(corners, size, 3);
    off->short_faces += size < 3;
    return off->layout == FLOWING || !values_left(off) || read_face_color(off, face);
}

static bool read_body(Off *off) {
    PwLines *lines = &off->lines;
    for (uint32_t i = 0; i < off->vertex_count; i++)
        if (!begin_record(off, "vertices", i, off->vertex_count) || !read_vertex(off, i) || !end_record(off))
            return false;
    for (uint32_t i = 0; i < off->face_count; i++)
        if (!begin_record(off, "faces", i, off->face_count) || !read_face(off, i) || !end_record(off)) return false;
    if (off->layout != RECORD_PER_LINE) return !values_left(off) && !pw_lines_next(lines);
    PwLineTally rest = {0};
    while (pw_lines_next(lines)) pw_tally_line(&rest, pw_lines_offset(lines));
    // If the vertex count is too low, the last vertices have just been taken for such faces.
    if (rest.count && (off->short_faces || off->palette_faces.count))
        return pw_source_fail_line(lines->source, rest.first, "there is more data than the header's counts allow for");
    pw_reader_warn_lines(off->reader, rest, "a line after those that the header counts is left out");
    return !lines->source->failure->failed;
}

static bool finish(Off *off) {
    PwMeshData *data = &off->whole.data;
    pw_reader_warn_lines(off->reader, off->long_lines, "values that the header does not announce are left out");
    pw_reader_warn_lines(off->reader, off->palette_faces, "a face's colour is left out: it is an index into a palette");
    pw_reader_warn_short_faces(off->reader, off->short_faces);
    if (off->vertex_colors) pw_colors_pack(off->vertex_colors, off->vertex_count, PW_F32, data->colors);
    if (off->face_colors) pw_colors_pack(off->face_colors, off->face_count, PW_F32, data->face_colors);
    if (data->colors && !pw_colors_are_filler(data->colors, off->vertex_count))
        pw_colors_drop_filler(&data->face_colors, off->face_count);
    PwVec3 *vertices = off->vertices;
    off->vertices = NULL;
    data->faces = pw_lists_take(&off->faces);
    return pw_whole_take_vertices(off->reader, &off->whole, vertices, off->vertex_count) &&
           pw_reader_add_only_whole(off->reader, &off->whole, pw_material_default());
}

static bool read_in_layout(PwReader *reader, int layout) {
    Off off = {.reader = reader, .layout = layout};
    bool ok = pw_lines_open(&off.lines, &reader->source, 0) && read_counts(&off) && allocate(&off) && read_body(&off) &&
              finish(&off);
    pw_lines_close(&off.lines);
    pw_lists_free(&off.faces);
    pw_whole_free(&off.whole);
    free(off.vertices);
    free(off.vertex_colors);
    free(off.face_colors);
    return ok;
}

bool pw_read_off(PwReader *reader) { return pw_reader_try_layouts(reader, read_in_layout, LAYOUTS); }
