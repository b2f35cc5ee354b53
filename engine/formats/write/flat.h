// A model as one list of vertices and one of faces, in world space, for the formats that have no hierarchy.
//
// Parts that were cut from one file, and still fit together, go back to that file's numbers. Others follow each other.
#pragma once
#include "formats/model.h"

typedef struct PwFlatPart {
    const PwModelNode *node;
    const PwGeometry *geometry;
    const PwMeshData *data;
    PwTransform transform;
    bool reversed;         // Its corners must be written backwards to run counter-clockwise.
    bool blends_corners;   // It has corner colours, and those of some face differ.
    uint32_t first_vertex; // Unless the file's numbers are kept.
} PwFlatPart;

typedef struct PwFlatElement {
    const PwFlatPart *part;
    uint32_t index; // In the part's mesh.
} PwFlatElement;

typedef struct PwFlat {
    PW_ARRAY(PwFlatPart) parts;
    PwFlatElement *vertices, *faces;
    uint32_t vertex_count, face_count;
    bool own_numbers;
    bool is_cloud;      // No part has faces or lines.
    bool needs_doubles; // Floats would round some position.
} PwFlat;

// Free it whatever happens.
bool pw_flatten(PwFlat *flat, const PwModel *model, PwError *err);
// The same, but with only the parts and the counts, and no lists.
bool pw_flatten_parts(PwFlat *flat, const PwModel *model, PwError *err);
void pw_flat_free(PwFlat *flat);

static inline PwVec3 pw_flat_position(PwFlatElement vertex) {
    return pw_transform_point(&vertex.part->transform, pw_mesh_data_vertex(vertex.part->data, vertex.index));
}

static inline PwVec3 pw_flat_normal(const PwFlatPart *part, uint32_t index) {
    return pw_normalize(pw_transform_normal(&part->transform, pw_vec3_of(part->data->normals[index])));
}

// The place in the list of vertices of a part's vertex.
static inline uint32_t pw_flat_vertex(const PwFlat *flat, const PwFlatPart *part, uint32_t index) {
    return flat->own_numbers ? pw_number_of(part->data->vertex_numbers, index) : part->first_vertex + index;
}

// Whether this place in the list of vertices only keeps a number free, for a vertex of the file that was not loaded.
static inline bool pw_flat_is_gap(const PwFlat *flat, uint32_t place) {
    return pw_flat_vertex(flat, flat->vertices[place].part, flat->vertices[place].index) != place;
}

// 0 if it has none of its own.
static inline PwRgba pw_flat_face_color(PwFlatElement face) {
    return face.part->data->face_colors ? face.part->data->face_colors[face.index] : 0;
}

// The corner that is written in place `k` of a face.
static inline uint32_t pw_flat_corner(PwFlatElement face, uint32_t k) {
    const PwIndexLists *faces = &face.part->data->faces;
    return pw_lists_start(faces, face.index) + (face.part->reversed && k ? pw_lists_size(faces, face.index) - k : k);
}
