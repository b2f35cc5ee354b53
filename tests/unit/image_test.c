// Images written and read back, told apart by their alpha, and refused when they are damaged.
#include "check.h"
#include "formats/image.h"
#include "formats/import.h"
#include "formats/write/png.h"
#include "geometry/vector.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 48, HEIGHT = 40 };

static uint8_t pixels[HEIGHT][WIDTH][4];
static char path[] = "/tmp/pickwire-image-XXXXXX";
static PwError err;

static PwImage *write_and_read(void) {
    CHECK(pw_image_write(path, pixels[0][0], WIDTH, HEIGHT, &err));
    PwImage *image = pw_image_read(path, &err);
    if (!CHECK(image != NULL)) exit(1);
    CHECK(image->width == WIDTH && image->height == HEIGHT && !memcmp(image->pixels, pixels, sizeof pixels));
    CHECK(!strcmp(image->path->chars, path) && !memcmp(image->encoded->chars, "\x89PNG", 4));
    return image;
}

// A disc whose alpha falls from `peak` to nothing over `rim` pixels.
static PwImageAlpha alpha_of_disc(double radius, double rim, double peak) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double inside = (radius - hypot(x - 24, y - 20)) / rim;
            for (int c = 0; c < 3; c++) pixels[y][x][c] = (uint8_t)random_below(256);
            pixels[y][x][3] = (uint8_t)(peak * PW_CLAMP(inside, 0, 1));
        }
    }
    PwImage *image = write_and_read();
    PwImageAlpha alpha = image->alpha;
    pw_release(image);
    return alpha;
}

// It comes out larger than its pixels.
static void test_noise(bool is_photo) {
    enum { SIDE = 500 };
    static uint8_t noise[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (uint8_t)random_below(256);
    PwBytes png = {0};
    pw_put_png(&png, noise, SIDE, SIDE, is_photo);
    PwImage *image = pw_image_decode(png.items, png.count, "noise", &err);
    CHECK(image && !memcmp(image->pixels, noise, sizeof noise));
    pw_release(image);
    free(png.items);
}

static bool refuses(const void *bytes, size_t size, const char *words) {
    PwImage *image = pw_image_decode(bytes, size, "photo", &err);
    pw_release(image);
    return !image && strstr(err.message, "photo: ") && strstr(err.message, words);
}

static char file[1 << 16];
static size_t file_size;

static void append(void *context, void *bytes, int size) {
    (void)context;
    memcpy(file + file_size, bytes, (size_t)size);
    file_size += (size_t)size;
}

static void check_every_cut(void) {
    PwImage *image = pw_image_decode(file, file_size, "photo", &err);
    CHECK(image && image->width == WIDTH && image->height == HEIGHT);
    pw_release(image);
    // The last four bytes of a PNG are a checksum of nothing.
    for (size_t size = 0; size < file_size - 4; size += 7 + size / 16) CHECK(refuses(file, size, ""));
    file_size = 0;
}

static void test_cut_off_files(void) {
    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, 4, pixels, 0);
    check_every_cut();
    stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, 4, pixels, 80);
    check_every_cut();
    stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, 4, pixels);
    check_every_cut();
    stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, 4, pixels);
    check_every_cut();
    stbi_write_tga_with_rle = 0;
    stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, 4, pixels);
    check_every_cut();
}

int main(int argc, char **argv) {
    pw_import_if_requested(argc, argv);
    close(mkstemp(path));
    CHECK(alpha_of_disc(99, 1, 255) == PW_IMAGE_OPAQUE);
    CHECK(alpha_of_disc(15, 0.001, 255) == PW_IMAGE_CUT_OUT);
    CHECK(alpha_of_disc(15, 1.5, 255) == PW_IMAGE_CUT_OUT);
    CHECK(alpha_of_disc(15, 10, 255) == PW_IMAGE_TRANSLUCENT);
    CHECK(alpha_of_disc(99, 1, 128) == PW_IMAGE_TRANSLUCENT);
    test_noise(false);
    test_noise(true);
    test_cut_off_files();
    CHECK(refuses("hello, world", 12, "not a PNG"));
    CHECK(refuses("P6 20000 2 255 abc", 18, "from 1 to 16384"));
    CHECK(refuses("P6 16000 16000 255 abc", 22, "cannot hold"));
    CHECK(refuses("P6 2 2 255 abc", 14, "cut off"));
    CHECK(!pw_image_write(path, pixels[0][0], 0, 0, &err) && strstr(err.message, "no pixels"));
    unlink(path);
    CHECK(!pw_image_read(path, &err) && strstr(err.message, path));
    return check_status();
}
