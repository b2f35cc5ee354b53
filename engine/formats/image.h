// Images, read from the usual formats and written as PNG or JPEG.
#pragma once
#include "base/error.h"
#include "base/shared.h"
#include "formats/decode/decode.h"

typedef enum PwImageAlpha { PW_IMAGE_OPAQUE, PW_IMAGE_CUT_OUT, PW_IMAGE_TRANSLUCENT } PwImageAlpha;
typedef enum PwAlphaMode { PW_ALPHA_AUTO, PW_ALPHA_OPAQUE, PW_ALPHA_MASK, PW_ALPHA_BLEND } PwAlphaMode;
typedef enum PwWrap { PW_WRAP_REPEAT, PW_WRAP_CLAMP, PW_WRAP_MIRROR } PwWrap;

// Immutable once it is shared.
typedef struct PwImage {
    PwShared shared;
    int width, height;
    uint8_t *pixels;      // sRGB RGBA, top row first.
    PwImageAlpha alpha;   // A cut-out's alpha is all or nothing, but for its antialiased rims.
    PwWrap wrap[2];       // Along u and v.
    PwString *path;       // Where it was read from, if it is a file of its own.
    PwString *encoded;    // The file's bytes, so that a saved scene holds the image as it came. NULL if it was changed.
    uint64_t fingerprint; // Of the file's bytes; 0 if it came from none.
    uint32_t view;        // If not 0, it has no pixels and stands for the picture of the view with this id.
    PwShared *gpu;        // The renderer's copy; released with the image.
} PwImage;

// Both return a new reference, or NULL with an error that names `path` or `name`. Safe on any thread.
// The first turns a photo upright. The second is for a model's textures, whose uvs count in the pixels as stored.
PwImage *pw_image_read(const char *path, PwError *err);
PwImage *pw_image_decode(const void *bytes, size_t size, const char *name, PwError *err);

// Makes `image`, which is not yet shared, as clear as `mask` is or, if that has no alpha, as clear as it is dark.
// It gets the size of the larger of the two. False when memory is short.
bool pw_image_apply_mask(PwImage *image, const PwImage *mask);
// One white pixel.
PwImage *pw_image_white(void);

typedef enum PwImageFormat { PW_IMAGE_PNG, PW_IMAGE_JPEG } PwImageFormat;

// The format that a name's ending asks for, in any letter case. No ending means PNG, and any other is an error.
bool pw_image_format_of(const char *path, PwImageFormat *format, PwError *err);
// Atomic, and in that format. `pixels` is RGBA, top row first.
bool pw_image_write(const char *path, const uint8_t *pixels, int width, int height, PwError *err);
