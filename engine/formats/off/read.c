// OFF, with the normals, colours and texture coordinates that its ST, C and N variants add.
#include "formats/read/lines.h"
#include "formats/read/reader.h"

#include <strings.h>

typedef struct Off {
    PwReader *reader;
    PwLines lines;
    bool has_uvs, has_colors, has_normals;
    uint32_t vertex_count, face_count;
    PwVec3 *vertices;
    PwListBuilder faces;
    PwMeshData data;
} Off;

static bool next_line(Off *off, const char *what, uint32_t done, uint32_t count) {
    const PwSource *source = &off->reader->source;
    return pw_lines_next(&off->lines) ||
           pw_source_fail_line(source, source->size, "the file is cut off after %u of its %u %s", done, count, what);
}

static bool skip_prefix(const char **text, const char *prefix) {
    bool found = strncasecmp(*text, prefix, strlen(prefix)) == 0;
    if (found) *text += strlen(prefix);
    return found;
}

// The keyword is optional, and the counts may follow on its line, even with no space, as they do in ModelNet's files.
static bool read_counts(Off *off) {
    PwLines *lines = &off->lines;
    const PwSource *source = &off->reader->source;
    if (!pw_lines_next(lines)) return pw_source_fail_line(source, source->size, "there is no OFF header");
    uint32_t at = 0;
    if (lines->tokens->kind == PW_TOKEN_WORD) {
        const char *text = pw_lines_text(lines, at++);
        off->has_uvs = skip_prefix(&text, "ST");
        off->has_colors = skip_prefix(&text, "C");
        off->has_normals = skip_prefix(&text, "N");
        if (!skip_prefix(&text, "OFF")) return pw_lines_expected(lines, 0, "'OFF', in three dimensions");
        if (pw_lines_is(lines, 1, "binary")) return pw_lines_fail(lines, "binary OFF is not supported");
        if (!pw_is_blank(*text)) {
            char *end;
            unsigned long count = strtoul(text, &end, 10);
            if (!pw_is_blank(*end) || count > PW_MAX_ELEMENTS) return pw_lines_expected(lines, 0, "'OFF'");
            off->vertex_count = (uint32_t)count;
            return pw_lines_count(lines, 1, PW_MAX_ELEMENTS, "a face count", &off->face_count);
        }
        if (lines->count == 1) {
            if (!pw_lines_next(lines))
                return pw_source_fail_line(source, source->size, "the file is cut off before its counts");
            at = 0;
        }
    }
    return pw_lines_count(lines, at, PW_MAX_ELEMENTS, "a vertex count", &off->vertex_count) &&
           pw_lines_count(lines, at + 1, PW_MAX_ELEMENTS, "a face count", &off->face_count);
}

static bool allocate(Off *off) {
    const PwSource *source = &off->reader->source;
    uint32_t count = off->vertex_count;
    if (6ULL * count + 8ULL * off->face_count > source->size)
        return pw_lines_fail(&off->lines, "the file is cut off: it is too short for %u vertices and %u faces", count,
                             off->face_count);
    off->vertices = pw_source_alloc(source, count, sizeof *off->vertices);
    if (off->has_normals) off->data.normals = pw_source_alloc(source, count, sizeof *off->data.normals);
    if (off->has_colors) off->data.colors = pw_source_alloc(source, count, sizeof *off->data.colors);
    if (off->has_uvs) off->data.uvs = pw_source_alloc(source, count, sizeof *off->data.uvs);
    return !source->failure->failed;
}

static bool read_floats(const PwLines *lines, uint32_t *at, float *out, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double value;
        if (!pw_lines_number(lines, (*at)++, &value)) return false;
        out[i] = pw_tame(value);
    }
    return true;
}

// Three or four channels: up to 255 if any is over 1, else up to 1.
static bool read_color(const PwLines *lines, uint32_t *at, bool has_alpha, PwRgba *out) {
    float c[4] = {0};
    if (!read_floats(lines, at, c, has_alpha ? 4 : 3)) return false;
    double full = c[0] > 1 || c[1] > 1 || c[2] > 1 || c[3] > 1 ? 255 : 1;
    *out = pw_rgba_of(c[0], c[1], c[2], has_alpha ? c[3] : full, full);
    return true;
}

static bool read_vertex(Off *off, uint32_t i) {
    const PwLines *lines = &off->lines;
    uint32_t at = 3, uv_size = off->has_uvs ? 2 : 0;
    return pw_lines_point(lines, 0, &off->vertices[i], &off->reader->needs_doubles) &&
           (!off->has_normals || read_floats(lines, &at, off->data.normals[i], 3)) &&
           (!off->has_colors || read_color(lines, &at, lines->count > at + 3 + uv_size, &off->data.colors[i])) &&
           (!off->has_uvs || read_floats(lines, &at, off->data.uvs[i], 2));
}

static bool read_face(Off *off, uint32_t face) {
    const PwLines *lines = &off->lines;
    uint32_t size, at = 1;
    if (!pw_lines_count(lines, 0, PW_MAX_ELEMENTS, "a face's vertex count", &size)) return false;
    if (size < 3) return pw_lines_fail(lines, "face %u has fewer than 3 vertices", face + 1);
    if (size >= lines->count) return pw_lines_expected(lines, lines->count, "a vertex index");
    uint32_t *corners = pw_lists_append(lines->source, &off->faces, size);
    for (; corners && at <= size; at++)
        if (!pw_lines_count(lines, at, off->vertex_count, "a vertex index", &corners[at - 1])) return false;
    if (!corners || lines->count <= at + 1) return corners != NULL; // One more number is an index into a palette.
    if (!off->data.face_colors) off->data.face_colors = pw_source_alloc(lines->source, off->face_count, sizeof(PwRgba));
    return off->data.face_colors && read_color(lines, &at, lines->count > at + 3, &off->data.face_colors[face]);
}

static bool read_body(Off *off) {
    for (uint32_t i = 0; i < off->vertex_count; i++)
        if (!next_line(off, "vertices", i, off->vertex_count) || !read_vertex(off, i)) return false;
    for (uint32_t i = 0; i < off->face_count; i++)
        if (!next_line(off, "faces", i, off->face_count) || !read_face(off, i)) return false;
    if (pw_lines_next(&off->lines) && off->lines.count > 3) // Shorter lines list edges.
        return pw_lines_fail(&off->lines, "there is more data than the header's counts allow for");
    PwVec3 *vertices = off->vertices;
    off->vertices = NULL;
    off->data.faces = pw_lists_take(&off->faces);
    return pw_reader_take_vertices(off->reader, &off->data, vertices, off->vertex_count);
}

bool pw_read_off(PwReader *reader) {
    Off off = {.reader = reader};
    bool ok = pw_lines_open(&off.lines, &reader->source, 0) && read_counts(&off) && allocate(&off) && read_body(&off) &&
              pw_reader_add_only_part(reader, &off.data, pw_look_default());
    pw_lines_close(&off.lines);
    pw_lists_free(&off.faces);
    pw_mesh_data_free(&off.data);
    free(off.vertices);
    return ok;
}
