#include "geometry/topology.h"

#include "base/sort.h"

#include <meshoptimizer.h>

// Turns lists of vertices into a list of those lists for each vertex, by a counting sort.
static PwIndexLists transpose(const PwIndexLists *lists, uint32_t vertex_count) {
    uint32_t total = pw_lists_total(lists), *starts = pw_alloc(vertex_count + 1, sizeof *starts);
    uint32_t *indices = pw_realloc(NULL, total, sizeof *indices);
    for (uint32_t i = 0; i < total; i++) starts[lists->indices[i]]++;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) starts[vertex + 1] += starts[vertex];
    for (uint32_t list = lists->count, corner = total; list--;)
        for (uint32_t first = pw_lists_start(lists, list); corner > first;)
            indices[--starts[lists->indices[--corner]]] = list;
    return (PwIndexLists){vertex_count, starts, indices};
}

const PwIndexLists *pw_vertex_faces(PwGeometry *geometry) {
    if (!geometry->vertex_faces.starts)
        geometry->vertex_faces = transpose(&geometry->data.faces, geometry->data.vertex_count);
    return &geometry->vertex_faces;
}

const PwIndexLists *pw_vertex_segments(PwGeometry *geometry) {
    _Static_assert(sizeof(PwSegment) == 3 * sizeof(uint32_t), "segments are read as lists of three");
    PwIndexLists segments = {geometry->segment_count, NULL, (uint32_t *)geometry->segments};
    if (!geometry->vertex_segments.starts)
        geometry->vertex_segments = transpose(&segments, geometry->data.vertex_count);
    return &geometry->vertex_segments;
}

static void sort_unique(PwIndices *indices) {
    if (indices->count > 1) qsort(indices->items, indices->count, sizeof *indices->items, pw_compare_uint32);
    size_t kept = 0;
    for (size_t i = 0; i < indices->count; i++)
        if (!kept || indices->items[kept - 1] != indices->items[i]) indices->items[kept++] = indices->items[i];
    indices->count = kept;
}

void pw_faces_around(PwGeometry *geometry, uint32_t vertex, PwIndices *out) {
    const PwIndexLists *around = pw_vertex_faces(geometry);
    out->count = 0;
    for (uint32_t i = around->starts[vertex]; i < around->starts[vertex + 1]; i++)
        pw_array_push(out, around->indices[i]);
    sort_unique(out);
}

static bool has_edge(const PwIndexLists *faces, uint32_t face, uint32_t a, uint32_t b) {
    const uint32_t *polygon = &faces->indices[pw_lists_start(faces, face)];
    for (uint32_t size = pw_lists_size(faces, face), i = 0, before = size - 1; i < size; before = i++)
        if ((polygon[before] == a && polygon[i] == b) || (polygon[before] == b && polygon[i] == a)) return true;
    return false;
}

void pw_face_neighbours(PwGeometry *geometry, uint32_t face, PwIndices *out) {
    const PwIndexLists *faces = &geometry->data.faces, *around = pw_vertex_faces(geometry);
    const uint32_t *polygon = &faces->indices[pw_lists_start(faces, face)];
    out->count = 0;
    for (uint32_t size = pw_lists_size(faces, face), k = 0, before = size - 1; k < size; before = k++) {
        uint32_t a = polygon[before], b = polygon[k],
                 quieter = pw_lists_size(around, a) < pw_lists_size(around, b) ? a : b;
        for (uint32_t i = around->starts[quieter]; i < around->starts[quieter + 1]; i++)
            if (around->indices[i] != face && has_edge(faces, around->indices[i], a, b))
                pw_array_push(out, around->indices[i]);
    }
    sort_unique(out);
}

void pw_find_opposites(PwGeometry *geometry) {
    if (geometry->opposites) return;
    const PwMeshData *data = &geometry->data;
    size_t count = geometry->triangle_count;
    uint32_t(*sides)[3] = pw_alloc(count, sizeof *sides), (*adjacent)[3][2] = pw_alloc(count, sizeof *adjacent);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *v = sides[i];
        pw_geometry_vertices(geometry, PW_TRIANGLES, i, v);
        // A triangle that has collapsed onto an edge would pass for the neighbour there. As a point it cannot.
        if (pw_same_position(geometry, v[0], v[1]) || pw_same_position(geometry, v[1], v[2]) ||
            pw_same_position(geometry, v[2], v[0]))
            v[1] = v[2] = v[0];
    }
    meshopt_generateAdjacencyIndexBuffer(adjacent[0][0], sides[0], 3 * count, data->positions[0], data->vertex_count,
                                         sizeof *data->positions);
    // Each corner is followed by the vertex across its side, or by itself where nothing is across.
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) sides[i][k] = adjacent[i][k][1] == adjacent[i][k][0] ? PW_NONE : adjacent[i][k][1];
    free(adjacent);
    geometry->opposites = sides;
    uint32_t *welded = pw_realloc(NULL, data->vertex_count, sizeof *welded);
    geometry->opposites_by_position =
        meshopt_generateVertexRemap(welded, NULL, data->vertex_count, data->positions, data->vertex_count,
                                    sizeof *data->positions) < data->vertex_count;
    free(welded);
}
