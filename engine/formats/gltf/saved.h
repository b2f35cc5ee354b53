// Saved scenes: GLB files whose extras hold, exactly, what glTF would round or has no place for. docs/saving.md
// describes them. Every later release must read every version, so change this format only by adding to it.
#pragma once
#include "formats/gltf/document.h"

#define PW_SAVED_VERSION 1
#define PW_SAVED_GENERATOR "Pickwire"
#define PW_SAVED_KEY "pickwire"

// One of a mesh's arrays, saved as a buffer view of its bytes.
typedef struct PwSavedArray {
    const char *name;
    void *field; // The pointer in the PwMeshData.
    size_t count, size;
} PwSavedArray;

enum { PW_SAVED_POSITIONS, PW_SAVED_FACE_INDICES, PW_SAVED_ARRAY_COUNT = 12 };

// The counts and flags of `data` must be set; its arrays need not be.
void pw_saved_arrays(PwMeshData *data, uint32_t corners, uint32_t line_corners, PwSavedArray out[PW_SAVED_ARRAY_COUNT]);

// The file's record, which is absent unless it is a saved scene. A program that rewrites the file moves the buffer
// views but keeps the extras; it also signs as the generator, and the file is then read as plain glTF.
PwItem pw_saved_record(PwGltf *gltf);
bool pw_read_saved(PwItem record);
