// The statements of a Wavefront OBJ file.
#include "formats/obj/materials.h"
#include "formats/obj/obj.h"

// The position may be followed by a weight, which is for curves, or by a colour with or without alpha.
static bool read_vertex(PwObj *obj) {
    const PwLines *lines = &obj->lines;
    PwVec3 point;
    if (obj->vertices.count == PW_MAX_ELEMENTS)
        return pw_lines_fail(lines, "there are over %u vertices", PW_MAX_ELEMENTS);
    if (!pw_lines_point(lines, 1, &point, &obj->reader->needs_doubles)) return false;
    if (!pw_source_push(lines->source, &obj->vertices, point)) return false;
    if (lines->count <= 5) return lines->count == 4 || pw_lines_value(lines, 4, &point.x);
    while (obj->colors.count < obj->vertices.count)
        if (!pw_source_push(lines->source, &obj->colors, PW_NO_RAW_COLOR)) return false;
    for (uint32_t k = 0; k < (lines->count == 8 ? 4 : 3); k++) {
        double channel;
        if (!pw_lines_value(lines, 4 + k, &channel)) return false;
        obj->colors.items[obj->colors.count - 1].v[k] = pw_raw_channel(channel);
    }
    return true;
}

static bool read_attribute(PwObj *obj, PwObjAttribute *attribute, uint32_t required) {
    const PwLines *lines = &obj->lines;
    for (uint32_t i = 1; i <= attribute->size; i++) {
        double value = 0;
        if ((i < lines->count || i <= required) && !pw_lines_value(lines, i, &value)) return false;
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
    if (lines->tokens[i].kind == PW_TOKEN_INTEGER && lines->tokens[i].number == 0) return true; // 0 means none.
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

static bool add_range(PwObj *obj, PwRangeKind kind, uint32_t begin, uint32_t end) {
    if (obj->part == PW_NONE) obj->part = pw_intern(&obj->parts, &obj->current, sizeof obj->current);
    if (obj->part == PW_NONE) return pw_source_fail_memory(obj->lines.source);
    return pw_whole_add_range(obj->lines.source, &obj->whole,
                              (PwElementRange){kind, begin, end, obj->part, obj->material});
}

static bool read_list(PwObj *obj, PwRangeKind kind) {
    bool face = kind == PW_RANGE_FACES;
    PwListBuilder *lists = face ? &obj->faces : &obj->polylines;
    uint32_t size = count_corners(&obj->lines), least = face ? 3 : 2, first = (uint32_t)lists->indices.count;
    if (size < least && (!size || !face || pw_lines_is_unfinished(&obj->lines)))
        return pw_lines_fail(&obj->lines, "a %s has fewer than %u vertices", face ? "face" : "line", least);
    uint32_t *vertices = pw_lists_append(obj->lines.source, lists, PW_MAX(size, least));
    if (!vertices || !read_corners(obj, vertices, face ? first : PW_NONE)) return false;
    pw_lists_pad(vertices, size, least);
    obj->remarks.short_faces += size < least;
    return add_range(obj, kind, lists->count - 1, lists->count);
}

static bool read_points(PwObj *obj) {
    uint32_t first = (uint32_t)obj->whole.points.count, end = first + count_corners(&obj->lines);
    if (end == first) return true;
    if (end > PW_MAX_ELEMENTS || !pw_array_try_reserve(&obj->whole.points, end))
        return pw_source_fail_memory(obj->lines.source);
    obj->whole.points.count = end;
    return read_corners(obj, obj->whole.points.items + first, PW_NONE) && add_range(obj, PW_RANGE_POINTS, first, end);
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

static bool read_statement(PwObj *obj) {
    const PwLines *lines = &obj->lines;
    uint32_t unused;
    if (pw_lines_is(lines, 0, "f")) return read_list(obj, PW_RANGE_FACES);
    if (pw_lines_is(lines, 0, "v")) return read_vertex(obj);
    if (pw_lines_is(lines, 0, "vn")) return read_attribute(obj, &obj->normals, 3);
    if (pw_lines_is(lines, 0, "vt")) return read_attribute(obj, &obj->uvs, 1);
    if (pw_lines_is(lines, 0, "fo")) return read_list(obj, PW_RANGE_FACES); // The face of the format's first version.
    if (pw_lines_is(lines, 0, "l")) return read_list(obj, PW_RANGE_LINES);
    if (pw_lines_is(lines, 0, "p")) return read_points(obj);
    if (pw_lines_is(lines, 0, "usemtl")) return use_material(obj);
    if (pw_lines_is(lines, 0, "mtllib")) return read_name(obj, &obj->libraries, &unused);
    bool object = pw_lines_is(lines, 0, "o");
    if (!object && !pw_lines_is(lines, 0, "g")) return pw_obj_read_remark(obj);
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
    void *arrays[] = {obj->vertices.items,    obj->colors.items,           obj->uvs.values.items,
                      obj->uvs.corners.items, obj->normals.values.items,   obj->normals.corners.items,
                      obj->paints.items,      obj->remarks.polypaint.items};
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
    obj.lines.keeps_comments = true;
    while (ok && pw_lines_next(&obj.lines))
        ok = read_statement(&obj) && (!pw_lines_is_unfinished(&obj.lines) || check_unfinished_line(&obj));
    pw_lines_close(&obj.lines);
    ok = ok && !reader->source.failure->failed && check_reach(&obj, "vertex", obj.reach, obj.vertices.count) &&
         check_attribute(&obj, &obj.uvs) && check_attribute(&obj, &obj.normals) && pw_obj_settle_remarks(&obj) &&
         pw_obj_add_parts(&obj);
    free_obj(&obj);
    return ok;
}
