#include "formats/gltf/document.h"

#include "base/scalar.h"
#include "formats/read/lines.h"

const char *const pw_gltf_list_names[] = {"accessors", "bufferViews", "buffers",  "meshes", "nodes",
                                          "scenes",    "materials",   "textures", "images", "samplers"};

static const char *const supported_extensions[] = {
    "KHR_materials_unlit",     "KHR_materials_pbrSpecularGlossiness", "KHR_mesh_quantization", "KHR_texture_transform",
    "EXT_mesh_gpu_instancing",
};

bool pw_gltf_supports(const char *extension) {
    for (size_t i = 0; i < PW_COUNT(supported_extensions); i++)
        if (strcmp(extension, supported_extensions[i]) == 0) return true;
    return false;
}

// Chunks are taken at their stated lengths, so a file that leaves out their padding reads too.
static bool find_chunks(const PwSource *source, PwGltfBytes *json, PwGltfBytes *binary) {
    uint8_t header[PW_GLB_HEADER];
    if (!pw_source_read(source, 0, header, sizeof header)) return false;
    uint32_t version = pw_u32_at(header + 4), size = pw_u32_at(header + 8);
    if (version != 2) return pw_source_fail_byte(source, 4, "GLB version %u is not supported, only 2", version);
    if (size > source->size)
        return pw_source_fail_byte(source, source->size, "the file is cut off: it should have %u bytes", size);
    *json = (PwGltfBytes){0};
    for (uint64_t at = PW_GLB_HEADER; at + PW_GLB_CHUNK_HEADER <= size && !binary->source;) {
        if (!pw_source_read(source, at, header, PW_GLB_CHUNK_HEADER)) return false;
        PwGltfBytes chunk = {source, at + PW_GLB_CHUNK_HEADER, pw_u32_at(header)};
        if (chunk.offset + chunk.size > source->size)
            return pw_source_fail_byte(source, at, "the chunk here is cut off");
        if (pw_u32_at(header + 4) == PW_GLB_JSON && !json->source) *json = chunk;
        if (pw_u32_at(header + 4) == PW_GLB_BIN) *binary = chunk;
        at = chunk.offset + chunk.size;
    }
    return json->source || pw_source_fail_byte(source, PW_GLB_HEADER, "there is no JSON chunk");
}

static bool parse(PwGltf *gltf, PwGltfBytes json) {
    const PwSource *source = json.source;
    char *text = pw_source_load(source, json.offset, json.size);
    if (!text) return false;
    json_error_t error;
    gltf->root = pw_json_parse(text, &error);
    free(text);
    if (gltf->root) return true;
    if (error.line < 0 || json_error_code(&error) == json_error_out_of_memory) return pw_source_fail_memory(source);
    if (json_error_code(&error) == json_error_stack_overflow)
        return pw_source_fail(source, "the JSON is nested over %d deep", JSON_PARSER_MAX_DEPTH);
    return (json.offset ? pw_source_fail_byte : pw_source_fail_line)(
        source, json.offset + (uint64_t)error.position, "the JSON is cut off or not valid: %s", error.text);
}

static bool check_version(PwItem root) {
    const char *version = pw_item_string(pw_item_get(root, "asset"), "version");
    if (!version) return pw_item_fail(root, "it is not a glTF file: there is no asset.version");
    if (version[0] != '2') return pw_item_fail(root, "glTF version %.20s is not supported, only 2", version);
    PwItem required = pw_item_array(root, "extensionsRequired");
    for (size_t i = 0; i < pw_item_length(required); i++) {
        const char *name = pw_item_string(pw_item_at(required, i), NULL);
        if (name && !pw_gltf_supports(name))
            return pw_item_fail(root, "it requires the extension %.80s, which is not supported", name);
    }
    return pw_gltf_ok(root.gltf);
}

bool pw_gltf_open(PwGltf *gltf, PwReader *reader) {
    const PwSource *source = &reader->source;
    *gltf = (PwGltf){.reader = reader};
    PwGltfBytes json = {source, 0, source->size}, binary = {0};
    uint8_t magic[4] = {0};
    if (!pw_source_read(source, 0, magic, PW_MIN(source->size, sizeof magic))) return false;
    if (pw_u32_at(magic) == PW_GLB_MAGIC ? !find_chunks(source, &json, &binary) : pw_text_start(source) < 0)
        return false;
    if (!parse(gltf, json) || !check_version(pw_gltf_root(gltf))) return false;
    for (int list = 0; list < PW_GLTF_LIST_COUNT; list++)
        gltf->lists[list] = pw_item_array(pw_gltf_root(gltf), pw_gltf_list_names[list]).json;
    return pw_gltf_open_buffers(gltf, binary);
}

void pw_gltf_close(PwGltf *gltf) {
    for (size_t i = 0; gltf->buffers && i < pw_gltf_count(gltf, PW_GLTF_BUFFERS); i++) {
        pw_source_close(&gltf->buffers[i].own);
        free((void *)gltf->buffers[i].own.bytes);
    }
    free(gltf->buffers);
    json_decref(gltf->root);
}
