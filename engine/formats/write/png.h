// PNG files.
#pragma once
#include "formats/write/bytes.h"

// `pixels` is RGBA, top row first. A drawing packs well at libpng's fast setting, and a photo does not.
void pw_put_png(PwBytes *out, const uint8_t *pixels, int width, int height, bool is_photo);
