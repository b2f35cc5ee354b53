// What a saved scene shows to other programs. The writer writes this, and the reader compares a file with it to find
// what another program has changed.
#pragma once
#include "formats/model.h"

// The material that other programs are shown, with PW_ALPHA_AUTO still unresolved. Where the geometry has face colours,
// the caller moves its colour into the vertices and writes white.
PwMaterial pw_shown_material(PwMaterial material, const PwGeometry *geometry);

// A vertex's COLOR_0, in linear light. `face` and `value`, an index into the mesh's colours, may be PW_NONE.
void pw_shown_color(const PwMeshData *data, uint32_t face, uint32_t value, PwRgba tint, float out[4]);

// glTF has no sizes in window points, so such things are given the size that they have when the whole model fills a
// window. Returns the model's units in one point, and sets each node's transform to the model's space as it is shown,
// and what its scale is multiplied by for that.
double pw_shown_sizes(const PwModel *model, PwTransform *worlds, PwVec3 *factors);
