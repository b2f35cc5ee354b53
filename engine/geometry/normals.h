// The normals that faces are shaded with: smooth across an edge unless it is a crease.
#pragma once
#include "geometry/geometry.h"

#define PW_NORMALS_REMEMBERED 256

// Remembers what it has worked out for nearby corners, so use one for a group of neighbours, on one thread.
typedef struct PwNormals {
    const PwGeometry *geometry;
    float crease_cosine, smooth_cosine;
    bool flat;
    struct PwKnownNormal {
        uint32_t owner;
        float direction[3], weight; // For a vertex, a weight of 0 means that a crease may run through it.
    } faces[PW_NORMALS_REMEMBERED], vertices[PW_NORMALS_REMEMBERED];
} PwNormals;

// The cosine below which two faces make a crease. An angle of exactly `degrees` is none.
float pw_crease_cosine(float degrees);

// Builds what pw_corner_normal reads. For one geometry on one thread only.
void pw_normals_prepare(PwGeometry *geometry, float crease_angle);
void pw_normals_init(PwNormals *normals, const PwGeometry *geometry, float crease_angle);
// Of any length, on the side from which the face is counter-clockwise. The mesh's own normals are used where it has
// them, unless the crease angle is 0.
void pw_corner_normal(PwNormals *normals, uint32_t face, uint32_t corner, float normal[3]);
