// Merges what another program has done to a glTF mesh into the exact geometry that was saved beside it.
#pragma once
#include "formats/gltf/materials.h"

typedef struct PwEditedMesh {
    PwItem item, record; // The glTF mesh, and the saved geometry's record if the file still has it.
    PwPartPieces pieces; // What the glTF mesh holds; at least one.
    PwVec3 shift;        // Where its node puts it in the object.
    uint32_t saved;      // The exact geometry's index in the model, or PW_NONE.
    PwMaterial material; // The object's, as it was saved,
    float crease_angle;  // and so is this.
    bool lost_details;   // Set if the result lacks something that only the exact geometry had.
} PwEditedMesh;

// The index in the model of the result: the saved geometry if nothing has changed; a copy with the new positions,
// normals, uvs and colours if the elements are the same; else the piece, or PW_NONE if there are several.
uint32_t pw_merge_edited_mesh(PwEditedMesh *mesh);
