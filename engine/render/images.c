#include "render/images.h"

#include "base/color.h"
#include "gpu/texture.h"

#include <math.h>
#include <stb_image_resize.h>
#include <stdlib.h>
#include <string.h>

typedef struct Textures {
    PwShared shared;
    PwTexture straight, premultiplied;
} Textures;

static void destroy(void *value) {
    Textures *textures = value;
    pw_texture_free(&textures->straight);
    pw_texture_free(&textures->premultiplied);
}

static void premultiply(uint8_t *pixels, size_t count) {
    static uint8_t products[256][256]; // By alpha and colour; worked out as they turn up.
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        for (int i = 0; pixel[3] < 255 && i < 3; i++) {
            uint8_t *product = &products[pixel[3]][pixel[i]];
            if (!*product && pixel[3])
                *product = (uint8_t)lrintf(
                    255 * pw_linear_to_srgb(pw_srgb_to_linear((float)pixel[i] / 255) * (float)pixel[3] / 255));
            pixel[i] = *product;
        }
    }
}

// An image larger than the driver takes is scaled down to fit.
static PwTexture upload(const PwDevice *device, const PwImage *image, bool premultiplied) {
    int width = PW_MIN(image->width, device->max_image_side), height = PW_MIN(image->height, device->max_image_side);
    bool fits = width == image->width && height == image->height;
    if (fits && !premultiplied) return pw_texture_new(PW_FORMAT_COLOR, width, height, image->pixels);
    size_t count = (size_t)width * height;
    uint8_t *pixels = pw_try_alloc(count, 4);
    PwTexture texture = {0};
    if (pixels && (fits || stbir_resize_uint8_srgb(image->pixels, image->width, image->height, 0, pixels, width, height,
                                                   0, 4, 3, 0))) {
        if (fits) memcpy(pixels, image->pixels, 4 * count);
        if (premultiplied) premultiply(pixels, count);
        texture = pw_texture_new(PW_FORMAT_COLOR, width, height, pixels);
    }
    free(pixels);
    return texture;
}

bool pw_bind_image(const PwDevice *device, PwImage *image, bool alpha_ignored, PwError *err) {
    if (!image->gpu) image->gpu = pw_shared_new(sizeof(Textures), destroy);
    Textures *textures = (Textures *)image->gpu;
    bool premultiplied = !alpha_ignored && image->alpha != PW_IMAGE_OPAQUE;
    PwTexture *texture = premultiplied ? &textures->premultiplied : &textures->straight;
    if (!texture->name) {
        *texture = upload(device, image, premultiplied);
        if (!texture->name)
            return pw_fail(err, "not enough graphics memory for a texture of %d x %d", image->width, image->height);
        pw_texture_smooth(texture, true, (int[]){(int)image->wrap[0], (int)image->wrap[1]});
    }
    pw_texture_bind(texture, PW_UNIT_IMAGE);
    return true;
}
