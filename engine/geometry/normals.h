// The normals that faces are shaded with: smooth across an edge unless it is a crease.
#pragma once
#include "geometry/geometry.h"

#define PW_FACES_REMEMBERED 256
#define PW_VERTICES_REMEMBERED 128
#define PW_FAN 8 // Faces around a vertex that are done together.

// Octahedral, 16 bits a coordinate.
typedef uint32_t PwPackedNormal;

// For one thread and one group of neighbouring faces, whose normals it remembers.
typedef struct PwNormals {
    const PwGeometry *geometry;
    float crease_cosine;
    int smooth_spread; // Below 0 when shading is flat.
    uint32_t owners[PW_FACES_REMEMBERED];
    struct PwFaceNormal {
        float direction[3], weight;
    } faces[PW_FACES_REMEMBERED];
    uint32_t vertices[PW_VERTICES_REMEMBERED];
    PwPackedNormal fans[PW_VERTICES_REMEMBERED][PW_FAN]; // In the order of each vertex's faces.
} PwNormals;

// The cosine below which two faces make a crease. An angle of exactly `degrees` is none.
float pw_crease_cosine(float degrees);

// Builds what pw_corner_normal reads. For one geometry on one thread only.
void pw_normals_prepare(PwGeometry *geometry, float crease_angle);
bool pw_normals_are_prepared(const PwGeometry *geometry, float crease_angle);
// Gives a new geometry one normal for each vertex, whatever the crease angle.
void pw_normals_adopt(PwGeometry *geometry, const PwPackedNormal *normals);
// Notes that a face at this vertex has turned.
void pw_normals_forget(PwGeometry *geometry, uint32_t vertex);

void pw_normals_init(PwNormals *normals, const PwGeometry *geometry, float crease_angle);
// On the side from which the face is counter-clockwise. The mesh's own normals are used where it has them, unless the
// crease angle is 0.
PwPackedNormal pw_corner_normal(PwNormals *normals, uint32_t face, uint32_t corner);
// A normal for each vertex, if the mesh has been prepared and has neither creases nor normals of its own; or NULL.
const PwPackedNormal *pw_smooth_normals(const PwGeometry *geometry, float crease_angle);
// The normals of so many triangles' faces, for flat shading. It needs no preparation.
void pw_flat_normals(const PwGeometry *geometry, const uint32_t *triangles, uint32_t count, PwPackedNormal *out);
// Of any length.
void pw_unpack_normal(PwPackedNormal packed, float normal[3]);
