#include "geometry/decimate.h"

#include "geometry/collapse.h"
#include "geometry/normals.h"
#include "geometry/topology.h"

#include <cglm/vec2.h>
#include <cglm/vec3.h>
#include <meshoptimizer.h>

#define LEVELS 2
#define STEP 0.55F       // The share of triangles that each level aims to keep...
#define FIRST_STEP 0.14F // ...but for the first level of a patch that is too large to be a level itself.
#define WORTHWHILE 0.8F  // A level that keeps more than this is not made.
#define MAX_ERROR 0.1F   // Of the patch's size.
#define MOST_CORNERS 32  // That are tried at one vertex.

typedef struct Source {
    const PwPatch *patch;
    const PwLodRequest *request;
    PwGeometry *shape;       // The patch's triangles as the simplifier sees them.
    PwPackedNormal *normals; // By corner.
} Source;

// Of the patch's corners at a vertex, the one whose normal is nearest to `direction`: a crease then stays a crease.
static uint32_t best_corner(const Source *source, uint32_t vertex, vec3 direction) {
    const PwIndexLists *around = pw_vertex_faces(source->shape);
    uint32_t best = PW_NONE;
    float most = 0;
    for (uint32_t i = around->starts[vertex];
         i < PW_MIN(around->starts[vertex + 1], around->starts[vertex] + MOST_CORNERS); i++) {
        uint32_t corner = 3 * around->indices[i];
        while (source->shape->data.faces.indices[corner] != vertex) corner++;
        vec3 normal;
        pw_unpack_normal(source->normals[corner], normal);
        float agreement = glm_vec3_dot(normal, direction) / glm_vec3_norm(normal);
        if (best != PW_NONE && !(agreement > most)) continue;
        best = corner;
        most = agreement;
    }
    return best;
}

// A corner of a level. Those that are alike in all this share a vertex.
typedef struct Corner {
    uint32_t vertex, paint; // The patch's vertex, and its corner that has the uv and the colour.
    PwPackedNormal normal;
} Corner;

// Also notes the triangle of the patch that each of the level's stands for.
static Corner *corners_of(const Source *source, const PwCollapsed *kept, uint32_t *triangles) {
    const PwMeshData *data = &source->patch->data;
    Corner *corners = pw_alloc(3 * (size_t)kept->count, sizeof *corners);
    for (uint32_t i = 0; i < 3 * kept->count; i++) {
        const uint32_t *triangle = &kept->vertices[i - i % 3];
        vec3 direction;
        pw_triangle_normal(data->positions[triangle[0]], data->positions[triangle[1]], data->positions[triangle[2]],
                           direction);
        uint32_t best = best_corner(source, kept->vertices[i], direction);
        corners[i] = (Corner){data->faces.indices[best], kept->corners ? kept->corners[i] : 0, source->normals[best]};
        triangles[i / 3] = kept->triangles ? kept->triangles[i / 3] : best / 3;
    }
    return corners;
}

static PwGeometry *make_level(const Source *source, const PwCollapsed *kept) {
    const PwMeshData *fine = &source->patch->data;
    size_t size = 3 * (size_t)kept->count;
    PwPatch level = {.data = {.origin = fine->origin, .faces = {kept->count, NULL, pw_alloc(size, sizeof(uint32_t))}},
                     .source_faces = pw_alloc(kept->count, sizeof(uint32_t))};
    PwMeshData *data = &level.data;
    Corner *corners = corners_of(source, kept, level.source_faces);
    if (fine->face_colors) data->face_colors = pw_alloc(kept->count, sizeof *data->face_colors);
    for (uint32_t i = 0; i < kept->count; i++) {
        if (fine->face_colors) data->face_colors[i] = fine->face_colors[level.source_faces[i]];
        level.source_faces[i] = source->patch->source_faces[level.source_faces[i]];
    }

    size_t count = meshopt_generateVertexRemap(data->faces.indices, NULL, size, corners, size, sizeof *corners);
    data->vertex_count = (uint32_t)count;
    data->positions = pw_alloc(count, sizeof *data->positions);
    level.source_vertices = pw_alloc(count, sizeof *level.source_vertices);
    if (fine->uvs) data->uvs = pw_alloc(count, sizeof *data->uvs);
    if (fine->colors) data->colors = pw_alloc(count, sizeof *data->colors);
    PwPackedNormal *normals = pw_alloc(count, sizeof *normals);
    for (size_t i = 0; i < size; i++) {
        uint32_t vertex = data->faces.indices[i];
        glm_vec3_copy(fine->positions[corners[i].vertex], data->positions[vertex]);
        level.source_vertices[vertex] = source->patch->source_vertices[corners[i].vertex];
        normals[vertex] = corners[i].normal;
        if (fine->uvs) glm_vec2_copy(fine->uvs[corners[i].paint], data->uvs[vertex]);
        if (fine->colors) data->colors[vertex] = fine->colors[corners[i].paint];
    }
    PwGeometry *geometry = pw_level_new(&level, source->request);
    pw_normals_adopt(geometry, normals);
    free(normals);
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

// Files split a vertex wherever its uvs or colours differ. In a `welded` copy, the corners at one place share a vertex.
static PwGeometry *copy_of(const PwMeshData *data, bool welded) {
    PwMeshData copy = pw_mesh_data_copy(data);
    if (welded)
        meshopt_generateShadowIndexBuffer(copy.faces.indices, data->faces.indices, 3 * (size_t)data->faces.count,
                                          data->positions, data->vertex_count, sizeof(vec3), sizeof(vec3));
    return pw_geometry_new(&copy);
}

static void collapse_plain(const PwMeshData *data, PwCollapsed *kept, uint32_t wanted) {
    float error, size = meshopt_simplifyScale(data->positions[0], data->vertex_count, sizeof(vec3));
    size_t indices = meshopt_simplify(kept->vertices, kept->vertices, 3 * (size_t)kept->count, data->positions[0],
                                      data->vertex_count, sizeof(vec3), 3 * (size_t)wanted, MAX_ERROR,
                                      meshopt_SimplifyLockBorder, &error);
    kept->count = (uint32_t)(indices / 3);
    kept->error = hypotf(kept->error, error * size);
}

PwLevels pw_decimate(const PwPatch *patch, const PwLodRequest *request, uint32_t most) {
    const PwMeshData *data = &patch->data;
    Source source = {patch, request, copy_of(data, false), NULL};
    source.normals = corner_normals(source.shape, request->crease_angle);
    PwCollapsed kept = {.count = data->faces.count};
    PwCollapser *collapser = NULL;
    if (data->uvs || data->colors || data->face_colors || request->by_data) {
        pw_release(source.shape);
        source.shape = copy_of(data, true);
        collapser = pw_collapser_new(source.shape, request->by_data, &kept);
    } else {
        kept.vertices = pw_copy(data->faces.indices, 3 * (size_t)kept.count, sizeof *kept.vertices);
    }
    PwLevels levels = {0};
    for (int level = 0; level < LEVELS; level++) {
        float before = (float)kept.count;
        uint32_t wanted = PW_MIN((uint32_t)(before * (kept.count > most ? FIRST_STEP : STEP)), most);
        if (collapser)
            pw_collapse(collapser, wanted);
        else
            collapse_plain(data, &kept, wanted);
        if (!kept.count || kept.count > most || (float)kept.count > before * WORTHWHILE) break;
        levels.errors[level] = kept.error;
        levels.geometries[level] = make_level(&source, &kept);
    }
    pw_collapser_free(collapser);
    pw_collapsed_free(&kept);
    free(source.normals);
    pw_release(source.shape);
    return levels;
}
