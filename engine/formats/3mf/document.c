#include "formats/3mf/document.h"

void pw_3mf_free(Pw3mfDocument *document) {
    for (size_t i = 0; i < document->objects.count; i++) {
        Pw3mfObject *object = document->objects.items[i];
        free(object->name);
        free(object->vertices.items);
        pw_lists_free(&object->triangles);
        free(object->paints.items);
        free(object->components.items);
        free(object->pieces.items);
        free(object);
    }
    for (size_t i = 0; i < document->textures.count; i++) free(document->textures.items[i].path);
    free(document->resources.items);
    free(document->objects.items);
    free(document->textures.items);
    free(document->properties.items);
    free(document->build.items);
    pw_interner_free(&document->parts);
    pw_interner_free(&document->resource_keys);
    pw_package_close(&document->package);
}

bool pw_3mf_define(Pw3mfDocument *document, const PwXml *xml, uint32_t part, Pw3mfKind kind) {
    uint32_t key[2] = {part};
    if (!pw_xml_index(xml, "id", &key[1])) return false;
    if (document->resources.count >= PW_MAX_MODEL_NODES)
        return pw_xml_fail(xml, "there are over %u resources", PW_MAX_MODEL_NODES);
    uint32_t number = pw_intern(&document->resource_keys, key, sizeof key);
    if (number == PW_NONE) return pw_source_fail_memory(&document->reader->source);
    if (number < document->resources.count) return pw_xml_fail(xml, "two resources have the id %u", key[1]);
    size_t firsts[] = {[PW_3MF_OBJECT] = document->objects.count,
                       [PW_3MF_TEXTURE] = document->textures.count,
                       [PW_3MF_PROPERTIES] = document->properties.count};
    return pw_source_push(&document->reader->source, &document->resources,
                          (Pw3mfResource){.kind = kind, .first = (uint32_t)firsts[kind]});
}

const Pw3mfResource *pw_3mf_find(const Pw3mfDocument *document, uint32_t part, uint32_t id, Pw3mfKind kind) {
    uint32_t key[] = {part, id};
    uint32_t number = document->resources.count ? pw_interner_find(&document->resource_keys, key, sizeof key) : PW_NONE;
    const Pw3mfResource *resource = number < document->resources.count ? &document->resources.items[number] : NULL;
    return resource && resource->kind == kind ? resource : NULL;
}

const Pw3mfProperty *pw_3mf_entry(Pw3mfDocument *document, const Pw3mfResource *group, uint32_t index) {
    if (group && index < group->count) return &document->properties.items[group->first + index];
    pw_3mf_leave_out(document, "colours that are used but not defined");
    return NULL;
}

const char *pw_3mf_scan_color(const char *text, PwRgba *out) {
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if (digits != 6 && digits != 8) return NULL;
    *out = digits == 6 ? PW_RGBA_OPAQUE : 0;
    for (size_t i = 0; i < digits; i += 2)
        *out |= (PwRgba)strtoul((const char[]){text[i + 1], text[i + 2], 0}, NULL, 16) << 4 * i;
    return text + 1 + digits;
}
