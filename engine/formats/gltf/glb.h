// glTF's top-level lists and enumerations and the numbers of the GLB container, which reading and writing share.
#pragma once

typedef enum PwGltfList {
    PW_GLTF_ACCESSORS,
    PW_GLTF_VIEWS,
    PW_GLTF_BUFFERS,
    PW_GLTF_MESHES,
    PW_GLTF_NODES,
    PW_GLTF_SCENES,
    PW_GLTF_MATERIALS,
    PW_GLTF_TEXTURES,
    PW_GLTF_IMAGES,
    PW_GLTF_SAMPLERS,
    PW_GLTF_LIST_COUNT,
} PwGltfList;

extern const char *const pw_gltf_list_names[PW_GLTF_LIST_COUNT];

enum {
    PW_GLB_MAGIC = 0x46546C67,
    PW_GLB_JSON = 0x4E4F534A,
    PW_GLB_BIN = 0x004E4942,
    PW_GLB_HEADER = 12,
    PW_GLB_CHUNK_HEADER = 8,
};

enum { PW_GL_BYTE = 5120, PW_GL_UNSIGNED_SHORT = 5123, PW_GL_INT, PW_GL_UNSIGNED_INT, PW_GL_FLOAT };
enum { PW_GL_NEAREST = 9728, PW_GL_REPEAT = 10497, PW_GL_CLAMP_TO_EDGE = 33071, PW_GL_MIRRORED_REPEAT = 33648 };
enum { PW_GL_ARRAY_BUFFER = 34962, PW_GL_ELEMENT_ARRAY_BUFFER };
enum { PW_GL_POINTS, PW_GL_LINES, PW_GL_LINE_LOOP, PW_GL_LINE_STRIP, PW_GL_TRIANGLES, PW_GL_STRIP, PW_GL_FAN };
