// Saved scenes: GLB files whose extras hold, exactly, what glTF would round or has no place for. docs/saving.md
// describes them. Every later release must read every version, so change this format only by adding to it.
#pragma once
#include "formats/gltf/materials.h"

#define PW_SAVED_VERSION 2
#define PW_SAVED_GENERATOR "Pickwire"
#define PW_SAVED_KEY "pickwire"
// How the file's JSON starts. Eight hexadecimal digits follow: the CRC-32 of all the file's bytes after them.
#define PW_SAVED_OPENING "{\"asset\":{\"extras\":{\"" PW_SAVED_KEY "\":{\"checksum\":\""
enum { PW_SAVED_CHECKSUM_DIGITS = 8 };

// One of a mesh's arrays, saved as a buffer view of its bytes.
typedef struct PwSavedArray {
    const char *name;
    void *field; // The pointer in the PwMeshData.
    size_t count, size;
} PwSavedArray;

enum { PW_SAVED_POSITIONS, PW_SAVED_FACE_INDICES, PW_SAVED_ARRAY_COUNT = 13 };

// The counts and flags of `data` must be set; its arrays need not be.
void pw_saved_arrays(PwMeshData *data, uint32_t corners, uint32_t line_corners, PwSavedArray out[PW_SAVED_ARRAY_COUNT]);

// The members of a geometry's record that list its named data, and that give its file's counts.
static inline const char *pw_saved_data_key(PwDomain domain) { return domain == PW_FACE ? "faceData" : "vertexData"; }
static inline const char *pw_saved_count_key(PwDomain domain) {
    return domain == PW_FACE ? "fileFaces" : "fileVertices";
}

// Pickwire's extras in a node, and in the file's asset. They are absent from other programs' files.
PwItem pw_saved_record(PwItem node);
PwItem pw_saved_file_record(PwGltf *gltf);

// Fails for a file of a later release.
bool pw_saved_check_version(PwGltf *gltf);
// Whether it is a saved scene whose checksum shows that no other program has changed it.
bool pw_saved_is_untouched(PwGltf *gltf);
// Reads such a file from its extras alone.
bool pw_read_saved(PwGltf *gltf);

// The rest are its steps, which edited.c shares. This one marks the model as saved and adds the exact geometries to it.
// It returns false, with no failure recorded, if the buffer views no longer hold them all.
bool pw_saved_open(PwItem file_record);
// Sets what a node's record has of its pose.
void pw_saved_pose(PwItem record, PwPose *pose);
// With no `materials`, it has no image.
PwMaterial pw_saved_material(PwItem record, PwGltfMaterials *materials);
