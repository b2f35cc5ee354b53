// A GLB file in the making: its JSON, and the list of memory that will become its binary chunk.
#pragma once
#include "formats/gltf/glb.h"
#include "formats/write/json.h"

#include "base/error.h"

typedef struct PwGlbSegment {
    const void *bytes;
    size_t size;
} PwGlbSegment;

// Starts zeroed.
typedef struct PwGlb {
    PwBytes root; // The top-level members that are not in `lists`, from the end of the checksum on.
    PwBytes lists[PW_GLTF_LIST_COUNT]; // Their entries, of which the last is still open.
    uint32_t counts[PW_GLTF_LIST_COUNT];
    PW_ARRAY(PwGlbSegment) segments;
    PW_ARRAY(void *) owned;
    uint64_t size;
    bool exhausted; // Memory ran out, so pw_glb_finish will fail.
} PwGlb;

// Writes the file, and frees the builder.
bool pw_glb_finish(PwGlb *glb, FILE *file, PwError *err);

// Starts an object in a top-level list, and returns where its members go until the next one. `index` may be NULL.
PwBytes *pw_glb_add(PwGlb *glb, PwGltfList list, uint32_t *index);
// Zeroed memory that lasts until the file is written, or NULL.
void *pw_glb_alloc(PwGlb *glb, size_t count, size_t size);
// A buffer view of bytes that last until the file is written. `target` may be 0.
uint32_t pw_glb_view(PwGlb *glb, const void *bytes, size_t size, int target);
