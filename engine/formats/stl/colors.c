#include "formats/stl/colors.h"

#include "base/scalar.h"

enum { FLAG = 0x8000 };

// VisCAM and SolidView set the top bit for a colour, and have blue in the low bits. Materialise Magics announces itself
// with "COLOR=" and the object's four bytes, clears the top bit for a colour, and has red in the low bits. MeshLab's
// version of that has three bytes before " MATERIAL=", and sets the bit.
PwStlColors pw_stl_colors_of(const char title[PW_STL_TITLE_SIZE]) {
    static const char word[] = "COLOR=", meshlab[] = " MATERIAL=";
    const size_t length = sizeof word - 1;
    if (memcmp(title, word, length) == 0 && memcmp(title + length + 3, meshlab, sizeof meshlab - 1) == 0)
        return (PwStlColors){.own_flag = FLAG, .red_is_low = true};
    for (size_t at = 0; at + length + sizeof(PwRgba) <= PW_STL_TITLE_SIZE; at++) {
        if (memcmp(title + at, word, length) != 0) continue;
        // Alpha is ignored: programs write all kinds of values there, and all mean opaque.
        PwRgba color = pw_u32_at(title + at + length);
        return (PwStlColors){.red_is_low = true, .rest = color ? color | PW_RGBA_OPAQUE : 0};
    }
    return (PwStlColors){.own_flag = FLAG};
}

static PwRgba channel(uint32_t bits) { return ((bits & 31) * 255 + 15) / 31; }

static PwRgba color_of(const PwStlColors *custom, uint32_t attribute) {
    if ((attribute & FLAG) != custom->own_flag) return 0;
    PwRgba low = channel(attribute), green = channel(attribute >> 5), high = channel(attribute >> 10);
    return (custom->red_is_low ? low | high << 16 : high | low << 16) | green << 8 | PW_RGBA_OPAQUE;
}

bool pw_stl_color_faces(const PwStlColors *custom, PwRgba *attributes, uint32_t count, PwMaterial *material) {
    bool differ = false;
    for (uint32_t i = 0; attributes && i < count; i++) {
        attributes[i] = color_of(custom, attributes[i]);
        differ |= attributes[i] != attributes[0];
    }
    PwRgba color = attributes && !differ && attributes[0] ? attributes[0] : custom->rest;
    material->colored = color != 0;
    if (material->colored) material->color = pw_color_unpack(color);
    return differ;
}
