// A corner's normal is the area-weighted mean of the faces at its vertex that meet its own face within the crease
// angle. That needs a table of the faces around each vertex, which is slow to build for a large mesh and seldom needed.
//
// So one sweep over the faces first gives each vertex a mean normal, and how far its faces stray from that. Where they
// stay within half the crease angle, no two make a crease, and the mean serves. Only the rest need the table.
#include "geometry/normals.h"

#include "base/wide.h"
#include "geometry/topology.h"
#include "platform/os/jobs.h"

#include <assert.h>
#include <cglm/vec3.h>

enum { MAX_FACES_AROUND = 64 }; // A vertex with more faces uses a sample of them, or the work would be quadratic.
enum { FULL_SPREAD = 254, UNKNOWN_SPREAD, VERTICES_PER_THREAD = 100000 };

// A spread is the sine of half an angle, in units of 1 / FULL_SPREAD.
typedef struct PwVertexNormals {
    bool all_given; // The mesh has a normal of its own everywhere, and the arrays are empty.
    uint8_t widest;
    uint8_t *spreads;
    PwPackedNormal means[];
} PwVertexNormals;

float pw_crease_cosine(float degrees) { return degrees >= 180 ? -2 : cosf((degrees + 0.05F) * (float)(PW_PI / 180)); }

static int smooth_spread(float crease_angle) {
    if (crease_angle >= 180) return FULL_SPREAD;
    return crease_angle > 0 ? (int)(FULL_SPREAD * sinf(crease_angle * (float)(PW_PI / 720))) : -1;
}

// Octahedral encoding: projects the direction onto an octahedron, and folds the lower half out over the corners of the
// upper. It has no branch, so that the compiler can vectorise it.
static inline PwPackedNormal pack_parts(float x, float y, float z) {
    float sum = fabsf(x) + fabsf(y) + fabsf(z);
    uint32_t valid = -(uint32_t)((sum > 1e-37F) & (sum < INFINITY));
    x = valid ? x / sum : 0;
    y = valid ? y / sum : 0;
    float u = z < 0 ? copysignf(1 - fabsf(y), x) : x, v = z < 0 ? copysignf(1 - fabsf(x), y) : y;
    // Rounding away from zero keeps the sign that unfolding goes by.
    return valid & (((uint32_t)(int)(u * (INT16_MAX - 1) + copysignf(1, u)) & 0xffff) |
                    (uint32_t)(int)(v * (INT16_MAX - 1) + copysignf(1, v)) << 16);
}

static PwPackedNormal pack(const float n[3]) { return pack_parts(n[0], n[1], n[2]); }

void pw_unpack_normal(PwPackedNormal packed, float normal[3]) {
    float x = (float)(int16_t)packed / INT16_MAX, y = (float)(int16_t)(packed >> 16) / INT16_MAX,
          z = 1 - fabsf(x) - fabsf(y);
    glm_vec3_copy((vec3){x - copysignf(PW_MAX(-z, 0), x), y - copysignf(PW_MAX(-z, 0), y), z}, normal);
}

// Returns the length that it had.
static inline float make_unit(float v[3]) {
    float square = glm_vec3_norm2(v), length = sqrtf(square);
    if (!(square > 1e-30F && square < 1e30F)) length = (float)pw_length(pw_vec3_of(v)); // Beyond a float's range.
    if (!(length > 1e-37F && length < INFINITY)) return 0;
    glm_vec3_scale(v, 1 / length, v);
    return length;
}

// Each thread owns a range of vertices and passes over the faces that have none of them.
typedef struct Sweep {
    const PwGeometry *geometry;
    PwVertexNormals *result;
    struct PwFaceNormal *sums; // The weight ends up as the least cosine between the mean and a face.
} Sweep;

static inline void sweep_faces(const Sweep *sweep, uint32_t begin, uint32_t count, bool summing) {
    const PwIndexLists *faces = &sweep->geometry->data.faces;
    for (uint32_t face = 0; face < faces->count; face++) {
        const uint32_t *first = &faces->indices[pw_lists_start(faces, face)], *end = first + pw_lists_size(faces, face);
        while (first < end && *first - begin >= count) first++;
        if (first == end) continue;
        float normal[3];
        pw_geometry_face_normal(sweep->geometry, face, normal);
        if (!summing && make_unit(normal) == 0) continue;
        for (; first < end; first++) {
            if (*first - begin >= count) continue;
            struct PwFaceNormal *sum = &sweep->sums[*first];
            if (summing)
                glm_vec3_add(sum->direction, normal, sum->direction);
            else
                sum->weight = glm_min(sum->weight, glm_vec3_dot(sum->direction, normal));
        }
    }
}

static void sweep_vertices(void *context, size_t begin, size_t end) {
    const Sweep *sweep = context;
    sweep_faces(sweep, (uint32_t)begin, (uint32_t)(end - begin), true);
    for (size_t i = begin; i < end; i++) sweep->sums[i].weight = make_unit(sweep->sums[i].direction) > 0 ? 1 : -1;
    sweep_faces(sweep, (uint32_t)begin, (uint32_t)(end - begin), false);
    for (size_t i = begin; i < end; i++) {
        sweep->result->means[i] = pack(sweep->sums[i].direction);
        float weight = sweep->sums[i].weight;
        sweep->result->spreads[i] =
            weight > -1 ? (uint8_t)(0.99F + FULL_SPREAD * sqrtf(PW_MAX(1 - weight, 0) / 2)) : UNKNOWN_SPREAD;
    }
}

static bool has_all_normals(const PwMeshData *data) {
    uint32_t count = data->normals_by_corner ? pw_lists_total(&data->faces) : data->vertex_count;
    for (uint32_t i = 0; data->normals && i < count; i++)
        if (glm_vec3_norm2(data->normals[i]) == 0) return false;
    return data->normals;
}

static PwVertexNormals *new_vertex_normals(size_t count) {
    PwVertexNormals *result = pw_alloc(1, sizeof *result + count * (sizeof(PwPackedNormal) + 1));
    result->spreads = (uint8_t *)&result->means[count];
    return result;
}

void pw_normals_adopt(PwGeometry *geometry, const PwPackedNormal *normals) {
    geometry->vertex_normals = new_vertex_normals(geometry->data.vertex_count);
    for (uint32_t i = 0; i < geometry->data.vertex_count; i++) geometry->vertex_normals->means[i] = normals[i];
}

static PwVertexNormals *find_vertex_normals(const PwGeometry *geometry) {
    bool all_given = has_all_normals(&geometry->data);
    size_t count = all_given ? 0 : geometry->data.vertex_count;
    PwVertexNormals *result = new_vertex_normals(count);
    result->all_given = all_given;
    Sweep sweep = {geometry, result, pw_alloc(count, sizeof *sweep.sums)};
    pw_parallel_for(count, PW_MAX(count / pw_parallel_width() + 1, VERTICES_PER_THREAD), sweep_vertices, &sweep);
    for (size_t i = 0; i < count; i++) result->widest = PW_MAX(result->widest, result->spreads[i]);
    free(sweep.sums);
    return result;
}

bool pw_normals_are_prepared(const PwGeometry *geometry, float crease_angle) {
    const PwVertexNormals *known = geometry->vertex_normals;
    return crease_angle <= 0 || (known && (known->all_given || geometry->vertex_faces.starts ||
                                           known->widest <= smooth_spread(crease_angle)));
}

void pw_normals_prepare(PwGeometry *geometry, float crease_angle) {
    if (crease_angle > 0 && !geometry->vertex_normals) geometry->vertex_normals = find_vertex_normals(geometry);
    if (!pw_normals_are_prepared(geometry, crease_angle)) pw_vertex_faces(geometry);
}

const PwPackedNormal *pw_smooth_normals(const PwGeometry *geometry, float crease_angle) {
    const PwVertexNormals *known = geometry->vertex_normals;
    return known && !geometry->data.normals && known->widest <= smooth_spread(crease_angle) ? known->means : NULL;
}

void pw_normals_forget(PwGeometry *geometry, uint32_t vertex) {
    PwVertexNormals *known = geometry->vertex_normals;
    if (known && !known->all_given) known->widest = known->spreads[vertex] = UNKNOWN_SPREAD;
}

void pw_normals_init(PwNormals *normals, const PwGeometry *geometry, float crease_angle) {
    normals->geometry = geometry;
    normals->crease_cosine = pw_crease_cosine(crease_angle);
    normals->smooth_spread = smooth_spread(crease_angle);
    for (int i = 0; i < PW_FACES_REMEMBERED; i++) normals->owners[i] = PW_NONE;
    for (int i = 0; i < PW_VERTICES_REMEMBERED; i++) normals->vertices[i] = PW_NONE;
}

// Where a face or a vertex goes in a direct-mapped cache of that size, by Fibonacci hashing.
static inline uint32_t cache_place(uint32_t index, uint64_t size) {
    return (uint32_t)((uint32_t)(index * 0x9E3779B1U) * size >> 32);
}

static inline struct PwFaceNormal face_normal(PwNormals *normals, uint32_t face) {
    uint32_t place = cache_place(face, PW_FACES_REMEMBERED);
    if (normals->owners[place] != face) {
        normals->owners[place] = face;
        pw_geometry_face_normal(normals->geometry, face, normals->faces[place].direction);
        normals->faces[place].weight = make_unit(normals->faces[place].direction);
    }
    return normals->faces[place];
}

// The normals at a vertex of up to PW_FAN faces: for each, the sum over those of the vertex's that meet it smoothly.
PW_WIDE static void find_fan(PwNormals *normals, uint32_t vertex, const uint32_t *faces, uint32_t count,
                             PwPackedNormal out[PW_FAN]) {
    const PwIndexLists *around = &normals->geometry->vertex_faces;
    float own[3][PW_FAN] = {0}, sum[3][PW_FAN] = {0}, crease_cosine = normals->crease_cosine;
    for (uint32_t k = 0; k < count; k++) {
        struct PwFaceNormal normal = face_normal(normals, faces[k]);
        for (int axis = 0; axis < 3; axis++) own[axis][k] = normal.direction[axis];
    }
    uint32_t begin = around->starts[vertex], end = around->starts[vertex + 1];
    for (uint32_t i = begin, step = (end - begin) / MAX_FACES_AROUND + 1; i < end; i += step) {
        struct PwFaceNormal other = face_normal(normals, around->indices[i]);
        float x = other.direction[0], y = other.direction[1], z = other.direction[2];
#pragma GCC unroll 1
        for (int k = 0; k < PW_FAN; k++) {
            float weight = x * own[0][k] + y * own[1][k] + z * own[2][k] >= crease_cosine ? other.weight : 0;
            sum[0][k] += x * weight, sum[1][k] += y * weight, sum[2][k] += z * weight;
        }
    }
    for (int k = 0; k < PW_FAN; k++) {
        bool agrees = sum[0][k] * own[0][k] + sum[1][k] * own[1][k] + sum[2][k] * own[2][k] > 0;
        out[k] =
            pack_parts(agrees ? sum[0][k] : own[0][k], agrees ? sum[1][k] : own[1][k], agrees ? sum[2][k] : own[2][k]);
    }
}

// The other corners at a vertex are usually asked for soon, so they are all found together.
static PwPackedNormal creased_normal(PwNormals *normals, uint32_t face, uint32_t vertex) {
    const PwIndexLists *around = &normals->geometry->vertex_faces;
    const uint32_t *faces = &around->indices[around->starts[vertex]];
    uint32_t count = pw_lists_size(around, vertex), place = cache_place(vertex, PW_VERTICES_REMEMBERED), k = 0;
    if (count > PW_FAN) {
        PwPackedNormal alone[PW_FAN];
        find_fan(normals, vertex, &face, 1, alone);
        return alone[0];
    }
    if (normals->vertices[place] != vertex) find_fan(normals, vertex, faces, count, normals->fans[place]);
    normals->vertices[place] = vertex;
    for (uint32_t i = 0; i < count; i++) k = faces[i] == face ? i : k;
    return normals->fans[place][k];
}

PW_WIDE void pw_flat_normals(const PwGeometry *geometry, const uint32_t *triangles, uint32_t count,
                             PwPackedNormal *out) {
    enum { AT_ONCE = 64 };
    for (uint32_t first = 0; first < count; first += AT_ONCE) {
        uint32_t some = PW_MIN(count - first, (uint32_t)AT_ONCE);
        float parts[3][AT_ONCE], normal[3];
        for (uint32_t i = 0; i < some; i++) {
            pw_geometry_face_normal(geometry, pw_geometry_face_of(geometry, triangles[first + i]), normal);
            for (int axis = 0; axis < 3; axis++) parts[axis][i] = normal[axis];
        }
        for (uint32_t i = 0; i < some; i++) out[first + i] = pack_parts(parts[0][i], parts[1][i], parts[2][i]);
    }
}

PwPackedNormal pw_corner_normal(PwNormals *normals, uint32_t face, uint32_t corner) {
    const PwMeshData *data = &normals->geometry->data;
    if (normals->smooth_spread < 0) {
        float normal[3];
        pw_geometry_face_normal(normals->geometry, face, normal);
        return pack(normal);
    }
    uint32_t vertex = data->faces.indices[corner];
    float *given = data->normals ? data->normals[data->normals_by_corner ? corner : vertex] : NULL;
    if (given && glm_vec3_norm2(given) != 0) {
        vec3 normal;
        pw_geometry_face_normal(normals->geometry, face, normal);
        glm_vec3_scale(given, glm_vec3_dot(given, normal) < 0 ? -1 : 1, normal);
        return pack(normal);
    }
    const PwVertexNormals *known = normals->geometry->vertex_normals;
    assert(known); // pw_normals_prepare has been called.
    bool smooth = known->widest <= normals->smooth_spread || known->spreads[vertex] <= normals->smooth_spread;
    return smooth ? known->means[vertex] : creased_normal(normals, face, vertex);
}
