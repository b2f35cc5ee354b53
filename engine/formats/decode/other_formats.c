// BMP, TGA, GIF, PSD and PNM. No small library that is kept for untrusted files reads these, so stb_image does, in a
// child process. The child answers with the pixels, or with the text of a problem, and then with a Trailer.
#include "formats/decode/decoders.h"
#include "platform/os/child.h"

#include <stb_image.h>
#include <string.h>

// Enough for the largest image that is allowed.
enum { MOST_SECONDS = 60, MOST_MEGABYTES = 8192 };

typedef struct Trailer {
    int width, height; // Zero after a problem.
} Trailer;

// stb_image makes up zeros past the end of a file. Reading through this shows when it did.
typedef struct Source {
    const char *at, *end;
    const char *buffer; // Where stb_image reads ahead, as it does first. Any other read asks only for what it needs.
    bool overrun;
} Source;

static int source_read(void *context, char *out, int size) {
    Source *source = context;
    int count = (int)PW_MIN(size, source->end - source->at);
    if (!source->buffer) source->buffer = out;
    source->overrun |= count < size && (count == 0 || out != source->buffer);
    memcpy(out, source->at, (size_t)count);
    source->at += count;
    return count;
}

static void source_skip(void *context, int size) {
    Source *source = context;
    source->at += PW_CLAMP(size, 0, source->end - source->at);
}

static int source_ended(void *context) {
    const Source *source = context;
    return source->at == source->end;
}

static bool decode(PwDecoding *decoding) {
    int width = 0, height = 0, channels = 0;
    if (!stbi_info_from_memory(decoding->bytes, (int)decoding->size, &width, &height, &channels))
        return pw_fail(decoding->err,
                       "not a PNG, JPEG, WebP, BMP, TGA, GIF, PSD or PNM image, or its header is damaged");
    int64_t rows = llabs(height); // A BMP that starts at the top gives a negative height.
    if (!pw_decoding_check_length(decoding, width, rows) || !pw_decoding_check_size(decoding, width, rows))
        return false;
    Source source = {.at = (const char *)decoding->bytes, .end = (const char *)decoding->bytes + decoding->size};
    stbi_io_callbacks callbacks = {source_read, source_skip, source_ended};
    PwBitmap *bitmap = &decoding->bitmap;
    bitmap->pixels = stbi_load_from_callbacks(&callbacks, &source, &bitmap->width, &bitmap->height, &channels, 4);
    if (bitmap->pixels && !source.overrun) return true;
    const char *reason = source.overrun ? "it ends early" : stbi_failure_reason();
    return pw_decoding_fail_damaged(decoding, reason ? reason : "no reason given");
}

void pw_answer_with_image(size_t size) {
    FILE *channel = pw_child_begin(MOST_SECONDS, MOST_MEGABYTES);
    uint8_t *bytes = pw_try_alloc(size, 1);
    if (!bytes) _Exit(PW_CHILD_OUT_OF_MEMORY);
    PwError err;
    PwDecoding decoding = {.bytes = bytes, .size = fread(bytes, 1, size, stdin), .err = &err};
    Trailer trailer = {0};
    if (decode(&decoding)) {
        trailer = (Trailer){decoding.bitmap.width, decoding.bitmap.height};
        fwrite(decoding.bitmap.pixels, 4, (size_t)trailer.width * trailer.height, channel);
    } else {
        fputs(err.message, channel);
    }
    fwrite(&trailer, sizeof trailer, 1, channel);
    pw_child_end(channel);
}

// The child has handled a stranger's file, so its answer is checked as that would be.
static bool take_answer(PwDecoding *decoding, PwAnswer *answer) {
    Trailer trailer;
    if (answer->count < sizeof trailer) return pw_decoding_fail_damaged(decoding, "the importer gave no answer");
    answer->count -= sizeof trailer;
    memcpy(&trailer, answer->items + answer->count, sizeof trailer);
    if (!trailer.width)
        return pw_fail(decoding->err, "%.*s", (int)PW_MIN(answer->count, sizeof(PwError)), answer->items);
    if (!pw_decoding_check_size(decoding, trailer.width, trailer.height)) return false;
    if (answer->count != 4 * (size_t)trailer.width * trailer.height)
        return pw_decoding_fail_damaged(decoding, "the importer gave only a part of it");
    pw_array_shrink(answer);
    decoding->bitmap = (PwBitmap){.width = trailer.width, .height = trailer.height, .pixels = (uint8_t *)answer->items};
    answer->items = NULL;
    return true;
}

bool pw_decode_in_child(PwDecoding *decoding) {
    char size[24];
    snprintf(size, sizeof size, "%zu", decoding->size);
    PwChildJob job = {
        .arguments = {PW_IMPORT_IMAGE_OPTION, size}, .input = decoding->bytes, .input_size = decoding->size};
    PwAnswer answer = {0};
    bool ok = pw_child_run(&job, &answer, decoding->err) && take_answer(decoding, &answer);
    free(answer.items);
    return ok;
}
