// The built-in fonts: metrics in ems, and glyph shapes as coverage. Safe on any thread.
#pragma once
#include "text/text.h"

typedef struct PwFontMetrics {
    double ascent, line_height;
} PwFontMetrics;

// A glyph at one size, moved right by a fraction of a pixel.
typedef struct PwGlyphStyle {
    PwFont font;
    int glyph;
    float em;    // In pixels.
    float shift; // 0 to 1.
} PwGlyphStyle;

// In pixels from the pen on the baseline, y down. Empty for a blank glyph.
typedef struct PwGlyphBox {
    int x, y, width, height;
} PwGlyphBox;

PwFontMetrics pw_font_metrics(PwFont font);
// A character that the font lacks gives its empty box.
int pw_font_glyph(PwFont font, int32_t character);
double pw_font_advance(PwFont font, int glyph);
double pw_font_kerning(PwFont font, int left_glyph, int right_glyph);

PwGlyphBox pw_font_box(const PwGlyphStyle *style);
void pw_font_draw(const PwGlyphStyle *style, PwGlyphBox box, uint8_t *coverage, int stride);
