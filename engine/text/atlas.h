// The atlas as layout sees it: a cache of drawn glyphs.
#pragma once
#include "text/font.h"

typedef struct PwAtlasGlyph {
    PwGlyphStyle style;
    PwGlyphBox box;
    int u, v;
} PwAtlasGlyph;

// Draws the glyph if it is new. NULL when there is no room for it.
const PwAtlasGlyph *pw_atlas_glyph(PwAtlas *atlas, const PwGlyphStyle *style);
