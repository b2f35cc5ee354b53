#include "formats/ply/colors.h"

// PCL packs the channels into the 32 bits of one property, even where it calls that a float.
static void bind_packed(PwPlyColors *colors, const PwSource *source, const PwPlyHeader *header,
                        const PwPlyElement *element) {
    PwPlyProperty *property = PW_PLY_SCALAR(element, "rgba", "rgb");
    if (!property || pw_scalar_size(property->type) != sizeof(PwRgba)) return;
    if (header->format != PW_PLY_ASCII) property->type = PW_U32;
    colors->packed = pw_ply_bind(source, element, &property, 1, PW_PLY_PACKED_COLOR, sizeof(PwRgba));
    colors->is_opaque = property != PW_PLY_SCALAR(element, "rgba");
}

void pw_ply_bind_colors(PwPlyColors *colors, const PwSource *source, const PwPlyHeader *header,
                        const PwPlyElement *element) {
    PwPlyProperty no_alpha = {.type = PW_U8}, *alpha = PW_PLY_KNOWN(header, element, "alpha", "diffuse_alpha", "a");
    PwPlyProperty *channels[] = {PW_PLY_KNOWN(header, element, "red", "diffuse_red", "r"),
                                 PW_PLY_KNOWN(header, element, "green", "diffuse_green", "g"),
                                 PW_PLY_KNOWN(header, element, "blue", "diffuse_blue", "b"), alpha ? alpha : &no_alpha};
    colors->count = element->count;
    bool bytes = header->format != PW_PLY_ASCII;
    for (size_t i = 0; i < PW_COUNT(channels); i++) {
        if (!channels[i]) {
            // In a file of Pickwire's own, a property called "rgb" is a script's data.
            if (!header->is_ours) bind_packed(colors, source, header, element);
            return;
        }
        bytes &= channels[i]->type <= PW_U8;
    }
    colors->type = channels[0]->type;
    if (bytes) {
        colors->packed = pw_ply_bind(source, element, channels, 4, PW_PLY_CHANNEL, 1);
    } else {
        colors->raw = pw_ply_bind(source, element, channels, 4, PW_PLY_RAW_CHANNEL, sizeof(float));
        colors->packed = pw_source_alloc(source, element->count, sizeof *colors->packed);
    }
}

PwNumbers *pw_ply_deep_colors(const PwPlyColors *colors, const PwSource *source) {
    enum { BYTE_STEP = UINT16_MAX / UINT8_MAX };
    size_t count = colors->raw && colors->type == PW_U16 ? 3 * (size_t)colors->count : 0;
    bool is_wide = false, is_fine = false;
    for (size_t i = 0; i < count && !(is_wide && is_fine); i++) {
        float value = colors->raw[i / 3].v[i % 3];
        is_wide |= value > UINT8_MAX + 1;
        is_fine |= fmodf(value, BYTE_STEP) > 0;
    }
    if (!is_wide || !is_fine) return NULL;
    PwNumbers *deep = pw_numbers_adopt(PW_U16, colors->count, 3, pw_source_alloc(source, count, sizeof(uint16_t)));
    for (size_t i = 0; deep && i < count; i++) pw_numbers_set(deep, 0, i, colors->raw[i / 3].v[i % 3]);
    return deep;
}

PwRgba *pw_ply_take_colors(PwPlyColors *colors, PwRgba fallback, bool as_written) {
    PwRgba *packed = colors->packed;
    uint32_t count = packed ? colors->count : 0;
    for (uint32_t i = 0; colors->raw && i < count; i++) packed[i] = fallback;
    if (colors->raw) pw_colors_pack(colors->raw, count, colors->type, packed);
    bool has_alpha = as_written;
    for (uint32_t i = 0; !colors->is_opaque && !has_alpha && i < count; i++) has_alpha = packed[i] >> 24;
    for (uint32_t i = 0; i < count; i++)
        packed[i] = !has_alpha ? packed[i] | PW_RGBA_OPAQUE : packed[i] >> 24 ? packed[i] : 0;
    colors->packed = NULL;
    pw_ply_free_colors(colors);
    return packed;
}

void pw_ply_free_colors(PwPlyColors *colors) {
    free(colors->packed);
    free(colors->raw);
    *colors = (PwPlyColors){0};
}
