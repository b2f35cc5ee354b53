#include "formats/read/colors.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct Range {
    float highest;
    bool has_fractions;
} Range;

static inline void widen(Range *range, float value) {
    if (!(value > 0)) return;
    range->highest = PW_MAX(range->highest, value);
    range->has_fractions |= value != (float)(int32_t)value;
}

// The value that stands for full intensity. Lit or filtered colours in floats may well pass 1, but not by much.
static float full_value(Range range, PwScalar type) {
    enum { BRIGHTEST_FRACTION = 16 };
    if (range.has_fractions ? range.highest <= BRIGHTEST_FRACTION : range.highest <= 1 && type >= PW_F32) return 1;
    return range.highest <= 256 || type <= PW_U8 ? UINT8_MAX : UINT16_MAX;
}

float pw_colors_full_value(const float *values, size_t count) {
    Range range = {0};
    for (size_t i = 0; i < count; i++) widen(&range, pw_raw_channel(values[i]));
    return full_value(range, PW_F32);
}

static inline PwRgba to_byte(float value, float scale) {
    return value > 0 ? (PwRgba)(PW_MIN(value * scale, UINT8_MAX) + 0.5F) : 0;
}

void pw_colors_pack(const PwRawColor *raw, size_t count, PwScalar type, PwRgba *out) {
    Range color = {0}, alpha = {0};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 4; k++) widen(k < 3 ? &color : &alpha, raw[i].v[k]);
    // Alpha has a range of its own: "255 0 0 1.0" and "0.5 0 0 255" are both opaque.
    float scale = UINT8_MAX / full_value(color, type), alpha_scale = UINT8_MAX / full_value(alpha, type);
    if (!color.has_fractions && alpha.highest == UINT16_MAX) scale = alpha_scale;
    for (size_t i = 0; i < count; i++) {
        const float *c = raw[i].v;
        if (isnan(c[0])) continue;
        PwRgba opacity = isnan(c[3]) || alpha.highest == 0 ? UINT8_MAX : to_byte(c[3], alpha_scale);
        out[i] = to_byte(c[0], scale) | to_byte(c[1], scale) << 8 | to_byte(c[2], scale) << 16 | opacity << 24;
    }
}

bool pw_colors_are_filler(const PwRgba *colors, size_t count) {
    if (!colors || !count || colors[0] != ((colors[0] & 255) * 0x010101U | 0xFF000000U)) return false;
    for (size_t i = 1; i < count; i++)
        if (colors[i] != colors[0]) return false;
    return true;
}

void pw_colors_drop_filler(PwRgba **colors, size_t count) {
    if (!pw_colors_are_filler(*colors, count)) return;
    free(*colors);
    *colors = NULL;
}
