// The built-in shapes against school geometry: Euler's formula, areas and volumes.
#include "check.h"
#include "geometry/primitives.h"

#include <stdlib.h>
#include <string.h>

typedef struct Measures {
    double area, volume;
    double sharpest; // The largest angle under 60 degrees between neighbouring faces.
    int euler, open_edges;
    PwBox box;
} Measures;

static uint32_t vertex_of(const PwMeshData *data, uint32_t face, uint32_t k) {
    return data->faces.indices[data->faces.starts[face] + (k < pw_lists_size(&data->faces, face) ? k : 0)];
}

static PwVec3 point_of(const PwMeshData *data, uint32_t face, uint32_t k) {
    return pw_vec3_of(data->positions[vertex_of(data, face, k)]);
}

static PwVec3 area_of(const PwMeshData *data, uint32_t face) {
    PwVec3 sum = pw_vec3(0, 0, 0);
    for (uint32_t k = 0; k < pw_lists_size(&data->faces, face); k++)
        sum = pw_add(sum, pw_cross(point_of(data, face, k), point_of(data, face, k + 1)));
    return pw_scale(sum, 0.5);
}

// A texture seen from outside is not mirrored, and no face spans the seam.
static void check_uvs(const PwMeshData *data, uint32_t face) {
    uint32_t size = pw_lists_size(&data->faces, face), first = data->faces.starts[face];
    double area = 0;
    for (uint32_t k = 0; k < size; k++) {
        const float *a = data->uvs[first + k], *b = data->uvs[first + (k + 1) % size];
        CHECK(a[0] >= 0 && a[0] <= 1 && a[1] >= 0 && a[1] <= 1);
        area += a[0] * b[1] - a[1] * b[0];
    }
    CHECK(area > 0);
}

static void measure_edges(const PwMeshData *data, Measures *m) {
    size_t n = data->vertex_count;
    uint32_t *owners = pw_alloc(n * n, sizeof *owners);
    for (uint32_t face = 0; face < data->faces.count; face++) {
        for (uint32_t k = 0; k < pw_lists_size(&data->faces, face); k++) {
            uint32_t a = vertex_of(data, face, k), b = vertex_of(data, face, k + 1), other = owners[b * n + a];
            CHECK(a != b && !owners[a * n + b]);
            owners[a * n + b] = face + 1;
            m->open_edges += other ? -1 : 1;
            m->euler -= !other;
            if (!other) continue;
            double cosine = pw_dot(pw_normalize(area_of(data, face)), pw_normalize(area_of(data, other - 1)));
            if (cosine > 0.5) m->sharpest = fmax(m->sharpest, acos(fmin(cosine, 1)) * 180 / PW_PI);
        }
    }
    free(owners);
}

static Measures measure(PwPrimitive shape, PwPrimitiveDesc desc) {
    PwMeshData data;
    PwError err;
    if (!CHECK(pw_primitive_build(&data, shape, &desc, &err) && pw_mesh_data_check(&data, &err))) exit(1);
    Measures m = {.euler = (int)(data.vertex_count + data.faces.count), .box = pw_box_empty()};
    for (uint32_t i = 0; i < data.vertex_count; i++) m.box = pw_box_add(m.box, pw_vec3_of(data.positions[i]));
    for (uint32_t face = 0; face < data.faces.count; face++) {
        m.area += pw_length(area_of(&data, face));
        m.volume += pw_dot(area_of(&data, face), point_of(&data, face, 0)) / 3;
        check_uvs(&data, face);
    }
    measure_edges(&data, &m);
    pw_mesh_data_free(&data);
    return m;
}

static void test_shapes(void) {
    const struct {
        double area, volume, height, depth;
        int euler;
        PwPrimitiveDesc other;
    } expected[PW_PRIMITIVE_COUNT] = {
        [PW_BOX] = {6, 1, 1, 1, 2, {4, 0, 0}},
        [PW_SPHERE] = {PW_PI, PW_PI / 6, 1, 1, 2, {3, 2, 0}},
        [PW_CYLINDER] = {1.5 * PW_PI, PW_PI / 4, 1, 1, 2, {5, 3, 0}},
        [PW_CONE] = {PW_PI * (1 + sqrt(5)) / 4, PW_PI / 12, 1, 1, 2, {4, 3, 0}},
        [PW_TORUS] = {4 * PW_PI * PW_PI * 0.35 * 0.15, 2 * PW_PI * PW_PI * 0.35 * 0.15 * 0.15, 0.3, 1, 0, {3, 3, 0.1}},
        [PW_PLANE] = {1, 0, 0, 1, 1, {3, 5, 0}},
        [PW_RECT] = {1, 0, 1, 0, 1, {5, 2, 0}},
        [PW_CIRCLE] = {PW_PI / 4, 0, 1, 0, 1, {3, 0, 0}},
        [PW_ARROW] = {PW_PI * (2 * 0.035 * 0.7 + 0.11 * 0.11 + 0.11 * hypot(0.11, 0.3)),
                      PW_PI * (0.035 * 0.035 * 0.7 + 0.11 * 0.11 * 0.1),
                      1,
                      0.22,
                      2,
                      {3, 0, 0}},
    };
    for (PwPrimitive shape = 0; shape < PW_PRIMITIVE_COUNT; shape++) {
        // The default arrow is too coarse to measure against a round one.
        Measures m = measure(shape, (PwPrimitiveDesc){.segments = shape == PW_ARROW ? 32 : 0}),
                 other = measure(shape, expected[shape].other);
        CHECK(fabs(m.area / expected[shape].area - 1) < 0.02);
        CHECK(fabs(m.volume - expected[shape].volume) <= 0.04 * expected[shape].volume);
        CHECK(m.sharpest < 25);
        PwVec3 size = pw_vec3(shape == PW_ARROW ? 0.22 : 1, expected[shape].height, expected[shape].depth);
        CHECK(pw_length(pw_sub(pw_sub(m.box.max, m.box.min), size)) < 1e-7);
        CHECK(pw_length(pw_sub(pw_box_centre(m.box), pw_vec3(0, shape == PW_ARROW ? 0.5 : 0, 0))) < 1e-7);
        CHECK(m.euler == expected[shape].euler && other.euler == m.euler);
        CHECK((m.open_edges == 0) == (expected[shape].volume > 0) && (other.open_edges == 0) == (m.open_edges == 0));
    }
}

static void test_facing(PwPrimitive shape, uint32_t vertices, uint32_t faces, PwVec3 first_normal) {
    PwMeshData data;
    PwError err;
    CHECK(pw_primitive_build(&data, shape, &(PwPrimitiveDesc){0}, &err));
    CHECK(data.vertex_count == vertices && data.faces.count == faces);
    CHECK(pw_dot(pw_normalize(area_of(&data, 0)), first_normal) == 1);
    pw_mesh_data_free(&data);
}

static bool refuses(PwPrimitive shape, PwPrimitiveDesc desc, const char *words) {
    PwMeshData data;
    PwError err;
    return !pw_primitive_build(&data, shape, &desc, &err) && strstr(err.message, words) && !data.positions;
}

int main(void) {
    test_shapes();
    test_facing(PW_BOX, 8, 6, pw_vec3(1, 0, 0));
    test_facing(PW_PLANE, 4, 1, pw_vec3(0, 1, 0));
    test_facing(PW_RECT, 4, 1, pw_vec3(0, 0, 1));
    test_facing(PW_CIRCLE, 64, 1, pw_vec3(0, 0, 1));
    CHECK(refuses(PW_SPHERE, (PwPrimitiveDesc){2, 0, 0}, "at least 3 segments"));
    CHECK(refuses(PW_SPHERE, (PwPrimitiveDesc){0, 1, 0}, "at least 2 rings"));
    CHECK(refuses(PW_BOX, (PwPrimitiveDesc){0, 2, 0}, "no rings"));
    CHECK(refuses(PW_CONE, (PwPrimitiveDesc){0, 0, 0.2}, "no thickness"));
    CHECK(refuses(PW_TORUS, (PwPrimitiveDesc){0, 0, 0.6}, "at most 0.5"));
    CHECK(refuses(PW_TORUS, (PwPrimitiveDesc){0, 0, NAN}, "thickness"));
    CHECK(refuses(PW_PLANE, (PwPrimitiveDesc){65536, 65536, 0}, "too many"));
    CHECK(refuses(PW_CIRCLE, (PwPrimitiveDesc){UINT32_MAX, 0, 0}, "too many"));
    return check_status();
}
