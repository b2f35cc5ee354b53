#include "geometry/defects.h"

#include <meshoptimizer.h>

// One side of a face, listed under the lower of its two welded vertices.
typedef struct Side {
    uint32_t high, face, corner;
    bool rising; // The face runs along it from the lower vertex to the higher.
} Side;

// Faces that meet along edges form shells: a union-find forest in which each face knows how it is wound to its parent.
typedef struct Face {
    uint32_t parent;
    bool against;
    bool open;     // This and the rest are kept for the shell at its root.
    int32_t votes; // Faces wound like the root, less those wound against it.
} Face;

static uint32_t find_root(Face *faces, uint32_t face, bool *against) {
    *against = false;
    for (; faces[face].parent != face; face = faces[face].parent) {
        const Face *parent = &faces[faces[face].parent];
        faces[face].against ^= parent->against;
        faces[face].parent = parent->parent;
        *against ^= faces[face].against;
    }
    return face;
}

static void join(Face *faces, const Side *a, const Side *b) {
    bool a_against, b_against;
    uint32_t first = find_root(faces, a->face, &a_against), second = find_root(faces, b->face, &b_against);
    if (first == second) return;
    Face *child = &faces[PW_MAX(first, second)];
    child->parent = PW_MIN(first, second);
    child->against = a_against ^ b_against ^ (a->rising == b->rising);
    faces[child->parent].open |= child->open;
}

static uint32_t next_corner(const PwIndexLists *faces, uint32_t face, uint32_t corner) {
    return corner + 1 < pw_lists_start(faces, face + 1) ? corner + 1 : pw_lists_start(faces, face);
}

static uint32_t *weld(const PwMeshData *data) {
    float(*keys)[3] = pw_alloc(data->vertex_count, sizeof *keys);
    for (uint32_t i = 0; i < data->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++) keys[i][axis] = data->positions[i][axis] + 0.0F; // -0 is 0.
    uint32_t *welded = pw_alloc(data->vertex_count, sizeof *welded);
    meshopt_generateVertexRemap(welded, NULL, data->vertex_count, keys, data->vertex_count, sizeof *keys);
    free(keys);
    return welded;
}

// A triangle with two corners in one place borders nothing.
static bool has_collapsed(const PwIndexLists *faces, const uint32_t *welded, uint32_t face) {
    const uint32_t *v = &faces->indices[pw_lists_start(faces, face)];
    uint32_t a = welded[v[0]], b = welded[v[1]], c = welded[v[2]];
    return pw_lists_size(faces, face) == 3 && (a == b || b == c || c == a);
}

// With no `sides` it counts each vertex's into the next one's entry; with them it advances `ends` from their starts.
static void list_sides(const PwIndexLists *faces, const uint32_t *welded, uint32_t *ends, Side *sides) {
    for (uint32_t face = 0; face < faces->count; face++) {
        if (has_collapsed(faces, welded, face)) continue;
        for (uint32_t corner = pw_lists_start(faces, face); corner < pw_lists_start(faces, face + 1); corner++) {
            uint32_t from = welded[faces->indices[corner]],
                     to = welded[faces->indices[next_corner(faces, face, corner)]];
            if (from == to) continue;
            if (sides)
                sides[ends[PW_MIN(from, to)]++] = (Side){PW_MAX(from, to), face, corner, from < to};
            else
                ends[PW_MIN(from, to) + 1]++;
        }
    }
}

static int compare_sides(const void *left, const void *right) {
    const Side *a = left, *b = right;
    return a->high != b->high ? (a->high > b->high) - (a->high < b->high)
                              : (a->corner > b->corner) - (a->corner < b->corner);
}

static void judge_edges(const PwIndexLists *lists, Side *sides, size_t count, Face *faces, PwDefects *defects) {
    qsort(sides, count, sizeof *sides, compare_sides);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && sides[end].high == sides[begin].high) end++;
        const Side *side = &sides[begin];
        if (end - begin == 2) {
            join(faces, side, side + 1);
            continue;
        }
        PwIndices *edges = end - begin == 1 ? &defects->borders : &defects->non_manifold;
        pw_array_push(edges, lists->indices[side->corner]);
        pw_array_push(edges, lists->indices[next_corner(lists, side->face, side->corner)]);
        for (bool unused; side < sides + end; side++) faces[find_root(faces, side->face, &unused)].open = true;
    }
}

// Six times the face's share of the volume that its shell encloses.
static double volume_under(const PwGeometry *geometry, uint32_t face) {
    float normal[3];
    pw_geometry_face_normal(geometry, face, normal);
    const PwMeshData *data = &geometry->data;
    return pw_dot(pw_vec3_of(normal),
                  pw_vec3_of(data->positions[data->faces.indices[pw_lists_start(&data->faces, face)]]));
}

// Volume is summed over all closed shells, since one that faces inwards within another is a cavity and no fault.
static void find_flipped(const PwGeometry *geometry, Face *faces, PwIndices *flipped) {
    uint32_t count = geometry->data.faces.count;
    bool against;
    double volume = 0;
    for (uint32_t face = 0; face < count; face++) {
        Face *root = &faces[find_root(faces, face, &against)];
        root->votes += against ? -1 : 1;
    }
    for (uint32_t face = 0; face < count; face++) {
        const Face *root = &faces[find_root(faces, face, &against)];
        if (!root->open) volume += (against == (root->votes < 0) ? 1 : -1) * volume_under(geometry, face);
    }
    for (uint32_t face = 0; face < count; face++) {
        const Face *root = &faces[find_root(faces, face, &against)];
        bool inside_out = !root->open && volume < 0 && root->votes != 1; // A collapsed face is a shell alone.
        if ((against != (root->votes < 0)) != inside_out) pw_array_push(flipped, face);
    }
}

PwDefects pw_find_defects(const PwGeometry *geometry) {
    const PwMeshData *data = &geometry->data;
    PwDefects defects = {0};
    if (!data->faces.count) return defects;
    uint32_t *welded = weld(data), *ends = pw_alloc(data->vertex_count + 1, sizeof *ends);
    Side *sides = pw_alloc(pw_lists_total(&data->faces), sizeof *sides);
    Face *faces = pw_alloc(data->faces.count, sizeof *faces);
    for (uint32_t face = 0; face < data->faces.count; face++) faces[face].parent = face;
    list_sides(&data->faces, welded, ends, NULL);
    for (uint32_t vertex = 0; vertex < data->vertex_count; vertex++) ends[vertex + 1] += ends[vertex];
    list_sides(&data->faces, welded, ends, sides);
    for (uint32_t vertex = 0, begin = 0; vertex < data->vertex_count; begin = ends[vertex++])
        judge_edges(&data->faces, sides + begin, ends[vertex] - begin, faces, &defects);
    find_flipped(geometry, faces, &defects.flipped);
    free(welded);
    free(ends);
    free(sides);
    free(faces);
    return defects;
}

void pw_defects_free(PwDefects *defects) {
    pw_array_free(&defects->borders);
    pw_array_free(&defects->non_manifold);
    pw_array_free(&defects->flipped);
}
