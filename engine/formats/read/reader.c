#include "formats/read/reader.h"

bool pw_reader_try_layouts(PwReader *reader, bool (*read)(PwReader *, int layout), int layouts) {
    PwFailure *failure = reader->source.failure;
    if (read(reader, 0) && !failure->failed) return true;
    PwError first = failure->error;
    for (int layout = 1; layout < layouts && failure->failed; layout++) {
        failure->failed = false;
        if (read(reader, layout) && !failure->failed) return true;
        failure->failed = true;
        failure->error = first;
    }
    return false;
}

PwVec3 *pw_reader_take_positions(const PwReader *reader, PwMeshData *data) {
    PwVec3 *vertices = pw_source_alloc(&reader->source, data->vertex_count, sizeof *vertices);
    if (!vertices) return NULL;
    for (uint32_t i = 0; i < data->vertex_count; i++) vertices[i] = pw_vec3_of(data->positions[i]);
    free(data->positions);
    data->positions = NULL;
    return vertices;
}

bool pw_reader_take_vertices(const PwReader *reader, PwMeshData *data, PwVec3 *vertices, size_t count) {
    PwError err;
    return pw_mesh_data_take_vertices(data, vertices, (uint32_t)count, &err) ||
           pw_source_fail(&reader->source, "%s", err.message);
}

static bool has_origin(const PwMeshData *data) {
    return data->origin.x != 0 || data->origin.y != 0 || data->origin.z != 0;
}

// Whether all vertices lie within a quarter of the first one's distance from zero. Most meshes fail after a few.
static bool lies_far_out(const PwMeshData *data) {
    PwVec3 first = pw_vec3_of(data->positions[0]);
    double reach = pw_dot(first, first) / (4 * 4);
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        PwVec3 step = pw_sub(pw_vec3_of(data->positions[i]), first);
        if (pw_dot(step, step) >= reach) return false;
    }
    return true;
}

// A mesh far from zero would jitter when drawn, so it gets an origin among its vertices.
static bool settle_precision(const PwReader *reader, PwMeshData *data) {
    if (has_origin(data) || pw_grid_exists(&data->grid) || !data->vertex_count) return true;
    if (data->exact && !reader->needs_doubles) {
        free(data->exact);
        data->exact = NULL;
        return true;
    }
    if (data->exact || !lies_far_out(data)) return true;
    PwVec3 *vertices = pw_reader_take_positions(reader, data);
    return vertices && pw_reader_take_vertices(reader, data, vertices, data->vertex_count);
}

PwGeometry *pw_reader_geometry(const PwReader *reader, PwMeshData *data) {
    PwError err;
    if (!pw_mesh_data_check(data, &err))
        pw_source_fail(&reader->source, "%s", err.message);
    else if (settle_precision(reader, data))
        return pw_geometry_new(data);
    pw_mesh_data_free(data);
    return NULL;
}

uint32_t pw_reader_keep(PwReader *reader, PwGeometry *geometry) {
    pw_array_push(&reader->model->geometries, geometry);
    return (uint32_t)reader->model->geometries.count - 1;
}

bool pw_reader_add_node(PwReader *reader, PwModelNode node) {
    PwError err;
    return pw_model_add_node(reader->model, node, &err) || pw_source_fail(&reader->source, "%s", err.message);
}

bool pw_reader_add_only_part(PwReader *reader, PwMeshData *data, PwMaterial material) {
    PwGeometry *geometry = pw_reader_geometry(reader, data);
    if (!geometry) return false;
    PwModelNode node = pw_model_node(NULL, PW_NONE);
    node.geometry = pw_reader_keep(reader, geometry);
    node.material = material;
    return !geometry->data.vertex_count || pw_reader_add_node(reader, node);
}

bool pw_lists_prepare(const PwSource *source, PwListBuilder *lists, uint32_t size) {
    size_t total = lists->indices.count + size;
    if (total > 3 * (size_t)PW_MAX_ELEMENTS)
        return pw_source_fail(source, "a mesh holds at most %u triangles or segments", PW_MAX_ELEMENTS);
    if (!pw_array_try_reserve(&lists->indices, total)) return pw_source_fail_memory(source);
    if (size == 3 && !lists->starts.items) return true;
    if (!pw_array_try_reserve(&lists->starts, lists->count + 2U)) return pw_source_fail_memory(source);
    for (; lists->starts.count <= lists->count; lists->starts.count++)
        lists->starts.items[lists->starts.count] = 3 * (uint32_t)lists->starts.count;
    lists->starts.items[lists->starts.count++] = (uint32_t)total;
    return true;
}

PwIndexLists pw_lists_take(PwListBuilder *lists) {
    PwIndexLists taken = {lists->count, lists->starts.items, lists->indices.items};
    *lists = (PwListBuilder){0};
    return taken;
}

void pw_lists_free(PwListBuilder *lists) {
    free(lists->starts.items);
    free(lists->indices.items);
    *lists = (PwListBuilder){0};
}

uint32_t *pw_take_numbers(PwIndices *numbers) {
    size_t same = 0;
    while (same < numbers->count && numbers->items[same] == same) same++;
    if (same == numbers->count) pw_array_free(numbers);
    uint32_t *taken = numbers->items;
    *numbers = (PwIndices){0};
    return taken;
}

PwRgba pw_rgba_of(double r, double g, double b, double a, double full) {
    return pw_color_pack((PwColor){pw_tame(r / full), pw_tame(g / full), pw_tame(b / full), pw_tame(a / full)});
}
