// JPEG, through libjpeg-turbo.
#include "formats/decode/decoders.h"

#include <setjmp.h>
#include <stdio.h>

// These need stdio.h first.
#include <jerror.h>
#include <jpeglib.h>

// Each scan of a progressive file goes over the whole image, so a small file of many scans could take hours.
enum { MOST_SCANS = 500, EXIF_MARKER = JPEG_APP0 + 1 };

typedef struct Jpeg {
    struct jpeg_decompress_struct info;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    PwDecoding *decoding;
} Jpeg;

static _Noreturn void give_up(Jpeg *jpeg, const char *reason) {
    pw_decoding_fail_damaged(jpeg->decoding, reason);
    longjmp(jpeg->escape, 1);
}

static void on_error(j_common_ptr info) {
    char message[JMSG_LENGTH_MAX];
    info->err->format_message(info, message);
    give_up(info->client_data, message);
}

// The library only warns where it makes up pixels. Its other warnings are about the harmless oddities of cameras.
static void on_message(j_common_ptr info, int level) {
    int code = info->err->msg_code;
    (void)level;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        on_error(info);
}

static void on_progress(j_common_ptr info) {
    Jpeg *jpeg = info->client_data;
    if (jpeg->info.input_scan_number > MOST_SCANS) give_up(jpeg, "it has over 500 scans");
}

// Adobe's programs, which write nearly all such files, store each ink inverted.
static void convert_inks(uint8_t *row, size_t width, bool inverted) {
    unsigned flip = inverted ? 0 : 255;
    for (uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
        for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)(((pixel[i] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = 255;
    }
}

static bool read_image(Jpeg *jpeg) {
    PwDecoding *decoding = jpeg->decoding;
    j_decompress_ptr info = &jpeg->info;
    jpeg_create_decompress(info);
    info->progress = &jpeg->progress;
    jpeg_mem_src(info, decoding->bytes, decoding->size);
    if (decoding->wants_orientation) jpeg_save_markers(info, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(info, TRUE);
    size_t width = info->image_width;
    if (!pw_decoding_check_length(decoding, info->image_width, info->image_height) ||
        !pw_decoding_allocate(decoding, info->image_width, info->image_height))
        return false;
    bool inks = info->jpeg_color_space == JCS_CMYK || info->jpeg_color_space == JCS_YCCK;
    info->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(info);
    while (info->output_scanline < info->output_height) {
        uint8_t *row = decoding->bitmap.pixels + 4 * width * info->output_scanline;
        jpeg_read_scanlines(info, &row, 1);
        if (inks) convert_inks(row, width, info->saw_Adobe_marker);
    }
    for (jpeg_saved_marker_ptr marker = info->marker_list; marker; marker = marker->next)
        pw_decoding_read_exif(decoding, marker->data, marker->data_length);
    jpeg_finish_decompress(info);
    return true;
}

static bool read_protected(Jpeg *jpeg) {
    if (setjmp(jpeg->escape)) return false;
    return read_image(jpeg);
}

bool pw_decode_jpeg(PwDecoding *decoding) {
    Jpeg jpeg = {.info.client_data = &jpeg, .progress.progress_monitor = on_progress, .decoding = decoding};
    jpeg.info.err = jpeg_std_error(&jpeg.errors);
    jpeg.errors.error_exit = on_error;
    jpeg.errors.emit_message = on_message;
    bool ok = read_protected(&jpeg);
    jpeg_destroy_decompress(&jpeg.info);
    return ok;
}
