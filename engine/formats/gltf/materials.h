// glTF materials and textures, as far as a PwMaterial can hold them.
#pragma once
#include "formats/gltf/document.h"
#include "formats/read/parts.h"

// Which texture coordinates a material's image uses, and how they are moved first.
typedef struct PwUvMapping {
    uint32_t set;
    bool transformed;
    double rows[2][3];
} PwUvMapping;

// Starts zeroed.
typedef struct PwGltfMaterials {
    PwFileMaterial *materials; // Both by the material's index.
    PwUvMapping *mappings;
    PwInterner textures; // Each pair of an image and its wrapping,
    PwIndices images;    // and its index in the model.
} PwGltfMaterials;

bool pw_gltf_read_materials(PwGltf *gltf, PwGltfMaterials *out);
void pw_gltf_free_materials(PwGltfMaterials *materials);
// Turns glTF's colour factor and cutoff into Pickwire's. glTF includes the factor's alpha in the cutoff test,
// or ignores it, whereas an object's alpha always fades what shows of it.
PwMaterial pw_gltf_fold_alpha(PwMaterial material);
// The index in the model of a texture's image, or PW_NONE.
uint32_t pw_gltf_texture_image(PwGltfMaterials *materials, PwItem texture);
