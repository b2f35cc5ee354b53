#include "geometry/normals.h"

#include "geometry/topology.h"

#include <cglm/vec3.h>

enum { MAX_FACES_AROUND = 64 }; // Of more than this at one vertex, a sample decides: all of them would be quadratic.

float pw_crease_cosine(float degrees) {
    return cosf(PW_MIN(degrees + 0.05F, 180) * (float)(PW_PI / 180)) - (degrees >= 180);
}

static bool has_all_normals(const PwMeshData *data) {
    uint32_t count = data->normals_by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
    for (uint32_t i = 0; data->normals && i < count; i++)
        if (glm_vec3_norm2(data->normals[i]) == 0) return false;
    return data->normals;
}

void pw_normals_prepare(PwGeometry *geometry, float crease_angle) {
    if (crease_angle <= 0 || geometry->normals_checked) return;
    geometry->normals_checked = true;
    if (!has_all_normals(&geometry->data)) pw_vertex_faces(geometry);
}

void pw_normals_init(PwNormals *normals, const PwGeometry *geometry, float crease_angle) {
    normals->geometry = geometry;
    normals->crease_cosine = pw_crease_cosine(crease_angle);
    normals->smooth_cosine = pw_crease_cosine(crease_angle / 2);
    normals->flat = crease_angle <= 0;
    for (int i = 0; i < PW_NORMALS_REMEMBERED; i++) normals->faces[i].owner = normals->vertices[i].owner = PW_NONE;
}

static uint32_t place_of(uint32_t owner) { return owner * 0x9E3779B1U >> 24; }

static inline struct PwKnownNormal face_normal(PwNormals *normals, uint32_t face) {
    struct PwKnownNormal *known = &normals->faces[place_of(face)];
    if (known->owner == face) return *known;
    struct PwKnownNormal fresh = {.owner = face};
    pw_geometry_face_normal(normals->geometry, face, fresh.direction);
    double length = pw_length(pw_vec3_of(fresh.direction)), inverse = length > 0 ? 1 / length : 0;
    for (int i = 0; i < 3; i++) fresh.direction[i] = (float)(fresh.direction[i] * inverse);
    fresh.weight = (float)length;
    return *known = fresh;
}

static int faces_around(PwNormals *normals, uint32_t vertex, struct PwKnownNormal *faces) {
    const PwIndexLists *around = &normals->geometry->vertex_faces;
    uint32_t begin = around->starts[vertex], end = around->starts[vertex + 1],
             step = (end - begin) / MAX_FACES_AROUND + 1;
    int count = 0;
    for (uint32_t i = begin; i < end; i += step) faces[count++] = face_normal(normals, around->indices[i]);
    return count;
}

// If all faces are within half the crease angle of their mean, no two make a crease, and every corner shares the mean.
static struct PwKnownNormal vertex_normal(const PwNormals *normals, uint32_t vertex, struct PwKnownNormal *faces,
                                          int count) {
    struct PwKnownNormal mean = {.owner = vertex};
    for (int i = 0; i < count; i++) glm_vec3_muladds(faces[i].direction, faces[i].weight, mean.direction);
    mean.weight = glm_vec3_norm(mean.direction);
    float least = normals->smooth_cosine * mean.weight;
    for (int i = 0; i < count; i++)
        if (glm_vec3_dot(faces[i].direction, mean.direction) < least) mean.weight = 0;
    return mean;
}

static void smooth_normal(PwNormals *normals, uint32_t face, uint32_t vertex, float normal[3]) {
    struct PwKnownNormal *known = &normals->vertices[place_of(vertex)], faces[MAX_FACES_AROUND];
    int count = known->owner == vertex && known->weight > 0 ? 0 : faces_around(normals, vertex, faces);
    if (known->owner != vertex) *known = vertex_normal(normals, vertex, faces, count);
    glm_vec3_copy(known->direction, normal);
    if (known->weight > 0) return;

    struct PwKnownNormal own = face_normal(normals, face);
    glm_vec3_zero(normal);
    for (int i = 0; i < count; i++)
        if (glm_vec3_dot(faces[i].direction, own.direction) >= normals->crease_cosine)
            glm_vec3_muladds(faces[i].direction, faces[i].weight, normal);
    if (glm_vec3_dot(normal, own.direction) <= 0) glm_vec3_copy(own.direction, normal);
}

void pw_corner_normal(PwNormals *normals, uint32_t face, uint32_t corner, float normal[3]) {
    const PwMeshData *data = &normals->geometry->data;
    uint32_t vertex = data->faces.indices[corner];
    float *given = data->normals ? data->normals[data->normals_by_corner ? corner : vertex] : NULL;
    if (normals->flat) {
        glm_vec3_copy(face_normal(normals, face).direction, normal);
    } else if (given && glm_vec3_norm2(given) != 0) {
        glm_vec3_scale(given, glm_vec3_dot(given, face_normal(normals, face).direction) < 0 ? -1 : 1, normal);
    } else {
        smooth_normal(normals, face, vertex, normal);
    }
}
