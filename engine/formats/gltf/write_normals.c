#include "formats/gltf/write_normals.h"

#include "formats/interner.h"

static bool lies_flat(const PwGeometry *geometry, uint32_t face, PwPackedNormal packed) {
    const double same_direction = 0.999999; // The cosine of 0.08 degrees.
    float normal[3], flat[3];
    pw_unpack_normal(packed, normal);
    pw_geometry_face_normal(geometry, face, flat);
    return !packed || pw_dot(pw_normalize(pw_vec3_of(normal)), pw_normalize(pw_vec3_of(flat))) > same_direction;
}

// Sets the normal of each corner, and returns whether any face is other than flat.
static bool shade_corners(PwGeometry *geometry, float crease_angle, PwPackedNormal *out) {
    const PwIndexLists *faces = &geometry->data.faces;
    PwNormals normals;
    pw_normals_prepare(geometry, crease_angle);
    pw_normals_init(&normals, geometry, crease_angle);
    bool needed = geometry->data.normals;
    for (uint32_t face = 0; face < faces->count; face++) {
        for (uint32_t i = pw_lists_start(faces, face); i < pw_lists_start(faces, face + 1); i++) {
            out[i] = pw_corner_normal(&normals, face, i);
            needed = needed || !lies_flat(geometry, face, out[i]);
        }
    }
    return needed;
}

// The mesh's vertices keep their numbers and the normal of their first corner. Each further normal adds a vertex.
static bool split_vertices(PwShadedVertices *out, const PwMeshData *data, const PwPackedNormal *of_corners) {
    uint32_t corners = pw_lists_total(&data->faces), own = data->vertex_count;
    PwInterner added = {.key_size = sizeof(uint32_t[2])};
    PwPackedNormal *first = pw_try_alloc(own, sizeof *first);
    out->corners = pw_try_alloc(corners, sizeof *out->corners);
    bool ok = first && out->corners;
    for (uint32_t i = 0; ok && i < corners; i++) {
        uint32_t vertex = out->corners[i] = data->faces.indices[i], key[] = {vertex, of_corners[i]};
        if (!first[vertex]) first[vertex] = of_corners[i];
        if (!of_corners[i] || of_corners[i] == first[vertex]) continue; // A face with no area has no normal.
        uint32_t number = pw_intern(&added, key, sizeof key);
        out->corners[i] = own + number;
        ok = number != PW_NONE;
    }
    out->count = own + added.count;
    out->normals = pw_try_alloc(out->count, sizeof *out->normals);
    out->vertices = pw_try_alloc(out->count, sizeof *out->vertices);
    ok = ok && out->normals && out->vertices;
    for (uint32_t i = 0; ok && i < out->count; i++) {
        uint32_t key[] = {i, i < own ? first[i] : 0};
        if (i >= own) memcpy(key, pw_interner_key(&added, i - own), sizeof key);
        out->vertices[i] = key[0];
        out->normals[i] = key[1];
    }
    pw_interner_free(&added);
    free(first);
    return ok;
}

static void forget_split(PwShadedVertices *shaded) {
    free(shaded->corners);
    free(shaded->vertices);
    shaded->corners = shaded->vertices = NULL;
}

bool pw_shade_vertices(PwShadedVertices *out, PwGeometry *geometry, float crease_angle, bool by_corner) {
    const PwMeshData *data = &geometry->data;
    uint32_t corners = pw_lists_total(&data->faces);
    *out = (PwShadedVertices){.count = by_corner ? corners : data->vertex_count, .by_corner = by_corner};
    if (crease_angle <= 0) return true;
    PwPackedNormal *of_corners = pw_try_alloc(corners, sizeof *of_corners);
    if (!of_corners) return false;
    bool needed = shade_corners(geometry, crease_angle, of_corners);
    bool ok = !needed || by_corner || split_vertices(out, data, of_corners);
    // Polygons are not split vertex by vertex: edited_mesh.c could then not tell which corner is which.
    if (needed && (by_corner || (out->count > data->vertex_count && geometry->triangle_corners))) {
        pw_shaded_vertices_free(out);
        *out = (PwShadedVertices){.count = corners, .normals = of_corners, .by_corner = true};
        return ok;
    }
    if (out->count == data->vertex_count) forget_split(out);
    free(of_corners);
    return ok;
}

void pw_shaded_vertices_free(PwShadedVertices *shaded) {
    forget_split(shaded);
    free(shaded->normals);
}
