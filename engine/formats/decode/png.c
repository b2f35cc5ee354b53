// PNG, through libpng. Its simplified interface is not used, because that applies the file's gamma, which glTF forbids
// and which would make a texture differ from the same picture in another format.
#include "formats/decode/decoders.h"

#include <png.h>
#include <string.h>

typedef struct Input {
    PwDecoding *decoding;
    size_t at;
} Input;

static void on_error(png_structp png, const char *message) {
    pw_decoding_fail_damaged(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

// Warnings are about chunks that the pixels do not need.
static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep out, size_t size) {
    Input *input = png_get_io_ptr(png);
    if (size > input->decoding->size - input->at) png_error(png, "it ends early");
    memcpy(out, input->decoding->bytes + input->at, size);
    input->at += size;
}

static bool read_image(PwDecoding *decoding, png_structp png, png_infop info) {
    // Text and colour profiles may be compressed, and are not worth unpacking. Only the orientation is wanted.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Ours are checked below, with a clearer message.
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!pw_decoding_check_length(decoding, width, height) || !pw_decoding_allocate(decoding, width, height))
        return false;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++) png_read_row(png, decoding->bitmap.pixels + 4 * y * width, NULL);
    png_read_end(png, info);
    png_uint_32 size;
    png_bytep exif;
    if (png_get_eXIf_1(png, info, &size, &exif)) pw_decoding_read_exif(decoding, exif, size);
    return true;
}

static bool read_protected(PwDecoding *decoding, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) return false;
    return read_image(decoding, png, info);
}

bool pw_decode_png(PwDecoding *decoding) {
    Input input = {.decoding = decoding};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, decoding, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &input, on_read);
    bool ok = info ? read_protected(decoding, png, info) : pw_fail(decoding->err, "not enough memory to read it");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
