#include "text/font.h"

#include "base/embedded.h"
#include "platform/os/jobs.h"

#include <math.h>
#include <stb_truetype.h>

enum {
    CACHED = 256,   // Characters and glyphs below this are looked up once; the font's own tables are slow.
    FITTED_EM = 40, // Up to this many pixels, glyphs are fitted to the pixel rows.
    ZONE_COUNT = 3,
    KERNING_BIAS = 1 << 16, // More than any amount in a font.
};

// The heights at which a kind of letter ends: flat ones such as x, and round ones such as o, which overshoot a little.
typedef struct Zone {
    int flat, round;
} Zone;

typedef struct Face {
    stbtt_fontinfo info;
    double unit; // In ems.
    PwFontMetrics metrics;
    Zone zones[ZONE_COUNT]; // The baseline, the top of small letters and the top of capitals.
    int glyphs[CACHED];
    _Atomic int32_t kerning[CACHED][CACHED]; // Each is 0 until it is known, and then has KERNING_BIAS added.
} Face;

static int letter_end(const Face *face, int letter, bool top) {
    int low = 0, high = 0;
    stbtt_GetCodepointBox(&face->info, letter, NULL, &low, NULL, &high);
    return top ? high : low;
}

static void open_face(Face *face, const char *name) {
    stbtt_InitFont(&face->info, (const unsigned char *)pw_embedded_find(name)->begin, 0);
    face->unit = stbtt_ScaleForMappingEmToPixels(&face->info, 1);
    int ascent = 0, descent = 0, gap = 0;
    stbtt_GetFontVMetrics(&face->info, &ascent, &descent, &gap);
    face->metrics = (PwFontMetrics){ascent * face->unit, (ascent - descent + gap) * face->unit};
    face->zones[0] = (Zone){0, letter_end(face, 'o', false)};
    face->zones[1] = (Zone){letter_end(face, 'x', true), letter_end(face, 'o', true)};
    face->zones[2] = (Zone){letter_end(face, 'H', true), letter_end(face, 'O', true)};
    for (int i = 0; i < CACHED; i++) face->glyphs[i] = stbtt_FindGlyphIndex(&face->info, i);
}

static Face faces[2];

static void open_sans(void) { open_face(&faces[PW_FONT_SANS], "fonts/sans.ttf"); }

static void open_mono(void) { open_face(&faces[PW_FONT_MONO], "fonts/mono.ttf"); }

static Face *face_of(PwFont font) {
    static atomic_bool opened[PW_COUNT(faces)];
    pw_once(&opened[font], font == PW_FONT_MONO ? open_mono : open_sans);
    return &faces[font];
}

PwFontMetrics pw_font_metrics(PwFont font) { return face_of(font)->metrics; }

int pw_font_glyph(PwFont font, int32_t character) {
    const Face *face = face_of(font);
    return character < CACHED ? face->glyphs[character] : stbtt_FindGlyphIndex(&face->info, character);
}

double pw_font_advance(PwFont font, int glyph) {
    const Face *face = face_of(font);
    int advance = 0;
    stbtt_GetGlyphHMetrics(&face->info, glyph, &advance, NULL);
    return advance * face->unit;
}

double pw_font_kerning(PwFont font, int left_glyph, int right_glyph) {
    Face *face = face_of(font);
    if (left_glyph >= CACHED || right_glyph >= CACHED)
        return stbtt_GetGlyphKernAdvance(&face->info, left_glyph, right_glyph) * face->unit;
    _Atomic int32_t *cached = &face->kerning[left_glyph][right_glyph];
    if (!*cached) *cached = stbtt_GetGlyphKernAdvance(&face->info, left_glyph, right_glyph) + KERNING_BIAS;
    return (*cached - KERNING_BIAS) * face->unit;
}

// stb_truetype runs no hints. Moving each zone to a pixel boundary, and stretching what lies between, gives small
// text the sharp tops and bottoms that hints would. Heights are in font units.
static double fit_height(const Face *face, double em, double y) {
    if (em > FITTED_EM || em < 6) return y;
    if (y <= 0) return PW_MIN(y - face->zones[0].round, 0);
    double scale = em * face->unit, from = 0, from_fitted = 0;
    for (int i = 1; i < ZONE_COUNT; i++) {
        Zone zone = face->zones[i];
        // Never much less than the true step from the zone below, or the tops of capitals would be squashed.
        double fitted =
            fmax(round(zone.round * scale), from_fitted * scale + round((zone.round - from) * scale)) / scale;
        if (y <= zone.round) return from_fitted + (fitted - from_fitted) * PW_MIN((y - from) / (zone.flat - from), 1);
        from = zone.round;
        from_fitted = fitted;
    }
    return from_fitted + y - from;
}

PwGlyphBox pw_font_box(const PwGlyphStyle *style) {
    const Face *face = face_of(style->font);
    int left = 0, bottom = 0, right = 0, top = 0;
    if (!stbtt_GetGlyphBox(&face->info, style->glyph, &left, &bottom, &right, &top)) return (PwGlyphBox){0};
    double scale = style->em * face->unit, slack = 0.01; // A fitted zone must not claim the next row by rounding.
    int x = (int)floor(left * scale + style->shift), y = -(int)ceil(fit_height(face, style->em, top) * scale - slack);
    int end = -(int)floor(fit_height(face, style->em, bottom) * scale + slack);
    return (PwGlyphBox){x, y, (int)ceil(right * scale + style->shift) - x, end - y};
}

void pw_font_draw(const PwGlyphStyle *style, PwGlyphBox box, uint8_t *coverage, int stride) {
    const Face *face = face_of(style->font);
    stbtt_vertex *vertices = NULL;
    int count = stbtt_GetGlyphShape(&face->info, style->glyph, &vertices);
    for (int i = 0; i < count; i++) {
        vertices[i].y = (stbtt_vertex_type)fit_height(face, style->em, vertices[i].y);
        vertices[i].cy = (stbtt_vertex_type)fit_height(face, style->em, vertices[i].cy);
    }
    stbtt__bitmap bitmap = {box.width, box.height, stride, NULL};
    bitmap.pixels = coverage;
    float scale = (float)(style->em * face->unit), flatness = 0.1F;
    stbtt_Rasterize(&bitmap, flatness, vertices, count, scale, scale, style->shift, 0, box.x, box.y, 1, NULL);
    stbtt_FreeShape(&face->info, vertices);
}
