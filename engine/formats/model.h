// A model as a file holds it: a tree of named nodes that show shared geometry. Plain data, tied to no scene or thread.
#pragma once
#include "base/array.h"
#include "formats/image.h"
#include "geometry/geometry.h"
#include "geometry/pose.h"
#include "text/text.h"

#define PW_MAX_MODEL_NODES (1U << 22)
#define PW_MAX_MODEL_DEPTH 10000U
#define PW_MAX_MODEL_PIXELS (1U << 30)
#define PW_MAX_MODEL_TRIANGLES (1ULL << 32) // Over all nodes, so that instancing cannot multiply without end.

#define PW_PLAIN_RGBA 0xFFD1CCCCU // The grey of an object that has no colour.
#define PW_FILE_ROUNDING 1e-5     // The relative error of a transform that a file has in floats or in six digits.
#define PW_CUTOFF_STEPS 0x1p24F   // Makes an alpha cutoff a whole number, for a key.

// The part of a file's material that Pickwire can show.
typedef struct PwMaterial {
    PwColor color;  // White unless `colored`.
    uint32_t image; // An index into the model's images, or PW_NONE.
    PwAlphaMode alpha;
    float alpha_cutoff;
    bool colored, unlit, one_sided, clockwise;
} PwMaterial;

typedef struct PwModelLabel {
    PwText text;   // Borrowed. Its length is 0 if there is no label.
    uint8_t align; // Column (left, centre, right) + 3 * row (top, middle, bottom) of the box at the node's origin.
} PwModelLabel;

typedef struct PwModelNode {
    char *name;                // May be NULL.
    char *extras;              // JSON text that the file attaches to the node, or NULL.
    uint32_t parent, geometry; // Indices, or PW_NONE. A parent comes before its children.
    uint32_t depth;            // Set by pw_model_add_node.
    PwPose pose;
    PwMaterial material;
    // The rest is for writers.
    bool hidden, in_screen; // Other programs are not shown these.
    bool fixed_size;        // Its scale is in window points.
    float crease_angle;
    PwModelLabel label;
} PwModelNode;

typedef PW_ARRAY(char *) PwStrings;
typedef PW_ARRAY(double) PwTimes;

// A zeroed model is empty. It owns its strings and one reference to each geometry and image.
typedef struct PwModel {
    PW_ARRAY(PwModelNode) nodes;
    PW_ARRAY(PwGeometry *) geometries;
    PW_ARRAY(PwImage *) images;
    PwStrings side_files; // The materials, buffers and images that were looked for, found or not.
    PwStrings warnings;   // What was left out.
    char *tables;         // Of a saved scene: the JSON list of the tables that its objects' data share, or NULL.
    PwTimes times;        // Of a time series: those of its steps, ascending. The model is one of the steps.
    uint64_t triangles;
    // What the file or its format declares, or zero. Coordinates are never converted by either.
    double meters_per_unit;
    PwVec3 up;   // One of the six axis directions.
    bool edited; // Of a saved scene: another program may have changed it since.
    bool saved;  // It is a saved scene: the nodes' extras are their objects' properties.
    bool rooted; // Node 0 is the only top node, and stands for the model as a whole.
} PwModel;

void pw_model_free(PwModel *model);
void pw_strings_free(PwStrings *strings);

PwMaterial pw_material_default(void);
// A vertex or corner colour under a material's colour.
PwRgba pw_material_tint(const PwMaterial *material, PwRgba color);
static inline PwRgba pw_material_rgba(const PwMaterial *material) {
    return material->colored ? pw_color_pack(material->color) : PW_PLAIN_RGBA;
}

// The mode that the engine chooses for PW_ALPHA_AUTO.
PwAlphaMode pw_model_auto_alpha(const PwModel *model, const PwGeometry *geometry, const PwMaterial *material);

// An empty node at its parent's origin.
PwModelNode pw_model_node(const char *name, uint32_t parent);
void pw_model_place_node(PwModelNode *node, const PwTransform *placement);

// Appends a node, with copies of its strings. Fails at the limits above.
bool pw_model_add_node(PwModel *model, PwModelNode node, PwError *err);

// The transform from each node to the model's space, to free().
PwTransform *pw_model_transforms(const PwModel *model);

// A copy of the first `length` bytes as a C string, to free().
char *pw_text_copy(const char *chars, size_t length);
