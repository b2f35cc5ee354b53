// All of a mesh's vertex positions as one value, so that they can be replaced, and put back, apart from its topology.
#pragma once
#include "geometry/geometry.h"

typedef struct PwVertices {
    PwShared shared;
    PwMeshData data; // Only the count, the positions and the normals that went with them.
    uint32_t normal_count;
    PwBoxF bounds; // Of data.positions.
} PwVertices;

// From `count` rows of two or three numbers. NULL, with the cause in `err`, if one is not a valid coordinate.
PwVertices *pw_vertices_new(PwScalar type, uint32_t count, size_t width, const void *values, PwError *err);
PwVertices *pw_vertices_copy(const PwVertices *vertices);

static inline size_t pw_vertices_size(const PwVertices *vertices) {
    const PwMeshData *data = &vertices->data;
    return data->vertex_count * (sizeof *data->positions + (data->exact ? sizeof *data->exact : 0)) +
           (data->normals ? vertices->normal_count * sizeof *data->normals : 0);
}

// Exchanges the geometry's vertices for as many others, and refits what was built from them.
void pw_geometry_swap_vertices(PwGeometry *geometry, PwVertices *vertices);
