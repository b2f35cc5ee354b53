#include "render/images.h"

#include "formats/downsample.h"
#include "gpu/texture.h"

#include <stdlib.h>
#include <string.h>

typedef struct Textures {
    PwShared shared;
    PwTrash *trash;
    PwTexture straight, flooded; // As the image has it; and with colour spread into its clear texels.
    PwTexture lent;              // The picture of the view that the image stands for. The view owns it.
} Textures;

static void destroy(void *value) {
    Textures *textures = value;
    pw_array_push(&textures->trash->textures, textures->straight);
    pw_array_push(&textures->trash->textures, textures->flooded);
    pw_release(textures->trash);
}

// Takes the neighbour's colour if that came from closer by.
static void adopt(uint8_t *pixels, uint16_t *distances, size_t at, size_t neighbour) {
    if (distances[neighbour] + 1 >= distances[at]) return;
    distances[at] = distances[neighbour] + 1;
    memcpy(&pixels[4 * at], &pixels[4 * neighbour], 3);
}

// Gives each clear texel the colour of the nearest one that shows, in a sweep from each end of the image.
static bool flood_clear_texels(uint8_t *pixels, size_t width, size_t height) {
    size_t count = width * height;
    uint16_t *distances = pw_try_alloc(count, sizeof *distances);
    if (!distances) return false;
    for (size_t at = 0; at < count; at++) {
        if (pixels[4 * at + 3]) continue;
        distances[at] = UINT16_MAX;
        if (at % width) adopt(pixels, distances, at, at - 1);
        if (at >= width) adopt(pixels, distances, at, at - width);
    }
    for (size_t at = count; at--;) {
        if (!distances[at]) continue;
        if ((at + 1) % width) adopt(pixels, distances, at, at + 1);
        if (at + width < count) adopt(pixels, distances, at, at + width);
    }
    free(distances);
    return true;
}

// An image larger than the driver takes is scaled down to fit.
static PwTexture upload(const PwDevice *device, const PwImage *image, bool flooded) {
    int width = PW_MIN(image->width, device->max_image_side), height = PW_MIN(image->height, device->max_image_side);
    bool fits = width == image->width && height == image->height;
    if (fits && !flooded) return pw_texture_new(PW_FORMAT_COLOR, width, height, image->pixels);
    size_t count = (size_t)width * height;
    uint8_t *pixels = pw_try_alloc(count, 4);
    PwTexture texture = {0};
    if (!pixels) return texture;
    if (fits)
        memcpy(pixels, image->pixels, 4 * count);
    else
        pw_downsample((PwPixels){(PwRgba *)image->pixels, image->width, image->height},
                      (PwPixels){(PwRgba *)pixels, width, height});
    if (!flooded || flood_clear_texels(pixels, (size_t)width, (size_t)height))
        texture = pw_texture_new(PW_FORMAT_COLOR, width, height, pixels);
    free(pixels);
    return texture;
}

static Textures *textures_of(const PwDevice *device, PwImage *image) {
    if (!image->gpu) {
        image->gpu = pw_shared_new(sizeof(Textures), destroy);
        ((Textures *)image->gpu)->trash = pw_retain(device->trash);
    }
    return (Textures *)image->gpu;
}

void pw_lend_texture(const PwDevice *device, PwImage *image, PwTexture texture) {
    textures_of(device, image)->lent = texture;
}

bool pw_bind_image(const PwDevice *device, PwImage *image, bool alpha_ignored, PwError *err) {
    Textures *textures = textures_of(device, image);
    if (image->view) {
        pw_texture_bind(&textures->lent, PW_UNIT_IMAGE);
        return true;
    }
    bool flooded = !alpha_ignored && image->alpha != PW_IMAGE_OPAQUE;
    PwTexture *texture = flooded ? &textures->flooded : &textures->straight;
    if (!texture->name) {
        *texture = upload(device, image, flooded);
        if (!texture->name)
            return pw_fail(err, "not enough graphics memory for a texture of %d x %d", image->width, image->height);
        pw_texture_smooth(texture, true, (int[]){(int)image->wrap[0], (int)image->wrap[1]});
    }
    pw_texture_bind(texture, PW_UNIT_IMAGE);
    return true;
}
