#include "formats/gltf/saved.h"

#include "formats/gltf/materials.h"
#include "formats/read/scalar.h"

void pw_saved_arrays(PwMeshData *data, uint32_t corners, uint32_t line_corners,
                     PwSavedArray out[PW_SAVED_ARRAY_COUNT]) {
    size_t vertices = data->vertex_count, faces = data->faces.count;
#define ARRAY(name, field, count)                                                                                      \
    { name, &data->field, count, sizeof *data->field }
    const PwSavedArray arrays[PW_SAVED_ARRAY_COUNT] = {
        ARRAY("positions", positions, vertices),
        ARRAY("faceIndices", faces.indices, corners),
        ARRAY("faceStarts", faces.starts, faces + 1),
        ARRAY("lineIndices", lines.indices, line_corners),
        ARRAY("lineStarts", lines.starts, data->lines.count + (size_t)1),
        ARRAY("exact", exact, vertices),
        ARRAY("normals", normals, data->normals_by_corner ? corners : vertices),
        ARRAY("uvs", uvs, data->uvs_by_corner ? corners : vertices),
        ARRAY("colors", colors, data->colors_by_corner ? corners : vertices),
        ARRAY("faceColors", face_colors, faces),
        ARRAY("vertexNumbers", vertex_numbers, vertices),
        ARRAY("faceNumbers", face_numbers, faces),
    };
#undef ARRAY
    memcpy(out, arrays, sizeof arrays);
}

PwItem pw_saved_record(PwGltf *gltf) {
    PwItem asset = pw_item_get(pw_gltf_root(gltf), "asset"), extras = pw_item_get(asset, "extras");
    const char *generator = pw_item_string(asset, "generator");
    bool ours = generator && strncmp(generator, PW_SAVED_GENERATOR, strlen(PW_SAVED_GENERATOR)) == 0;
    return ours && cJSON_IsObject(extras.json) ? pw_item_get(extras, PW_SAVED_KEY) : pw_item_with(asset, NULL);
}

// NULL if the record has no such array, or with a failure recorded.
static void *read_array(PwItem record, const char *name, size_t count, size_t size) {
    PwItem view = pw_item_follow(record, name, PW_GLTF_VIEWS);
    PwGltfBytes bytes;
    if (!view.json || !pw_gltf_view(view, &bytes) || !pw_item_spend(view, bytes.size)) return NULL;
    if (bytes.size == (uint64_t)count * size) return pw_source_load(bytes.source, bytes.offset, bytes.size);
    pw_item_fail(view, "it has the wrong length for a mesh's %s", name);
    return NULL;
}

static bool are_lists(const PwIndexLists *lists, uint32_t corners) {
    if (lists->count > PW_MAX_ELEMENTS || (corners && !lists->indices)) return false;
    for (uint32_t i = 0; lists->starts && i < lists->count; i++)
        if (lists->starts[i] >= lists->starts[i + 1]) return false;
    return pw_lists_start(lists, 0) == 0 && pw_lists_total(lists) == corners;
}

static bool ascend(const uint32_t *numbers, uint32_t count) {
    for (uint32_t i = 0; numbers && i < count; i++)
        if (numbers[i] == PW_NONE || (i && numbers[i - 1] >= numbers[i])) return false;
    return true;
}

static bool are_finite(const void *values, size_t count, PwScalar type) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(pw_scalar_at((const char *)values + i * pw_scalar_size(type), type))) return false;
    return true;
}

static bool is_sound(const PwMeshData *data, uint32_t corners, uint32_t line_corners) {
    size_t vertices = data->vertex_count;
    return (data->positions || !vertices) && are_lists(&data->faces, corners) &&
           are_lists(&data->lines, line_corners) && ascend(data->vertex_numbers, data->vertex_count) &&
           ascend(data->face_numbers, data->faces.count) && are_finite(data->exact, 3 * vertices, PW_F64) &&
           are_finite(data->normals, 3 * (data->normals_by_corner ? corners : vertices), PW_F32) &&
           are_finite(data->uvs, 2 * (data->uvs_by_corner ? corners : vertices), PW_F32);
}

static void read_face_data(PwItem record, PwMeshData *data) {
    PW_ARRAY(PwFaceData) columns = {0};
    for (cJSON *entry = pw_item_first(record, "faceData"); entry && pw_gltf_ok(record.gltf); entry = entry->next) {
        PwItem column = pw_item_with(record, entry);
        const char *name = pw_item_string(column, "name");
        double *values = name ? read_array(column, "values", data->faces.count, sizeof *values) : NULL;
        if (values) pw_array_push(&columns, (PwFaceData){pw_unescape(pw_text_copy(name, strlen(name))), values});
    }
    data->face_data = columns.items;
    data->face_data_count = (uint32_t)columns.count;
}

static bool read_geometry(PwItem record) {
    PwReader *reader = record.gltf->reader;
    uint32_t corners = pw_item_count(record, "faceCorners", 0), line_corners = pw_item_count(record, "lineCorners", 0);
    PwMeshData data = {.vertex_count = pw_item_count(record, "vertices", PW_REQUIRED),
                       .faces.count = pw_item_count(record, "faces", 0),
                       .lines.count = pw_item_count(record, "lines", 0),
                       .normals_by_corner = pw_item_flag(record, "normalsByCorner"),
                       .uvs_by_corner = pw_item_flag(record, "uvsByCorner"),
                       .colors_by_corner = pw_item_flag(record, "colorsByCorner")};
    pw_item_numbers(record, "origin", data.origin.v, 3);
    PwSavedArray arrays[PW_SAVED_ARRAY_COUNT];
    pw_saved_arrays(&data, corners, line_corners, arrays);
    for (size_t i = 0; i < PW_COUNT(arrays); i++) {
        void *values = read_array(record, arrays[i].name, arrays[i].count, arrays[i].size);
        memcpy(arrays[i].field, &values, sizeof values);
    }
    read_face_data(record, &data);
    if (pw_gltf_ok(record.gltf) && !is_sound(&data, corners, line_corners))
        pw_item_fail(record, "the arrays of saved mesh %zu are corrupt", reader->model->geometries.count);
    if (!data.positions) data.positions = pw_alloc(0, sizeof *data.positions);
    PwGeometry *geometry = pw_gltf_ok(record.gltf) ? pw_reader_geometry(reader, &data) : NULL;
    pw_mesh_data_free(&data);
    if (geometry) pw_reader_keep(reader, geometry);
    return geometry != NULL;
}

static bool read_node(PwItem item, PwGltfMaterials *materials) {
    PwGltf *gltf = item.gltf;
    PwItem record = pw_item_get(pw_item_get(item, "extras"), PW_SAVED_KEY);
    PwModelNode node = pw_model_node(pw_item_string(item, "name"), pw_item_count(record, "parent", PW_NONE));
    node.geometry = pw_item_count(record, "geometry", PW_NONE);
    if ((node.parent != PW_NONE && node.parent >= item.index) ||
        (node.geometry != PW_NONE && node.geometry >= gltf->reader->model->geometries.count))
        return pw_item_fail(item, "its saved parent or mesh is not there");
    pw_item_numbers(item, "translation", node.pose.position.v, 3);
    pw_item_numbers(item, "scale", node.pose.scale.v, 3);
    pw_item_numbers(record, "rotation", node.pose.rotation.v, 3);
    pw_item_numbers(record, "shear", node.pose.shear.v, 3);
    double c[4];
    node.look.colored = pw_item_numbers(record, "color", c, 4);
    if (node.look.colored) node.look.color = (PwColor){pw_tame(c[0]), pw_tame(c[1]), pw_tame(c[2]), pw_tame(c[3])};
    node.look.clockwise = pw_item_flag(record, "clockwise");
    node.look.image = pw_gltf_texture_image(materials, pw_item_follow(record, "texture", PW_GLTF_TEXTURES));
    cJSON *properties = pw_item_get(record, "properties").json;
    if (properties && !(node.extras = pw_json_text(properties))) pw_source_fail_memory(&gltf->reader->source);
    bool ok = pw_gltf_ok(gltf) && pw_reader_add_node(gltf->reader, node);
    free(node.extras);
    return ok;
}

bool pw_read_saved(PwItem record) {
    PwGltf *gltf = record.gltf;
    PwModel *model = gltf->reader->model;
    uint32_t version = pw_item_count(record, "version", PW_REQUIRED),
             nodes = pw_item_count(record, "nodes", PW_REQUIRED);
    if (version > PW_SAVED_VERSION)
        return pw_item_fail(record, "a newer Pickwire saved it, in format version %u; this one reads up to %d", version,
                            PW_SAVED_VERSION);
    if (nodes > pw_gltf_count(gltf, PW_GLTF_NODES))
        return pw_item_fail(record, "some of its %u saved nodes are not there", nodes);
    gltf->reader->needs_doubles = true;
    model->saved = true;
    model->rooted = pw_item_flag(record, "rooted") && nodes;
    bool ok = pw_gltf_ok(gltf);
    for (cJSON *entry = pw_item_first(record, "geometries"); ok && entry; entry = entry->next)
        ok = read_geometry(pw_item_with(record, entry));
    PwGltfMaterials materials = {0};
    for (uint32_t i = 0; ok && i < nodes; i++) ok = read_node(pw_gltf_item(gltf, PW_GLTF_NODES, i), &materials);
    pw_gltf_free_materials(&materials);
    return ok;
}
