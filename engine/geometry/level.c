#include "geometry/level.h"

#include "base/sort.h"
#include "geometry/clusters.h"

#include <cglm/vec2.h>
#include <cglm/vec3.h>

static uint32_t element_at(const uint32_t *elements, uint32_t i) { return elements ? elements[i] : i; }

static void copy_corner(PwMeshData *copy, uint32_t to, const PwMeshData *data, uint32_t corner) {
    uint32_t vertex = data->faces.indices[corner];
    if (copy->normals) glm_vec3_copy(data->normals[data->normals_by_corner ? corner : vertex], copy->normals[to]);
    if (copy->uvs) glm_vec2_copy(data->uvs[data->uvs_by_corner ? corner : vertex], copy->uvs[to]);
    if (copy->colors) copy->colors[to] = data->colors[data->colors_by_corner ? corner : vertex];
}

// Numbers the vertices from 0. `corners` has each corner's vertex in the source as its key.
static void number_vertices(PwPatch *patch, PwKeyed *corners, uint32_t count) {
    uint32_t *sources = patch->source_vertices = pw_alloc(count, sizeof *sources), distinct = 0;
    pw_sort_keyed(corners, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!distinct || sources[distinct - 1] != corners[i].key) sources[distinct++] = corners[i].key;
        patch->data.faces.indices[corners[i].value] = distinct - 1;
    }
    patch->data.vertex_count = distinct;
}

static void copy_triangles(PwPatch *patch, const PwGeometry *source, bool textured, const uint32_t *triangles,
                           uint32_t count) {
    const PwMeshData *data = &source->data;
    PwMeshData *copy = &patch->data;
    size_t size = 3 * (size_t)count;
    copy->faces = (PwIndexLists){count, NULL, pw_alloc(size, sizeof(uint32_t))};
    if ((copy->normals_by_corner = data->normals)) copy->normals = pw_alloc(size, sizeof *copy->normals);
    if ((copy->uvs_by_corner = textured && data->uvs)) copy->uvs = pw_alloc(size, sizeof *copy->uvs);
    if ((copy->colors_by_corner = data->colors)) copy->colors = pw_alloc(size, sizeof *copy->colors);
    if (pw_geometry_has_face_colors(source, triangles, count)) copy->face_colors = pw_alloc(count, sizeof(PwRgba));
    patch->source_faces = pw_alloc(count, sizeof *patch->source_faces);
    PwKeyed *vertices = pw_alloc(size, sizeof *vertices);
    for (uint32_t i = 0, corners[3]; i < count; i++) {
        pw_geometry_triangle(source, element_at(triangles, i), corners);
        uint32_t face = patch->source_faces[i] = pw_geometry_face_of(source, element_at(triangles, i));
        if (copy->face_colors) copy->face_colors[i] = data->face_colors[face];
        for (uint32_t k = 0; k < 3; k++) {
            vertices[3 * i + k] = (PwKeyed){data->faces.indices[corners[k]], 3 * i + k};
            copy_corner(copy, 3 * i + k, data, corners[k]);
        }
    }
    number_vertices(patch, vertices, 3 * count);
    free(vertices);
}

// They come in the geometry's own order, in which the segments of a polyline follow each other.
static void copy_segments(PwPatch *patch, const PwGeometry *source, const uint32_t *segments, uint32_t count) {
    PwKeyed *order = pw_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) order[i].key = element_at(segments, i);
    pw_sort_keyed(order, count);
    uint32_t size = patch->data.vertex_count = 2 * count;
    patch->source_vertices = pw_alloc(size, sizeof *patch->source_vertices);
    if (source->data.colors && !source->data.colors_by_corner) patch->data.colors = pw_alloc(size, sizeof(PwRgba));
    for (uint32_t i = 0; i < size; i++) {
        const PwSegment *segment = &source->segments[order[i / 2].key];
        uint32_t vertex = patch->source_vertices[i] = i % 2 ? segment->to : segment->from;
        if (patch->data.colors) patch->data.colors[i] = source->data.colors[vertex];
    }
    free(order);
}

PwPatch pw_patch_copy(const PwGeometry *source, const PwLodRequest *request, const uint32_t *elements, uint32_t count) {
    PwPatch patch = {.data.origin = source->data.origin};
    if (request->kind == PW_TRIANGLES)
        copy_triangles(&patch, source, request->textured, elements, count);
    else
        copy_segments(&patch, source, elements, count);
    patch.data.positions = pw_alloc(patch.data.vertex_count, sizeof *patch.data.positions);
    for (uint32_t i = 0; i < patch.data.vertex_count; i++)
        glm_vec3_copy(source->data.positions[patch.source_vertices[i]], patch.data.positions[i]);
    return patch;
}

void pw_patch_free(PwPatch *patch) {
    pw_mesh_data_free(&patch->data);
    free(patch->source_vertices);
    free(patch->source_faces);
}

PwGeometry *pw_level_new(PwPatch *level, const PwLodRequest *request) {
    PwGeometry *geometry = pw_geometry_new(&level->data);
    geometry->numbered = request->by_data;
    if (request->by_data) {
        geometry->source_vertices = level->source_vertices;
        geometry->source_faces = level->source_faces;
    } else {
        pw_patch_free(level);
    }
    pw_clusters_of(geometry, request->kind);
    return geometry;
}

void pw_levels_free(PwLevels *levels) {
    for (int level = 0; level < PW_LEVELS; level++) pw_release(levels->geometries[level]);
    *levels = (PwLevels){0};
}
