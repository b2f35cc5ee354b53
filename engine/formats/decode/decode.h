// Turns the bytes of an image file into pixels. The first bytes say which format it is, whatever the file is called.
#pragma once
#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define PW_MAX_IMAGE_SIDE 16384

typedef struct PwBitmap {
    int width, height;
    uint8_t *pixels; // RGBA, top row first, to free(). Colour profiles are not applied: the values are taken as sRGB.
    bool turned;     // The pixels are not in the order that the file stores them in.
} PwBitmap;

// With `upright`, a photo is turned as its EXIF orientation says. On failure *out is zeroed and err has the cause, but
// no name. Safe on any thread.
bool pw_bitmap_decode(PwBitmap *out, const void *bytes, size_t size, bool upright, PwError *err);
