// What the simplifiers take and give: a copy of a part of a geometry, and its levels of detail.
#pragma once
#include "geometry/geometry.h"

#define PW_LEVELS 4 // At most, for one patch.

// What a level of detail is for, and so what it has to keep.
typedef struct PwLodRequest {
    PwElementKind kind; // Triangles or segments.
    float crease_angle;
    bool textured; // The uvs show.
    bool by_data;  // It is coloured by numbers on its source's vertices or faces, which may be anything.
    float axes[3]; // For segments: how long each axis is drawn, as a share of the longest.
} PwLodRequest;

// Triangles have their normals, uvs and colours by corner. Segments are given by their vertices alone, two for each.
typedef struct PwPatch {
    PwMeshData data;
    uint32_t *source_vertices, *source_faces;
} PwPatch;

// `elements` is NULL for the first `count`.
PwPatch pw_patch_copy(const PwGeometry *source, const PwLodRequest *request, const uint32_t *elements, uint32_t count);
void pw_patch_free(PwPatch *patch);

// Finest first; NULL after the last.
typedef struct PwLevels {
    PwGeometry *geometries[PW_LEVELS];
    float errors[PW_LEVELS]; // How far each strays from the patch, in its shape or in where its colours lie.
} PwLevels;

// Takes over `level`, whose lines or faces are filled in, and makes it ready to draw.
PwGeometry *pw_level_new(PwPatch *level, const PwLodRequest *request);
void pw_levels_free(PwLevels *levels);

// A colour's channels from 0 to 1, as they are stored. Equal steps in them look about equally large.
static inline float pw_channel_of(PwRgba color, int channel) { return (float)(color >> 8 * channel & 255) / 255; }
