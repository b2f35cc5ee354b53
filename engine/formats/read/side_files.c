// The files that a model depends on, and the images among them.
#include "formats/read/reader.h"
#include "platform/os/jobs.h"

#include <ctype.h>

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

uint32_t pw_reader_masked_image(PwReader *reader, const char *owner, const char *name, const char *mask,
                                const PwWrap wrap[2]) {
    char *path = name ? pw_side_path(owner, name) : NULL, *mask_path = mask ? pw_side_path(owner, mask) : NULL;
    uint32_t key[] = {pw_intern_text(&reader->image_paths, path ? path : ""),
                      pw_intern_text(&reader->image_paths, mask_path ? mask_path : ""), wrap[0], wrap[1]};
    uint32_t file = key[0] == PW_NONE || key[1] == PW_NONE ? PW_NONE : pw_intern(&reader->image_files, key, sizeof key);
    if (file == reader->image_of_file.count) {
        uint32_t image = pw_reader_image_bytes(reader, path ? pw_reader_depend(reader, path) : "", NULL, 0, wrap);
        if (mask_path) reader->images.items[image].mask = pw_reader_depend(reader, mask_path);
        pw_array_push(&reader->image_of_file, image);
    } else {
        free(path);
        free(mask_path);
    }
    return file == PW_NONE ? PW_NONE : reader->image_of_file.items[file];
}

uint32_t pw_reader_image_file(PwReader *reader, const char *owner, const char *name, const PwWrap wrap[2]) {
    return pw_reader_masked_image(reader, owner, name, NULL, wrap);
}

typedef struct Decoding {
    PwReader *reader;
    char **problems;
    _Atomic uint64_t pixels;
} Decoding;

static PwImage *decode_file(const PwReader *reader, const char *path, PwFailure *failure) {
    PwSource file = {.path = path, .progress = reader->source.progress, .failure = failure};
    char *bytes = pw_source_open(&file) ? pw_source_load(&file, 0, file.size) : NULL;
    pw_source_close(&file);
    PwImage *image = bytes ? pw_image_decode(bytes, file.size, path, &failure->error) : NULL;
    free(bytes);
    return image;
}

// An image whose mask cannot be read comes without it, and with the failure.
static PwImage *decode(const PwReader *reader, const PwImageRequest *request, PwFailure *failure) {
    PwImage *image = request->bytes ? pw_image_decode(request->bytes, request->size, request->name, &failure->error)
                     : request->mask && !*request->name ? pw_image_white()
                                                        : decode_file(reader, request->name, failure);
    if (!image) return NULL;
    memcpy(image->wrap, request->wrap, sizeof image->wrap);
    PwImage *mask = request->mask ? decode_file(reader, request->mask, failure) : NULL;
    if (mask && !pw_image_apply_mask(image, mask)) pw_fail(&failure->error, "%s: not enough memory", request->mask);
    pw_release(mask);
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
        if (*failure.error.message)
            decoding->problems[i] = pw_text_copy(failure.error.message, strlen(failure.error.message));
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
