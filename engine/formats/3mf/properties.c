#include "formats/3mf/properties.h"

typedef struct Pw3mfGroupKind {
    const char *name, *entry_name;
    void (*start)(Pw3mfDocument *document, PwXml *xml, uint32_t part, Pw3mfGroup *group); // May be NULL.
    Pw3mfProperty (*read_entry)(Pw3mfDocument *document, PwXml *xml, const Pw3mfGroup *group);
} GroupKind;

static Pw3mfProperty plain(PwRgba color) { return (Pw3mfProperty){.color = color, .texture = PW_NONE}; }

// Colours are mixed in linear light.
typedef struct Linear {
    float v[4];
} Linear;

static Linear to_linear(PwRgba rgba) {
    return (Linear){{pw_byte_to_linear(rgba & 255), pw_byte_to_linear(rgba >> 8 & 255),
                     pw_byte_to_linear(rgba >> 16 & 255), (float)(rgba >> 24) / 255}};
}

static PwRgba from_linear(Linear c) {
    return pw_color_pack(
        (PwColor){pw_linear_to_srgb(c.v[0]), pw_linear_to_srgb(c.v[1]), pw_linear_to_srgb(c.v[2]), c.v[3]});
}

static uint32_t as_index(double number) { return number >= 0 && number < PW_NONE ? (uint32_t)number : PW_NONE; }

// A copy, since resources move as more are defined. A group that is not there has no entries.
static Pw3mfResource group_of(const Pw3mfDocument *document, uint32_t part, uint32_t id) {
    const Pw3mfResource *group = pw_3mf_find(document, part, id, PW_3MF_PROPERTIES);
    return group ? *group : (Pw3mfResource){0};
}

static Pw3mfProperty read_color(Pw3mfDocument *document, PwXml *xml, const Pw3mfGroup *group) {
    const char *text = pw_xml_text(xml, pw_xml_is(xml, "base") ? "displaycolor" : "color");
    PwRgba color = PW_PLAIN_RGBA;
    (void)group;
    if (!text || !pw_3mf_scan_color(text + strspn(text, " "), &color))
        pw_3mf_leave_out(document, "colours that are not written as #RRGGBB");
    return plain(color);
}

static void start_coordinates(Pw3mfDocument *document, PwXml *xml, uint32_t part, Pw3mfGroup *group) {
    uint32_t id;
    if (!pw_xml_index(xml, "texid", &id)) return;
    const Pw3mfResource *texture = pw_3mf_find(document, part, id, PW_3MF_TEXTURE);
    if (!texture) pw_3mf_leave_out(document, "textures that are used but not defined");
    group->texture = texture ? texture->first : PW_NONE;
}

static Pw3mfProperty read_coordinates(Pw3mfDocument *document, PwXml *xml, const Pw3mfGroup *group) {
    double u, v;
    (void)document;
    if (!pw_xml_number(xml, "u", &u) || !pw_xml_number(xml, "v", &v) || group->texture == PW_NONE)
        return plain(PW_PLAIN_RGBA);
    return (Pw3mfProperty){PW_3MF_WHITE, group->texture, {pw_tame(u), pw_tame(v)}};
}

static void start_composites(Pw3mfDocument *document, PwXml *xml, uint32_t part, Pw3mfGroup *group) {
    uint32_t id;
    double indices[PW_3MF_MOST_LAYERS];
    if (!pw_xml_index(xml, "matid", &id)) return;
    group->layer_count = pw_xml_numbers(xml, "matindices", indices, PW_3MF_MOST_LAYERS);
    for (int i = 0; i < group->layer_count; i++)
        group->layers[i] = (struct Pw3mfLayer){.group = group_of(document, part, id), .index = as_index(indices[i])};
}

// The ingredients' colours, weighted by their shares. Shares that are all zero count as equal.
static Pw3mfProperty read_composite(Pw3mfDocument *document, PwXml *xml, const Pw3mfGroup *group) {
    double shares[PW_3MF_MOST_LAYERS], total = 0;
    pw_xml_numbers(xml, "values", shares, PW_3MF_MOST_LAYERS);
    for (int i = 0; i < group->layer_count; i++) total += shares[i] = PW_CLAMP(shares[i], 0, 1e9);
    Linear sum = {0};
    for (int i = 0; i < group->layer_count; i++) {
        const Pw3mfProperty *ingredient = pw_3mf_entry(document, &group->layers[i].group, group->layers[i].index);
        Linear color = to_linear(ingredient ? ingredient->color : PW_PLAIN_RGBA);
        double weight = total > 0 ? shares[i] / total : 1.0 / group->layer_count;
        for (int c = 0; c < 4; c++) sum.v[c] += (float)weight * color.v[c];
    }
    return plain(from_linear(sum));
}

static void start_layers(Pw3mfDocument *document, PwXml *xml, uint32_t part, Pw3mfGroup *group) {
    double ids[PW_3MF_MOST_LAYERS];
    const char *methods = pw_xml_text(xml, "blendmethods");
    group->layer_count = pw_xml_numbers(xml, "pids", ids, PW_3MF_MOST_LAYERS);
    for (int i = 0; i < group->layer_count; i++) {
        group->layers[i] = (struct Pw3mfLayer){.group = group_of(document, part, as_index(ids[i]))};
        if (i == 0 || !methods) continue; // The first method is the second layer's.
        methods += strspn(methods, " ");
        group->layers[i].multiplies = strncmp(methods, "multiply", strlen("multiply")) == 0;
        methods += strcspn(methods, " ");
    }
}

// A material is one texture times a colour, so only some blends that have a texture in them can be shown.
static Pw3mfProperty blend(Pw3mfDocument *document, Pw3mfProperty below, Pw3mfProperty above, bool multiplies) {
    bool textured_below = below.texture != PW_NONE, textured_above = above.texture != PW_NONE;
    Linear under = to_linear(below.color), over = to_linear(above.color);
    if (multiplies ? textured_below && textured_above : textured_above) {
        pw_3mf_leave_out(document, "layers under a texture");
        return above;
    }
    if (!multiplies && textured_below && over.v[3] < 1) {
        if (over.v[3] > 0) pw_3mf_leave_out(document, "translucent colours over a texture");
        return below;
    }
    for (int c = 0; c < 3; c++)
        under.v[c] = multiplies ? under.v[c] * over.v[c] : under.v[c] + (over.v[c] - under.v[c]) * over.v[3];
    if (!multiplies) under.v[3] += (1 - under.v[3]) * over.v[3];
    Pw3mfProperty result = multiplies && textured_below ? below : above;
    result.color = from_linear(under);
    return result;
}

static Pw3mfProperty read_layers(Pw3mfDocument *document, PwXml *xml, const Pw3mfGroup *group) {
    double indices[PW_3MF_MOST_LAYERS];
    Pw3mfProperty result = plain(PW_PLAIN_RGBA);
    pw_xml_numbers(xml, "pindices", indices, PW_3MF_MOST_LAYERS);
    for (int i = 0; i < group->layer_count; i++) {
        const Pw3mfProperty *layer = pw_3mf_entry(document, &group->layers[i].group, as_index(indices[i]));
        if (layer) result = i ? blend(document, result, *layer, group->layers[i].multiplies) : *layer;
    }
    return result;
}

static const GroupKind kinds[] = {
    {"basematerials", "base", NULL, read_color},
    {"colorgroup", "color", NULL, read_color},
    {"texture2dgroup", "tex2coord", start_coordinates, read_coordinates},
    {"compositematerials", "composite", start_composites, read_composite},
    {"multiproperties", "multi", start_layers, read_layers},
};

bool pw_3mf_start_group(Pw3mfDocument *document, PwXml *xml, uint32_t part, Pw3mfGroup *group) {
    for (const GroupKind *kind = kinds; kind < kinds + PW_COUNT(kinds); kind++) {
        if (!pw_xml_is(xml, kind->name)) continue;
        group->kind = kind;
        if (kind->start) kind->start(document, xml, part, group);
        pw_3mf_define(document, xml, part, PW_3MF_PROPERTIES);
        return true;
    }
    return false;
}

bool pw_3mf_read_entry(Pw3mfDocument *document, PwXml *xml, const Pw3mfGroup *group) {
    if (!pw_xml_is(xml, group->kind->entry_name)) return false;
    Pw3mfProperty entry = group->kind->read_entry(document, xml, group);
    if (document->properties.count >= PW_MAX_ELEMENTS)
        pw_xml_fail(xml, "there are over %u colours and texture coordinates", PW_MAX_ELEMENTS);
    else if (pw_source_push(&document->reader->source, &document->properties, entry))
        document->resources.items[document->resources.count - 1].count++;
    return true;
}

static PwWrap wrap_of(const char *style) {
    if (!style || strcmp(style, "wrap") == 0) return PW_WRAP_REPEAT;
    return strcmp(style, "mirror") == 0 ? PW_WRAP_MIRROR : PW_WRAP_CLAMP;
}

void pw_3mf_read_texture(Pw3mfDocument *document, const PwXml *xml, uint32_t part) {
    const char *path = pw_xml_text(xml, "path"), *filter = pw_xml_text(xml, "filter");
    if (!path) pw_xml_fail(xml, "<texture2d> has no 'path'");
    if (!path || !pw_3mf_define(document, xml, part, PW_3MF_TEXTURE)) return;
    if (filter && strcmp(filter, "nearest") == 0) pw_3mf_leave_out(document, "the texture filter 'nearest'");
    Pw3mfTexture texture = {.path = pw_text_copy(path, strlen(path)),
                            .wrap = {wrap_of(pw_xml_text(xml, "tilestyleu")), wrap_of(pw_xml_text(xml, "tilestylev"))}};
    pw_array_push(&document->textures, texture);
}
