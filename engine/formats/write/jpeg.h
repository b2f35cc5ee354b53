// JPEG files.
#pragma once
#include "formats/write/bytes.h"

// `pixels` is RGBA, top row first. The alpha is left out.
void pw_put_jpeg(PwBytes *out, const uint8_t *pixels, int width, int height);
