// A GLB file in the making: its JSON, and the list of memory that will become its binary chunk.
#pragma once
#include "formats/gltf/document.h"

#include <stdio.h>

typedef struct PwGlbSegment {
    const void *bytes;
    size_t size;
} PwGlbSegment;

typedef struct PwGlb {
    PwJsonArena arena;
    cJSON *root, *lists[PW_GLTF_LIST_COUNT], *newest_view;
    uint32_t counts[PW_GLTF_LIST_COUNT];
    PW_ARRAY(PwGlbSegment) segments;
    PW_ARRAY(void *) owned;
    uint64_t size;
} PwGlb;

// cJSON allocates in the builder's arena from one to the other.
void pw_glb_begin(PwGlb *glb);
bool pw_glb_finish(PwGlb *glb, FILE *file, PwError *err);

// Appends an empty object to a top-level list. `index` may be NULL.
cJSON *pw_glb_add(PwGlb *glb, PwGltfList list, uint32_t *index);
// Zeroed memory that lasts until the file is written, or NULL, which makes pw_glb_finish fail.
void *pw_glb_alloc(PwGlb *glb, size_t count, size_t size);
// A buffer view of bytes that last until the file is written. `target` may be 0.
uint32_t pw_glb_view(PwGlb *glb, const void *bytes, size_t size, int target);
// States the stride of the newest view, which lets several accessors share it.
void pw_glb_set_stride(PwGlb *glb, size_t stride);

// The keys must outlast the builder.
void pw_json_set(cJSON *object, const char *key, cJSON *value);
void pw_json_set_count(cJSON *object, const char *key, uint64_t count);
void pw_json_set_floats(cJSON *object, const char *key, const float *values, int count);
void pw_json_set_doubles(cJSON *object, const char *key, const double *values, int count);
cJSON *pw_json_add_object(cJSON *object, const char *key);
// Appends to the array under `key`, which is made when it is first needed: glTF allows no empty ones.
void pw_json_append(cJSON *object, const char *key, cJSON *value);

// write_geometry.c

// The buffer views that hold a geometry's own positions and face indices, or PW_NONE.
typedef struct PwGlbSavedViews {
    uint32_t positions, indices;
} PwGlbSavedViews;

// The record from which the geometry loads back exactly.
cJSON *pw_glb_save_geometry(PwGlb *glb, const PwGeometry *geometry, PwGlbSavedViews *views);
// The primitives, with no material, that show it in other programs. Where it has face colours, the other faces get
// `color`. NULL if there is nothing to show.
cJSON *pw_glb_show_geometry(PwGlb *glb, const PwGeometry *geometry, PwGlbSavedViews views, PwColor color);
