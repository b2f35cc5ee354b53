// Reads a saved scene that another program may have changed.
#pragma once
#include "formats/gltf/scene.h"

// Whether the file or any of its nodes has Pickwire's extras.
bool pw_gltf_was_saved(PwGltf *gltf);
// Adds the scene's nodes to the model.
bool pw_read_edited(PwGltfScene *scene);
