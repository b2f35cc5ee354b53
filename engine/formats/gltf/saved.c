#include "formats/gltf/saved.h"

#include "base/scalar.h"

#include <zlib.h>

enum { CHECKED_AT_ONCE = 1 << 18 };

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
        ARRAY("gridLowBytes", grid.low_bytes, vertices),
    };
#undef ARRAY
    memcpy(out, arrays, sizeof arrays);
}

PwItem pw_saved_record(PwItem node) {
    json_t *record = json_object_get(json_object_get(node.json, "extras"), PW_SAVED_KEY);
    return pw_item_with(node, json_is_object(record) ? record : NULL);
}

PwItem pw_saved_file_record(PwGltf *gltf) { return pw_saved_record(pw_item_get(pw_gltf_root(gltf), "asset")); }

bool pw_saved_check_version(PwGltf *gltf) {
    PwItem record = pw_saved_file_record(gltf);
    uint32_t version = pw_item_count(record, "version", 0);
    if (version > PW_SAVED_VERSION)
        pw_item_fail(record, "a newer Pickwire saved it, in format version %u; this one reads up to %d", version,
                     PW_SAVED_VERSION);
    return pw_gltf_ok(gltf);
}

bool pw_saved_is_untouched(PwGltf *gltf) {
    const PwSource *source = &gltf->reader->source;
    const char *stated = pw_item_string(pw_saved_file_record(gltf), "checksum");
    if (!stated) return false;
    uint8_t *block = pw_alloc(CHECKED_AT_ONCE, 1);
    uLong checksum = 0;
    uint64_t at = PW_GLB_HEADER + PW_GLB_CHUNK_HEADER + strlen(PW_SAVED_OPENING) + PW_SAVED_CHECKSUM_DIGITS;
    for (size_t size; at < source->size; at += size) {
        size = PW_MIN(source->size - at, CHECKED_AT_ONCE);
        if (!pw_source_read(source, at, block, size)) break;
        checksum = crc32_z(checksum, block, size);
    }
    free(block);
    return strtoul(stated, NULL, 16) == checksum;
}

// NULL if the record has no such array, or with a failure recorded. Clears *found if its view is gone or is another.
static void *read_array(PwItem record, const char *name, size_t count, size_t size, bool *found) {
    uint32_t index = pw_item_count(record, name, PW_NONE);
    if (index == PW_NONE || !*found) return NULL;
    PwGltfBytes bytes;
    *found = index < pw_gltf_count(record.gltf, PW_GLTF_VIEWS) &&
             pw_gltf_view(pw_gltf_item(record.gltf, PW_GLTF_VIEWS, index), &bytes) &&
             bytes.size == (uint64_t)count * size && pw_item_spend(record, bytes.size);
    return *found ? pw_source_load(bytes.source, bytes.offset, bytes.size) : NULL;
}

static bool indexes_within(const PwIndexLists *lists, uint32_t vertices) {
    for (uint32_t i = 0; i < pw_lists_total(lists); i++)
        if (lists->indices[i] >= vertices) return false;
    return true;
}

static bool are_lists(const PwIndexLists *lists, uint32_t corners) {
    if (lists->count > PW_MAX_ELEMENTS || (corners && !lists->indices)) return false;
    for (uint32_t i = 0; lists->starts && i < lists->count; i++)
        if (lists->starts[i] >= lists->starts[i + 1]) return false;
    return pw_lists_start(lists, 0) == 0 && pw_lists_total(lists) == corners;
}

// The outer faces of a volume cell share its number.
static bool are_numbered_well(const PwMeshData *data, PwDomain domain) {
    const uint32_t *numbers = pw_mesh_data_numbers(data, domain);
    uint32_t count = pw_mesh_data_count(data, domain), in_file = data->file_counts[domain];
    for (uint32_t i = 0; numbers && i < count; i++)
        if (numbers[i] == PW_NONE || (i && numbers[i - 1] + (domain == PW_VERTEX) > numbers[i])) return false;
    return !count || !in_file || pw_number_of(numbers, count - 1) < in_file;
}

static bool are_finite(const void *values, size_t count, PwScalar type) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(pw_scalar_at((const char *)values + i * pw_scalar_size(type), type))) return false;
    return true;
}

static bool is_sound(const PwMeshData *data, uint32_t corners, uint32_t line_corners) {
    size_t vertices = data->vertex_count;
    return (data->positions || !vertices) && are_lists(&data->faces, corners) &&
           are_lists(&data->lines, line_corners) && indexes_within(&data->faces, data->vertex_count) &&
           indexes_within(&data->lines, data->vertex_count) && are_numbered_well(data, PW_VERTEX) &&
           are_numbered_well(data, PW_FACE) && are_finite(data->exact, 3 * vertices, PW_F64) &&
           (!pw_grid_exists(&data->grid) || pw_grid_is_sound(&data->grid)) &&
           are_finite(data->normals, 3 * (data->normals_by_corner ? corners : vertices), PW_F32) &&
           are_finite(data->uvs, 2 * (data->uvs_by_corner ? corners : vertices), PW_F32);
}

// PW_SCALAR_TYPES if it names none.
static PwScalar type_of(PwItem field) {
    const char *name = pw_item_string(field, "type");
    PwScalar type = name ? PW_I8 : PW_F64;
    while (name && (int)type < PW_SCALAR_TYPES && strcmp(name, pw_scalar_name(type)) != 0) type++;
    return type;
}

static void read_data(PwItem record, PwDomain domain, PwMeshData *data, bool *found) {
    uint32_t count = pw_mesh_data_count(data, domain);
    data->file_counts[domain] = pw_item_count(record, pw_saved_count_key(domain), 0);
    PwItem saved = pw_item_array(record, pw_saved_data_key(domain));
    for (size_t i = 0; i < pw_item_length(saved) && pw_gltf_ok(record.gltf); i++) {
        PwItem field = pw_item_at(saved, i);
        const char *name = pw_item_string(field, "name");
        PwScalar type = type_of(field);
        size_t width = pw_item_count(field, "width", 1);
        *found &= (int)type < PW_SCALAR_TYPES && width && width <= PW_MAX_ELEMENTS && count <= PW_MAX_ELEMENTS;
        void *values = name && *found ? read_array(field, "values", count, width * pw_scalar_size(type), found) : NULL;
        if (!values) continue;
        char *plain = pw_unescape(pw_text_copy(name, strlen(name)));
        pw_fields_put(&data->fields, domain, plain, pw_numbers_adopt(type, count, width, values));
        free(plain);
    }
}

static void read_las_envelope(PwItem record, PwMeshData *data, bool *found) {
    uint32_t size = pw_item_count(record, "lasEnvelopeBytes", 0);
    char *bytes = read_array(record, "lasEnvelope", size, 1, found);
    if (bytes) data->las_envelope = pw_string_new(bytes, size);
    free(bytes);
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
    pw_item_numbers(record, "gridStep", data.grid.step.v, 3);
    pw_item_numbers(record, "gridOffset", data.grid.offset.v, 3);
    bool found = true;
    PwSavedArray arrays[PW_SAVED_ARRAY_COUNT];
    pw_saved_arrays(&data, corners, line_corners, arrays);
    for (size_t i = 0; i < PW_COUNT(arrays); i++) {
        void *values = read_array(record, arrays[i].name, arrays[i].count, arrays[i].size, &found);
        memcpy(arrays[i].field, &values, sizeof values);
    }
    read_data(record, PW_VERTEX, &data, &found);
    read_data(record, PW_FACE, &data, &found);
    read_las_envelope(record, &data, &found);
    found = found && pw_gltf_ok(record.gltf) && is_sound(&data, corners, line_corners);
    if (!data.positions) data.positions = pw_alloc(0, sizeof *data.positions);
    PwGeometry *geometry = found ? pw_reader_geometry(reader, &data) : NULL;
    pw_mesh_data_free(&data);
    if (geometry) pw_reader_keep(reader, geometry);
    return geometry != NULL;
}

bool pw_saved_open(PwItem file_record) {
    PwReader *reader = file_record.gltf->reader;
    json_t *tables = pw_item_get(file_record, "tables").json;
    reader->needs_doubles = true;
    reader->model->saved = true;
    reader->model->rooted = pw_item_flag(file_record, "rooted");
    if (tables && !(reader->model->tables = pw_json_text(tables))) return pw_source_fail_memory(&reader->source);
    PwItem geometries = pw_item_array(file_record, "geometries");
    for (size_t i = 0; i < pw_item_length(geometries); i++)
        if (!read_geometry(pw_item_at(geometries, i))) return false;
    return pw_gltf_ok(file_record.gltf);
}

void pw_saved_pose(PwItem record, PwPose *pose) {
    pw_item_numbers(record, "rotation", pose->rotation.v, 3);
    pw_item_numbers(record, "scale", pose->scale.v, 3);
    pw_item_numbers(record, "shear", pose->shear.v, 3);
}

PwMaterial pw_saved_material(PwItem record, PwGltfMaterials *materials) {
    PwMaterial material = pw_material_default();
    double c[4];
    material.colored = pw_item_numbers(record, "color", c, 4);
    if (material.colored) material.color = (PwColor){pw_tame(c[0]), pw_tame(c[1]), pw_tame(c[2]), pw_tame(c[3])};
    material.clockwise = pw_item_flag(record, "clockwise");
    uint32_t texture = pw_item_count(record, "texture", PW_NONE);
    if (materials && texture < pw_gltf_count(record.gltf, PW_GLTF_TEXTURES))
        material.image = pw_gltf_texture_image(materials, pw_gltf_item(record.gltf, PW_GLTF_TEXTURES, texture));
    return material;
}

static bool read_node(PwItem item, PwGltfMaterials *materials) {
    PwGltf *gltf = item.gltf;
    PwItem record = pw_saved_record(item);
    PwModelNode node = pw_model_node(pw_item_string(item, "name"), pw_item_count(record, "parent", PW_NONE));
    node.geometry = pw_item_count(record, "geometry", PW_NONE);
    if ((node.parent != PW_NONE && node.parent >= item.index) ||
        (node.geometry != PW_NONE && node.geometry >= gltf->reader->model->geometries.count))
        return pw_item_fail(item, "its saved parent or mesh is not there");
    pw_item_numbers(item, "translation", node.pose.position.v, 3);
    pw_item_numbers(item, "scale", node.pose.scale.v, 3);
    pw_saved_pose(record, &node.pose);
    node.material = pw_saved_material(record, materials);
    json_t *properties = pw_item_get(record, "properties").json;
    if (properties && !(node.extras = pw_json_text(properties))) pw_source_fail_memory(&gltf->reader->source);
    bool ok = pw_gltf_ok(gltf) && pw_reader_add_node(gltf->reader, node);
    free(node.extras);
    return ok;
}

bool pw_read_saved(PwGltf *gltf) {
    PwItem record = pw_saved_file_record(gltf);
    uint32_t nodes = pw_item_count(record, "nodes", PW_REQUIRED);
    if (nodes > pw_gltf_count(gltf, PW_GLTF_NODES))
        return pw_item_fail(record, "some of its %u saved nodes are not there", nodes);
    bool ok = pw_saved_open(record) || pw_item_fail(record, "the arrays of its saved meshes are corrupt");
    gltf->reader->model->rooted &= nodes > 0;
    PwGltfMaterials materials = {0};
    for (uint32_t i = 0; ok && i < nodes; i++) ok = read_node(pw_gltf_item(gltf, PW_GLTF_NODES, i), &materials);
    pw_gltf_free_materials(&materials);
    return ok;
}
