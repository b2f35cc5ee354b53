#include "formats/gltf/materials.h"

#include <stdio.h>

static PwWrap wrap_of(PwItem sampler, const char *key) {
    uint32_t mode = pw_item_count(sampler, key, PW_GL_REPEAT);
    return mode == PW_GL_CLAMP_TO_EDGE     ? PW_WRAP_CLAMP
           : mode == PW_GL_MIRRORED_REPEAT ? PW_WRAP_MIRROR
                                           : PW_WRAP_REPEAT;
}

static uint32_t request_image(PwItem image, const PwWrap wrap[2]) {
    PwReader *reader = image.gltf->reader;
    const char *uri = pw_item_string(image, "uri");
    if (uri && !pw_gltf_is_data_uri(uri)) {
        char *name = pw_unescape(pw_text_copy(uri, strlen(uri)));
        uint32_t index = pw_reader_image_file(reader, reader->source.path, name, wrap);
        free(name);
        return index;
    }
    size_t size = 0;
    char *bytes = uri ? pw_gltf_decode_uri(image, uri, &size) : NULL, name[32];
    PwGltfBytes view;
    if (!uri && pw_gltf_view(pw_item_require(image, "bufferView", PW_GLTF_VIEWS), &view) &&
        pw_item_spend(image, view.size)) {
        size = view.size;
        bytes = pw_source_load(view.source, view.offset, size);
    }
    snprintf(name, sizeof name, "images[%u]", image.index);
    return bytes ? pw_reader_image_bytes(reader, name, bytes, size, wrap) : PW_NONE;
}

uint32_t pw_gltf_texture_image(PwGltfMaterials *materials, PwItem texture) {
    PwItem image = pw_item_follow(texture, "source", PW_GLTF_IMAGES);
    PwItem sampler = pw_item_follow(texture, "sampler", PW_GLTF_SAMPLERS);
    if (texture.json && !image.json)
        pw_reader_warn(texture.gltf->reader, "textures[%u] is left out: it has no PNG or JPEG image", texture.index);
    if (!image.json) return PW_NONE;
    PwWrap wrap[] = {wrap_of(sampler, "wrapS"), wrap_of(sampler, "wrapT")};
    uint32_t view = pw_item_count(image, "bufferView", PW_NONE); // Exporters list one view as many images.
    uint32_t key[] = {view, view == PW_NONE ? image.index : 0, wrap[0], wrap[1]};
    uint32_t number = pw_intern(&materials->textures, key, sizeof key);
    if (number == materials->images.count) pw_array_push(&materials->images, request_image(image, wrap));
    return number == PW_NONE ? PW_NONE : materials->images.items[number];
}

static PwUvMapping read_mapping(PwItem texture) {
    PwItem transform = pw_item_extension(texture, "KHR_texture_transform");
    double offset[] = {0, 0}, scale[] = {1, 1}, angle = pw_item_number(transform, "rotation", 0);
    pw_item_numbers(transform, "offset", offset, 2);
    pw_item_numbers(transform, "scale", scale, 2);
    return (PwUvMapping){pw_item_count(transform, "texCoord", pw_item_count(texture, "texCoord", 0)),
                         transform.json != NULL,
                         {{scale[0] * cos(angle), scale[1] * sin(angle), offset[0]},
                          {-scale[0] * sin(angle), scale[1] * cos(angle), offset[1]}}};
}

static float fraction(double value) { return (float)PW_CLAMP(value, 0, 1); }

PwMaterial pw_gltf_fold_alpha(PwMaterial material) {
    if (material.alpha == PW_ALPHA_BLEND) return material;
    bool masks = material.alpha == PW_ALPHA_MASK, hides_all = masks && material.color.a < material.alpha_cutoff;
    if (masks)
        material.alpha_cutoff = hides_all                   ? 1
                                : material.alpha_cutoff > 0 ? material.alpha_cutoff / material.color.a
                                                            : 0;
    material.color.a = hides_all ? 0 : 1;
    return material;
}

static void read_material(PwGltfMaterials *out, PwItem item) {
    PwItem glossy = pw_item_extension(item, "KHR_materials_pbrSpecularGlossiness");
    PwItem base = glossy.json ? glossy : pw_item_get(item, "pbrMetallicRoughness");
    PwItem texture = pw_item_get(base, glossy.json ? "diffuseTexture" : "baseColorTexture");
    double c[] = {1, 1, 1, 1};
    pw_item_numbers(base, glossy.json ? "diffuseFactor" : "baseColorFactor", c, 4);
    const char *mode = pw_item_string(item, "alphaMode");
    PwMaterial material = {.colored = true, .alpha = PW_ALPHA_OPAQUE, .one_sided = !pw_item_flag(item, "doubleSided")};
    if (mode && strcmp(mode, "MASK") == 0) material.alpha = PW_ALPHA_MASK;
    if (mode && strcmp(mode, "BLEND") == 0) material.alpha = PW_ALPHA_BLEND;
    material.alpha_cutoff = material.alpha == PW_ALPHA_MASK ? pw_tame(pw_item_number(item, "alphaCutoff", 0.5)) : 0.5F;
    material.color = (PwColor){pw_linear_to_srgb(fraction(c[0])), pw_linear_to_srgb(fraction(c[1])),
                               pw_linear_to_srgb(fraction(c[2])), fraction(c[3])};
    material.unlit = pw_item_extension(item, "KHR_materials_unlit").json != NULL;
    material.image = pw_gltf_texture_image(out, pw_item_follow(texture, "index", PW_GLTF_TEXTURES));
    out->materials[item.index] = (PwFileMaterial){pw_item_string(item, "name"), pw_gltf_fold_alpha(material)};
    out->mappings[item.index] = read_mapping(texture);
}

bool pw_gltf_read_materials(PwGltf *gltf, PwGltfMaterials *out) {
    uint32_t count = pw_gltf_count(gltf, PW_GLTF_MATERIALS);
    out->materials = pw_source_alloc(&gltf->reader->source, count, sizeof *out->materials);
    out->mappings = pw_source_alloc(&gltf->reader->source, count, sizeof *out->mappings);
    for (uint32_t i = 0; i < count && pw_gltf_ok(gltf); i++)
        read_material(out, pw_gltf_item(gltf, PW_GLTF_MATERIALS, i));
    return pw_gltf_ok(gltf);
}

void pw_gltf_free_materials(PwGltfMaterials *materials) {
    free(materials->materials);
    free(materials->mappings);
    free(materials->images.items);
    pw_interner_free(&materials->textures);
}
