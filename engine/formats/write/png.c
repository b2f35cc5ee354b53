#include "formats/write/png.h"

#include "base/parallel.h"

#include <zlib.h>

enum { BAND_PIXELS = 1 << 16, LEVEL = 3, WINDOW_BITS = 15, MEMORY_LEVEL = 7 };
enum { TYPE_RGB = 2, TYPE_RGBA = 6, FILTER_NONE = 0, FILTER_SUB = 1 };

// Deflate streams that are flushed to a whole byte join into one.
typedef struct Band {
    PwBytes packed;
    uLong checksum, size; // Of its rows.
} Band;

typedef struct Picture {
    const uint8_t *pixels;
    size_t width, height, channels, band_rows;
    bool is_photo;
    Band *bands;
} Picture;

// `out` has a spare byte at its end.
static void filter_row(const Picture *picture, size_t y, uint8_t *out) {
    const uint8_t *in = picture->pixels + 4 * y * picture->width;
    size_t width = picture->width, channels = picture->channels;
    *out++ = picture->is_photo ? FILTER_SUB : FILTER_NONE;
    for (size_t x = 0; x < width; x++) memcpy(out + x * channels, in + 4 * x, 4);
    for (size_t i = picture->is_photo ? width * channels : 0; i-- > channels;) out[i] -= out[i - channels];
}

static bool pack_rows(const Picture *picture, size_t begin, size_t end, z_stream *stream, Band *band) {
    size_t row_size = 1 + picture->width * picture->channels;
    band->size = (end - begin) * row_size;
    size_t room = deflateBound(stream, band->size) + 16; // The bound leaves out a flush.
    uint8_t *rows = malloc(band->size + 1);
    bool ok = rows && pw_bytes_have_room(&band->packed, room);
    if (ok) {
        for (size_t y = begin; y < end; y++) filter_row(picture, y, rows + (y - begin) * row_size);
        band->checksum = adler32_z(1, rows, band->size);
        stream->next_in = rows, stream->avail_in = (uInt)band->size;
        stream->next_out = (Bytef *)band->packed.items, stream->avail_out = (uInt)room;
        ok = deflate(stream, end == picture->height ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK;
        band->packed.count = stream->total_out;
    }
    free(rows);
    return ok;
}

static void pack_band(void *context, size_t begin, size_t end) {
    const Picture *picture = context;
    Band *band = &picture->bands[begin / picture->band_rows];
    z_stream stream = {0};
    band->packed.exhausted = deflateInit2(&stream, LEVEL, Z_DEFLATED, -WINDOW_BITS, MEMORY_LEVEL, 0) != Z_OK ||
                             !pack_rows(picture, begin, end, &stream, band);
    deflateEnd(&stream);
}

static uint32_t big_endian(uLong value) { return __builtin_bswap32((uint32_t)value); }

static void put_chunk(PwBytes *out, const char *type, const void *data, size_t size) {
    pw_put(out, &(uint32_t){big_endian(size)}, 4);
    pw_put_text(out, type);
    pw_put(out, data, size);
    pw_put(out, &(uint32_t){big_endian(crc32_z(crc32_z(0, (const Bytef *)type, 4), data, size))}, 4);
}

static bool is_opaque(const uint8_t *pixels, size_t count) {
    uint32_t all = UINT32_MAX;
    for (uint32_t pixel; count--; pixels += 4) {
        memcpy(&pixel, pixels, 4);
        all &= pixel;
    }
    return all >> 24 == 255;
}

void pw_put_png(PwBytes *out, const uint8_t *pixels, int width, int height, bool is_photo) {
    bool opaque = is_opaque(pixels, (size_t)width * (size_t)height);
    Picture picture = {pixels, width, height, opaque ? 3 : 4, BAND_PIXELS / width + 1, is_photo, NULL};
    size_t count = (picture.height - 1) / picture.band_rows + 1;
    picture.bands = pw_alloc(count, sizeof *picture.bands);
    pw_parallel_for(picture.height, picture.band_rows, pack_band, &picture);

    struct {
        uint32_t width, height;
        uint8_t depth, type, methods[3];
    } header = {big_endian(picture.width), big_endian(picture.height), 8, opaque ? TYPE_RGB : TYPE_RGBA, {0}};
    pw_put_text(out, "\x89PNG\r\n\x1A\n");
    put_chunk(out, "IHDR", &header, 13);
    put_chunk(out, "IDAT", "\x78\x5E", 2); // zlib's own header, and at the end its checksum.
    uLong checksum = 1;
    for (Band *band = picture.bands; band < picture.bands + count; band++) {
        out->exhausted |= band->packed.exhausted;
        if (!out->exhausted) put_chunk(out, "IDAT", band->packed.items, band->packed.count);
        checksum = adler32_combine(checksum, band->checksum, (z_off_t)band->size);
        free(band->packed.items);
    }
    put_chunk(out, "IDAT", &(uint32_t){big_endian(checksum)}, 4);
    put_chunk(out, "IEND", "", 0);
    free(picture.bands);
}
