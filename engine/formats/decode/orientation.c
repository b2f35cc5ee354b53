// A camera stores its pixels as the sensor has them, and notes in EXIF how it was held.
#include "base/memory.h"
#include "formats/decode/decoders.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

static const char prefix[] = {'E', 'x', 'i', 'f', 0, 0};

void pw_decoding_read_exif(PwDecoding *decoding, const uint8_t *block, size_t size) {
    if (!decoding->wants_orientation || decoding->orientation) return;
    // libexif wants the prefix that JPEG has and PNG lacks, and reads no more than a JPEG segment holds.
    size = PW_MIN(size, UINT16_MAX);
    size_t missing = size >= sizeof prefix && memcmp(block, prefix, sizeof prefix) == 0 ? 0 : sizeof prefix;
    uint8_t *whole = memcpy(pw_alloc(missing + size, 1), prefix, missing);
    memcpy(whole + missing, block, size);
    ExifData *exif = exif_data_new_from_data(whole, (unsigned)(missing + size));
    ExifEntry *entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        decoding->orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    free(whole);
}

bool pw_decoding_turn_upright(PwDecoding *decoding) {
    // For each orientation: whether the stored columns and rows run backwards, and whether they then change places.
    static const struct {
        bool flips_x, flips_y, transposes;
    } turns[] = {[2] = {true, false, false}, {true, true, false}, {false, true, false}, {false, false, true},
                 {false, true, true},        {true, true, true},  {true, false, true}};
    int orientation = decoding->orientation;
    if (orientation < 2 || orientation >= (int)PW_COUNT(turns)) return true;
    PwBitmap stored = decoding->bitmap, *upright = &decoding->bitmap;
    bool transposes = turns[orientation].transposes;
    upright->pixels = NULL;
    bool ok = pw_decoding_allocate(decoding, transposes ? stored.height : stored.width,
                                   transposes ? stored.width : stored.height);
    for (size_t y = 0; ok && y < (size_t)stored.height; y++) {
        size_t row = turns[orientation].flips_y ? stored.height - 1 - y : y;
        for (size_t x = 0; x < (size_t)stored.width; x++) {
            size_t column = turns[orientation].flips_x ? stored.width - 1 - x : x;
            size_t to = transposes ? column * upright->width + row : row * upright->width + column;
            memcpy(upright->pixels + 4 * to, stored.pixels + 4 * (y * stored.width + x), 4);
        }
    }
    upright->turned = true;
    free(stored.pixels);
    return ok;
}
