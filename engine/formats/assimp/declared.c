// What a file says about its scene as a whole, and what it has that a model has no place for.
#include "formats/assimp/convert.h"

#include <assimp/material.h>

static double number_in(const struct aiMetadata *metadata, const char *key, double usual) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0 || !entry->mData) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return usual;
}

void pw_assimp_read_frame(PwModel *model, const struct aiScene *scene) {
    double centimeters = number_in(scene->mMetaData, "UnitScaleFactor", NAN), meters;
    PwVec3 up;
    if (isnan(centimeters)) {
        // COLLADA. Assimp tells them only by the root's transform, which would convert to metres with Y up.
        const struct aiMatrix4x4 *m = &scene->mRootNode->mTransformation;
        up = pw_vec3(m->b1, m->b2, m->b3);
        meters = pw_length(up);
    } else {
        double axis = number_in(scene->mMetaData, "UpAxis", 1), sign = number_in(scene->mMetaData, "UpAxisSign", 1);
        up = pw_scale(pw_vec3(axis == 0, axis == 1, axis == 2), sign);
        meters = centimeters / 100;
    }
    if (meters > 0 && isfinite(meters)) model->meters_per_unit = meters;
    for (int i = 0; i < 3; i++)
        if (up.v[i] != 0 && up.v[(i + 1) % 3] == 0 && up.v[(i + 2) % 3] == 0) model->up.v[i] = copysign(1, up.v[i]);
}

static const char *map_name(unsigned type, unsigned index) {
    switch (type) {
    case aiTextureType_DIFFUSE: return index ? "layered textures" : NULL;
    case aiTextureType_SPECULAR: return "specular maps";
    case aiTextureType_AMBIENT:
    case aiTextureType_LIGHTMAP: return "ambient maps";
    case aiTextureType_EMISSIVE: return "emissive maps";
    case aiTextureType_HEIGHT: return "bump maps";
    case aiTextureType_NORMALS: return "normal maps";
    case aiTextureType_SHININESS: return "shininess maps";
    case aiTextureType_OPACITY: return "opacity maps";
    case aiTextureType_DISPLACEMENT: return "displacement maps";
    case aiTextureType_REFLECTION: return "reflection maps";
    default: return "physically based maps";
    }
}

// Whether the property starts with `count` numbers that are not the usual ones.
static bool differs(const struct aiMaterialProperty *property, const ai_real *usual, size_t count) {
    ai_real value;
    for (size_t i = 0; i < count && (i + 1) * sizeof value <= property->mDataLength; i++) {
        memcpy(&value, property->mData + i * sizeof value, sizeof value);
        if (value != usual[i]) return true;
    }
    return false;
}

// NULL if it is read, or makes little difference to how the model looks.
static const char *left_out_name(const struct aiMaterialProperty *property) {
    const char *key = property->mKey.data;
    if (strcmp(key, _AI_MATKEY_TEXTURE_BASE) == 0) return map_name(property->mSemantic, property->mIndex);
    if (strcmp(key, "$clr.emissive") == 0 && differs(property, (const ai_real[3]){0}, 3)) return "emissive colours";
    bool moves_texture = strcmp(key, _AI_MATKEY_UVTRANSFORM_BASE) == 0 &&
                         property->mSemantic == aiTextureType_DIFFUSE &&
                         differs(property, (const ai_real[]){0, 0, 1, 1, 0}, 5);
    return moves_texture ? "texture transforms" : NULL;
}

void pw_assimp_name_left_out(PwReader *reader, const struct aiScene *scene) {
    PwNameList names = {0};
    if (scene->mNumAnimations) pw_name_list_add_text(&names, "animations");
    if (scene->mNumCameras) pw_name_list_add_text(&names, "cameras");
    if (scene->mNumLights) pw_name_list_add_text(&names, "lights");
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        if (mesh->mNumBones) pw_name_list_add_text(&names, "skins");
        if (mesh->mNumAnimMeshes) pw_name_list_add_text(&names, "morph targets");
        if (mesh->mTextureCoords[1]) pw_name_list_add_text(&names, "further sets of uvs");
        if (mesh->mColors[1]) pw_name_list_add_text(&names, "further sets of vertex colours");
    }
    for (unsigned i = 0; i < scene->mNumMaterials; i++) {
        for (unsigned k = 0; k < scene->mMaterials[i]->mNumProperties; k++) {
            const char *name = left_out_name(scene->mMaterials[i]->mProperties[k]);
            if (name) pw_name_list_add_text(&names, name);
        }
    }
    pw_reader_leave_out(reader, "some features", &names);
}
