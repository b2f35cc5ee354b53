// glTF has no text, so other programs are shown a label as a rectangle for each glyph, textured from an atlas.
#pragma once
#include "formats/gltf/builder.h"
#include "formats/model.h"

// Starts zeroed.
typedef struct PwGlbLabels {
    PwAtlas atlas;
    PwGlyphs glyphs;
    bool full; // Some glyphs found no room in the atlas.
} PwGlbLabels;

// The label's rectangles in window points, around its anchor in the XY plane: a new reference, or NULL if it is blank.
PwGeometry *pw_glb_label_geometry(PwGlbLabels *labels, const PwModelLabel *label);
// The atlas in white, as RGBA pixels to free(), PW_ATLAS_SIDE each way.
uint8_t *pw_glb_label_pixels(const PwGlbLabels *labels);
void pw_glb_free_labels(PwGlbLabels *labels);
