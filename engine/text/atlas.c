#include "text/atlas.h"

#include <stb_rect_pack.h>
#include <string.h>

enum { SLOT_BITS = 14, SLOT_COUNT = 1 << SLOT_BITS, MAX_GLYPHS = SLOT_COUNT / 2 };

struct PwAtlasIndex {
    stbrp_context packer;
    stbrp_node skyline[PW_ATLAS_SIDE];
    uint16_t slots[SLOT_COUNT]; // A hash table of positions in `glyphs`, from 1.
    uint16_t count;
    PwAtlasGlyph glyphs[MAX_GLYPHS];
};

// The packer gets all but the first row and column, and each glyph a margin after it: a clear texel on every side.
static void start_packing(struct PwAtlasIndex *index) {
    stbrp_init_target(&index->packer, PW_ATLAS_SIDE - 1, PW_ATLAS_SIDE - 1, index->skyline, PW_ATLAS_SIDE);
}

void pw_atlas_init(PwAtlas *atlas) {
    *atlas = (PwAtlas){.coverage = pw_alloc(PW_ATLAS_SIDE, PW_ATLAS_SIDE), .index = pw_alloc(1, sizeof *atlas->index)};
    start_packing(atlas->index);
}

void pw_atlas_free(PwAtlas *atlas) {
    free(atlas->coverage);
    free(atlas->index);
    *atlas = (PwAtlas){0};
}

void pw_atlas_clear(PwAtlas *atlas) {
    memset(atlas->coverage, 0, (size_t)PW_ATLAS_SIDE * PW_ATLAS_SIDE);
    memset(atlas->index->slots, 0, sizeof atlas->index->slots);
    atlas->index->count = 0;
    start_packing(atlas->index);
}

static bool same_style(const PwGlyphStyle *a, const PwGlyphStyle *b) {
    return a->glyph == b->glyph && a->em == b->em && a->shift == b->shift && a->font == b->font;
}

// The slot that holds the style, or the empty one where it belongs.
static uint16_t *find_slot(struct PwAtlasIndex *index, const PwGlyphStyle *style) {
    uint32_t key = (uint32_t)(style->em * 64) << 16 ^ (uint32_t)style->glyph << 3 ^ (uint32_t)(style->shift * 4) << 1;
    uint32_t at = (key ^ style->font) * 2654435761U >> (32 - SLOT_BITS); // Fibonacci hashing.
    while (index->slots[at] && !same_style(&index->glyphs[index->slots[at] - 1].style, style))
        at = (at + 1) % SLOT_COUNT;
    return &index->slots[at];
}

static bool draw_glyph(PwAtlas *atlas, PwAtlasGlyph *glyph) {
    stbrp_rect rect = {.w = glyph->box.width + 1, .h = glyph->box.height + 1};
    if (!stbrp_pack_rects(&atlas->index->packer, &rect, 1)) return false;
    glyph->u = rect.x + 1;
    glyph->v = rect.y + 1;
    uint8_t *corner = atlas->coverage + (size_t)glyph->v * PW_ATLAS_SIDE + glyph->u;
    pw_font_draw(&glyph->style, glyph->box, corner, PW_ATLAS_SIDE);
    // The clear rows count as changed too: the renderer's copy may still hold glyphs from before a clear.
    atlas->changed_begin = atlas->changed_end ? PW_MIN(atlas->changed_begin, rect.y) : rect.y;
    atlas->changed_end = PW_MAX(atlas->changed_end, glyph->v + rect.h);
    return true;
}

const PwAtlasGlyph *pw_atlas_glyph(PwAtlas *atlas, const PwGlyphStyle *style) {
    struct PwAtlasIndex *index = atlas->index;
    uint16_t *slot = find_slot(index, style);
    if (*slot) return &index->glyphs[*slot - 1];
    if (index->count == MAX_GLYPHS) return NULL;
    PwAtlasGlyph *glyph = &index->glyphs[index->count];
    *glyph = (PwAtlasGlyph){.style = *style, .box = pw_font_box(style)};
    if (glyph->box.width > 0 && glyph->box.height > 0 && !draw_glyph(atlas, glyph)) return NULL;
    *slot = ++index->count;
    return glyph;
}
