#include "geometry/mesh_data.h"

#include "base/hash.h"
#include "platform/os/memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_MESH = 2048 }; // Bytes.

void pw_mesh_data_free(PwMeshData *data) {
    pw_release(data->fields);
    pw_release(data->las_envelope);
    void *arrays[] = {data->positions,    data->exact,         data->faces.starts,  data->faces.indices,
                      data->lines.starts, data->lines.indices, data->normals,       data->uvs,
                      data->colors,       data->face_colors,   data->face_numbers,  data->vertex_numbers,
                      data->comments,     data->left_out,      data->grid.low_bytes};
    for (size_t i = 0; i < PW_COUNT(arrays); i++) free(arrays[i]);
    *data = (PwMeshData){0};
}

#define DETACH(array, count) ((array) = pw_copy(array, count, sizeof *(array)))

static void detach_lists(PwIndexLists *lists) {
    DETACH(lists->starts, lists->count + 1);
    DETACH(lists->indices, pw_lists_total(lists));
}

PwMeshData pw_mesh_data_copy(const PwMeshData *data) {
    PwMeshData copy = *data;
    uint32_t vertices = data->vertex_count, faces = data->faces.count, corners = pw_lists_total(&data->faces);
    detach_lists(&copy.faces);
    detach_lists(&copy.lines);
    DETACH(copy.positions, vertices);
    DETACH(copy.exact, vertices);
    DETACH(copy.grid.low_bytes, vertices);
    DETACH(copy.vertex_numbers, vertices);
    DETACH(copy.normals, data->normals_by_corner ? corners : vertices);
    DETACH(copy.uvs, data->uvs_by_corner ? corners : vertices);
    DETACH(copy.colors, data->colors_by_corner ? corners : vertices);
    DETACH(copy.face_colors, faces);
    DETACH(copy.face_numbers, faces);
    if (copy.comments) DETACH(copy.comments, strlen(copy.comments) + 1);
    if (copy.left_out) DETACH(copy.left_out, strlen(copy.left_out) + 1);
    pw_retain(copy.fields);
    pw_retain(copy.las_envelope);
    return copy;
}

PwVec3 pw_choose_origin(PwBox box) {
    if (pw_box_is_empty(box)) return pw_vec3(0, 0, 0);
    PwVec3 centre = pw_box_centre(box);
    return pw_length(centre) > 8 * pw_box_radius(box) ? centre : pw_vec3(0, 0, 0);
}

bool pw_mesh_data_take_vertices(PwMeshData *data, PwVec3 *vertices, uint32_t count, PwError *err) {
    free(data->grid.low_bytes);
    data->grid = (PwGrid){0};
    data->exact = vertices;
    data->positions = pw_try_alloc(count, sizeof *data->positions);
    if (!data->positions) return pw_fail(err, "not enough memory for %u vertices", count);
    data->vertex_count = count;

    PwBox box = pw_box_empty();
    for (uint32_t i = 0; i < count; i++) box = pw_box_add(box, vertices[i]);
    data->origin = pw_choose_origin(box);
    bool rounded = false;
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double offset = vertices[i].v[axis] - data->origin.v[axis];
            if (!(fabs(offset) <= FLT_MAX))
                return pw_fail(err, "vertex %u is not a finite number, or too large", i + 1);
            data->positions[i][axis] = (float)offset;
            rounded |= data->origin.v[axis] + data->positions[i][axis] != vertices[i].v[axis];
        }
    }
    if (!rounded) {
        free(data->exact);
        data->exact = NULL;
    }
    return true;
}

#define SWAP(member) (data->member = other->member, other->member = old.member)

void pw_mesh_data_swap_vertices(PwMeshData *data, PwMeshData *other) {
    const PwMeshData old = *data;
    SWAP(origin);
    SWAP(positions);
    SWAP(exact);
    SWAP(grid);
    SWAP(normals);
    SWAP(normals_by_corner);
}

static bool check_lists(const PwIndexLists *lists, const char *what, uint32_t least, uint32_t vertices, PwError *err) {
    uint32_t total = pw_lists_total(lists), highest = 0;
    if (lists->count > PW_MAX_ELEMENTS || total - (least - 1) * lists->count > PW_MAX_ELEMENTS)
        return pw_fail(err, "too many %ss: a mesh holds at most %u triangles or segments", what, PW_MAX_ELEMENTS);
    for (uint32_t i = 0; lists->starts && i < lists->count; i++)
        if (lists->starts[i + 1] < lists->starts[i] + least)
            return pw_fail(err, "%s %u has fewer than %u vertices", what, i + 1, least);
    for (uint32_t i = 0; i < total; i++) highest = PW_MAX(highest, lists->indices[i]);
    for (uint32_t i = 0; highest >= vertices && i < lists->count; i++)
        for (uint32_t k = pw_lists_start(lists, i); k < pw_lists_start(lists, i + 1); k++)
            if (lists->indices[k] >= vertices)
                return pw_fail(err, "%s %u uses vertex %llu, but there are only %u", what, i + 1,
                               lists->indices[k] + 1ULL, vertices);
    return true;
}

size_t pw_mesh_data_size(const PwMeshData *data) {
    return (size_t)data->vertex_count + pw_lists_total(&data->faces) + pw_lists_total(&data->lines);
}

bool pw_mesh_data_check(const PwMeshData *data, PwError *err) {
    if (data->vertex_count > PW_MAX_ELEMENTS)
        return pw_fail(err, "too many vertices: a mesh holds at most %u", PW_MAX_ELEMENTS);
    if (!pw_has_room(SMALLEST_MESH + pw_mesh_data_size(data) * (PW_DERIVED_BYTES + PW_JOB_BYTES)))
        return pw_fail(err, "not enough memory for a mesh of %u vertices", data->vertex_count);
    for (uint32_t i = 0; i < data->vertex_count; i++) {
        PwVec3 p = pw_abs(pw_add(data->origin, pw_vec3_of(data->positions[i])));
        if (!(p.x + p.y + p.z <= PW_MAX_COORDINATE))
            return pw_fail(err, "vertex %u is not a finite number, or is beyond %g", i + 1, PW_MAX_COORDINATE);
    }
    return check_lists(&data->faces, "face", 3, data->vertex_count, err) &&
           check_lists(&data->lines, "line", 2, data->vertex_count, err);
}

uint32_t pw_index_of(const uint32_t *numbers, uint32_t count, uint32_t number) {
    if (!numbers) return number < count ? number : PW_NONE;
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && numbers[low] == number ? low : PW_NONE;
}

static uint64_t hash_lists(uint64_t hash, const PwIndexLists *lists) {
    hash = pw_hash_array(hash, lists->starts, (size_t)lists->count + 1, sizeof *lists->starts);
    return pw_hash_array(hash, lists->indices, pw_lists_total(lists), sizeof *lists->indices);
}

uint64_t pw_mesh_data_fingerprint(const PwMeshData *data) {
    size_t vertices = data->vertex_count, corners = pw_lists_total(&data->faces);
    uint64_t hash =
        hash_lists(hash_lists(pw_hash_bytes(0, &data->origin, sizeof data->origin), &data->faces), &data->lines);
    hash = pw_hash_array(hash, data->positions, vertices, sizeof *data->positions);
    hash = pw_hash_array(hash, data->exact, vertices, sizeof *data->exact);
    if (pw_grid_exists(&data->grid))
        hash = pw_hash_bytes(hash, (PwVec3[]){data->grid.step, data->grid.offset}, sizeof(PwVec3[2]));
    if (data->grid.low_bytes) hash = pw_hash_array(hash, data->grid.low_bytes, vertices, sizeof *data->grid.low_bytes);
    if (data->step) hash = pw_hash(hash, data->step);
    if (data->las_envelope) hash = pw_hash_array(hash, data->las_envelope->chars, data->las_envelope->length, 1);
    hash = pw_hash_array(hash, data->normals, data->normals_by_corner ? corners : vertices, sizeof *data->normals);
    hash = pw_hash_array(hash, data->uvs, data->uvs_by_corner ? corners : vertices, sizeof *data->uvs);
    hash = pw_hash_array(hash, data->colors, data->colors_by_corner ? corners : vertices, sizeof *data->colors);
    hash = pw_hash(hash, data->normals_by_corner | data->uvs_by_corner << 1 | data->colors_by_corner << 2);
    hash = pw_hash_array(hash, data->vertex_numbers, vertices, sizeof *data->vertex_numbers);
    hash = pw_hash_array(hash, data->face_numbers, data->faces.count, sizeof *data->face_numbers);
    hash = pw_hash(hash, pw_fields_fingerprint(data->fields));
    return pw_hash_array(hash, data->face_colors, data->faces.count, sizeof *data->face_colors) | 1;
}
