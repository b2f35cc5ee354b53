// What the decoders of the image formats share.
#pragma once
#include "formats/decode/decode.h"

typedef struct PwDecoding {
    const uint8_t *bytes;
    size_t size;
    PwBitmap bitmap; // pw_bitmap_decode frees the pixels after a failure.
    bool wants_orientation;
    int orientation; // As EXIF numbers them, from 1 to 8; or 0.
    PwError *err;
} PwDecoding;

bool pw_decode_png(PwDecoding *decoding);
bool pw_decode_jpeg(PwDecoding *decoding);
bool pw_decode_webp(PwDecoding *decoding);
bool pw_decode_in_child(PwDecoding *decoding);

#define PW_IMPORT_IMAGE_OPTION "--import-image"
// The child's half of pw_decode_in_child. It reads `size` bytes from standard input.
_Noreturn void pw_answer_with_image(size_t size);

// Refuses a header whose size the file is too short for, before memory is spent on it.
bool pw_decoding_check_length(const PwDecoding *decoding, int64_t width, int64_t height);
// Refuses a size that is past the limits, or that there is no memory for.
bool pw_decoding_check_size(const PwDecoding *decoding, int64_t width, int64_t height);
// Checks the size and makes room for the pixels.
bool pw_decoding_allocate(PwDecoding *decoding, int64_t width, int64_t height);
bool pw_decoding_fail_damaged(const PwDecoding *decoding, const char *reason);

// Takes the orientation from an EXIF block, with or without its "Exif" prefix. Other blocks change nothing.
void pw_decoding_read_exif(PwDecoding *decoding, const uint8_t *block, size_t size);
// Turns the bitmap by the orientation that was read.
bool pw_decoding_turn_upright(PwDecoding *decoding);
