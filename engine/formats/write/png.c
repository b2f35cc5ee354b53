#include "formats/write/png.h"

#include <png.h>

void pw_put_png(PwBytes *out, const uint8_t *pixels, int width, int height, bool is_photo) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)width,
                     .height = (png_uint_32)height,
                     .format = PNG_FORMAT_RGBA,
                     .flags = is_photo ? 0 : PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    if (pw_bytes_have_room(out, size) &&
        png_image_write_to_memory(&png, out->items + out->count, &size, 0, pixels, 0, NULL))
        out->count += size;
    else
        out->exhausted = true;
}
