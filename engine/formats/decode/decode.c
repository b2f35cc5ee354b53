#include "base/memory.h"
#include "formats/decode/decoders.h"
#include "platform/os/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// More than the best that any format but WebP packs: a one-bit PNG reaches 8,256.
#define MAX_PIXELS_PER_BYTE 10000

static bool is_side(int64_t length) { return length >= 1 && length <= PW_MAX_IMAGE_SIDE; }

bool pw_decoding_check_length(const PwDecoding *decoding, int64_t width, int64_t height) {
    // A side past the limit has a clearer message of its own.
    if (!is_side(width) || !is_side(height) || (size_t)(width * height) / MAX_PIXELS_PER_BYTE <= decoding->size)
        return true;
    return pw_fail(decoding->err, "the image is cut off: %zu bytes cannot hold %d x %d pixels", decoding->size,
                   (int)width, (int)height);
}

static bool fail_memory(const PwDecoding *decoding, int64_t width, int64_t height) {
    return pw_fail(decoding->err, "not enough memory for an image of %d x %d pixels", (int)width, (int)height);
}

bool pw_decoding_check_size(const PwDecoding *decoding, int64_t width, int64_t height) {
    if (!is_side(width) || !is_side(height))
        return pw_fail(decoding->err, "the image is %lld x %lld pixels, and a side must be from 1 to %d",
                       (long long)width, (long long)height, PW_MAX_IMAGE_SIDE);
    // The pixels, the decoder's rows before they are pixels, and the file's own bytes, which are kept.
    return pw_has_room((size_t)(width * height) * 8 + decoding->size) || fail_memory(decoding, width, height);
}

bool pw_decoding_allocate(PwDecoding *decoding, int64_t width, int64_t height) {
    if (!pw_decoding_check_size(decoding, width, height)) return false;
    decoding->bitmap =
        (PwBitmap){.width = (int)width, .height = (int)height, .pixels = pw_try_alloc((size_t)(width * height), 4)};
    return decoding->bitmap.pixels || fail_memory(decoding, width, height);
}

bool pw_decoding_fail_damaged(const PwDecoding *decoding, const char *reason) {
    return pw_fail(decoding->err, "the image is cut off or damaged (%s)", reason);
}

static bool has_mark(const PwDecoding *decoding, size_t offset, const char *mark) {
    return decoding->size >= offset + strlen(mark) && memcmp(decoding->bytes + offset, mark, strlen(mark)) == 0;
}

static bool decode(PwDecoding *decoding) {
    if (decoding->size == 0) return pw_fail(decoding->err, "the image is empty");
    if (decoding->size > INT_MAX) return pw_fail(decoding->err, "an image file can have at most 2 GB");
    if (has_mark(decoding, 0, "\x89PNG")) return pw_decode_png(decoding);
    if (has_mark(decoding, 0, "\xFF\xD8")) return pw_decode_jpeg(decoding);
    if (has_mark(decoding, 0, "RIFF") && has_mark(decoding, 8, "WEBP")) return pw_decode_webp(decoding);
    return pw_decode_in_child(decoding);
}

bool pw_bitmap_decode(PwBitmap *out, const void *bytes, size_t size, bool upright, PwError *err) {
    PwDecoding decoding = {.bytes = bytes, .size = size, .wants_orientation = upright, .err = err};
    bool ok = decode(&decoding) && pw_decoding_turn_upright(&decoding);
    if (!ok) free(decoding.bitmap.pixels);
    *out = ok ? decoding.bitmap : (PwBitmap){0};
    return ok;
}
