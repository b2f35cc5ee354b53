// The statements of a Wavefront OBJ file.
#include "formats/obj/materials.h"
#include "formats/obj/obj.h"

static bool read_vertex(PwObj *obj) {
    const PwLines *lines = &obj->lines;
    PwVec3 point, color;
    bool unused = false;
    if (obj->vertices.count == PW_MAX_ELEMENTS)
        return pw_lines_fail(lines, "there are over %u vertices", PW_MAX_ELEMENTS);
    if (!pw_lines_point(lines, 1, &point, &obj->reader->needs_doubles)) return false;
    if (!pw_source_push(lines->source, &obj->vertices, point)) return false;
    if (lines->count <= 5) return lines->count == 4 || pw_lines_number(lines, 4, &point.x); // A weight, for curves.
    if (!pw_lines_point(lines, 4, &color, &unused)) return false;
    while (obj->colors.count < obj->vertices.count)
        if (!pw_source_push(lines->source, &obj->colors, UINT32_MAX)) return false;
    double full = color.x > 1.5 || color.y > 1.5 || color.z > 1.5 ? 255 : 1;
    obj->colors.items[obj->colors.count - 1] = pw_rgba_of(color.x, color.y, color.z, full, full);
    return true;
}

// Exporters write the normals of degenerate faces as "nan", "-nan(ind)" or "-1.#IND".
static bool is_not_a_number(const PwLines *lines, uint32_t i) {
    const char *text = pw_lines_text(lines, i);
    text += *text == '-';
    return lines->tokens[i].kind == PW_TOKEN_WORD &&
           (*text == 'n' || *text == 'N' || *text == 'i' || strncmp(text, "1.#", 3) == 0);
}

static bool read_attribute(PwObj *obj, PwObjAttribute *attribute, uint32_t required) {
    const PwLines *lines = &obj->lines;
    for (uint32_t i = 1; i <= attribute->size; i++) {
        double value = 0;
        bool zero = i < lines->count ? is_not_a_number(lines, i) : i > required;
        if (!zero && !pw_lines_number(lines, i, &value)) return false;
        if (!pw_source_push(lines->source, &attribute->values, pw_tame(value))) return false;
    }
    return true;
}

// Token `i` counts from 1, or back from the last of the `defined` values if it is negative.
static inline bool read_reference(const PwLines *lines, uint32_t i, const char *what, size_t defined, PwObjReach *reach,
                                  uint32_t *out) {
    if (i >= lines->count || lines->tokens[i].kind != PW_TOKEN_INTEGER)
        return pw_lines_expected(lines, i, "a whole number");
    double given = lines->tokens[i].number, number = given < 0 ? given + (double)defined + 1 : given;
    if (!(number >= 1 && number < PW_NONE)) return pw_lines_fail(lines, "there is no %s %.0f", what, given);
    *out = (uint32_t)number - 1;
    if (*out >= reach->number) *reach = (PwObjReach){*out + 1, pw_lines_offset(lines)};
    return true;
}

static bool read_corner_value(PwObj *obj, uint32_t i, PwObjAttribute *attribute, size_t corner) {
    const PwLines *lines = &obj->lines;
    uint32_t value = 0;
    if (!read_reference(lines, i, attribute->name, attribute->values.count / attribute->size, &attribute->reach,
                        &value))
        return false;
    if (corner == attribute->alike && value == obj->faces.indices.items[corner]) {
        attribute->alike++;
        return true;
    }
    while (attribute->alike + attribute->corners.count < corner)
        if (!pw_source_push(lines->source, &attribute->corners, PW_NONE)) return false;
    return pw_source_push(lines->source, &attribute->corners, value);
}

// Whether slashes join token `i` to the next. They may also stand alone, as in "1//".
static inline bool is_joined(const PwLines *lines, uint32_t i) {
    return lines->tokens[i].slashes && i + 1 < lines->count && pw_lines_text(lines, i + 1)[-1] == '/';
}

static inline uint32_t count_corners(const PwLines *lines) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < lines->count; i++) count += !is_joined(lines, i);
    return count;
}

// Reads the vertices of an element. `first_corner` is PW_NONE unless it is a face, whose other values are kept too.
static inline bool read_corners(PwObj *obj, uint32_t *vertices, uint32_t first_corner) {
    const PwLines *lines = &obj->lines;
    for (uint32_t i = 1, k = 0; i < lines->count; i++, k++) {
        if (!read_reference(lines, i, "vertex", obj->vertices.count, &obj->reach, &vertices[k])) return false;
        for (uint32_t field = 0; is_joined(lines, i);) {
            field += lines->tokens[i++].slashes;
            if (field > 2) return pw_lines_fail(lines, "a corner has more numbers than vertex/texture/normal");
            PwObjAttribute *attribute = field == 1 ? &obj->uvs : &obj->normals;
            if (first_corner != PW_NONE && !read_corner_value(obj, i, attribute, first_corner + k)) return false;
        }
    }
    return true;
}

static bool add_run(PwObj *obj, PwRunKind kind, uint32_t begin, uint32_t end) {
    if (obj->part == PW_NONE) obj->part = pw_intern(&obj->parts, &obj->current, sizeof obj->current);
    if (obj->part == PW_NONE) return pw_source_fail_memory(obj->lines.source);
    return pw_whole_add_run(obj->lines.source, &obj->whole, (PwElementRun){kind, begin, end, obj->part, obj->material});
}

static bool read_list(PwObj *obj, PwRunKind kind) {
    bool face = kind == PW_RUN_FACES;
    PwListBuilder *lists = face ? &obj->faces : &obj->polylines;
    uint32_t size = count_corners(&obj->lines), least = face ? 3 : 2, first = (uint32_t)lists->indices.count;
    if (size < least)
        return pw_lines_fail(&obj->lines, "a %s has fewer than %u vertices", face ? "face" : "line", least);
    uint32_t *vertices = pw_lists_append(obj->lines.source, lists, size);
    return vertices && read_corners(obj, vertices, face ? first : PW_NONE) &&
           add_run(obj, kind, lists->count - 1, lists->count);
}

static bool read_points(PwObj *obj) {
    uint32_t first = (uint32_t)obj->whole.points.count, end = first + count_corners(&obj->lines);
    if (end == first) return true;
    if (end > PW_MAX_ELEMENTS || !pw_array_try_reserve(&obj->whole.points, end))
        return pw_source_fail_memory(obj->lines.source);
    obj->whole.points.count = end;
    return read_corners(obj, obj->whole.points.items + first, PW_NONE) && add_run(obj, PW_RUN_POINTS, first, end);
}

static bool read_name(PwObj *obj, PwInterner *names, uint32_t *number) {
    char *name = pw_lines_rest(&obj->lines, 0);
    *number = pw_intern_text(names, name);
    free(name);
    return *number != PW_NONE || pw_source_fail_memory(obj->lines.source);
}

static bool use_material(PwObj *obj) {
    uint32_t material;
    if (!read_name(obj, &obj->materials, &material)) return false;
    bool is_paint = strncmp(pw_interner_key(&obj->materials, material), PW_OBJ_PAINT, strlen(PW_OBJ_PAINT)) == 0;
    if (!is_paint) obj->material = material;
    if (!is_paint && !obj->paints.count) return true;
    return pw_source_push(obj->lines.source, &obj->paints,
                          (PwObjPaint){obj->faces.count, is_paint ? material : PW_NONE});
}

// Unknown statements are passed over, as exporters add their own, but not what cannot be a statement at all.
static bool check_other(PwObj *obj) {
    const PwLines *lines = &obj->lines;
    if (pw_lines_is(lines, 0, "surf") || pw_lines_is(lines, 0, "curv"))
        return pw_lines_fail(lines, "free-form curves and surfaces are not supported; export polygons");
    const char *text = pw_lines_text(lines, 0);
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    bool glued = (*text == 'v' || *text == 'f') && text[1] >= '0' && text[1] <= '9';
    return (lines->tokens->kind == PW_TOKEN_WORD && pw_is_blank(text[length]) && !glued) ||
           pw_lines_expected(lines, 0, "an OBJ statement, such as 'v' or 'f'");
}

static bool read_statement(PwObj *obj) {
    const PwLines *lines = &obj->lines;
    uint32_t unused;
    if (pw_lines_is(lines, 0, "f")) return read_list(obj, PW_RUN_FACES);
    if (pw_lines_is(lines, 0, "v")) return read_vertex(obj);
    if (pw_lines_is(lines, 0, "vn")) return read_attribute(obj, &obj->normals, 3);
    if (pw_lines_is(lines, 0, "vt")) return read_attribute(obj, &obj->uvs, 1);
    if (pw_lines_is(lines, 0, "l")) return read_list(obj, PW_RUN_LINES);
    if (pw_lines_is(lines, 0, "p")) return read_points(obj);
    if (pw_lines_is(lines, 0, "usemtl")) return use_material(obj);
    if (pw_lines_is(lines, 0, "mtllib")) return read_name(obj, &obj->libraries, &unused);
    bool object = pw_lines_is(lines, 0, "o");
    if (!object && !pw_lines_is(lines, 0, "g")) return check_other(obj);
    obj->part = PW_NONE;
    obj->current.group = 0;
    return read_name(obj, &obj->names, object ? &obj->current.object : &obj->current.group);
}

static uint32_t count_slashes(const char *corner) {
    uint32_t slashes = 0;
    for (; !pw_is_blank(*corner); corner++) slashes += *corner == '/' && !pw_is_blank(corner[1]);
    return slashes;
}

// An OBJ has no counts and no closing line, so the one sign of a cut is a last line that does not end.
static bool check_unfinished_line(PwObj *obj) {
    const PwLines *lines = &obj->lines;
    if (!pw_lines_is(lines, 0, "f")) {
        if (*pw_lines_text(lines, 0) == 'v' && (obj->faces.count || obj->uvs.values.count || obj->libraries.count))
            pw_reader_warn(obj->reader, "it may be cut off: it stops among its vertices, with no line end");
        return true;
    }
    const char *last = pw_lines_text(lines, lines->count - 1);
    while (!pw_is_blank(last[-1])) last--;
    return count_slashes(last) >= count_slashes(pw_lines_text(lines, 1)) ||
           pw_lines_fail(lines, "the file is cut off in a face");
}

static bool check_reach(const PwObj *obj, const char *what, PwObjReach reach, size_t defined) {
    return reach.number <= defined ||
           pw_source_fail_line(&obj->reader->source, reach.offset, "there is no %s %u: the file has %zu", what,
                               reach.number, defined);
}

// Files that use normals or texture coordinates but define none are common, and lose nothing by it.
static bool check_attribute(const PwObj *obj, const PwObjAttribute *attribute) {
    return !attribute->values.count ||
           check_reach(obj, attribute->name, attribute->reach, attribute->values.count / attribute->size);
}

static void free_obj(PwObj *obj) {
    void *arrays[] = {obj->vertices.items,    obj->colors.items,         obj->uvs.values.items,
                      obj->uvs.corners.items, obj->normals.values.items, obj->normals.corners.items,
                      obj->paints.items};
    for (size_t i = 0; i < PW_COUNT(arrays); i++) free(arrays[i]);
    PwInterner *sets[] = {&obj->names, &obj->parts, &obj->materials, &obj->libraries};
    for (size_t i = 0; i < PW_COUNT(sets); i++) pw_interner_free(sets[i]);
    pw_lists_free(&obj->faces);
    pw_lists_free(&obj->polylines);
    pw_whole_free(&obj->whole);
}

bool pw_read_obj(PwReader *reader) {
    PwObj obj = {.reader = reader,
                 .uvs = {.name = "texture coordinate", .size = 2},
                 .normals = {.name = "normal", .size = 3},
                 .parts.key_size = sizeof(PwObjPart),
                 .part = PW_NONE,
                 .material = PW_NONE};
    bool ok = pw_lines_open(&obj.lines, &reader->source, 0) && pw_intern_text(&obj.names, "") == 0;
    while (ok && pw_lines_next(&obj.lines))
        ok = read_statement(&obj) && (!pw_lines_is_unfinished(&obj.lines) || check_unfinished_line(&obj));
    pw_lines_close(&obj.lines);
    ok = ok && !reader->source.failure->failed && check_reach(&obj, "vertex", obj.reach, obj.vertices.count) &&
         check_attribute(&obj, &obj.uvs) && check_attribute(&obj, &obj.normals) && pw_obj_add_parts(&obj);
    free_obj(&obj);
    return ok;
}
