#include "base/color.h"

#include <math.h>
#include <stdatomic.h>

static uint32_t to_byte(float value) { return (uint32_t)lrintf(fminf(fmaxf(value, 0), 1) * 255); }
static float from_byte(uint32_t bits) { return (float)(bits & 255) / 255; }

PwRgba pw_color_pack(PwColor color) {
    return to_byte(color.r) | to_byte(color.g) << 8 | to_byte(color.b) << 16 | to_byte(color.a) << 24;
}

PwColor pw_color_unpack(PwRgba rgba) {
    return (PwColor){from_byte(rgba), from_byte(rgba >> 8), from_byte(rgba >> 16), from_byte(rgba >> 24)};
}

float pw_srgb_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

// Threads that fill an entry at the same time write the same value.
float pw_byte_to_linear(uint8_t value) {
    static _Atomic float table[256];
    float linear = atomic_load_explicit(&table[value], memory_order_relaxed);
    if (linear == 0 && value) table[value] = linear = pw_srgb_to_linear(from_byte(value));
    return linear;
}

float pw_linear_to_srgb(float value) {
    if (value == 1) return 1; // The formula rounds to just below.
    return value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}
