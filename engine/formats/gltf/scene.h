// The scene of a glTF file while it is being read: which nodes it has, and their meshes and materials.
#pragma once
#include "formats/gltf/materials.h"

// A node of the scene, listed after its parent.
typedef struct PwGltfVisit {
    uint32_t node;
    uint32_t parent; // A position in the list of visits, or PW_NONE.
    uint32_t added;  // Its index in the model.
} PwGltfVisit;

typedef struct PwGltfScene {
    PwGltf *gltf;
    PwGltfMaterials materials;
    PW_ARRAY(PwGltfVisit) visits;
    bool *visited, *mesh_used; // By their indices in the file,
    PwPartPieces *meshes;      // and so are these.
} PwGltfScene;

// Lists the nodes, and reads the meshes and materials. Close it whatever happens.
bool pw_gltf_open_scene(PwGltfScene *scene, PwGltf *gltf);
void pw_gltf_close_scene(PwGltfScene *scene);

// The node's name, parent and pose. Its parent has been added.
PwModelNode pw_gltf_node(const PwGltfScene *scene, const PwGltfVisit *visit);
// Adds `node` to the model, with whatever mesh and instances the file gives it, and sets visit->added.
void pw_gltf_add_node(PwGltfScene *scene, PwGltfVisit *visit, PwModelNode node);
