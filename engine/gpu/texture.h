// Images that shaders read.
#pragma once
#include "base/rect.h"

#include <stdint.h>

// Where each of the shaders' samplers looks; see pw_program_link.
typedef enum PwUnit {
    PW_UNIT_MESHLETS,
    PW_UNIT_CONSTANTS,
    PW_UNIT_PACKETS,
    PW_UNIT_IMAGE,
    PW_UNIT_ATLAS,
    PW_UNIT_SOURCE,
    PW_UNIT_EXTRA,
    PW_UNIT_TILES,
    PW_UNIT_NEAREST,
    PW_UNIT_FRONT,
    PW_UNIT_BACK,
    PW_UNIT_RAMP,
    PW_UNIT_VALUES,
    PW_UNIT_INPUTS, // The first of an array.
    PW_UNITS = PW_UNIT_INPUTS + 8
} PwUnit;

typedef enum PwFormat {
    PW_FORMAT_COLOR,    // sRGB RGBA bytes: shaders and blending see linear light.
    PW_FORMAT_BYTES,    // RGBA bytes that shaders see as they are.
    PW_FORMAT_IDS,      // Two 32-bit integers.
    PW_FORMAT_WORD,     // One 32-bit integer.
    PW_FORMAT_DEPTH,    // One float.
    PW_FORMAT_COVERAGE, // One byte.
} PwFormat;

static inline bool pw_format_is_integer(PwFormat format) { return format == PW_FORMAT_IDS || format == PW_FORMAT_WORD; }

// Zeroed, it is no texture.
typedef struct PwTexture {
    unsigned name;
    int width, height;
    PwFormat format;
} PwTexture;

// `pixels` may be NULL. The result has no name if the driver has no memory for it.
PwTexture pw_texture_new(PwFormat format, int width, int height, const void *pixels);
// Only for a target: no shader can read it.
PwTexture pw_texture_new_multisampled(PwFormat format, int width, int height, int samples);
void pw_texture_free(PwTexture *texture);
// Filters smoothly from now on. `wrap` is, along u and v, 0 to repeat, 1 to clamp and 2 to mirror.
void pw_texture_smooth(const PwTexture *texture, bool mipmaps, const int wrap[2]);
// Takes the nearest texel from now on, as a new texture does.
void pw_texture_sharpen(const PwTexture *texture);
// `pixels` starts at row `begin`.
void pw_texture_write_rows(const PwTexture *texture, int begin, int end, const void *pixels);
void pw_texture_bind(const PwTexture *texture, PwUnit unit);
// OpenGL's names for a pixel's layout in memory.
void pw_format_layout(PwFormat format, unsigned *layout, unsigned *type);
