#include "formats/image.h"

#include "base/file.h"
#include "base/headroom.h"
#include "base/memory.h"
#include "formats/write/png.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

// More than the best that any format packs: a one-bit PNG reaches 8,256.
#define MAX_PIXELS_PER_BYTE 10000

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

static void destroy_image(void *value) {
    PwImage *image = value;
    stbi_image_free(image->pixels);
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

// A rim is a partly clear pixel close to a clear one. Thin strokes have no solid core, so none is asked for.
static PwImageAlpha classify_alpha(const PwImage *image) {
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
    return veiled * 20 > rims || (rims && !solid) ? PW_IMAGE_TRANSLUCENT : PW_IMAGE_CUT_OUT;
}

static bool check_header(const void *bytes, size_t size, const char *name, PwError *err) {
    int width = 0, height = 0, channels = 0;
    if (size == 0) return pw_fail(err, "%s: the image is empty", name);
    if (size > INT_MAX) return pw_fail(err, "%s: an image file can have at most 2 GB", name);
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        return pw_fail(err, "%s: not a PNG, JPEG, BMP, TGA, GIF, PSD or PNM image, or its header is damaged", name);
    long long rows = llabs(height); // A BMP that starts at the top gives a negative height.
    if (width < 1 || rows < 1 || width > PW_MAX_IMAGE_SIDE || rows > PW_MAX_IMAGE_SIDE)
        return pw_fail(err, "%s: the image is %d x %lld pixels, and a side must be from 1 to %d", name, width, rows,
                       PW_MAX_IMAGE_SIDE);
    if ((size_t)(width * rows) / MAX_PIXELS_PER_BYTE > size)
        return pw_fail(err, "%s: the image is cut off: %zu bytes cannot hold %d x %lld pixels", name, size, width,
                       rows);
    // The pixels, the decoder's rows before they are pixels, and the file's own bytes, which are kept.
    return pw_has_room((size_t)(width * rows) * 8 + size) ||
           pw_fail(err, "%s: not enough memory for an image of %d x %lld pixels", name, width, rows);
}

PwImage *pw_image_decode(const void *bytes, size_t size, const char *name, PwError *err) {
    if (!check_header(bytes, size, name, err)) return NULL;
    PwImage *image = pw_shared_new(sizeof *image, destroy_image);
    Source source = {bytes, (const char *)bytes + size, NULL, false};
    stbi_io_callbacks callbacks = {source_read, source_skip, source_ended};
    int channels = 0;
    image->pixels = stbi_load_from_callbacks(&callbacks, &source, &image->width, &image->height, &channels, 4);
    if (!image->pixels || source.overrun) {
        const char *reason = source.overrun ? "it ends early" : stbi_failure_reason();
        pw_fail(err, "%s: the image is cut off or damaged (%s)", name, reason ? reason : "no reason given");
        pw_release(image);
        return NULL;
    }
    image->alpha = classify_alpha(image);
    image->encoded = pw_string_new(bytes, size);
    return image;
}

PwImage *pw_image_read(const char *path, PwError *err) {
    size_t size = 0;
    char *bytes = pw_file_read(path, &size, err);
    if (!bytes) return NULL;
    PwImage *image = pw_image_decode(bytes, size, path, err);
    free(bytes);
    if (image) image->path = pw_string_new(path, strlen(path));
    return image;
}

bool pw_image_write_png(const char *path, const uint8_t *pixels, int width, int height, PwError *err) {
    if (width < 1 || height < 1) return pw_fail(err, "%s: a picture of %d x %d has no pixels", path, width, height);
    PwBytes png = {0};
    pw_put_png(&png, pixels, width, height, false);
    bool ok = png.exhausted ? pw_fail(err, "%s: not enough memory for the picture", path)
                            : pw_file_write(path, png.items, png.count, err);
    free(png.items);
    return ok;
}
