// PNG files, compressed in bands on all cores, which no PNG library does.
#pragma once
#include "formats/write/bytes.h"

// `pixels` is RGBA, top row first. A photo packs best as the differences between its pixels, and a drawing as it is.
void pw_put_png(PwBytes *out, const uint8_t *pixels, int width, int height, bool is_photo);
