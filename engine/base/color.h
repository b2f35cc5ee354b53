// Colours as scripts and files give them: sRGB, not premultiplied.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct PwColor {
    float r, g, b, a; // 0 to 1.
} PwColor;

// Eight bits a channel, red in the lowest byte.
typedef uint32_t PwRgba;
#define PW_RGBA_OPAQUE 0xFF000000U // The bits of alpha.

static inline bool pw_rgba_is_translucent(PwRgba rgba) { return rgba >> 24 != 255; }

// From 0 to 1. A hair outside is rounding in someone's arithmetic.
static inline bool pw_is_color_channel(double value) { return value >= -1e-6 && value <= 1 + 1e-6; }

PwRgba pw_color_pack(PwColor color);
PwColor pw_color_unpack(PwRgba rgba);
float pw_srgb_to_linear(float value);
float pw_byte_to_linear(uint8_t value);
float pw_linear_to_srgb(float value);
