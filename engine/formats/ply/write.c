// Binary PLY: one mesh, with its normals, uvs, colours and face data, and its lines as edges.
#include "formats/interner.h"
#include "formats/ply/header.h"
#include "formats/write/flat.h"
#include "formats/write/writers.h"

#include <float.h>
#include <strings.h>

enum { DATA_PIECE = 200 }; // Other programs read a header's lines into small buffers.

typedef struct Ply {
    FILE *file;
    PwFlat flat;
    bool normals, vertex_uvs, corner_uvs, vertex_colors, face_colors, long_lists;
    uint64_t segments;
    PwInterner columns;       // The names of the face data of all parts,
    PW_ARRAY(PwScalar) types; // and the smallest type that holds each exactly.
    char *data;               // The model's, escaped; NULL if it has none.
    PW_ARRAY(char) pending;
} Ply;

static void put(Ply *ply, const void *bytes, size_t size) {
    pw_array_reserve(&ply->pending, ply->pending.count + size);
    memcpy(ply->pending.items + ply->pending.count, bytes, size);
    ply->pending.count += size;
    if (ply->pending.count < 1 << 16) return;
    fwrite(ply->pending.items, 1, ply->pending.count, ply->file);
    ply->pending.count = 0;
}

static void put_number(Ply *ply, double value, PwScalar type) {
    if (type == PW_U8) put(ply, &(uint8_t){(uint8_t)value}, 1);
    if (type == PW_I32) put(ply, &(int32_t){(int32_t)value}, 4);
    if (type == PW_F32) put(ply, &(float){(float)value}, 4);
    if (type == PW_F64) put(ply, &value, 8);
}

static void put_vector(Ply *ply, PwVec3 vector, PwScalar type) {
    for (int axis = 0; axis < 3; axis++) put_number(ply, vector.v[axis], type);
}

static bool survey_column(Ply *ply, const PwFaceData *column, uint32_t faces) {
    uint32_t number = pw_intern_text(&ply->columns, column->name);
    if (number > PW_MAX_PLY_PROPERTIES - 8) return false;
    if (number == ply->types.count) pw_array_push(&ply->types, PW_I32);
    PwScalar *type = &ply->types.items[number];
    for (uint32_t i = 0; i < faces && *type != PW_F64; i++) {
        double value = column->values[i];
        bool single = !(fabs(value) <= DBL_MAX) || (fabs(value) <= FLT_MAX && value == (float)value);
        *type = !single ? PW_F64 : fabs(value) < INT32_MAX && value == floor(value) ? *type : PW_F32;
    }
    return true;
}

static bool survey(Ply *ply, PwError *err) {
    const PwFlat *flat = &ply->flat;
    for (const PwFlatPart *part = flat->parts.items; part < flat->parts.items + flat->parts.count; part++) {
        const PwMeshData *data = part->data;
        ply->normals |= data->normals && !data->normals_by_corner;
        ply->vertex_uvs |= data->uvs && !data->uvs_by_corner;
        ply->corner_uvs |= data->uvs && data->uvs_by_corner;
        ply->vertex_colors |= data->colors && !data->colors_by_corner;
        ply->face_colors |= data->face_colors || (data->colors && data->colors_by_corner) ||
                            (flat->parts.count > 1 && part->node->look.colored);
        ply->segments += part->geometry->segment_count;
        for (uint32_t i = 0; data->faces.starts && i < data->faces.count; i++)
            ply->long_lists |= pw_lists_size(&data->faces, i) > 127;
        for (uint32_t i = 0; i < data->face_data_count; i++)
            if (!survey_column(ply, &data->face_data[i], data->faces.count))
                return pw_fail(err, "there are too many kinds of face data");
    }
    ply->vertex_uvs &= !ply->corner_uvs;
    return ply->segments <= PW_MAX_ELEMENTS || pw_fail(err, "there are over %u line segments", PW_MAX_ELEMENTS);
}

static bool find_data(Ply *ply, const PwModel *model, PwError *err) {
    for (size_t i = 0; i < model->nodes.count && !ply->data; i++)
        if (model->nodes.items[i].extras) ply->data = pw_escape(model->nodes.items[i].extras, false);
    return !ply->data || strlen(ply->data) <= PW_MAX_PLY_DATA ||
           pw_fail(err, "the data takes over %u bytes, which is too much for a PLY header", PW_MAX_PLY_DATA);
}

// Whether a reader would take the name for a colour's channel.
static bool is_reserved(const char *name) {
    static const char *const reserved[] = {"red", "green", "blue", "alpha",          "r",
                                           "g",   "b",     "a",    "vertex_indices", "texcoord"};
    if (strncasecmp(name, "diffuse_", 8) == 0) name += 8;
    for (size_t i = 0; i < PW_COUNT(reserved); i++)
        if (strcasecmp(name, reserved[i]) == 0) return true;
    return false;
}

static void write_header(const Ply *ply) {
    static const char color[] = "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n";
    static const char *const types[] = {[PW_I32] = "int", [PW_F32] = "float", [PW_F64] = "double"};
    FILE *file = ply->file;
    const char *position = types[ply->flat.needs_doubles ? PW_F64 : PW_F32],
               *length = ply->long_lists ? "int" : "uchar";
    fprintf(file, "ply\nformat binary_little_endian 1.0\ncomment Written by Pickwire\n");
    for (size_t at = 0, size = ply->data ? strlen(ply->data) : 0; at < size; at += DATA_PIECE)
        fprintf(file, "comment " PW_PLY_DATA_WORD " %.*s\n", DATA_PIECE, ply->data + at);
    fprintf(file, "element vertex %u\n", ply->flat.vertex_count);
    fprintf(file, "property %s x\nproperty %s y\nproperty %s z\n", position, position, position);
    if (ply->normals) fputs("property float nx\nproperty float ny\nproperty float nz\n", file);
    if (ply->vertex_uvs) fputs("property float s\nproperty float t\n", file);
    if (ply->vertex_colors) fputs(color, file);
    fprintf(file, "element face %u\nproperty list %s int vertex_indices\n", ply->flat.face_count, length);
    if (ply->corner_uvs) fprintf(file, "property list %s float texcoord\n", length);
    if (ply->face_colors) fputs(color, file);
    for (uint32_t i = 0; i < ply->types.count; i++) {
        const char *name = pw_interner_key(&ply->columns, i);
        char *word = pw_escape(*name ? name : "_", is_reserved(name));
        fprintf(file, "property %s %s\n", types[ply->types.items[i]], word);
        free(word);
    }
    if (ply->segments)
        fprintf(file, "element edge %u\nproperty int vertex1\nproperty int vertex2\n", (unsigned)ply->segments);
    fputs("end_header\n", file);
}

static PwRgba part_color(const PwFlatPart *part) {
    return part->node->look.colored ? pw_color_pack(part->node->look.color) : PW_PLAIN_RGBA;
}

static void write_vertex(Ply *ply, PwFlatElement vertex) {
    const PwMeshData *data = vertex.part->data;
    uint32_t i = vertex.index;
    put_vector(ply, pw_flat_position(vertex), ply->flat.needs_doubles ? PW_F64 : PW_F32);
    if (ply->normals)
        put_vector(ply, data->normals && !data->normals_by_corner ? pw_flat_normal(vertex.part, i) : pw_vec3(0, 0, 0),
                   PW_F32);
    if (ply->vertex_uvs) put(ply, data->uvs ? data->uvs[i] : (float[2]){0}, sizeof(float[2]));
    if (ply->vertex_colors)
        put(ply, &(PwRgba){data->colors && !data->colors_by_corner ? data->colors[i] : part_color(vertex.part)},
            sizeof(PwRgba));
}

// A face with no colour of its own gets an alpha of zero, and its object's colour for readers that ignore alpha.
static PwRgba face_color(const Ply *ply, PwFlatElement face) {
    const PwMeshData *data = face.part->data;
    if (data->face_colors && data->face_colors[face.index]) return data->face_colors[face.index];
    if (data->colors && data->colors_by_corner) return data->colors[pw_flat_corner(face, 0)];
    bool tells_parts_apart = ply->flat.parts.count > 1 && face.part->node->look.colored && !data->colors;
    return part_color(face.part) & (tells_parts_apart ? UINT32_MAX : 0xFFFFFFU);
}

static double face_value(PwFlatElement face, const char *name) {
    const PwMeshData *data = face.part->data;
    for (uint32_t i = 0; i < data->face_data_count; i++)
        if (strcmp(data->face_data[i].name, name) == 0) return data->face_data[i].values[face.index];
    return 0;
}

static void write_face(Ply *ply, PwFlatElement face) {
    const PwMeshData *data = face.part->data;
    uint32_t size = pw_lists_size(&data->faces, face.index);
    PwScalar length = ply->long_lists ? PW_I32 : PW_U8;
    put_number(ply, size, length);
    for (uint32_t k = 0; k < size; k++)
        put_number(ply, pw_flat_vertex(&ply->flat, face.part, data->faces.indices[pw_flat_corner(face, k)]), PW_I32);
    if (ply->corner_uvs) put_number(ply, 2.0 * size, length);
    for (uint32_t k = 0; ply->corner_uvs && k < size; k++) {
        uint32_t corner = pw_flat_corner(face, k), at = data->uvs_by_corner ? corner : data->faces.indices[corner];
        put(ply, data->uvs ? data->uvs[at] : (float[2]){0}, sizeof(float[2]));
    }
    if (ply->face_colors) put(ply, &(PwRgba){face_color(ply, face)}, sizeof(PwRgba));
    for (uint32_t i = 0; i < ply->types.count; i++)
        put_number(ply, face_value(face, pw_interner_key(&ply->columns, i)), ply->types.items[i]);
}

static void write_body(Ply *ply) {
    const PwFlat *flat = &ply->flat;
    for (uint32_t i = 0; i < flat->vertex_count; i++) write_vertex(ply, flat->vertices[i]);
    for (uint32_t i = 0; i < flat->face_count; i++) write_face(ply, flat->faces[i]);
    for (const PwFlatPart *part = flat->parts.items; part < flat->parts.items + flat->parts.count; part++) {
        for (uint32_t i = 0; i < part->geometry->segment_count; i++) {
            put_number(ply, pw_flat_vertex(flat, part, part->geometry->segments[i].from), PW_I32);
            put_number(ply, pw_flat_vertex(flat, part, part->geometry->segments[i].to), PW_I32);
        }
    }
    if (ply->pending.count) fwrite(ply->pending.items, 1, ply->pending.count, ply->file);
}

bool pw_write_ply(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    (void)destination;
    Ply ply = {.file = file};
    bool ok = find_data(&ply, model, err) && pw_flatten(&ply.flat, model, err) && survey(&ply, err);
    if (ok) {
        write_header(&ply);
        write_body(&ply);
    }
    pw_flat_free(&ply.flat);
    pw_interner_free(&ply.columns);
    free(ply.data);
    free(ply.types.items);
    free(ply.pending.items);
    return ok;
}
