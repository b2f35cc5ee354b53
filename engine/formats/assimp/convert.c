// Loads Assimp, has it read the file with no post-processing, and makes a model of its scene.
// This runs in a process that ends right afterwards, so nothing of Assimp's is released.
#include "formats/assimp/convert.h"

#include "formats/assimp/exchange.h"
#include "platform/os/child.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>

#define FUNCTIONS(X)                                                                                                   \
    X(aiCreatePropertyStore)                                                                                           \
    X(aiSetImportPropertyInteger)                                                                                      \
    X(aiImportFileFromMemoryWithProperties)                                                                            \
    X(aiGetErrorString)                                                                                                \
    X(aiGetMaterialColor)                                                                                              \
    X(aiGetMaterialFloatArray)                                                                                         \
    X(aiGetMaterialString)

#define DECLARE(name) __typeof__(name) *(name);
typedef struct Converter {
    FUNCTIONS(DECLARE)
    PwReader *reader;
    const struct aiScene *scene;
    PwFileMaterial *materials;
    struct aiString *material_names;
    uint32_t *embedded;              // For each of the file's own textures, the model's image + 1.
    PwInterner mesh_lists;           // Each list of meshes that a node shows,
    PW_ARRAY(PwPartPieces) geometry; // and what it became.
} Converter;

static bool load_library(Converter *c) {
    PwError err;
    bool ok = true;
#define LOAD(name) ok = ok && (*(void **)&c->name = pw_child_symbol(PW_ASSIMP_LIBRARY, #name, &err));
    FUNCTIONS(LOAD)
    return ok || pw_source_fail(&c->reader->source, "this format needs the Assimp library: %s", err.message);
}

// From memory and by its ending, which keeps Assimp to the two importers that open no other file.
static bool import(Converter *c, const char *ending) {
    const PwSource *source = &c->reader->source;
    if (source->size > INT32_MAX) return pw_source_fail(source, "files of this format are read up to 2 GB");
    char *bytes = pw_source_load(source, 0, source->size);
    if (!bytes) return false;
    struct aiPropertyStore *options = c->aiCreatePropertyStore();
    c->aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    c->aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    c->aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    c->scene = c->aiImportFileFromMemoryWithProperties(bytes, (unsigned)source->size, 0, ending, options);
    free(bytes);
    return (c->scene && c->scene->mRootNode) ||
           pw_source_fail(source, "the file is cut off or corrupt: %s", c->aiGetErrorString());
}

static const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') name--;
    return name;
}

// A texture inside the file is named "*INDEX", or by the name that it had outside.
static uint32_t request_texture(Converter *c, const char *name) {
    const PwWrap wrap[2] = {0};
    for (unsigned i = 0; i < c->scene->mNumTextures; i++) {
        const struct aiTexture *texture = c->scene->mTextures[i];
        bool named = name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                                    : !strcmp(file_name(name), file_name(texture->mFilename.data));
        if (!named || texture->mHeight) continue;
        if (!c->embedded[i])
            c->embedded[i] = 1 + pw_reader_image_bytes(c->reader, name, pw_copy(texture->pcData, texture->mWidth, 1),
                                                       texture->mWidth, wrap);
        return c->embedded[i] - 1;
    }
    return pw_reader_image_file(c->reader, c->reader->source.path, name, wrap);
}

static void read_material(Converter *c, unsigned index) {
    const struct aiMaterial *source = c->scene->mMaterials[index];
    struct aiString *name = &c->material_names[index], texture;
    struct aiColor4D color = {1, 1, 1, 1};
    ai_real opacity = 1;
    PwMaterial material = pw_material_default();
    c->aiGetMaterialString(source, AI_MATKEY_NAME, name);
    c->aiGetMaterialFloatArray(source, AI_MATKEY_OPACITY, &opacity, NULL);
    material.colored = strcmp(name->data, AI_DEFAULT_MATERIAL_NAME) != 0 &&
                       c->aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS;
    double alpha = opacity * color.a > 0 ? opacity * color.a : 1;
    if (material.colored) material.color = pw_color_unpack(pw_rgba_of(color.r, color.g, color.b, alpha, 1));
    if (c->aiGetMaterialString(source, AI_MATKEY_TEXTURE_DIFFUSE(0), &texture) == aiReturn_SUCCESS)
        material.image = request_texture(c, texture.data);
    if (material.image != PW_NONE)
        material.color = (PwColor){1, 1, 1, material.color.a}; // In these formats a texture replaces the colour.
    c->materials[index] = (PwFileMaterial){name->length ? name->data : NULL, material};
}

static bool find_pieces(Converter *c, const struct aiNode *node, PwPartPieces *pieces) {
    if (!node->mNumMeshes) return true;
    uint32_t number = pw_intern(&c->mesh_lists, node->mMeshes, node->mNumMeshes * sizeof *node->mMeshes);
    if (number == PW_NONE) return pw_source_fail_memory(&c->reader->source);
    if (number == c->geometry.count) {
        pw_assimp_read_meshes(c->reader, c->scene, node, c->materials, pieces);
        pw_reader_keep_pieces(c->reader, pieces);
        pw_array_push(&c->geometry, *pieces);
    }
    *pieces = c->geometry.items[number];
    return !c->reader->source.failure->failed;
}

// The root is Assimp's own. Its transform would convert the file's units and axes, which are kept.
static bool add_node(Converter *c, const struct aiNode *node, uint32_t parent) {
    struct aiMatrix4x4 m = node->mTransformation;
    PwTransform placement = {{pw_vec3(m.a1, m.a2, m.a3), pw_vec3(m.b1, m.b2, m.b3), pw_vec3(m.c1, m.c2, m.c3)},
                             pw_vec3(m.a4, m.b4, m.c4)};
    PwPartPieces pieces = {0};
    bool root = node == c->scene->mRootNode;
    if (!find_pieces(c, node, &pieces)) return false;
    if (!root || pieces.count) {
        PwModelNode added = pw_model_node(node->mName.length ? node->mName.data : NULL, parent);
        if (!root) pw_model_place_node(&added, &placement);
        parent = pw_reader_add_part(c->reader, added, pieces.items, pieces.count);
        if (parent == PW_NONE) return false;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(c, node->mChildren[i], parent)) return false;
    return true;
}

bool pw_read_with_assimp(PwReader *reader) {
    static Converter c;
    const char *dot = strrchr(reader->source.path, '.');
    c.reader = reader;
    if (!dot || !load_library(&c) || !import(&c, dot + 1)) return false;
    c.materials = pw_alloc(c.scene->mNumMaterials, sizeof *c.materials);
    c.material_names = pw_alloc(c.scene->mNumMaterials, sizeof *c.material_names);
    c.embedded = pw_alloc(c.scene->mNumTextures, sizeof *c.embedded);
    for (unsigned i = 0; i < c.scene->mNumMaterials; i++) read_material(&c, i);
    pw_assimp_read_frame(reader->model, c.scene);
    pw_assimp_name_left_out(reader, c.scene);
    return add_node(&c, c.scene->mRootNode, PW_NONE);
}
