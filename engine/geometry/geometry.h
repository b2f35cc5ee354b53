// Mesh data together with what is derived from it. The derived parts are built when they are first needed.
#pragma once
#include "base/shared.h"
#include "geometry/mesh_data.h"

typedef struct PwGeometry {
    PwShared shared;
    PwMeshData data;
    uint32_t triangle_count;
    uint32_t version; // Goes up with every edit; 0 means it is still as it was made.
} PwGeometry;

// Takes over `data`, which must pass pw_mesh_data_check, and zeroes it. Safe on any thread.
PwGeometry *pw_geometry_new(PwMeshData *data);

// The three corners (positions in data.faces.indices) of a triangle. A face's triangles follow each other.
void pw_geometry_triangle(const PwGeometry *geometry, uint32_t triangle, uint32_t corners[3]);
