// Colours whose range a file does not state. Programs write 0 to 1, 0 to 255 and 0 to 65535, in whole numbers and in
// floats alike, and one dark colour cannot tell which. So they are kept as written until all of them have been seen.
#pragma once
#include "base/color.h"
#include "base/scalar.h"

#include <math.h>

// Red is NaN where there is no colour, and alpha is where that alone is missing.
typedef struct PwRawColor {
    float v[4];
} PwRawColor;

#define PW_NO_RAW_COLOR ((PwRawColor){{NAN, NAN, NAN, NAN}})

static inline float pw_raw_channel(double value) { return fabs(value) < 1e9 ? (float)value : NAN; }

// Leaves out[i] as it is where there is no colour. `type` is what the file declares, or PW_F32 if it declares none.
// An alpha that is zero throughout was never set, and gives opaque colours.
void pw_colors_pack(const PwRawColor *raw, size_t count, PwScalar type, PwRgba *out);

// The value that stands for full intensity, among floats that all have one range.
float pw_colors_full_value(const float *values, size_t count);

// Whether there are colours, and all are one opaque grey, white or black. MeshLab and others write such a filler for a
// mesh that has no colours, and it must not cover or darken a texture.
bool pw_colors_are_filler(const PwRgba *colors, size_t count);
// Frees such colours, and leaves NULL.
void pw_colors_drop_filler(PwRgba **colors, size_t count);
