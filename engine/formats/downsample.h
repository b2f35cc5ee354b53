// Makes an image smaller.
#pragma once
#include "base/color.h"

typedef struct PwPixels {
    PwRgba *pixels; // Row after row, with no gaps.
    int width, height;
} PwPixels;

// Fills `to`, which is no larger than `from` either way. Each pixel is the mean of the area that it covers, in linear
// light and weighted by alpha, so that the hidden colour of a clear pixel does not bleed into its neighbours.
void pw_downsample(PwPixels from, PwPixels to);
