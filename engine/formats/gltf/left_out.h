// Says what a glTF file holds that a model has no place for.
#pragma once
#include "formats/gltf/scene.h"

// One warning for each kind of thing. Call it once the scene's nodes are in the model.
void pw_gltf_warn_of_left_out(const PwGltfScene *scene);
