// A glTF file's JSON and buffers, and checked access to them.
//
// A getter that meets a wrong value records a failure and gives its fallback, so a caller reads a whole item and then
// asks pw_gltf_ok once. Once the document is open, several threads may use it.
#pragma once
#include "formats/gltf/glb.h"
#include "formats/json.h"
#include "formats/read/reader.h"

// A range of a file or of memory.
typedef struct PwGltfBytes {
    const PwSource *source;
    uint64_t offset, size;
} PwGltfBytes;

typedef struct PwGltfBuffer {
    PwGltfBytes bytes;
    PwSource own; // Unless the bytes are the GLB's.
} PwGltfBuffer;

typedef struct PwGltf {
    PwReader *reader;
    json_t *root;
    json_t *lists[PW_GLTF_LIST_COUNT];
    PwGltfBuffer *buffers;
    _Atomic int64_t budget; // Bytes that may still be unpacked. Many meshes can name the same few bytes of a file.
} PwGltf;

// A JSON value, NULL where it is absent, and the entry of a top-level list that it lies in, for errors to name.
typedef struct PwItem {
    PwGltf *gltf;
    json_t *json;
    PwGltfList list; // PW_GLTF_LIST_COUNT outside them.
    uint32_t index;
} PwItem;

// Close it whatever happens.
bool pw_gltf_open(PwGltf *gltf, PwReader *reader);
void pw_gltf_close(PwGltf *gltf);
bool pw_gltf_supports(const char *extension);

static inline bool pw_gltf_ok(const PwGltf *gltf) { return !gltf->reader->source.failure->failed; }
static inline uint32_t pw_gltf_count(const PwGltf *gltf, PwGltfList list) {
    return (uint32_t)json_array_size(gltf->lists[list]);
}
static inline PwItem pw_gltf_root(PwGltf *gltf) { return (PwItem){gltf, gltf->root, PW_GLTF_LIST_COUNT, 0}; }
static inline PwItem pw_gltf_item(PwGltf *gltf, PwGltfList list, uint32_t index) {
    return (PwItem){gltf, json_array_get(gltf->lists[list], index), list, index};
}

// Another value in the same place.
static inline PwItem pw_item_with(PwItem item, json_t *json) {
    return (PwItem){item.gltf, json, item.list, item.index};
}
// With a NULL key, which all the getters take, it is the item itself.
PwItem pw_item_get(PwItem item, const char *key);
PwItem pw_item_extension(PwItem item, const char *name);
// A member that must be an array, if it is there. An absent array has no elements.
PwItem pw_item_array(PwItem item, const char *key);
static inline size_t pw_item_length(PwItem array) { return json_array_size(array.json); }
static inline PwItem pw_item_at(PwItem array, size_t index) {
    return pw_item_with(array, json_array_get(array.json, index));
}

bool pw_item_fail(PwItem item, const char *format, ...) PW_PRINTF(2);
#define PW_REQUIRED UINT64_MAX // As a fallback.
// Up to 2^32 - 1.
uint32_t pw_item_count(PwItem item, const char *key, uint64_t fallback);
// Leaves `out` as it is, and returns false, unless the array is there.
bool pw_item_numbers(PwItem item, const char *key, double *out, int count);
double pw_item_number(PwItem item, const char *key, double fallback);
bool pw_item_flag(PwItem item, const char *key);
const char *pw_item_string(PwItem item, const char *key);
// The entry of `list` that an index refers to. The second form requires it.
PwItem pw_item_follow(PwItem item, const char *key, PwGltfList list);
PwItem pw_item_require(PwItem item, const char *key, PwGltfList list);

// Takes `bytes` from the budget, and fails when that is spent.
bool pw_item_spend(PwItem item, uint64_t bytes);
// Zeroed memory from the budget, or NULL.
void *pw_item_alloc(PwItem item, size_t count, size_t size);

// buffers.c: `binary` is a GLB's own chunk, with no source if there is none.
bool pw_gltf_open_buffers(PwGltf *gltf, PwGltfBytes binary);
bool pw_gltf_view(PwItem view, PwGltfBytes *out);
// The contents of a data: URI, to free(); or NULL with a failure recorded.
char *pw_gltf_decode_uri(PwItem item, const char *uri, size_t *size);
bool pw_gltf_is_data_uri(const char *uri);
