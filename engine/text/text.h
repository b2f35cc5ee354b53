// UTF-8 labels: their size, and their glyphs as rectangles of one atlas. Main thread only.
#pragma once
#include "base/array.h"

#include <stdint.h>

#define PW_ATLAS_SIDE 1024 // The largest texture that OpenGL 3.3 promises.

typedef enum PwFont { PW_FONT_SANS, PW_FONT_MONO } PwFont;

typedef struct PwText {
    const char *chars; // Line breaks and tabs work; a byte that is not UTF-8 shows as U+FFFD.
    size_t length;
    PwFont font;
    float size;    // The font's em, in points.
    float justify; // Where shorter lines sit: 0 left, 0.5 centre, 1 right.
} PwText;

// The size of the text's box in points, the same at every display scale.
void pw_text_measure(const PwText *text, float *width, float *height);

// In whole pixels: x and y from the box's top left, y down; u and v from the atlas's first texel.
typedef struct PwGlyph {
    int32_t x, y, width, height;
    int32_t u, v, atlas_width, atlas_height; // Smaller than the rectangle only for huge glyphs, which are stretched.
} PwGlyph;

typedef PW_ARRAY(PwGlyph) PwGlyphs;

typedef struct PwAtlas {
    uint8_t *coverage;              // PW_ATLAS_SIDE rows of as many bytes, with a clear texel around each glyph.
    int changed_begin, changed_end; // The rows written since the renderer last set both to 0.
    struct PwAtlasIndex *index;
} PwAtlas;

void pw_atlas_init(PwAtlas *atlas);
void pw_atlas_free(PwAtlas *atlas);
void pw_atlas_clear(PwAtlas *atlas);

// Appends the text's glyphs at `scale` pixels a point, less the first `skip`, and draws new ones into the atlas.
// Returns false when the atlas is full: draw what there is, clear it, and call again to skip those that are done.
bool pw_text_layout(PwAtlas *atlas, const PwText *text, float scale, size_t skip, PwGlyphs *glyphs);
