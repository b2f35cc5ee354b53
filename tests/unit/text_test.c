// Sizes come from DejaVu's tables: 2,048 units an em, 2,384 a line, and 1,233 for each monospaced character.
#include "check.h"
#include "text/text.h"

#include <math.h>
#include <string.h>

static PwAtlas atlas;
static PwGlyphs glyphs;

static PwText text_of(const char *chars, PwFont font, float size) {
    return (PwText){chars, strlen(chars), font, size, 0};
}

static bool measures(const char *chars, double columns, double lines) {
    PwText text = text_of(chars, PW_FONT_MONO, 2048);
    float width = 0, height = 0;
    pw_text_measure(&text, &width, &height);
    return fabs(width - columns * 1233) < 0.01 && fabs(height - lines * 2384) < 0.01;
}

static float width_of(const char *chars) {
    PwText text = text_of(chars, PW_FONT_SANS, 100);
    float width = 0, height = 0;
    pw_text_measure(&text, &width, &height);
    return width;
}

// Returns how often the atlas filled up.
static int lay_out(PwText text, float scale) {
    int refills = 0;
    glyphs.count = 0;
    for (; !pw_text_layout(&atlas, &text, scale, glyphs.count, &glyphs) && CHECK(refills < 1000); refills++)
        pw_atlas_clear(&atlas);
    return refills;
}

static int texel(PwGlyph glyph, int x, int y) { return atlas.coverage[(glyph.v + y) * PW_ATLAS_SIDE + glyph.u + x]; }

static void test_measuring(void) {
    CHECK(measures("", 0, 1));
    CHECK(measures("abc\nde", 3, 2) && measures("abc\r\nde", 3, 2) && measures("abc\rde", 3, 2));
    CHECK(measures("a\tb", 5, 1) && measures("abcd\tb", 9, 1));
    CHECK(measures("\xc3\xa4\xd0\x96\xe2\x86\x92", 3, 1));
    CHECK(measures("\xef\xbb\xbfx", 1, 1));
    CHECK(width_of("x\xffy\xc3") == width_of("x\xef\xbf\xbdy\xef\xbf\xbd"));
    CHECK(width_of("AV") < width_of("A") + width_of("V") - 3);
}

static void test_justifying(void) {
    for (int i = 0; i <= 2; i++) {
        PwText text = text_of("H H\nH", PW_FONT_MONO, 2048.0F / 1233 * 30);
        text.justify = (float)i / 2;
        lay_out(text, 1);
        CHECK(glyphs.count == 3 && glyphs.items[1].x - glyphs.items[0].x == 60);
        CHECK(glyphs.items[2].x - glyphs.items[0].x == 30 * i);
    }
}

// The top and bottom strokes of a Z fill their pixel rows, and every glyph has a clear margin.
static void test_sharpness(void) {
    for (int size = 13; size <= 40; size++) {
        atlas.changed_begin = atlas.changed_end = 0;
        lay_out(text_of("Z", PW_FONT_SANS, (float)size / 2), 2);
        PwGlyph z = glyphs.items[0];
        CHECK(fabs(z.height - 0.73 * size) < 1.1 && z.height == z.atlas_height && z.width == z.atlas_width);
        CHECK(texel(z, z.width / 2, 0) > 220 && texel(z, z.width / 2, z.height - 1) > 220);
        CHECK(atlas.changed_begin < z.v && atlas.changed_end > z.v + z.height);
        for (int x = -1; x <= z.width; x++) CHECK(!texel(z, x, -1) && !texel(z, x, z.height));
        for (int y = 0; y < z.height; y++) CHECK(!texel(z, -1, y) && !texel(z, z.width, y));
    }
}

static void test_a_full_atlas_loses_no_glyph(void) {
    CHECK(lay_out(text_of("ABCDE FGHIJ KLMNO PQRST UVWXYZ \xe2\x80\xb1", PW_FONT_SANS, 3000), 1) > 0);
    CHECK(glyphs.count == 27 && fabs(glyphs.items[0].height - 0.729 * 3000) < 10);
    for (size_t i = 1; i < glyphs.count; i++) CHECK(glyphs.items[i].x > glyphs.items[i - 1].x);
}

static void test_absurd_text(void) {
    const float sizes[] = {0, -1, NAN, INFINITY, 1e30F, 1e-30F};
    for (size_t i = 0; i < PW_COUNT(sizes); i++) {
        PwText text = text_of("some\ntext", PW_FONT_SANS, sizes[i]);
        float width = 0, height = 0;
        pw_text_measure(&text, &width, &height);
        lay_out(text, 2);
        CHECK(isfinite(width) && isfinite(height) && glyphs.count == 0);
    }
    static char noise[100000];
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (char)random_below(256);
    lay_out((PwText){noise, sizeof noise, PW_FONT_SANS, 14, 0.5F}, 1);
    CHECK(glyphs.count > sizeof noise / 2);
}

int main(void) {
    pw_atlas_init(&atlas);
    test_measuring();
    test_justifying();
    test_sharpness();
    test_a_full_atlas_loses_no_glyph();
    test_absurd_text();
    pw_atlas_free(&atlas);
    pw_array_free(&glyphs);
    return check_status();
}
