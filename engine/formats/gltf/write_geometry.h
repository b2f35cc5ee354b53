// A geometry in a GLB file: once exactly, for Pickwire, and once as primitives, sharing the bytes that both can use.
#pragma once
#include "formats/gltf/builder.h"
#include "geometry/geometry.h"

// The buffer views that hold a geometry's own positions and face indices, or PW_NONE.
typedef struct PwGlbSavedViews {
    uint32_t positions, indices;
} PwGlbSavedViews;

// Its accessors, or PW_NONE.
typedef struct PwGlbPrimitive {
    uint32_t mode, indices, positions, normals, uvs, colors;
    const PwFields *fields;
    const uint32_t *data; // For each of those.
} PwGlbPrimitive;

// Faces and then lines, one of the two, or points.
typedef struct PwGlbShape {
    uint32_t count;
    PwGlbPrimitive primitives[2];
} PwGlbShape;

// Adds to `out` the record from which the geometry loads back exactly.
PwGlbSavedViews pw_glb_save_geometry(PwGlb *glb, const PwGeometry *geometry, PwBytes *out);
// What shows it in other programs. Where it has face colours, the other faces get `color`.
PwGlbShape pw_glb_show_geometry(PwGlb *glb, PwGeometry *geometry, PwGlbSavedViews views, PwColor color,
                                float crease_angle);
void pw_glb_put_primitive(PwBytes *out, const PwGlbPrimitive *primitive, uint32_t material);
