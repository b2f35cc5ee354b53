#include "formats/gltf/builder.h"

#include "formats/gltf/glb.h"

static size_t padding(uint64_t size) { return (size_t)(-size & 3); }

void pw_glb_begin(PwGlb *glb) {
    *glb = (PwGlb){0};
    pw_json_use(&glb->arena);
    glb->root = cJSON_CreateObject();
}

cJSON *pw_glb_add(PwGlb *glb, PwGltfList list, uint32_t *index) {
    if (!glb->lists[list]) glb->lists[list] = cJSON_AddArrayToObject(glb->root, pw_gltf_list_names[list]);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(glb->lists[list], entry);
    if (index) *index = glb->counts[list];
    glb->counts[list]++;
    return entry;
}

void *pw_glb_alloc(PwGlb *glb, size_t count, size_t size) {
    void *memory = pw_try_alloc(count, size);
    glb->arena.exhausted |= !memory;
    pw_array_push(&glb->owned, memory);
    return memory;
}

uint32_t pw_glb_view(PwGlb *glb, const void *bytes, size_t size, int target) {
    uint32_t index;
    cJSON *view = glb->newest_view = pw_glb_add(glb, PW_GLTF_VIEWS, &index);
    pw_json_set_count(view, "buffer", 0);
    pw_json_set_count(view, "byteOffset", glb->size);
    pw_json_set_count(view, "byteLength", size);
    if (target) pw_json_set_count(view, "target", (uint64_t)target);
    pw_array_push(&glb->segments, (PwGlbSegment){bytes, size});
    glb->size += size + padding(size);
    return index;
}

void pw_glb_set_stride(PwGlb *glb, size_t stride) { pw_json_set_count(glb->newest_view, "byteStride", stride); }

static void write_chunks(const PwGlb *glb, FILE *file, const char *json, uint32_t json_size, uint32_t total) {
    uint32_t head[] = {PW_GLB_MAGIC, 2, total, json_size, PW_GLB_JSON},
             binary_head[] = {(uint32_t)glb->size, PW_GLB_BIN};
    fwrite(head, sizeof head, 1, file);
    fputs(json, file);
    fwrite("   ", 1, padding(strlen(json)), file);
    if (glb->size) fwrite(binary_head, sizeof binary_head, 1, file);
    for (size_t i = 0; i < glb->segments.count; i++) {
        fwrite(glb->segments.items[i].bytes, 1, glb->segments.items[i].size, file);
        fwrite("\0\0\0", 1, padding(glb->segments.items[i].size), file);
    }
}

bool pw_glb_finish(PwGlb *glb, FILE *file, PwError *err) {
    if (glb->size) pw_json_set_count(pw_glb_add(glb, PW_GLTF_BUFFERS, NULL), "byteLength", glb->size);
    pw_json_use(NULL);
    char *json = glb->arena.exhausted ? NULL : cJSON_PrintUnformatted(glb->root);
    uint64_t json_size = json ? strlen(json) + padding(strlen(json)) : 0;
    uint64_t total =
        PW_GLB_HEADER + PW_GLB_CHUNK_HEADER + json_size + (glb->size ? PW_GLB_CHUNK_HEADER + glb->size : 0);
    bool ok = json && total < UINT32_MAX;
    if (ok)
        write_chunks(glb, file, json, (uint32_t)json_size, (uint32_t)total);
    else
        pw_fail(err, json ? "a GLB file holds 4 GB at most" : "not enough memory to write it");
    free(json);
    for (size_t i = 0; i < glb->owned.count; i++) free(glb->owned.items[i]);
    free(glb->owned.items);
    free(glb->segments.items);
    pw_json_free(&glb->arena);
    return ok;
}

void pw_json_set(cJSON *object, const char *key, cJSON *value) { cJSON_AddItemToObjectCS(object, key, value); }

void pw_json_set_count(cJSON *object, const char *key, uint64_t count) {
    pw_json_set(object, key, pw_json_number((double)count, false));
}

void pw_json_set_floats(cJSON *object, const char *key, const float *values, int count) {
    for (int i = 0; i < count; i++) pw_json_append(object, key, pw_json_number(values[i], true));
}

void pw_json_set_doubles(cJSON *object, const char *key, const double *values, int count) {
    for (int i = 0; i < count; i++) pw_json_append(object, key, pw_json_number(values[i], false));
}

cJSON *pw_json_add_object(cJSON *object, const char *key) {
    cJSON *child = cJSON_CreateObject();
    pw_json_set(object, key, child);
    return child;
}

void pw_json_append(cJSON *object, const char *key, cJSON *value) {
    cJSON *array = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!array) pw_json_set(object, key, array = cJSON_CreateArray());
    cJSON_AddItemToArray(array, value);
}
