// The files that a model mentions: where they are, and the images among them.
#include "base/parallel.h"
#include "formats/read/reader.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <uv.h>

static char *join(const char *folder, size_t length, const char *name) {
    size_t size = length + strlen(name) + 1;
    char *path = pw_alloc(size, 1);
    snprintf(path, size, "%.*s%s", (int)length, folder, name);
    return path;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

static bool exists(const char *path) {
    uv_fs_t request;
    int result = uv_fs_access(NULL, &request, path, 0, NULL);
    uv_fs_req_cleanup(&request);
    return result == 0;
}

// Whether the file is there, once the letter case of its name, which this rewrites, is put right.
static bool find(char *path) {
    if (exists(path)) return true;
    char *name = path + folder_length(path), *folder = join(path, folder_length(path), ".");
    uv_fs_t request;
    uv_dirent_t entry;
    bool found = false, listed = uv_fs_scandir(NULL, &request, folder, 0, NULL) >= 0;
    while (listed && !found && uv_fs_scandir_next(&request, &entry) == 0) {
        found = strcasecmp(entry.name, name) == 0;
        if (found) memcpy(name, entry.name, strlen(name) + 1);
    }
    uv_fs_req_cleanup(&request);
    free(folder);
    return found;
}

char *pw_side_path(const char *owner, const char *name) {
    while (name[0] == '.' && (name[1] == '/' || name[1] == '\\')) name += 2;
    size_t folder = name[0] == '/' ? 0 : folder_length(owner);
    char *path = join(owner, folder, name);
    for (char *c = path + folder; *c; c++)
        if (*c == '\\') *c = '/';
    if (find(path)) return path;
    char *beside = join(owner, folder_length(owner), path + folder_length(path));
    bool moved = strcmp(beside, path) != 0 && find(beside);
    free(moved ? path : beside);
    return moved ? beside : path;
}

char *pw_unescape(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        bool escape = in[0] == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        long byte = escape ? strtol((const char[]){in[1], in[2], 0}, NULL, 16) : 0;
        *out++ = byte ? (char)byte : *in;
        if (byte) in += 2;
    }
    *out = 0;
    return text;
}

const char *pw_reader_depend(PwReader *reader, char *path) {
    pw_array_push(&reader->model->side_files, path);
    return path;
}

uint32_t pw_reader_image_bytes(PwReader *reader, const char *name, char *bytes, size_t size, const PwWrap wrap[2]) {
    PwImageRequest request = {.name = pw_text_copy(name, strlen(name)), .size = size, .wrap = {wrap[0], wrap[1]}};
    request.bytes = bytes;
    pw_array_push(&reader->images, request);
    return (uint32_t)reader->images.count - 1;
}

uint32_t pw_reader_image_file(PwReader *reader, const char *owner, const char *name, const PwWrap wrap[2]) {
    char *path = pw_side_path(owner, name);
    char *key = join((const char[]){(char)('0' + wrap[0]), (char)('0' + wrap[1])}, 2, path);
    uint32_t file = pw_intern_text(&reader->image_files, key);
    free(key);
    if (file == reader->image_of_file.count)
        pw_array_push(&reader->image_of_file,
                      pw_reader_image_bytes(reader, pw_reader_depend(reader, path), NULL, 0, wrap));
    else
        free(path);
    return file == PW_NONE ? PW_NONE : reader->image_of_file.items[file];
}

typedef struct Decoding {
    PwReader *reader;
    char **problems;
    _Atomic uint64_t pixels;
} Decoding;

static PwImage *decode(const PwReader *reader, PwImageRequest *request, PwFailure *failure) {
    if (!request->bytes) {
        PwSource file = {.path = request->name, .progress = reader->source.progress, .failure = failure};
        if (pw_source_open(&file)) request->bytes = pw_source_load(&file, 0, file.size);
        request->size = file.size;
        pw_source_close(&file);
        if (!request->bytes) return NULL;
    }
    PwImage *image = pw_image_decode(request->bytes, request->size, request->name, &failure->error);
    if (image) memcpy(image->wrap, request->wrap, sizeof image->wrap);
    return image;
}

static void decode_range(void *context, size_t begin, size_t end) {
    Decoding *decoding = context;
    PwReader *reader = decoding->reader;
    for (size_t i = begin; i < end && !reader->source.progress->cancelled; i++) {
        PwFailure failure = {0};
        PwImageRequest *request = &reader->images.items[i];
        PwImage *image = decoding->pixels < PW_MAX_MODEL_PIXELS ? decode(reader, request, &failure) : NULL;
        if (image) decoding->pixels += (uint64_t)image->width * (uint64_t)image->height;
        if (!image && !*failure.error.message)
            pw_fail(&failure.error, "the model's images have over %u pixels in all", PW_MAX_MODEL_PIXELS);
        reader->model->images.items[i] = image;
        free(request->bytes);
        request->bytes = NULL;
        if (!image) decoding->problems[i] = pw_text_copy(failure.error.message, strlen(failure.error.message));
    }
}

void pw_reader_load_images(PwReader *reader) {
    size_t count = reader->images.count;
    for (size_t i = 0; i < count; i++) pw_array_push(&reader->model->images, NULL);
    Decoding decoding = {.reader = reader, .problems = pw_alloc(count, sizeof(char *))};
    pw_parallel_for(count, 1, decode_range, &decoding);
    for (size_t i = 0; i < count; i++) {
        if (decoding.problems[i]) pw_reader_warn(reader, "a texture is left out: %s", decoding.problems[i]);
        free(decoding.problems[i]);
    }
    free(decoding.problems);
}
