// Mesh data together with what is derived from it. The derived parts are built when they are first needed.
#pragma once
#include "base/shared.h"
#include "geometry/bvh.h"
#include "geometry/mesh_data.h"

// What a mesh is drawn as. Each kind is numbered from 0; a point is a vertex.
typedef enum PwElementKind { PW_TRIANGLES, PW_SEGMENTS, PW_POINTS, PW_ELEMENT_KINDS } PwElementKind;

// A piece of a polyline. `before` is the vertex ahead of `from`, or `from` itself at an open end.
typedef struct PwSegment {
    uint32_t from, to, before;
} PwSegment;

typedef struct PwGeometry {
    PwShared shared;
    PwMeshData data;
    struct PwGeometry *lender; // If set, it owns the arrays of `data`, and the triangles and segments cut from them.
    uint32_t triangle_count, segment_count;
    uint32_t version;                // Goes up with every edit; 0 means it is still as it was made.
    PwBoxF bounds;                   // Of data.positions. Edits to a large mesh only ever widen it.
    float radius;                    // No vertex is further from the centre of the bounds. INFINITY for a large mesh.
    double moved_at, animated_until; // By the clock: when all its vertices last moved, and until when more is expected.
    bool hides_backs;                // closed.h
    bool translucent;                // Some vertex or face colour is.
    bool colored_by_face;            // It was made with a colour on every face, so those are its paint and not marks.

    // For polygons; all NULL when every face is a triangle. A face's triangles follow each other.
    uint32_t (*triangle_corners)[3];
    uint32_t *triangle_faces;
    float (*face_normals)[3];
    PwSegment *segments;
    bool numbered; // Its meshlets carry the rows of their vertices and faces, for shaders that read named data.
    bool claimed;  // Listed for a worker thread to build something in, so that no second one is.

    // In a level of detail that is coloured by data, and else NULL: the vertex and the face of the full geometry that
    // each of its own stands for.
    uint32_t *source_vertices, *source_faces;

    size_t promised;                               // The headroom that is kept for what follows.
    struct PwClusters *clusters[PW_ELEMENT_KINDS]; // clusters.h
    struct PwCloud *cloud;                         // cloud/cloud.h
    PwIndexLists vertex_faces, vertex_segments;    // topology.h
    struct PwVertexNormals *vertex_normals;        // normals.h
    uint32_t (*opposites)[3];                      // topology.h
    bool opposites_by_position;                    // Some of them are neighbours only because their vertices coincide.
    struct PwPlanes *planes;                       // planes.h
    PwShared *gpu;                                 // The renderer's data; released with the geometry.
    PwShared *simplified;                          // simplify.h; dropped by an edit.
} PwGeometry;

// Takes over `data`, which must pass pw_mesh_data_check, and zeroes it. Safe on any thread.
PwGeometry *pw_geometry_new(PwMeshData *data);

// A geometry that differs from `lender` only in its named data, and borrows the rest. It is for writing, not for edits.
PwGeometry *pw_geometry_with_fields(PwGeometry *lender, PwFields *fields);

// Brings all that is derived up to date after every vertex has moved. What depends only on the topology is kept.
void pw_geometry_refit(PwGeometry *geometry, const PwBoxF *bounds);
// Cuts a polygon afresh after its vertices have moved. True if its triangles now have other corners.
bool pw_geometry_cut_face(PwGeometry *geometry, uint32_t face);
// The box of `count` points. False unless every coordinate is a number well within PW_MAX_COORDINATE.
bool pw_find_bounds(const float *numbers, uint32_t count, PwBoxF *bounds);
// Up to here, finding the exact bounds and radius again costs less than an edit itself.
#define PW_FEW_VERTICES 1024
void pw_geometry_fit_bounds(PwGeometry *geometry);

// The three corners (positions in data.faces.indices) of a triangle.
static inline void pw_geometry_triangle(const PwGeometry *geometry, uint32_t triangle, uint32_t corners[3]) {
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = geometry->triangle_corners ? geometry->triangle_corners[triangle][k] : 3 * triangle + k;
}

static inline uint32_t pw_geometry_face_of(const PwGeometry *geometry, uint32_t triangle) {
    return geometry->triangle_faces ? geometry->triangle_faces[triangle] : triangle;
}

// `face` may be one past the last.
static inline uint32_t pw_geometry_first_triangle(const PwGeometry *geometry, uint32_t face) {
    return pw_lists_start(&geometry->data.faces, face) - 2 * face;
}

static inline uint32_t pw_geometry_count(const PwGeometry *geometry, PwElementKind kind) {
    if (kind == PW_TRIANGLES) return geometry->triangle_count;
    return kind == PW_SEGMENTS ? geometry->segment_count : geometry->data.vertex_count;
}

static inline bool pw_geometry_is_cloud(const PwGeometry *geometry) {
    return !geometry->triangle_count && !geometry->segment_count;
}

// An element's vertices. A segment repeats its second one, and a point its only one.
static inline void pw_geometry_vertices(const PwGeometry *geometry, PwElementKind kind, uint32_t element,
                                        uint32_t vertices[3]) {
    if (kind == PW_TRIANGLES) {
        pw_geometry_triangle(geometry, element, vertices);
        for (int k = 0; k < 3; k++) vertices[k] = geometry->data.faces.indices[vertices[k]];
    } else {
        vertices[0] = kind == PW_SEGMENTS ? geometry->segments[element].from : element;
        vertices[1] = vertices[2] = kind == PW_SEGMENTS ? geometry->segments[element].to : element;
    }
}

// A triangle's corners in doubles. Returns its normal, as long as twice its area.
static inline PwVec3 pw_geometry_corners(const PwGeometry *geometry, uint32_t triangle, PwVec3 corners[3]) {
    uint32_t vertices[3];
    pw_geometry_vertices(geometry, PW_TRIANGLES, triangle, vertices);
    for (int k = 0; k < 3; k++) corners[k] = pw_vec3_of(geometry->data.positions[vertices[k]]);
    return pw_cross(pw_sub(corners[1], corners[0]), pw_sub(corners[2], corners[0]));
}

static inline bool pw_same_position(const PwGeometry *geometry, uint32_t a, uint32_t b) {
    const float *p = geometry->data.positions[a], *q = geometry->data.positions[b];
    return p[0] == q[0] && p[1] == q[1] && p[2] == q[2];
}

// Whether any of these triangles has a face colour. `triangles` is NULL for the first `count`.
bool pw_geometry_has_face_colors(const PwGeometry *geometry, const uint32_t *triangles, uint32_t count);

// Bit k is set if the side from corner k to the next is an edge of the polygon, and not a diagonal.
unsigned pw_geometry_real_edges(const PwGeometry *geometry, uint32_t triangle);

// The normal of a counter-clockwise triangle, as long as twice its area.
static inline void pw_triangle_normal(const float a[3], const float b[3], const float c[3], float normal[3]) {
    float u[3] = {b[0] - a[0], b[1] - a[1], b[2] - a[2]}, v[3] = {c[0] - a[0], c[1] - a[1], c[2] - a[2]};
    normal[0] = u[1] * v[2] - u[2] * v[1];
    normal[1] = u[2] * v[0] - u[0] * v[2];
    normal[2] = u[0] * v[1] - u[1] * v[0];
}

// The same for a face.
static inline void pw_geometry_face_normal(const PwGeometry *geometry, uint32_t face, float normal[3]) {
    if (geometry->face_normals) {
        for (int i = 0; i < 3; i++) normal[i] = geometry->face_normals[face][i];
        return;
    }
    const uint32_t *v = &geometry->data.faces.indices[3 * (size_t)face];
    float(*p)[3] = geometry->data.positions;
    pw_triangle_normal(p[v[0]], p[v[1]], p[v[2]], normal);
}

// The axis along which the mesh has no extent at all, Z for choice; -1 if there is none.
static inline int pw_geometry_flat_axis(const PwGeometry *geometry) {
    int axis = 2;
    while (axis >= 0 && geometry->bounds.min[axis] != geometry->bounds.max[axis]) axis--;
    return axis;
}
