#include "geometry/decimate.h"

#include "base/sort.h"
#include "geometry/clusters.h"
#include "geometry/normals.h"
#include "geometry/topology.h"

#include <cglm/vec3.h>
#include <meshoptimizer.h>

#define STEP 0.55F       // The share of triangles that each level aims to keep...
#define FIRST_STEP 0.14F // ...but for the first level of a patch that is too large to be a level itself.
#define WORTHWHILE 0.8F  // A level that keeps more than this is not made.
#define MAX_ERROR 0.1F   // Of the patch's size.
#define MOST_CORNERS 32  // That are tried at one vertex.

// Numbers the distinct keys from 0 and stores each one's number at its value in `numbers`. Returns how many there are,
// and leaves their keys at the start of `entries`.
static uint32_t number_distinct(PwKeyed *entries, uint32_t count, uint32_t *numbers) {
    pw_sort_keyed(entries, count);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        PwKeyed entry = entries[i];
        if (!distinct || entries[distinct - 1].key != entry.key) entries[distinct++].key = entry.key;
        numbers[entry.value] = distinct - 1;
    }
    return distinct;
}

static PwMeshData empty_mesh(PwVec3 origin, uint32_t triangles) {
    return (PwMeshData){.origin = origin,
                        .faces = {triangles, NULL, pw_alloc(3 * (size_t)triangles, sizeof(uint32_t))}};
}

PwMeshData pw_copy_triangles(const PwGeometry *source, const uint32_t *triangles, uint32_t count) {
    const PwMeshData *data = &source->data;
    PwMeshData copy = empty_mesh(data->origin, count);
    PwKeyed *vertices = pw_alloc(3 * (size_t)count, sizeof *vertices);
    copy.normals_by_corner = data->normals;
    if (data->normals) copy.normals = pw_alloc(3 * (size_t)count, sizeof *copy.normals);
    for (uint32_t i = 0, corners[3]; i < count; i++) {
        pw_geometry_triangle(source, triangles ? triangles[i] : i, corners);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t vertex = data->faces.indices[corners[k]];
            vertices[3 * i + k] = (PwKeyed){vertex, 3 * i + k};
            if (data->normals)
                glm_vec3_copy(data->normals[data->normals_by_corner ? corners[k] : vertex], copy.normals[3 * i + k]);
        }
    }
    copy.vertex_count = number_distinct(vertices, 3 * count, copy.faces.indices);
    copy.positions = pw_alloc(copy.vertex_count, sizeof *copy.positions);
    for (uint32_t i = 0; i < copy.vertex_count; i++) glm_vec3_copy(data->positions[vertices[i].key], copy.positions[i]);
    free(vertices);
    return copy;
}

// Of the patch's corners at a vertex, the one whose normal is nearest to `direction`: a crease then stays a crease.
static uint32_t best_corner(const PwGeometry *patch, const PwPackedNormal *normals, uint32_t vertex, vec3 direction) {
    const PwIndexLists *around = &patch->vertex_faces;
    uint32_t best = PW_NONE;
    float most = 0;
    for (uint32_t i = around->starts[vertex];
         i < PW_MIN(around->starts[vertex + 1], around->starts[vertex] + MOST_CORNERS); i++) {
        uint32_t corner = 3 * around->indices[i];
        while (patch->data.faces.indices[corner] != vertex) corner++;
        vec3 normal;
        pw_unpack_normal(normals[corner], normal);
        float agreement = glm_vec3_dot(normal, direction) / glm_vec3_norm(normal);
        if (best != PW_NONE && !(agreement > most)) continue;
        best = corner;
        most = agreement;
    }
    return best;
}

static PwGeometry *make_level(const PwGeometry *patch, const PwPackedNormal *normals, const uint32_t *indices,
                              uint32_t count) {
    float(*positions)[3] = patch->data.positions;
    PwMeshData level = empty_mesh(patch->data.origin, count / 3);
    PwKeyed *corners = pw_alloc(count, sizeof *corners);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *triangle = &indices[i - i % 3];
        vec3 direction;
        pw_triangle_normal(positions[triangle[0]], positions[triangle[1]], positions[triangle[2]], direction);
        corners[i] = (PwKeyed){best_corner(patch, normals, indices[i], direction), i};
    }
    level.vertex_count = number_distinct(corners, count, level.faces.indices);
    level.positions = pw_alloc(level.vertex_count, sizeof *level.positions);
    PwPackedNormal *kept = pw_alloc(level.vertex_count, sizeof *kept);
    for (uint32_t i = 0; i < level.vertex_count; i++) {
        glm_vec3_copy(positions[patch->data.faces.indices[corners[i].key]], level.positions[i]);
        kept[i] = normals[corners[i].key];
    }
    PwGeometry *geometry = pw_geometry_new(&level);
    pw_normals_adopt(geometry, kept);
    pw_clusters_of(geometry, PW_TRIANGLES);
    free(kept);
    free(corners);
    return geometry;
}

static PwPackedNormal *corner_normals(PwGeometry *patch, float crease_angle) {
    PwPackedNormal *packed = pw_alloc(3 * (size_t)patch->triangle_count, sizeof *packed);
    PwNormals normals;
    pw_normals_prepare(patch, crease_angle);
    pw_normals_init(&normals, patch, crease_angle);
    for (uint32_t corner = 0; corner < 3 * patch->triangle_count; corner++)
        packed[corner] = pw_corner_normal(&normals, corner / 3, corner);
    return packed;
}

PwLevels pw_decimate(PwMeshData *patch, float crease_angle, uint32_t most) {
    PwGeometry *fine = pw_geometry_new(patch);
    const PwMeshData *data = &fine->data;
    PwPackedNormal *normals = corner_normals(fine, crease_angle);
    pw_vertex_faces(fine);
    size_t count = 3 * (size_t)fine->triangle_count, stride = sizeof *data->positions;
    uint32_t *indices = pw_copy(data->faces.indices, count, sizeof *indices);
    float size = meshopt_simplifyScale(data->positions[0], data->vertex_count, stride), total = 0;
    PwLevels levels = {0};
    for (int level = 0; level < PW_LEVELS; level++) {
        float error;
        size_t wanted =
            PW_MIN((size_t)((float)count * (count > 3 * (size_t)most ? FIRST_STEP : STEP)), 3 * (size_t)most);
        size_t kept = meshopt_simplify(indices, indices, count, data->positions[0], data->vertex_count, stride, wanted,
                                       MAX_ERROR, meshopt_SimplifyLockBorder, &error);
        if (!kept || kept > 3 * (size_t)most || (float)kept > (float)count * WORTHWHILE) break;
        levels.errors[level] = total = hypotf(total, error * size);
        levels.geometries[level] = make_level(fine, normals, indices, (uint32_t)(count = kept));
    }
    free(indices);
    free(normals);
    pw_release(fine);
    return levels;
}

void pw_levels_free(PwLevels *levels) {
    for (int level = 0; level < PW_LEVELS; level++) pw_release(levels->geometries[level]);
}
