// OBJ: named parts with their polygons, lines, points, normals, uvs and colours. Each line starts with its line break.
#include "formats/obj/library.h"
#include "formats/obj/materials.h"
#include "formats/write/comments.h"
#include "formats/write/losses.h"
#include "formats/write/writers.h"

// Where a part's values start in the file's lists, from 1.
typedef struct Firsts {
    uint64_t uv, normal;
} Firsts;

typedef struct Obj {
    PwFlat flat;
    PwObjLibrary library;
    PwRgba *colors;         // By vertex, opaque, or 0 for none. NULL if there are none at all.
    Firsts *firsts;         // By part.
    const PwFlatPart *part; // Whose own rows are being written.
} Obj;

// OBJ has one colour for a vertex, so one of its corners stands for all.
static bool gather_colors(Obj *obj, const PwFlatPart *part) {
    const PwMeshData *data = part->data;
    if (!data->colors || (data->colors_by_corner && !part->blends_corners)) return true;
    if (!obj->colors) obj->colors = pw_try_alloc(obj->flat.vertex_count, sizeof *obj->colors);
    uint32_t count = data->colors_by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
    for (uint32_t i = 0; obj->colors && i < count; i++)
        obj->colors[pw_flat_vertex(&obj->flat, part, data->colors_by_corner ? data->faces.indices[i] : i)] =
            data->colors[i] | PW_RGBA_OPAQUE;
    return obj->colors != NULL;
}

static void put_vector(PwBytes *out, const char *keyword, PwVec3 vector, bool single) {
    pw_put_text(out, keyword);
    for (int axis = 0; axis < 3; axis++) pw_put_number(out, " ", vector.v[axis], single);
}

static void put_vertices(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Obj *obj = context;
    for (uint32_t i = begin; i < end; i++) {
        PwFlatElement vertex = obj->flat.vertices[i];
        // The fewest digits that tell a float from the next may be a long way from it, for a small part that lies far
        // out.
        PwVec3 shift = pw_add(pw_abs(vertex.part->data->origin), pw_abs(vertex.part->transform.shift));
        bool single = !obj->flat.needs_doubles && shift.x + shift.y + shift.z == 0;
        put_vector(out, "\nv", pw_flat_position(vertex), single);
        for (int bit = 0; obj->colors && obj->colors[i] && bit < 24; bit += 8)
            pw_put_number(out, " ", round((obj->colors[i] >> bit & 255) * 1e4 / 255) / 1e4, true);
    }
}

static void put_uvs(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const PwFlatPart *part = context;
    for (uint32_t i = begin; i < end; i++) {
        pw_put_number(out, "\nvt ", part->data->uvs[i][0], true);
        pw_put_number(out, " ", part->data->uvs[i][1], true);
    }
}

static void put_normals(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) put_vector(out, "\nvn", pw_flat_normal(context, i), true);
}

static uint32_t count_values(const PwMeshData *data, const void *values, bool by_corner) {
    return !values || !data->faces.count ? 0 : by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
}

static bool write_attributes(FILE *file, Obj *obj) {
    Firsts next = {1, 1};
    for (size_t i = 0; i < obj->flat.parts.count; i++) {
        const PwFlatPart *part = &obj->flat.parts.items[i];
        uint32_t uvs = count_values(part->data, part->data->uvs, part->data->uvs_by_corner),
                 normals = count_values(part->data, part->data->normals, part->data->normals_by_corner);
        if (!pw_write_rows(file, uvs, put_uvs, part) || !pw_write_rows(file, normals, put_normals, part)) return false;
        obj->firsts[i] = next;
        next = (Firsts){next.uv + uvs, next.normal + normals};
    }
    return true;
}

// A line break would start another statement, and a backslash at the end would join the next line to this one.
static void put_part_name(PwBytes *out, const Obj *obj, const PwFlatPart *part) {
    const char *name = part->node->name;
    pw_put_text(out, "\no ");
    if (!name || !*name) pw_put_count(out, "part", (uint64_t)(part - obj->flat.parts.items) + 1);
    for (; name && *name; name++) pw_put(out, (unsigned char)*name < ' ' ? " " : *name == '\\' ? "/" : name, 1);
}

static void put_face(PwBytes *out, const Obj *obj, PwFlatElement face) {
    const PwMeshData *data = face.part->data;
    Firsts firsts = obj->firsts[face.part - obj->flat.parts.items];
    pw_put_text(out, "\nf");
    for (uint32_t k = 0, size = pw_lists_size(&data->faces, face.index); k < size; k++) {
        uint32_t corner = pw_flat_corner(face, k), vertex = data->faces.indices[corner];
        pw_put_count(out, " ", pw_flat_vertex(&obj->flat, face.part, vertex) + 1ULL);
        if (data->uvs) pw_put_count(out, "/", firsts.uv + (data->uvs_by_corner ? corner : vertex));
        if (data->normals && !data->uvs) pw_put_text(out, "/");
        if (data->normals) pw_put_count(out, "/", firsts.normal + (data->normals_by_corner ? corner : vertex));
    }
}

static void put_faces(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Obj *obj = context;
    for (const PwFlatElement *face = obj->flat.faces + begin; face < obj->flat.faces + end; face++) {
        const PwFlatElement *before = face > obj->flat.faces && face[-1].part == face->part ? face - 1 : NULL;
        if (!before) put_part_name(out, obj, face->part);
        pw_obj_put_materials(out, &obj->library, *face, before);
        put_face(out, obj, *face);
    }
}

// Writes a part's lines, or its points if it is a cloud.
static void put_lines(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Obj *obj = context;
    const PwIndexLists *lines = &obj->part->data->lines;
    if (!begin) put_part_name(out, obj, obj->part);
    if (!begin) pw_obj_put_materials(out, &obj->library, (PwFlatElement){obj->part, PW_NONE}, NULL);
    for (uint32_t i = begin; !lines->count && i < end; i++)
        pw_put_count(out, "\np ", pw_flat_vertex(&obj->flat, obj->part, i) + 1ULL);
    for (uint32_t i = begin; lines->count && i < end; i++) {
        pw_put_text(out, "\nl");
        for (uint32_t k = pw_lists_start(lines, i); k < pw_lists_start(lines, i + 1); k++)
            pw_put_count(out, " ", pw_flat_vertex(&obj->flat, obj->part, lines->indices[k]) + 1ULL);
    }
}

// The full stop keeps a backslash at the end from joining the next line to this one.
static void write_kept_comment(FILE *file, const char *line, size_t length) {
    size_t keyword = strcspn(line, " \n");
    fprintf(file, "\n#%.*s%s", (int)(length - keyword), line + keyword, line[length - 1] == '\\' ? "." : "");
}

static bool write_all(FILE *file, Obj *obj, PwDestination *destination) {
    const PwFlatPart *parts = obj->flat.parts.items, *end = parts + obj->flat.parts.count;
    bool ok = (obj->firsts = pw_try_alloc(obj->flat.parts.count, sizeof *obj->firsts)) != NULL;
    for (const PwFlatPart *part = parts; ok && part < end; part++) ok = gather_colors(obj, part);
    fputs("# " PW_OBJ_SIGNATURE, file);
    pw_write_comments(file, &obj->flat, destination, write_kept_comment);
    if (*obj->library.name) fprintf(file, "\nmtllib %s", obj->library.name);
    ok = ok && pw_write_rows(file, obj->flat.vertex_count, put_vertices, obj) && write_attributes(file, obj) &&
         pw_write_rows(file, obj->flat.face_count, put_faces, obj);
    for (obj->part = parts; ok && obj->part < end; obj->part++) {
        const PwMeshData *data = obj->part->data;
        uint32_t count = pw_geometry_is_cloud(obj->part->geometry) ? data->vertex_count : data->lines.count;
        ok = pw_write_rows(file, count, put_lines, obj);
    }
    fputc('\n', file);
    return ok;
}

bool pw_write_obj(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    Obj obj = {0};
    bool ok = pw_flatten(&obj.flat, model, err) &&
              pw_obj_library_plan(&obj.library, model, &obj.flat, destination->path, err) &&
              (write_all(file, &obj, destination) || pw_fail_write_memory(err));
    // An OBJ that could not be written, which the caller reports, leaves the old one its materials.
    if (ok && fflush(file) == 0 && !ferror(file)) ok = pw_obj_library_write(&obj.library, err);
    if (ok)
        pw_warn_of_losses(destination, model, &obj.flat,
                          PW_LOSS_VERTEX_ALPHA | PW_LOSS_CORNER_COLORS | PW_LOSS_VERTEX_DATA | PW_LOSS_FACE_DATA);
    memcpy(destination->materials, obj.library.name, sizeof obj.library.name);
    pw_obj_library_free(&obj.library);
    pw_flat_free(&obj.flat);
    free(obj.colors);
    free(obj.firsts);
    return ok;
}
