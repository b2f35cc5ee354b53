#include "geometry/vertices.h"

static void destroy(void *value) { pw_mesh_data_free(&((PwVertices *)value)->data); }

// Solvers give floats near the origin, which are drawn as they are.
static bool take_floats(PwVertices *vertices, uint32_t count, const float *values) {
    if (!pw_find_bounds(values, count, &vertices->bounds) ||
        pw_length(pw_choose_origin(pw_box_of(&vertices->bounds))) != 0)
        return false;
    PwMeshData *data = &vertices->data;
    data->positions = pw_try_realloc(NULL, count, sizeof *data->positions);
    if (data->positions && count) memcpy(data->positions, values, count * sizeof *data->positions);
    data->vertex_count = count;
    return data->positions;
}

static bool take_any(PwVertices *vertices, const PwNumbers *numbers, PwError *err) {
    uint32_t count = (uint32_t)numbers->count;
    PwVec3 *exact = pw_try_alloc(count, sizeof *exact);
    if (!exact) return pw_fail(err, "not enough memory for %u vertices", count);
    for (uint32_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < numbers->width; axis++) exact[i].v[axis] = pw_numbers_get(numbers, i, axis);
        PwVec3 size = pw_abs(exact[i]);
        if (size.x + size.y + size.z <= PW_MAX_COORDINATE) continue;
        free(exact);
        return pw_fail(err, "vertex %u is not a finite number, or is beyond %g", i + 1, PW_MAX_COORDINATE);
    }
    if (!pw_mesh_data_take_vertices(&vertices->data, exact, count, err)) return false;
    pw_find_bounds((const float *)vertices->data.positions, count, &vertices->bounds);
    return true;
}

PwVertices *pw_vertices_new(PwScalar type, uint32_t count, size_t width, const void *values, PwError *err) {
    PwVertices *vertices = pw_shared_new(sizeof *vertices, destroy);
    if ((type == PW_F32 && width == 3 && take_floats(vertices, count, values)) ||
        take_any(vertices, &(PwNumbers){.type = type, .count = count, .width = width, .values = (void *)values}, err))
        return vertices;
    pw_release(vertices);
    return NULL;
}

PwVertices *pw_vertices_copy(const PwVertices *vertices) {
    PwVertices *copy = pw_shared_new(sizeof *copy, destroy);
    PwMeshData data = vertices->data;
    data.normals = NULL; // With no faces here, those of corners could not be counted.
    copy->data = pw_mesh_data_copy(&data);
    copy->data.normals = pw_copy(vertices->data.normals, vertices->normal_count, sizeof *data.normals);
    copy->normal_count = vertices->normal_count;
    copy->bounds = vertices->bounds;
    return copy;
}

void pw_geometry_swap_vertices(PwGeometry *geometry, PwVertices *vertices) {
    PwMeshData *data = &geometry->data;
    assert(vertices->data.vertex_count == data->vertex_count);
    PwBoxF bounds = vertices->bounds;
    vertices->bounds = geometry->bounds;
    vertices->normal_count = data->normals_by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
    pw_mesh_data_swap_vertices(data, &vertices->data);
    pw_geometry_refit(geometry, &bounds);
}
