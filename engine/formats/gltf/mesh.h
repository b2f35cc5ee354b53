// A glTF mesh: its primitives joined in order, so that faces and vertices are numbered through the whole mesh.
#pragma once
#include "formats/gltf/materials.h"

// Several threads may call it at once.
bool pw_gltf_read_mesh(PwItem mesh, const PwGltfMaterials *materials, PwPartPieces *pieces);
