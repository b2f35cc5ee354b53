#include "formats/gltf/write_label.h"

#define GLYPH_PIXELS 40.0F // An em in the atlas, whatever the label's size, so that all labels share their glyphs.

// `top_left` is that of the label's box, and `points` those in a pixel of the atlas.
static void set_rectangle(PwMeshData *data, uint32_t first, const PwGlyph *glyph, PwVec3 top_left, double points) {
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    for (uint32_t k = 0; k < 4; k++) {
        int right = k == 1 || k == 2, low = k < 2;
        data->positions[first + k][0] = (float)(top_left.x + (glyph->x + right * glyph->width) * points);
        data->positions[first + k][1] = (float)(top_left.y - (glyph->y + low * glyph->height) * points);
        data->uvs[first + k][0] = (float)(glyph->u + right * glyph->atlas_width) / PW_ATLAS_SIDE;
        data->uvs[first + k][1] = 1 - (float)(glyph->v + low * glyph->atlas_height) / PW_ATLAS_SIDE;
    }
    for (uint32_t k = 0; k < 6; k++) data->faces.indices[first / 4 * 6 + k] = first + triangles[k];
}

PwGeometry *pw_glb_label_geometry(PwGlbLabels *labels, const PwModelLabel *label) {
    if (!labels->atlas.coverage) pw_atlas_init(&labels->atlas);
    PwText text = label->text;
    text.size = GLYPH_PIXELS;
    labels->glyphs.count = 0;
    labels->full |= !pw_text_layout(&labels->atlas, &text, 1, 0, &labels->glyphs);
    uint32_t count = (uint32_t)labels->glyphs.count;
    if (!count) return NULL;
    float width, height;
    pw_text_measure(&text, &width, &height);
    double points = label->text.size / GLYPH_PIXELS;
    int column = label->align % 3, row = label->align / 3;
    PwVec3 top_left = pw_vec3(-width * points * column / 2, height * points * row / 2, 0);
    PwMeshData data = {.vertex_count = 4 * count,
                       .positions = pw_alloc(count, 4 * sizeof *data.positions),
                       .uvs = pw_alloc(count, 4 * sizeof *data.uvs),
                       .faces = {.count = 2 * count, .indices = pw_alloc(count, sizeof(uint32_t[6]))}};
    for (uint32_t i = 0; i < count; i++) set_rectangle(&data, 4 * i, &labels->glyphs.items[i], top_left, points);
    return pw_geometry_new(&data);
}

uint8_t *pw_glb_label_pixels(const PwGlbLabels *labels) {
    size_t count = (size_t)PW_ATLAS_SIDE * PW_ATLAS_SIDE;
    uint8_t *pixels = memset(pw_alloc(count, 4), 0xFF, 4 * count);
    for (size_t i = 0; i < count; i++) pixels[4 * i + 3] = labels->atlas.coverage[i];
    return pixels;
}

void pw_glb_free_labels(PwGlbLabels *labels) {
    if (labels->atlas.coverage) pw_atlas_free(&labels->atlas);
    free(labels->glyphs.items);
}
