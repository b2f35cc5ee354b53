#include "formats/gltf/builder.h"

#include "formats/gltf/saved.h"
#include "formats/write/writers.h"

#include <zlib.h>

typedef PW_ARRAY(PwGlbSegment) Segments;

static size_t padding(uint64_t size) { return (size_t)(-size & 3); }

PwBytes *pw_glb_add(PwGlb *glb, PwGltfList list, uint32_t *index) {
    pw_put_text(&glb->lists[list], glb->counts[list] ? "},{" : "{");
    if (index) *index = glb->counts[list];
    glb->counts[list]++;
    return &glb->lists[list];
}

void *pw_glb_alloc(PwGlb *glb, size_t count, size_t size) {
    void *memory = pw_try_alloc(count, size);
    glb->exhausted |= !memory;
    pw_array_push(&glb->owned, memory);
    return memory;
}

uint32_t pw_glb_view(PwGlb *glb, const void *bytes, size_t size, int target) {
    uint32_t index;
    PwBytes *view = pw_glb_add(glb, PW_GLTF_VIEWS, &index);
    pw_json_count(view, "buffer", 0);
    pw_json_count(view, "byteOffset", glb->size);
    pw_json_count(view, "byteLength", size);
    if (target) pw_json_count(view, "target", (uint64_t)target);
    pw_array_push(&glb->segments, (PwGlbSegment){bytes, size});
    glb->size += size + padding(size);
    return index;
}

static void add_text(Segments *json, const char *text) { pw_array_push(json, (PwGlbSegment){text, strlen(text)}); }

// The pieces of the JSON that follow the checksum, in order. glTF allows no empty lists.
static void list_json(PwGlb *glb, Segments *json) {
    pw_array_push(json, (PwGlbSegment){glb->root.items, glb->root.count});
    glb->exhausted |= glb->root.exhausted;
    for (int list = 0; list < PW_GLTF_LIST_COUNT; list++) {
        if (!glb->counts[list]) continue;
        add_text(json, ",\"");
        add_text(json, pw_gltf_list_names[list]);
        add_text(json, "\":[");
        pw_array_push(json, (PwGlbSegment){glb->lists[list].items, glb->lists[list].count});
        add_text(json, "}]");
        glb->exhausted |= glb->lists[list].exhausted;
    }
    add_text(json, "}");
}

// `rest` comes with the pieces of the JSON, and gets all that follows them in the file.
static bool write_chunks(const PwGlb *glb, Segments *rest, FILE *file, PwError *err) {
    uint64_t length = strlen(PW_SAVED_OPENING) + PW_SAVED_CHECKSUM_DIGITS;
    for (size_t i = 0; i < rest->count; i++) length += rest->items[i].size;
    uint64_t json_size = length + padding(length), total = PW_GLB_HEADER + PW_GLB_CHUNK_HEADER + json_size +
                                                           (glb->size ? PW_GLB_CHUNK_HEADER + glb->size : 0);
    if (total >= UINT32_MAX) return pw_fail(err, "a GLB file holds 4 GB at most");
    uint32_t binary_header[] = {(uint32_t)glb->size, PW_GLB_BIN};
    pw_array_push(rest, (PwGlbSegment){"   ", padding(length)});
    if (glb->size) pw_array_push(rest, (PwGlbSegment){binary_header, sizeof binary_header});
    for (size_t i = 0; i < glb->segments.count; i++) {
        PwGlbSegment segment = glb->segments.items[i];
        pw_array_push(rest, segment);
        if (padding(segment.size)) pw_array_push(rest, (PwGlbSegment){"\0\0\0", padding(segment.size)});
    }
    uLong checksum = 0;
    for (size_t i = 0; i < rest->count; i++) checksum = crc32_z(checksum, rest->items[i].bytes, rest->items[i].size);
    fwrite((uint32_t[]){PW_GLB_MAGIC, 2, (uint32_t)total, (uint32_t)json_size, PW_GLB_JSON}, sizeof(uint32_t), 5, file);
    fprintf(file, PW_SAVED_OPENING "%08lx", checksum);
    for (size_t i = 0; i < rest->count; i++) fwrite(rest->items[i].bytes, 1, rest->items[i].size, file);
    return true;
}

bool pw_glb_finish(PwGlb *glb, FILE *file, PwError *err) {
    if (glb->size) pw_json_count(pw_glb_add(glb, PW_GLTF_BUFFERS, NULL), "byteLength", glb->size);
    Segments json = {0};
    list_json(glb, &json);
    bool ok = glb->exhausted ? pw_fail_write_memory(err) : write_chunks(glb, &json, file, err);
    free(json.items);
    free(glb->root.items);
    for (int list = 0; list < PW_GLTF_LIST_COUNT; list++) free(glb->lists[list].items);
    for (size_t i = 0; i < glb->owned.count; i++) free(glb->owned.items[i]);
    free(glb->owned.items);
    free(glb->segments.items);
    return ok;
}
