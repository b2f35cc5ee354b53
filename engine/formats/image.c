#include "formats/image.h"

#include "base/hash.h"
#include "base/memory.h"
#include "formats/write/jpeg.h"
#include "formats/write/png.h"
#include "platform/os/file.h"
#include "platform/os/folder.h"

#include <strings.h>

#include <stdlib.h>
#include <string.h>

static void destroy_image(void *value) {
    PwImage *image = value;
    free(image->pixels);
    pw_release(image->path);
    pw_release(image->encoded);
    pw_release(image->gpu);
}

static bool has_alpha_near(const PwImage *image, int x, int y, uint8_t alpha) {
    enum { RIM = 2 };
    for (int row = PW_MAX(y - RIM, 0); row <= PW_MIN(y + RIM, image->height - 1); row++)
        for (int column = PW_MAX(x - RIM, 0); column <= PW_MIN(x + RIM, image->width - 1); column++)
            if (image->pixels[4 * ((size_t)row * image->width + column) + 3] == alpha) return true;
    return false;
}

// An image is a cut-out if its partly clear pixels are nearly all antialiased rims, which lie close to a clear pixel.
// A rim need not also lie near a solid one, because a thin stroke has no solid core.
static PwImageAlpha classify_alpha(const PwImage *image) {
    enum { RIMS_PER_VEILED = 20 };
    size_t clear = 0, solid = 0, rims = 0, veiled = 0;
    const uint8_t *alpha = image->pixels + 3;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, alpha += 4) {
            if (*alpha == 255)
                solid++;
            else if (*alpha == 0)
                clear++;
            else if (has_alpha_near(image, x, y, 0))
                rims++;
            else
                veiled++;
        }
    }
    if (clear + rims + veiled == 0) return PW_IMAGE_OPAQUE;
    return veiled * RIMS_PER_VEILED > rims || (rims && !solid) ? PW_IMAGE_TRANSLUCENT : PW_IMAGE_CUT_OUT;
}

static PwImage *decode(const void *bytes, size_t size, bool upright, const char *name, PwError *err) {
    PwBitmap bitmap;
    PwError cause;
    if (!pw_bitmap_decode(&bitmap, bytes, size, upright, &cause)) {
        pw_fail(err, "%s: %s", name, cause.message);
        return NULL;
    }
    PwImage *image = pw_shared_new(sizeof *image, destroy_image);
    image->width = bitmap.width;
    image->height = bitmap.height;
    image->pixels = bitmap.pixels;
    image->alpha = classify_alpha(image);
    image->fingerprint = pw_hash_bytes(0, bytes, size);
    if (!bitmap.turned) image->encoded = pw_string_new(bytes, size);
    return image;
}

PwImage *pw_image_decode(const void *bytes, size_t size, const char *name, PwError *err) {
    return decode(bytes, size, false, name, err);
}

PwImage *pw_image_read(const char *path, PwError *err) {
    size_t size = 0;
    char *bytes = pw_file_read(path, &size, err);
    if (!bytes) return NULL;
    PwImage *image = decode(bytes, size, true, path, err);
    free(bytes);
    if (image) image->path = pw_string_new(path, strlen(path));
    return image;
}

PwImage *pw_image_white(void) {
    PwImage *image = pw_shared_new(sizeof *image, destroy_image);
    image->width = image->height = 1;
    image->pixels = memset(pw_alloc(1, 4), UINT8_MAX, 4);
    return image;
}

// The pixel that lies where (x, y) does in an image of another size.
static const uint8_t *pixel_under(const PwImage *image, size_t x, size_t y, size_t width, size_t height) {
    size_t column = x * (size_t)image->width / width, row = y * (size_t)image->height / height;
    return image->pixels + 4 * (row * (size_t)image->width + column);
}

bool pw_image_apply_mask(PwImage *image, const PwImage *mask) {
    const PwImage *larger = (int64_t)mask->width * mask->height > (int64_t)image->width * image->height ? mask : image;
    size_t width = (size_t)larger->width, height = (size_t)larger->height;
    uint8_t *pixels = pw_try_alloc(width * height, 4), *out = pixels;
    if (!pixels) return false;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, out += 4) {
            const uint8_t *m = pixel_under(mask, x, y, width, height);
            memcpy(out, pixel_under(image, x, y, width, height), 3);
            out[3] = mask->alpha == PW_IMAGE_OPAQUE ? (uint8_t)((m[0] + m[1] + m[2]) / 3) : m[3];
        }
    }
    free(image->pixels);
    pw_release(image->encoded);
    image->encoded = NULL;
    image->pixels = pixels;
    image->width = (int)width;
    image->height = (int)height;
    image->alpha = classify_alpha(image);
    return true;
}

bool pw_image_format_of(const char *path, PwImageFormat *format, PwError *err) {
    const char *name = path + pw_folder_length(path), *ending = strrchr(name, '.');
    if (!ending || ending == name) ending = ".png";
    *format = strcasecmp(ending, ".jpg") == 0 || strcasecmp(ending, ".jpeg") == 0 ? PW_IMAGE_JPEG : PW_IMAGE_PNG;
    return *format == PW_IMAGE_JPEG || strcasecmp(ending, ".png") == 0 ||
           pw_fail(err, "%s: this format is not supported; a picture's name must end in .png or .jpg", path);
}

bool pw_image_write(const char *path, const uint8_t *pixels, int width, int height, PwError *err) {
    PwImageFormat format;
    if (!pw_image_format_of(path, &format, err)) return false;
    if (width < 1 || height < 1) return pw_fail(err, "%s: a picture of %d x %d has no pixels", path, width, height);
    PwBytes file = {0};
    if (format == PW_IMAGE_JPEG)
        pw_put_jpeg(&file, pixels, width, height);
    else
        pw_put_png(&file, pixels, width, height, false);
    bool ok = file.exhausted ? pw_fail(err, "%s: not enough memory for the picture", path)
                             : pw_file_write(path, file.items, file.count, err);
    free(file.items);
    return ok;
}
