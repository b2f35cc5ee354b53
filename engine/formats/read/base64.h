// Base64, decoded a stretch at a time.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Starts zeroed.
typedef struct PwBase64 {
    uint32_t bits, held;
} PwBase64;

// Decodes until `size` bytes are made, or the text reaches a character that base64 lacks, as its closing zero is.
// Moves *text on, and returns how many bytes it made. Blanks are skipped. Padding ends only its own group, since VTK
// puts the encodings of an array's header and of its values one after the other.
size_t pw_base64_decode(PwBase64 *state, const char **text, void *out, size_t size);
