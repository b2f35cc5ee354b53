#include "geometry/extract.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool copy_faces(PwIndexLists *out, const PwIndexLists *faces, const uint32_t *chosen, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += pw_lists_size(faces, chosen[i]);
    if (total > UINT32_MAX) return false;
    out->count = (uint32_t)count;
    out->indices = pw_try_alloc(total, sizeof *out->indices);
    out->starts = faces->starts ? pw_try_alloc(count + 1, sizeof *out->starts) : NULL;
    if (!out->indices || (faces->starts && !out->starts)) return false;
    for (uint32_t i = 0, end = 0; i < count; i++) {
        uint32_t size = pw_lists_size(faces, chosen[i]);
        memcpy(out->indices + end, faces->indices + pw_lists_start(faces, chosen[i]), size * sizeof *out->indices);
        end += size;
        if (out->starts) out->starts[i + 1] = end;
    }
    return true;
}

static bool copy_edges(PwIndexLists *out, const uint32_t *pairs, size_t count) {
    out->count = (uint32_t)count;
    out->indices = pw_try_alloc(2 * count, sizeof *out->indices);
    out->starts = pw_try_alloc(count + 1, sizeof *out->starts);
    if (!out->indices || !out->starts) return false;
    memcpy(out->indices, pairs, 2 * count * sizeof *pairs);
    for (uint32_t i = 0; i <= count; i++) out->starts[i] = 2 * i;
    return true;
}

static bool copy_vertices(PwMeshData *out, const PwMeshData *data, const uint32_t *chosen, size_t count) {
    out->vertex_count = (uint32_t)count;
    out->origin = data->origin;
    out->las_envelope = pw_retain(data->las_envelope);
    out->positions = pw_try_alloc(count, sizeof *out->positions);
    out->exact = pw_mesh_data_is_rounded(data) ? pw_try_alloc(count, sizeof *out->exact) : NULL;
    out->colors = data->colors ? pw_try_alloc(count, sizeof *out->colors) : NULL;
    if (!out->positions || (data->colors && !out->colors) || (pw_mesh_data_is_rounded(data) && !out->exact))
        return false;
    for (size_t i = 0; i < count; i++) {
        memcpy(out->positions[i], data->positions[chosen[i]], sizeof *out->positions);
        if (out->exact) out->exact[i] = pw_mesh_data_vertex(data, chosen[i]);
        if (out->colors) out->colors[i] = data->colors[chosen[i]];
    }
    return pw_fields_gather(&out->fields, data->fields, PW_VERTEX, chosen, count);
}

// Copies the vertices that `lists` uses, each once, and makes the lists refer to the copies.
static bool copy_used_vertices(PwMeshData *out, const PwMeshData *data, PwIndexLists *lists) {
    uint32_t total = pw_lists_total(lists), count = 0;
    uint32_t *renumbered = pw_try_alloc(data->vertex_count, sizeof *renumbered); // From 1; 0 while unused.
    uint32_t *used = pw_try_alloc(PW_MIN(total, data->vertex_count), sizeof *used);
    bool ok = renumbered && used;
    for (uint32_t i = 0; ok && i < total; i++) {
        uint32_t vertex = lists->indices[i];
        if (!renumbered[vertex]) {
            used[count] = vertex;
            renumbered[vertex] = ++count;
        }
        lists->indices[i] = renumbered[vertex] - 1;
    }
    ok = ok && copy_vertices(out, data, used, count);
    free(renumbered);
    free(used);
    return ok;
}

static bool copy(PwMeshData *out, const PwMeshData *data, PwExtract kind, const uint32_t *indices, size_t count) {
    if (kind == PW_EXTRACT_VERTICES) return copy_vertices(out, data, indices, count);
    if (kind == PW_EXTRACT_EDGES)
        return copy_edges(&out->lines, indices, count) && copy_used_vertices(out, data, &out->lines);
    return copy_faces(&out->faces, &data->faces, indices, count) && copy_used_vertices(out, data, &out->faces) &&
           pw_fields_gather(&out->fields, data->fields, PW_FACE, indices, count);
}

bool pw_mesh_data_extract(PwMeshData *out, const PwMeshData *data, PwExtract kind, const uint32_t *indices,
                          size_t count, PwError *err) {
    *out = (PwMeshData){0};
    bool copied = count <= PW_MAX_ELEMENTS && copy(out, data, kind, indices, count);
    if (copied && pw_mesh_data_check(out, err)) return true;
    pw_mesh_data_free(out);
    return copied ? false : pw_fail(err, "there is no room for a mesh of %zu elements", count);
}
