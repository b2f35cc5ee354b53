#include "formats/write/jpeg.h"

#include <setjmp.h>

// It needs stdio.h first.
#include <jpeglib.h>

enum { QUALITY = 92 };

typedef struct Jpeg {
    struct jpeg_compress_struct info;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    PwBytes *out;
    JOCTET block[1 << 14];
} Jpeg;

static void on_error(j_common_ptr info) { longjmp(((Jpeg *)info->client_data)->escape, 1); }

static void start_block(j_compress_ptr info) {
    Jpeg *jpeg = info->client_data;
    jpeg->destination.next_output_byte = jpeg->block;
    jpeg->destination.free_in_buffer = sizeof jpeg->block;
}

static boolean put_block(j_compress_ptr info) {
    Jpeg *jpeg = info->client_data;
    pw_put(jpeg->out, jpeg->block, sizeof jpeg->block);
    start_block(info);
    return TRUE;
}

static void put_last_block(j_compress_ptr info) {
    Jpeg *jpeg = info->client_data;
    pw_put(jpeg->out, jpeg->block, sizeof jpeg->block - jpeg->destination.free_in_buffer);
}

// For a picture that a window can hold, only a lack of memory fails.
static bool compress(Jpeg *jpeg, const uint8_t *pixels, int width, int height) {
    struct jpeg_compress_struct *info = &jpeg->info;
    if (setjmp(jpeg->escape)) return false;
    jpeg_create_compress(info);
    info->dest = &jpeg->destination;
    info->image_width = (JDIMENSION)width;
    info->image_height = (JDIMENSION)height;
    info->input_components = 4;
    info->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(info);
    jpeg_set_quality(info, QUALITY, TRUE);
    info->comp_info[0].h_samp_factor = info->comp_info[0].v_samp_factor = 1; // Thin lines and text keep their colour.
    jpeg_start_compress(info, TRUE);
    while (info->next_scanline < info->image_height)
        jpeg_write_scanlines(info, &(JSAMPROW){(JSAMPROW)pixels + 4 * (size_t)width * info->next_scanline}, 1);
    jpeg_finish_compress(info);
    return true;
}

void pw_put_jpeg(PwBytes *out, const uint8_t *pixels, int width, int height) {
    Jpeg jpeg = {.out = out,
                 .destination = {.init_destination = start_block,
                                 .empty_output_buffer = put_block,
                                 .term_destination = put_last_block}};
    jpeg.info.err = jpeg_std_error(&jpeg.errors);
    jpeg.info.client_data = &jpeg;
    jpeg.errors.error_exit = on_error;
    if (!compress(&jpeg, pixels, width, height)) out->exhausted = true;
    jpeg_destroy_compress(&jpeg.info);
}
