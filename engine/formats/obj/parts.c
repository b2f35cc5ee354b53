// Makes a model of an OBJ file's statements: a part for each object, or for each of its groups if it has several.
#include "formats/obj/materials.h"
#include "formats/obj/obj.h"
#include "formats/read/missing.h"

static uint32_t value_at(const PwObjAttribute *attribute, const PwMeshData *data, size_t corner) {
    if (corner < attribute->alike) return data->faces.indices[corner];
    corner -= attribute->alike;
    return corner < attribute->corners.count ? attribute->corners.items[corner] : PW_NONE;
}

// Each vertex's value + 1 if all its corners agree on one, which takes far less room than a value for each corner.
static uint32_t *values_by_vertex(const PwObjAttribute *attribute, const PwMeshData *data) {
    uint32_t *values = pw_try_alloc(data->vertex_count, sizeof *values);
    for (uint32_t corner = 0; values && corner < pw_lists_total(&data->faces); corner++) {
        uint32_t *known = &values[data->faces.indices[corner]], value = value_at(attribute, data, corner) + 1;
        if (value && (!*known || *known == value)) {
            *known = value;
        } else {
            free(values);
            values = NULL;
        }
    }
    return values;
}

// NULL if the faces use none, or with a failure recorded.
static void *lay_out(const PwObj *obj, PwObjAttribute *attribute, bool *by_corner) {
    const PwMeshData *data = &obj->whole.data;
    if (!attribute->values.count || !(attribute->alike || attribute->corners.count)) return NULL;
    if (attribute->alike == pw_lists_total(&data->faces) &&
        attribute->values.count == (size_t)data->vertex_count * attribute->size) {
        float *values = attribute->values.items;
        attribute->values.items = NULL;
        return values;
    }
    uint32_t *by_vertex = values_by_vertex(attribute, data);
    size_t count = by_vertex ? data->vertex_count : pw_lists_total(&data->faces), size = attribute->size;
    float *out = pw_source_alloc(&obj->reader->source, count, size * sizeof *out);
    for (size_t i = 0; out && i < count; i++) {
        uint32_t value = by_vertex ? by_vertex[i] - 1 : value_at(attribute, data, i);
        if (value != PW_NONE) memcpy(out + i * size, attribute->values.items + value * size, size * sizeof *out);
    }
    *by_corner = !by_vertex;
    free(by_vertex);
    return out;
}

// A vertex that has no colour among others that do is white, which leaves it its material's.
static bool gather_colors(PwObj *obj) {
    size_t count = obj->vertices.count, painted = PW_MIN(count, obj->remarks.polypaint.count);
    if (!obj->colors.count && !painted) return true;
    PwRgba *colors = obj->whole.data.colors = pw_source_alloc(&obj->reader->source, count, sizeof *colors);
    if (!colors) return false;
    for (size_t i = 0; i < count; i++) colors[i] = i < painted ? obj->remarks.polypaint.items[i] : UINT32_MAX;
    pw_colors_pack(obj->colors.items, obj->colors.count, PW_F32, colors);
    pw_array_free(&obj->colors);
    return true;
}

static bool gather_mesh(PwObj *obj) {
    PwMeshData *data = &obj->whole.data;
    if (!gather_colors(obj)) return false;
    PwVec3 *vertices = obj->vertices.items;
    obj->vertices.items = NULL;
    data->faces = pw_lists_take(&obj->faces);
    data->lines = pw_lists_take(&obj->polylines);
    if (!pw_whole_take_vertices(obj->reader, &obj->whole, vertices, obj->vertices.count)) return false;
    data->uvs = lay_out(obj, &obj->uvs, &data->uvs_by_corner);
    data->normals = lay_out(obj, &obj->normals, &data->normals_by_corner);
    return !obj->reader->source.failure->failed;
}

static bool spread_uvs_over_corners(const PwSource *source, PwMeshData *data) {
    if (data->uvs_by_corner) return true;
    float(*uvs)[2] = pw_source_alloc(source, pw_lists_total(&data->faces), sizeof *uvs);
    if (!uvs) return false;
    for (uint32_t i = 0; i < pw_lists_total(&data->faces); i++)
        memcpy(uvs[i], data->uvs[data->faces.indices[i]], sizeof *uvs);
    free(data->uvs);
    data->uvs = uvs;
    data->uvs_by_corner = true;
    return true;
}

static bool map_uvs(PwObj *obj, const PwObjMapping *mappings) {
    PwMeshData *data = &obj->whole.data;
    for (size_t i = 0; data->uvs && i < obj->whole.ranges.count; i++) {
        PwElementRange range = obj->whole.ranges.items[i];
        if (range.kind != PW_RANGE_FACES || range.material == PW_NONE) continue;
        PwObjMapping map = mappings[range.material];
        if (map.scale[0] == 1 && map.scale[1] == 1 && map.offset[0] == 0 && map.offset[1] == 0) continue;
        if (!spread_uvs_over_corners(&obj->reader->source, data)) return false;
        for (uint32_t k = pw_lists_start(&data->faces, range.begin); k < pw_lists_start(&data->faces, range.end); k++)
            for (int axis = 0; axis < 2; axis++)
                data->uvs[k][axis] = pw_tame(data->uvs[k][axis] * map.scale[axis] + map.offset[axis]);
    }
    return true;
}

static bool paint_faces(PwObj *obj) {
    PwMeshData *data = &obj->whole.data;
    if (!obj->paints.count) return true;
    data->face_colors = pw_source_alloc(&obj->reader->source, data->faces.count, sizeof *data->face_colors);
    for (size_t i = 0; data->face_colors && i < obj->paints.count; i++) {
        PwObjPaint paint = obj->paints.items[i];
        if (paint.material == PW_NONE || !obj->whole.materials[paint.material].material.colored) continue;
        PwRgba color = pw_material_rgba(&obj->whole.materials[paint.material].material);
        uint32_t end = i + 1 < obj->paints.count ? obj->paints.items[i + 1].face : data->faces.count;
        for (uint32_t face = paint.face; face < end; face++) data->face_colors[face] = color;
    }
    return data->face_colors != NULL;
}

static const char *name_of(const PwObj *obj, uint32_t name) { return name ? pw_interner_key(&obj->names, name) : NULL; }

typedef struct Object {
    uint32_t groups;
    uint32_t node; // The index + 1 of the node that holds its groups.
} Object;

static bool add_part(PwObj *obj, Object *objects, const PwPartPiece *pieces, size_t count) {
    const PwObjPart *part = (const PwObjPart *)pw_interner_key(&obj->parts, pieces->part);
    Object *object = &objects[part->object];
    // The model itself stands for an object that holds all the groups.
    if (part->object && object->groups > 1 && object->groups < obj->parts.count && !object->node) {
        if (!pw_reader_add_node(obj->reader, pw_model_node(name_of(obj, part->object), PW_NONE))) return false;
        object->node = (uint32_t)obj->reader->model->nodes.count;
    }
    bool by_object = !part->group || (part->object && object->groups == 1);
    PwModelNode node = pw_model_node(name_of(obj, by_object ? part->object : part->group), object->node - 1);
    return pw_reader_add_part(obj->reader, node, pieces, count) != PW_NONE;
}

static bool add_nodes(PwObj *obj, const PwPartPieces *pieces) {
    Object *objects = pw_alloc(obj->names.count, sizeof *objects);
    for (uint32_t i = 0; i < obj->parts.count; i++)
        objects[((const PwObjPart *)pw_interner_key(&obj->parts, i))->object].groups++;
    bool ok = true;
    for (size_t begin = 0, end = 0; ok && begin < pieces->count; begin = end) {
        while (end < pieces->count && pieces->items[end].part == pieces->items[begin].part) end++;
        ok = add_part(obj, objects, pieces->items + begin, end - begin);
    }
    free(objects);
    return ok;
}

static void uncover_textures(PwObj *obj) {
    PwMeshData *data = &obj->whole.data;
    bool textured = false;
    for (uint32_t i = 0; i < obj->materials.count; i++) textured |= obj->whole.materials[i].material.image != PW_NONE;
    if (textured && data->uvs && !obj->remarks.is_ours) pw_colors_drop_filler(&data->colors, data->vertex_count);
}

bool pw_obj_add_parts(PwObj *obj) {
    if (!gather_mesh(obj)) return false;
    if (!obj->parts.count) return pw_reader_add_only_whole(obj->reader, &obj->whole, pw_material_default());
    PwFileMaterial *materials = pw_alloc(obj->materials.count, sizeof *materials);
    PwObjMapping *mappings = pw_alloc(obj->materials.count, sizeof *mappings);
    pw_obj_read_materials(obj->reader, &obj->libraries, &obj->materials, materials, mappings);
    obj->whole.materials = materials;
    uncover_textures(obj);
    PwPartPieces pieces = {0};
    bool ok = map_uvs(obj, mappings) && paint_faces(obj) && pw_whole_cut(obj->reader, &obj->whole, &pieces);
    pw_reader_keep_pieces(obj->reader, &pieces);
    ok = ok && add_nodes(obj, &pieces);
    free(pieces.items);
    free(materials);
    free(mappings);
    return ok;
}
