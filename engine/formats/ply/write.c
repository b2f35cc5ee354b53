// Binary PLY: one mesh, with its normals, uvs, colours and named data, and its lines as edges.
#include "formats/interner.h"
#include "formats/ply/header.h"
#include "formats/ply/write_data.h"
#include "formats/write/beside.h"
#include "formats/write/comments.h"
#include "formats/write/losses.h"
#include "formats/write/writers.h"

enum { MOST_TEXTURES = 1000 }; // Their names must fit the header.
enum { DATA_PIECE = 200 };     // Other programs read a header's lines into small buffers.

typedef struct Name {
    char text[PW_SIDE_NAME_SIZE];
} Name;

typedef struct Ply {
    PwFlat flat;
    PwDestination *destination;
    bool normals, vertex_uvs, corner_uvs, vertex_colors, corner_colors, face_colors, long_lists;
    bool translucent; // Corner colours get an alpha.
    uint64_t segments;
    PwColumns vertex_data, face_data;
    char *data; // The model's, escaped; NULL if it has none.
    PW_ARRAY(Name) textures;
    uint32_t *texture_of; // By the model's images: its number in the file + 1, or 0.
    bool texture_numbers; // The faces differ in their textures.
} Ply;

static inline void put_scalar(PwBytes *out, double value, PwScalar type) {
    if (type == PW_U8) pw_put(out, &(uint8_t){(uint8_t)value}, 1);
    if (type == PW_I32) pw_put(out, &(int32_t){(int32_t)value}, 4);
    if (type == PW_F32) pw_put(out, &(float){(float)value}, 4);
    if (type == PW_F64) pw_put(out, &value, 8);
}

static void put_vector(PwBytes *out, PwVec3 vector, PwScalar type) {
    for (int axis = 0; axis < 3; axis++) put_scalar(out, vector.v[axis], type);
}

static bool has_texture(const PwFlatPart *part) {
    return part->node->material.image != PW_NONE && part->data->uvs && part->data->faces.count;
}

// The colour of an only part goes in the header. Those of several go into their vertices or faces.
static bool bakes_color(const Ply *ply, const PwFlatPart *part) {
    return ply->flat.parts.count > 1 && part->node->material.colored;
}

static PwRgba shown_color(const Ply *ply, const PwFlatPart *part, const PwRgba *own) {
    if (!own)
        return has_texture(part) && !part->node->material.colored ? UINT32_MAX
                                                                  : pw_material_rgba(&part->node->material);
    return bakes_color(ply, part) ? pw_material_tint(&part->node->material, *own) : *own;
}

// Face colours stand for a part's or its corners' colours where they can. Corner colours, which few programs read, are
// for where they cannot: corners that differ, what lies under a face's own colour, and what tints a texture.
static void survey_colors(Ply *ply, const PwFlatPart *part) {
    const PwMeshData *data = part->data;
    bool by_face = data->faces.count && (data->colors ? data->colors_by_corner : bakes_color(ply, part));
    ply->vertex_colors |= data->colors ? !data->colors_by_corner : bakes_color(ply, part) && !data->faces.count;
    ply->face_colors |= by_face || data->face_colors;
    ply->corner_colors |= part->blends_corners || (by_face && (data->face_colors || has_texture(part)));
    ply->translucent |= part->geometry->translucent || part->node->material.color.a < 1;
}

static bool survey(Ply *ply, PwError *err) {
    const PwFlat *flat = &ply->flat;
    for (const PwFlatPart *part = flat->parts.items; part < flat->parts.items + flat->parts.count; part++) {
        const PwMeshData *data = part->data;
        ply->normals |= data->normals && !data->normals_by_corner;
        ply->vertex_uvs |= data->uvs && !data->uvs_by_corner;
        ply->corner_uvs |= data->uvs && data->uvs_by_corner;
        survey_colors(ply, part);
        ply->segments += part->geometry->segment_count;
        for (uint32_t i = 0; data->faces.starts && i < data->faces.count; i++)
            ply->long_lists |= pw_lists_size(&data->faces, i) > UINT8_MAX / 4;
    }
    enum { MOST_COLUMNS = PW_MAX_PLY_PROPERTIES - 12 }; // Positions, normals, uvs and colours take the rest.
    ply->vertex_data = pw_ply_columns(flat, PW_VERTEX);
    ply->face_data = pw_ply_columns(flat, PW_FACE);
    if (ply->vertex_data.count > MOST_COLUMNS || ply->face_data.count > MOST_COLUMNS)
        return pw_fail(err, "there are too many kinds of vertex or face data: PLY takes %d of each", MOST_COLUMNS);
    ply->vertex_uvs &= !ply->corner_uvs;
    return ply->segments <= PW_MAX_ELEMENTS || pw_fail(err, "there are over %u line segments", PW_MAX_ELEMENTS);
}

static bool find_data(Ply *ply, const PwModel *model, PwError *err) {
    for (size_t i = 0; i < model->nodes.count && !ply->data; i++)
        if (model->nodes.items[i].extras) ply->data = pw_escape(model->nodes.items[i].extras, false);
    return !ply->data || strlen(ply->data) <= PW_MAX_PLY_DATA ||
           pw_fail(err, "the data takes over %u bytes, which is too much for a PLY header", PW_MAX_PLY_DATA);
}

// PW_NONE, which is written as -1, if it has none.
static uint32_t texture_number(const Ply *ply, const PwFlatPart *part) {
    return has_texture(part) ? ply->texture_of[part->node->material.image] - 1 : PW_NONE;
}

static bool write_textures(Ply *ply, const PwModel *model, const char *path, PwError *err) {
    ply->texture_of = pw_alloc(model->images.count, sizeof *ply->texture_of);
    bool all_first = true;
    for (const PwFlatPart *part = ply->flat.parts.items; part < ply->flat.parts.items + ply->flat.parts.count; part++) {
        uint32_t image = part->node->material.image;
        if (has_texture(part) && !ply->texture_of[image]) {
            if (ply->textures.count == MOST_TEXTURES)
                return pw_fail(err, "PLY takes at most %d textures", MOST_TEXTURES);
            Name name;
            if (!pw_write_image_beside(path, model->images.items[image], name.text, err)) return false;
            pw_array_push(&ply->textures, name);
            ply->texture_of[image] = (uint32_t)ply->textures.count;
        }
        all_first &= !part->data->faces.count || texture_number(ply, part) == 0;
    }
    ply->texture_numbers = ply->textures.count && !all_first;
    return true;
}

static void write_kept_comment(FILE *file, const char *line, size_t length) {
    fprintf(file, "%.*s\n", (int)length, line);
}

static void write_comments(FILE *file, const Ply *ply) {
    const PwMaterial *material = &ply->flat.parts.items->node->material;
    fputs("comment " PW_PLY_SIGNATURE "\n", file);
    pw_write_comments(file, &ply->flat, ply->destination, write_kept_comment);
    for (size_t i = 0; i < ply->textures.count; i++)
        fprintf(file, "comment TextureFile %s\n", ply->textures.items[i].text);
    if (ply->flat.parts.count == 1 && material->colored)
        fprintf(file, "comment " PW_PLY_COLOR_WORD " %08x\n", __builtin_bswap32(pw_material_rgba(material)));
    for (size_t at = 0, size = ply->data ? strlen(ply->data) : 0; at < size; at += DATA_PIECE)
        fprintf(file, "comment " PW_PLY_DATA_WORD " %.*s\n", DATA_PIECE, ply->data + at);
}

static void write_header(FILE *file, const Ply *ply) {
    static const char color[] = "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n";
    static const char channels[] = "red green blue alpha ";
    const char *position = ply->flat.needs_doubles ? "double" : "float", *length = ply->long_lists ? "int" : "uchar";
    fputs("ply\nformat binary_little_endian 1.0\n", file);
    write_comments(file, ply);
    fprintf(file, "element vertex %u\n", ply->flat.vertex_count);
    fprintf(file, "property %s x\nproperty %s y\nproperty %s z\n", position, position, position);
    if (ply->normals) fputs("property float nx\nproperty float ny\nproperty float nz\n", file);
    if (ply->vertex_uvs) fputs("property float s\nproperty float t\n", file);
    if (ply->vertex_colors) fputs(color, file);
    char taken[64];
    snprintf(taken, sizeof taken, " x y z %s%s%s", ply->normals ? "nx ny nz " : "", ply->vertex_uvs ? "s t " : "",
             ply->vertex_colors ? channels : "");
    pw_ply_declare_columns(file, &ply->vertex_data, taken);
    fprintf(file, "element face %u\nproperty list %s int vertex_indices\n", ply->flat.face_count, length);
    if (ply->corner_uvs) fprintf(file, "property list %s float texcoord\n", length);
    if (ply->texture_numbers) fputs("property int " PW_PLY_TEXTURE_NUMBER "\n", file);
    if (ply->face_colors) fputs(color, file);
    if (ply->corner_colors) fprintf(file, "property list %s float color\n", length);
    snprintf(taken, sizeof taken, " %s", ply->face_colors ? channels : "");
    pw_ply_declare_columns(file, &ply->face_data, taken);
    if (ply->segments)
        fprintf(file, "element edge %u\nproperty int vertex1\nproperty int vertex2\n", (unsigned)ply->segments);
    fputs("end_header\n", file);
}

static void put_vertices(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Ply *ply = context;
    PwColumnCursor cursor = {0};
    for (const PwFlatElement *vertex = ply->flat.vertices + begin; vertex < ply->flat.vertices + end; vertex++) {
        const PwMeshData *data = vertex->part->data;
        uint32_t i = vertex->index;
        bool has_normal = data->normals && !data->normals_by_corner,
             has_color = data->colors && !data->colors_by_corner;
        // Every vertex of a cloud shows, so one that only keeps a number free must have no position.
        bool is_gap = ply->flat.is_cloud && pw_flat_is_gap(&ply->flat, (uint32_t)(vertex - ply->flat.vertices));
        put_vector(out, is_gap ? pw_vec3(NAN, NAN, NAN) : pw_flat_position(*vertex),
                   ply->flat.needs_doubles ? PW_F64 : PW_F32);
        if (ply->normals) put_vector(out, has_normal ? pw_flat_normal(vertex->part, i) : pw_vec3(0, 0, 0), PW_F32);
        if (ply->vertex_uvs) pw_put(out, data->uvs ? data->uvs[i] : (float[2]){0}, sizeof(float[2]));
        if (ply->vertex_colors)
            pw_put(out, &(PwRgba){shown_color(ply, vertex->part, has_color ? &data->colors[i] : NULL)}, sizeof(PwRgba));
        pw_ply_put_columns(out, &ply->vertex_data, &cursor, *vertex);
    }
    free((void *)cursor.numbers);
}

static PwRgba corner_color(const Ply *ply, PwFlatElement face, uint32_t k) {
    const PwMeshData *data = face.part->data;
    uint32_t corner = pw_flat_corner(face, k), at = data->colors_by_corner ? corner : data->faces.indices[corner];
    return shown_color(ply, face.part, data->colors ? &data->colors[at] : NULL);
}

// A face whose colour is told elsewhere gets an alpha of zero, and that colour for readers that ignore alpha.
static PwRgba face_color(const Ply *ply, PwFlatElement face) {
    const PwMeshData *data = face.part->data;
    if (pw_flat_face_color(face)) return pw_flat_face_color(face);
    bool by_face = !ply->corner_colors && (data->colors ? data->colors_by_corner : bakes_color(ply, face.part));
    return corner_color(ply, face, 0) & (by_face ? UINT32_MAX : 0xFFFFFFU);
}

static void put_face(PwBytes *out, const Ply *ply, PwFlatElement face) {
    const PwMeshData *data = face.part->data;
    uint32_t size = pw_lists_size(&data->faces, face.index), channels = ply->translucent ? 4 : 3;
    PwScalar length = ply->long_lists ? PW_I32 : PW_U8;
    put_scalar(out, size, length);
    for (uint32_t k = 0; k < size; k++)
        put_scalar(out, pw_flat_vertex(&ply->flat, face.part, data->faces.indices[pw_flat_corner(face, k)]), PW_I32);
    if (ply->corner_uvs) put_scalar(out, 2.0 * size, length);
    for (uint32_t k = 0; ply->corner_uvs && k < size; k++) {
        uint32_t corner = pw_flat_corner(face, k), at = data->uvs_by_corner ? corner : data->faces.indices[corner];
        pw_put(out, data->uvs ? data->uvs[at] : (float[2]){0}, sizeof(float[2]));
    }
    if (ply->texture_numbers) pw_put(out, &(uint32_t){texture_number(ply, face.part)}, sizeof(uint32_t));
    if (ply->face_colors) pw_put(out, &(PwRgba){face_color(ply, face)}, sizeof(PwRgba));
    if (ply->corner_colors) put_scalar(out, (double)channels * size, length);
    for (uint32_t k = 0; ply->corner_colors && k < size; k++) {
        PwColor c = pw_color_unpack(corner_color(ply, face, k));
        pw_put(out, (float[]){c.r, c.g, c.b, c.a}, channels * sizeof(float));
    }
}

static void put_faces(PwBytes *out, const void *context, uint32_t begin, uint32_t end) {
    const Ply *ply = context;
    PwColumnCursor cursor = {0};
    for (uint32_t i = begin; i < end; i++) {
        put_face(out, ply, ply->flat.faces[i]);
        pw_ply_put_columns(out, &ply->face_data, &cursor, ply->flat.faces[i]);
    }
    free((void *)cursor.numbers);
}

static void write_edges(FILE *file, const PwFlat *flat) {
    for (const PwFlatPart *part = flat->parts.items; part < flat->parts.items + flat->parts.count; part++) {
        for (uint32_t i = 0; i < part->geometry->segment_count; i++) {
            PwSegment segment = part->geometry->segments[i];
            uint32_t ends[] = {pw_flat_vertex(flat, part, segment.from), pw_flat_vertex(flat, part, segment.to)};
            fwrite(ends, sizeof ends, 1, file);
        }
    }
}

static bool write_all(FILE *file, const Ply *ply) {
    write_header(file, ply);
    bool ok = pw_write_rows(file, ply->flat.vertex_count, put_vertices, ply) &&
              pw_write_rows(file, ply->flat.face_count, put_faces, ply);
    if (ok) write_edges(file, &ply->flat);
    return ok;
}

bool pw_write_ply(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    Ply ply = {.destination = destination};
    bool ok = find_data(&ply, model, err) && pw_flatten(&ply.flat, model, err) && survey(&ply, err) &&
              write_textures(&ply, model, destination->path, err) &&
              (write_all(file, &ply) || pw_fail_write_memory(err));
    if (ok) pw_warn_of_losses(destination, model, &ply.flat, PW_LOSS_CORNER_NORMALS | PW_LOSS_POINTS | PW_LOSS_NAMES);
    pw_flat_free(&ply.flat);
    free(ply.vertex_data.items);
    free(ply.face_data.items);
    free(ply.data);
    free(ply.textures.items);
    free(ply.texture_of);
    return ok;
}
