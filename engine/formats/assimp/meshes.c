#include "formats/assimp/convert.h"

typedef struct Joined {
    const PwSource *source;
    PwWhole whole;
    PwInterner vertices;
    PwListBuilder faces, lines;
} Joined;

static bool allocate_corners(Joined *joined, const struct aiScene *scene, const struct aiNode *node) {
    PwMeshData *data = &joined->whole.data;
    size_t corners = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes) return pw_source_fail(joined->source, "a node's mesh is not there");
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        for (unsigned face = 0; face < mesh->mNumFaces; face++) corners += mesh->mFaces[face].mNumIndices;
        data->normals_by_corner |= mesh->mNormals != NULL;
        data->uvs_by_corner |= mesh->mTextureCoords[0] != NULL;
        data->colors_by_corner |= mesh->mColors[0] != NULL;
    }
    if (data->normals_by_corner) data->normals = pw_source_alloc(joined->source, corners, sizeof *data->normals);
    if (data->uvs_by_corner) data->uvs = pw_source_alloc(joined->source, corners, sizeof *data->uvs);
    if (data->colors_by_corner) data->colors = pw_source_alloc(joined->source, corners, sizeof *data->colors);
    return !joined->source->failure->failed;
}

static void copy_corner(PwMeshData *data, size_t corner, const struct aiMesh *mesh, unsigned i) {
    if (mesh->mNormals) {
        struct aiVector3D n = mesh->mNormals[i];
        memcpy(data->normals[corner], (float[]){pw_tame(n.x), pw_tame(n.y), pw_tame(n.z)}, sizeof *data->normals);
    }
    if (mesh->mTextureCoords[0]) {
        struct aiVector3D uv = mesh->mTextureCoords[0][i];
        memcpy(data->uvs[corner], (float[]){pw_tame(uv.x), pw_tame(uv.y)}, sizeof *data->uvs);
    }
    struct aiColor4D c = mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
    if (data->colors) data->colors[corner] = pw_rgba_of(c.r, c.g, c.b, c.a, 1);
}

static bool add_element(Joined *joined, const struct aiMesh *mesh, const struct aiFace *face, uint32_t material) {
    const PwSource *source = joined->source;
    uint32_t size = face->mNumIndices, point = 0;
    PwRangeKind kind = size == 1 ? PW_RANGE_POINTS : size == 2 ? PW_RANGE_LINES : PW_RANGE_FACES;
    PwListBuilder *lists = kind == PW_RANGE_FACES ? &joined->faces : &joined->lines;
    size_t first_corner = lists->indices.count;
    uint32_t *entries = kind == PW_RANGE_POINTS ? &point : pw_lists_append(source, lists, size);
    for (uint32_t k = 0; entries && k < size; k++) {
        if (face->mIndices[k] >= mesh->mNumVertices)
            return pw_source_fail(source, "mesh '%.80s' uses vertex %u, but has only %u", mesh->mName.data,
                                  face->mIndices[k] + 1, mesh->mNumVertices);
        struct aiVector3D p = mesh->mVertices[face->mIndices[k]];
        entries[k] = pw_intern_point(&joined->vertices, pw_vec3(p.x, p.y, p.z));
        if (entries[k] == PW_NONE) return pw_source_fail_memory(source);
        if (kind == PW_RANGE_FACES) copy_corner(&joined->whole.data, first_corner + k, mesh, face->mIndices[k]);
    }
    if (!entries || (kind == PW_RANGE_POINTS && !pw_source_push(source, &joined->whole.points, point))) return false;
    uint32_t end = kind == PW_RANGE_POINTS ? (uint32_t)joined->whole.points.count : lists->count;
    return pw_whole_add_range(source, &joined->whole, (PwElementRange){kind, end - 1, end, 0, material});
}

bool pw_assimp_read_meshes(const PwReader *reader, const struct aiScene *scene, const struct aiNode *node,
                           const PwFileMaterial *materials, PwPartPieces *pieces) {
    Joined joined = {.source = &reader->source, .whole.materials = materials, .vertices.key_size = sizeof(PwVec3)};
    bool ok = allocate_corners(&joined, scene, node);
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        uint32_t material = mesh->mMaterialIndex < scene->mNumMaterials ? mesh->mMaterialIndex : PW_NONE;
        for (unsigned face = 0; ok && face < mesh->mNumFaces; face++)
            ok = !mesh->mFaces[face].mNumIndices || add_element(&joined, mesh, &mesh->mFaces[face], material);
    }
    PwMeshData *data = &joined.whole.data;
    data->faces = pw_lists_take(&joined.faces);
    data->lines = pw_lists_take(&joined.lines);
    ok = ok && pw_reader_take_vertices(reader, data, pw_interner_take_keys(&joined.vertices), joined.vertices.count) &&
         pw_whole_cut(reader, &joined.whole, pieces);
    pw_whole_free(&joined.whole);
    pw_interner_free(&joined.vertices);
    return ok;
}
