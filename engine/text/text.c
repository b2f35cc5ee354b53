// Lays text out in ems, so that it has the same shape at every size, and only then moves glyphs onto pixels.
#include "text/text.h"

#include "text/atlas.h"

#include <math.h>
#include <utf8proc.h>

enum {
    TAB_SPACES = 4,
    SHIFTED_EM = 40,  // Up to this many pixels a glyph is drawn for each quarter pixel, or spacing would look uneven.
    LARGEST_EM = 448, // The widest glyph still fits the atlas. Larger text stretches glyphs of this size.
    REACH = 1 << 24,  // Pixels from the box's corner. Floats skip pixels beyond, so glyphs there are left out.
};

enum { REPLACEMENT_CHARACTER = 0xFFFD, BYTE_ORDER_MARK = 0xFEFF };

// Walks the glyphs of one line after another.
typedef struct Pen {
    PwFont font;
    const char *at, *end;
    int glyph;      // The one just read; -1 where there is none to kern with.
    double x;       // Where that glyph starts.
    double reached; // Where it ends.
    bool finished;  // The last line has been read.
} Pen;

static Pen pen_for(const PwText *text) {
    return (Pen){.font = text->font, .at = text->chars, .end = text->chars + text->length, .glyph = -1};
}

static int32_t read_character(Pen *pen) {
    utf8proc_int32_t character = 0;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)pen->at, pen->end - pen->at, &character);
    pen->at += size > 0 ? size : 1;
    return size > 0 ? character : REPLACEMENT_CHARACTER;
}

// False at the end of the line.
static bool next_glyph(Pen *pen) {
    while (pen->at < pen->end) {
        int32_t character = read_character(pen);
        if (character == '\r' && pen->at < pen->end && *pen->at == '\n') continue;
        if (character == '\n' || character == '\r') return false;
        if (character == '\t') {
            double stop = TAB_SPACES * pw_font_advance(pen->font, pw_font_glyph(pen->font, ' '));
            pen->reached = (floor(pen->reached / stop + 0.01) + 1) * stop;
            pen->glyph = -1;
        } else if (character != BYTE_ORDER_MARK) {
            int glyph = pw_font_glyph(pen->font, character);
            pen->x = pen->reached + (pen->glyph < 0 ? 0 : pw_font_kerning(pen->font, pen->glyph, glyph));
            pen->reached = pen->x + pw_font_advance(pen->font, glyph);
            pen->glyph = glyph;
            return true;
        }
    }
    pen->finished = true;
    return false;
}

static void start_line(Pen *pen) {
    pen->reached = 0;
    pen->glyph = -1;
}

// Reads a whole line.
static double line_width(Pen *pen) {
    start_line(pen);
    while (next_glyph(pen)) continue;
    return pen->reached;
}

static double widest_line(const PwText *text, size_t *lines) {
    double widest = 0;
    *lines = 0;
    for (Pen pen = pen_for(text); !pen.finished; ++*lines) widest = fmax(widest, line_width(&pen));
    return widest;
}

void pw_text_measure(const PwText *text, float *width, float *height) {
    size_t lines = 0;
    double size = text->size > 0 ? fmin(text->size, REACH) : 0;
    *width = (float)(widest_line(text, &lines) * size);
    *height = (float)((double)lines * pw_font_metrics(text->font).line_height * size);
}

typedef struct Layout {
    PwAtlas *atlas;
    PwGlyphs *glyphs;
    size_t skip;
    double em; // In pixels.
} Layout;

static PwGlyph stretched(const PwAtlasGlyph *drawn, double x, double baseline, double stretch) {
    PwGlyphBox box = drawn->box;
    return (PwGlyph){.x = (int32_t)lround(x + box.x * stretch),
                     .y = (int32_t)lround(baseline + box.y * stretch),
                     .width = (int32_t)lround(box.width * stretch),
                     .height = (int32_t)lround(box.height * stretch),
                     .u = drawn->u,
                     .v = drawn->v,
                     .atlas_width = box.width,
                     .atlas_height = box.height};
}

// False when the atlas is full.
static bool place_glyph(Layout *layout, const Pen *pen, double x, double baseline) {
    x = layout->em <= SHIFTED_EM ? round(x * 4) / 4 : round(x);
    PwGlyphStyle style = {pen->font, pen->glyph, (float)fmin(layout->em, LARGEST_EM), (float)(x - floor(x))};
    if (layout->skip) {
        PwGlyphBox box = pw_font_box(&style);
        layout->skip -= box.width > 0 && box.height > 0;
        return true;
    }
    const PwAtlasGlyph *drawn = pw_atlas_glyph(layout->atlas, &style);
    if (drawn && drawn->box.width > 0 && drawn->box.height > 0)
        pw_array_push(layout->glyphs, stretched(drawn, floor(x), baseline, layout->em / style.em));
    return drawn != NULL;
}

bool pw_text_layout(PwAtlas *atlas, const PwText *text, float scale, size_t skip, PwGlyphs *glyphs) {
    Layout layout = {atlas, glyphs, skip, (double)text->size * scale};
    if (!(layout.em >= 1 && layout.em <= REACH)) return true;
    PwFontMetrics metrics = pw_font_metrics(text->font);
    size_t lines = 0;
    double width = text->justify > 0 ? widest_line(text, &lines) : 0;
    Pen pen = pen_for(text);
    for (size_t line = 0; !pen.finished; line++) {
        double baseline = round((metrics.ascent + (double)line * metrics.line_height) * layout.em);
        if (baseline > REACH) break;
        Pen ahead = pen;
        double indent = lines > 1 ? (width - line_width(&ahead)) * text->justify : 0;
        while (next_glyph(&pen)) {
            double x = (indent + pen.x) * layout.em;
            if (x <= REACH && !place_glyph(&layout, &pen, x, baseline)) return false;
        }
        start_line(&pen);
    }
    return true;
}
