// What the steps of turning an Assimp scene into a model share.
#pragma once
#include "formats/read/parts.h"

#include <assimp/scene.h>

// The pieces of one node's meshes, which Assimp has split by material and often into separate corners. They are joined
// and welded again, so that faces have neighbours.
bool pw_assimp_read_meshes(const PwReader *reader, const struct aiScene *scene, const struct aiNode *node,
                           const PwFileMaterial *materials, PwPartPieces *pieces);

// Sets the model's unit and up axis.
void pw_assimp_read_frame(PwModel *model, const struct aiScene *scene);
void pw_assimp_name_left_out(PwReader *reader, const struct aiScene *scene);
