// Where a glTF file's binary data lies: in the GLB, in a data: URI or in a file beside it.
#include "formats/gltf/document.h"
#include "formats/read/base64.h"
#include "platform/os/file.h"
#include "platform/os/folder.h"

#include <strings.h>

enum { BASE_BUDGET = 64 << 20, BUDGET_FOR_A_BYTE = 64, MOST_OPEN_FILES = 16 };

bool pw_gltf_is_data_uri(const char *uri) { return strncasecmp(uri, "data:", 5) == 0; }

char *pw_gltf_decode_uri(PwItem item, const char *uri, size_t *size) {
    const char *text = strstr(uri, ";base64,");
    size_t room = text ? strlen(text) / 4 * 3 : 0;
    char *bytes = text ? pw_source_alloc(&item.gltf->reader->source, room, 1) : NULL;
    text = bytes ? text + 8 : "?";
    *size = pw_base64_decode(&(PwBase64){0}, &text, bytes, room);
    if (!*text) return bytes;
    pw_item_fail(item, "its data URI is not valid base64");
    free(bytes);
    return NULL;
}

static bool has_buffer_ending(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && (!strcasecmp(ending, ".bin") || !strcasecmp(ending, ".glbin") || !strcasecmp(ending, ".glbuf"));
}

// A hostile model could name a private file as its buffer, whose bytes would then leave in a saved scene as vertices.
// So a buffer must have a buffer's ending and lie in the model's folder, once links are followed.
static bool check_buffer_path(PwItem item, const char *path) {
    char inside[PW_PATH_SIZE], file[PW_PATH_SIZE];
    if (!pw_path_resolve(path, file)) return pw_item_fail(item, "%s: %s", path, pw_file_cause());
    char *folder = pw_side_path(item.gltf->reader->source.path, ".");
    size_t length = pw_path_resolve(folder, inside) ? strlen(inside) : 0;
    free(folder);
    bool allowed =
        length && strncmp(file, inside, length) == 0 && (length == 1 || file[length] == '/') && has_buffer_ending(file);
    return allowed || pw_item_fail(item, "%s: a buffer must be a .bin file in the model's folder, or below it", path);
}

static bool open_file(PwItem item, const char *uri, PwSource *file) {
    PwReader *reader = item.gltf->reader;
    char *name = pw_unescape(pw_text_copy(uri, strlen(uri)));
    file->path = pw_reader_depend(reader, pw_side_path(reader->source.path, name));
    free(name);
    if (!check_buffer_path(item, file->path) || !pw_source_open(file)) return false;
    if (item.index < MOST_OPEN_FILES) return true;
    char *bytes = pw_source_load(file, 0, file->size);
    pw_source_close(file);
    file->bytes = (uint8_t *)bytes;
    return bytes != NULL;
}

// A file adds to the unpacking budget only once, however many buffers name it.
static bool open_buffer(PwItem item, PwGltfBytes binary, PwGltfBuffer *buffer, PwInterner *seen) {
    const PwSource *model = &item.gltf->reader->source;
    const char *uri = pw_item_string(item, "uri");
    uint32_t size = pw_item_count(item, "byteLength", PW_REQUIRED), known = seen->count;
    buffer->own = (PwSource){.path = model->path, .progress = model->progress, .failure = model->failure};
    if (!uri && (item.index || !binary.source)) return true; // A placeholder for compressed data; views of it fail.
    if (uri && pw_gltf_is_data_uri(uri)) {
        size_t decoded = 0;
        buffer->own.bytes = (uint8_t *)pw_gltf_decode_uri(item, uri, &decoded);
        buffer->own.size = decoded;
    } else if (uri && open_file(item, uri, &buffer->own)) {
        PwFileStamp stamp = pw_file_stamp(buffer->own.path);
        if (pw_intern(seen, &stamp, sizeof stamp) == known)
            item.gltf->budget += BUDGET_FOR_A_BYTE * (int64_t)buffer->own.size;
        pw_item_spend(item, buffer->own.size);
    }
    buffer->bytes = uri ? (PwGltfBytes){&buffer->own, 0, buffer->own.size} : binary;
    if (buffer->bytes.size < size)
        pw_item_fail(item, "%s is cut off: it has %llu of %u bytes",
                     buffer->own.path == model->path ? "it" : buffer->own.path, (unsigned long long)buffer->bytes.size,
                     size);
    return pw_gltf_ok(item.gltf);
}

bool pw_gltf_open_buffers(PwGltf *gltf, PwGltfBytes binary) {
    const PwSource *source = &gltf->reader->source;
    uint32_t count = pw_gltf_count(gltf, PW_GLTF_BUFFERS);
    gltf->budget = BASE_BUDGET + BUDGET_FOR_A_BYTE * (int64_t)source->size;
    gltf->buffers = pw_source_alloc(source, count, sizeof *gltf->buffers);
    PwInterner seen = {.key_size = sizeof(PwFileStamp)};
    for (uint32_t i = 0; i < count && pw_gltf_ok(gltf); i++)
        open_buffer(pw_gltf_item(gltf, PW_GLTF_BUFFERS, i), binary, &gltf->buffers[i], &seen);
    pw_interner_free(&seen);
    return pw_gltf_ok(gltf);
}

bool pw_gltf_view(PwItem view, PwGltfBytes *out) {
    *out = (PwGltfBytes){0};
    PwItem buffer = pw_item_require(view, "buffer", PW_GLTF_BUFFERS);
    uint64_t offset = pw_item_count(view, "byteOffset", 0), size = pw_item_count(view, "byteLength", PW_REQUIRED);
    if (!buffer.json || !pw_gltf_ok(view.gltf)) return false;
    PwGltfBytes whole = view.gltf->buffers[buffer.index].bytes;
    if (!whole.source) return pw_item_fail(buffer, "it has no data");
    if (offset + size > whole.size) return pw_item_fail(view, "it reaches past the end of its buffer");
    *out = (PwGltfBytes){whole.source, whole.offset + offset, size};
    return true;
}
