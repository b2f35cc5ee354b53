// The kinds of PNG, JPEG and WebP files that cameras and paint programs write, each made here by its library.
#include "base/memory.h"
#include "check.h"
#include "formats/decode/decode.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

// This needs stdio.h first.
#include <jpeglib.h>

// Every picture is three blocks across and two down, each of one colour.
enum { BLOCK = 16, WIDTH = 3 * BLOCK, HEIGHT = 2 * BLOCK };
static uint8_t colors[6][4] = {{255, 0, 0, 255},   {0, 255, 0, 255},   {0, 0, 255, 255},
                               {255, 255, 0, 255}, {0, 255, 255, 255}, {0, 0, 0, 255}};
static uint8_t greys[6][4] = {{0, 0, 0, 255},       {51, 51, 51, 255},    {102, 102, 102, 255},
                              {153, 153, 153, 255}, {204, 204, 204, 255}, {255, 255, 255, 255}};

typedef struct File {
    char *bytes;
    size_t size;
} File;

static PwError err;

static int block_at(int x, int y) { return y / BLOCK * 3 + x / BLOCK; }

// `layout` has the blocks' numbers row by row, each row ended by a slash.
static bool shows(File file, bool upright, const char *layout, uint8_t expected[6][4], int tolerance) {
    PwBitmap bitmap;
    int columns = (int)strcspn(layout, "/");
    bool ok = pw_bitmap_decode(&bitmap, file.bytes, file.size, upright, &err) && bitmap.width == columns * BLOCK &&
              bitmap.height == 6 / columns * BLOCK;
    for (int i = 0; ok && i < 6; i++) {
        size_t x = i % columns * BLOCK + BLOCK / 2, y = i / columns * BLOCK + BLOCK / 2;
        const uint8_t *wanted = expected[layout[i + i / columns] - '0'];
        for (int c = 0; c < 4; c++) ok &= abs(bitmap.pixels[4 * (y * bitmap.width + x) + c] - wanted[c]) <= tolerance;
    }
    free(bitmap.pixels);
    return ok;
}

// Also checks that it is refused wherever it is cut, and frees it.
static void check_file(File file, uint8_t expected[6][4], int tolerance) {
    CHECK(shows(file, true, "012/345/", expected, tolerance));
    PwBitmap bitmap;
    // The first twelve bytes tell the format, and the last of a WebP file may be padding.
    for (size_t size = 12; size < file.size - 1; size++)
        CHECK(!pw_bitmap_decode(&bitmap, file.bytes, size, true, &err) && strstr(err.message, "cut off"));
    free(file.bytes);
}

// A big-endian TIFF header and one directory, whose one entry is the orientation.
#define EXIF(orientation)                                                                                              \
    { 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0 }

// `samples` has `size` bytes for each block.
static File make_png(int type, int depth, int interlace, const void *samples, size_t size, uint8_t orientation) {
    File file;
    FILE *stream = open_memstream(&file.bytes, &file.size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, type, interlace, 0, 0);
    png_set_gAMA(png, info, 1); // To be ignored.
    uint8_t exif[] = EXIF(orientation), rows[HEIGHT][WIDTH * 8];
    if (orientation) png_set_eXIf_1(png, info, sizeof exif, exif);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_color palette[6];
        for (int i = 0; i < 6; i++) palette[i] = (png_color){colors[i][0], colors[i][1], colors[i][2]};
        png_set_PLTE(png, info, palette, 6);
        png_set_tRNS(png, info, (const uint8_t[]){40}, 1, NULL);
    }
    png_write_info(png, info);
    png_set_packing(png);
    png_bytep pointers[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        pointers[y] = rows[y];
        for (int x = 0; x < WIDTH; x++) memcpy(rows[y] + x * size, (const char *)samples + block_at(x, y) * size, size);
    }
    png_write_image(png, pointers);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    return file;
}

static void test_png(void) {
    uint8_t deep[6][6], levels[6], seen_through[6][4];
    for (int i = 0; i < 6; i++) {
        memset(deep[i], greys[i][0], sizeof deep[i]);
        levels[i] = (uint8_t)(3 * i); // Of 15.
    }
    memcpy(seen_through, colors, sizeof colors);
    seen_through[0][3] = 40;
    check_file(make_png(PNG_COLOR_TYPE_RGBA, 8, PNG_INTERLACE_ADAM7, seen_through, 4, 0), seen_through, 0);
    check_file(make_png(PNG_COLOR_TYPE_RGB, 16, PNG_INTERLACE_NONE, deep, 6, 0), greys, 0);
    check_file(make_png(PNG_COLOR_TYPE_GRAY, 4, PNG_INTERLACE_NONE, levels, 1, 0), greys, 0);
    check_file(make_png(PNG_COLOR_TYPE_PALETTE, 4, PNG_INTERLACE_NONE, "\0\1\2\3\4\5", 1, 0), seen_through, 0);
    File turned = make_png(PNG_COLOR_TYPE_RGBA, 8, PNG_INTERLACE_NONE, colors, 4, 6);
    CHECK(shows(turned, true, "30/41/52/", colors, 0));
    free(turned.bytes);
}

static File make_jpeg(J_COLOR_SPACE given, J_COLOR_SPACE stored, uint8_t samples[6][4], bool progressive,
                      uint8_t orientation) {
    File file;
    FILE *stream = open_memstream(&file.bytes, &file.size);
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct info = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&info);
    jpeg_stdio_dest(&info, stream);
    info.image_width = WIDTH;
    info.image_height = HEIGHT;
    info.input_components = 4;
    info.in_color_space = given;
    jpeg_set_defaults(&info);
    jpeg_set_colorspace(&info, stored);
    jpeg_set_quality(&info, 95, TRUE);
    if (progressive) jpeg_simple_progression(&info);
    jpeg_start_compress(&info, TRUE);
    uint8_t exif[] = EXIF(orientation), segment[6 + sizeof exif] = "Exif", row[WIDTH][4];
    memcpy(segment + 6, exif, sizeof exif);
    if (orientation) jpeg_write_marker(&info, JPEG_APP0 + 1, segment, sizeof segment);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) memcpy(row[x], samples[block_at(x, y)], 4);
        jpeg_write_scanlines(&info, (JSAMPROW[]){row[0]}, 1);
    }
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    fclose(stream);
    return file;
}

static void test_jpeg(void) {
    check_file(make_jpeg(JCS_EXT_RGBA, JCS_YCbCr, colors, false, 0), colors, 4);
    check_file(make_jpeg(JCS_EXT_RGBA, JCS_YCbCr, colors, true, 0), colors, 4);
    check_file(make_jpeg(JCS_EXT_RGBA, JCS_GRAYSCALE, greys, false, 0), greys, 2);
    // Inks as Adobe stores them, where 255 is none: no black, and then nothing but black.
    check_file(make_jpeg(JCS_CMYK, JCS_YCCK, colors, false, 0), colors, 4);
    uint8_t blacks[6][4];
    memset(blacks, 255, sizeof blacks);
    for (int i = 0; i < 6; i++) blacks[i][3] = greys[i][0];
    check_file(make_jpeg(JCS_CMYK, JCS_CMYK, blacks, false, 0), greys, 2);
}

// EXIF says on which sides of the scene the first stored row and column lie. Nine means nothing.
static void test_orientations(void) {
    static const char *const layouts[] = {"012/345/",  "210/543/",  "543/210/",  "345/012/", "03/14/25/",
                                          "30/41/52/", "52/41/30/", "25/14/03/", "012/345/"};
    for (size_t i = 0; i < PW_COUNT(layouts); i++) {
        File file = make_jpeg(JCS_EXT_RGBA, JCS_YCbCr, colors, false, (uint8_t)(i + 1));
        CHECK(shows(file, true, layouts[i], colors, 4) && shows(file, false, layouts[0], colors, 4));
        free(file.bytes);
    }
}

static void test_webp(void) {
    uint8_t pixels[HEIGHT][WIDTH][4], *bytes;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) memcpy(pixels[y][x], colors[block_at(x, y)], 4);
    size_t size = WebPEncodeLosslessRGBA(pixels[0][0], WIDTH, HEIGHT, 4 * WIDTH, &bytes);
    check_file((File){pw_copy(bytes, size, 1), size}, colors, 0);
    WebPFree(bytes);
}

int main(void) {
    test_png();
    test_jpeg();
    test_orientations();
    test_webp();
    return check_status();
}
