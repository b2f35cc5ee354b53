// None of what is looked at here is needed to show the model, so it is not checked: a malformed member counts as
// absent.
#include "formats/gltf/left_out.h"

#include "formats/gltf/attributes.h"
#include "formats/gltf/saved.h"

#include <stdio.h>

enum { NAMES_SHOWN = 4, NAME_SIZE = 48 };

typedef enum Kind {
    CLIPS,
    SKINS,
    MORPHS,
    CAMERAS,
    LIGHTS,
    SCENES,
    STRAY_NODES,
    EMISSION,
    SHINE,
    MAPS,
    FILTERS,
    MATERIAL_NAMES,
    UV_SETS,
    ATTRIBUTES,
    EXTENSIONS,
    EXTRAS,
    COPYRIGHT,
    KIND_COUNT,
} Kind;

static const char *const subjects[KIND_COUNT] = {
    [CLIPS] = "animation clips are",
    [SKINS] = "skins are",
    [MORPHS] = "the morph targets of meshes are",
    [CAMERAS] = "cameras are",
    [LIGHTS] = "lights are",
    [SCENES] = "other scenes are",
    [STRAY_NODES] = "nodes that are in no scene are",
    [EMISSION] = "the emission (emissiveFactor) of materials is",
    [SHINE] = "the metallic, roughness and specular factors of materials are",
    [MAPS] = "texture maps other than the base colour are",
    [FILTERS] = "the nearest filter (magFilter) of samplers is",
    [MATERIAL_NAMES] = "material names are",
    [UV_SETS] = "further uv sets are",
    [ATTRIBUTES] = "custom vertex attributes are",
    [EXTENSIONS] = "extensions that are not supported are",
    [EXTRAS] = "extras are",
    [COPYRIGHT] = "the copyright notice is",
};

typedef struct Findings {
    const PwGltfScene *scene;
    PwInterner names[KIND_COUNT];
    bool *material_used;
} Findings;

static size_t length_of(const json_t *holder, const char *key) { return json_array_size(json_object_get(holder, key)); }

static const json_t *element_of(const json_t *holder, const char *key, size_t index) {
    return json_array_get(json_object_get(holder, key), index);
}

static double number_in(const json_t *holder, const char *key, double usual) {
    const json_t *value = json_object_get(holder, key);
    return json_is_real(value) ? json_real_value(value) : usual;
}

// The entry of a top-level list that a member gives the index of, or NULL.
static const json_t *entry_at(const PwGltf *gltf, PwGltfList list, const json_t *holder, const char *key) {
    double index = number_in(holder, key, -1);
    return index >= 0 && index < pw_gltf_count(gltf, list) ? json_array_get(gltf->lists[list], (size_t)index) : NULL;
}

static void note_text(Findings *found, Kind kind, const char *text) {
    if (!text || !*text) return;
    int length = (int)strnlen(text, kind == COPYRIGHT ? 4 * NAME_SIZE : NAME_SIZE);
    while (length && (text[length] & 0xC0) == 0x80) length--; // Cut between two characters of UTF-8.
    char quoted[5 * NAME_SIZE];
    snprintf(quoted, sizeof quoted, "'%.*s%s'", length, text, text[length] ? "..." : "");
    pw_intern_text(&found->names[kind], quoted);
}

// By its name, or else by its place in the file.
static void note_entry(Findings *found, Kind kind, const json_t *entry, const char *list, size_t index) {
    const char *name = json_string_value(json_object_get(entry, "name"));
    char place[NAME_SIZE];
    snprintf(place, sizeof place, "%s[%zu]", list, index);
    if (name && *name)
        note_text(found, kind, name);
    else
        pw_intern_text(&found->names[kind], place);
}

static void note_all(Findings *found, Kind kind, const json_t *holder, const char *list, size_t except) {
    for (size_t i = 0; i < length_of(holder, list); i++)
        if (i != except) note_entry(found, kind, element_of(holder, list, i), list, i);
}

static void note_extras(Findings *found, const json_t *holder, const char *whose) {
    const json_t *extras = json_object_get(holder, "extras");
    size_t known = (json_object_get(extras, PW_SAVED_KEY) != NULL) + (json_object_get(extras, "targetNames") != NULL);
    bool holds_any = json_is_object(extras) ? json_object_size(extras) > known : extras && !json_is_null(extras);
    if (holds_any) pw_intern_text(&found->names[EXTRAS], whose);
}

static void look_at_primitive(Findings *found, const json_t *primitive) {
    const PwGltfScene *scene = found->scene;
    uint32_t set = 0;
    if (entry_at(scene->gltf, PW_GLTF_MATERIALS, primitive, "material")) {
        size_t material = (size_t)number_in(primitive, "material", 0);
        found->material_used[material] = true;
        set = scene->materials.mappings[material].set;
    }
    json_t *attributes = json_object_get(primitive, "attributes");
    for (void *entry = json_object_iter(attributes); entry; entry = json_object_iter_next(attributes, entry)) {
        const char *name = json_object_iter_key(entry);
        if (strncmp(name, "TEXCOORD_", 9) == 0 && strtoul(name + 9, NULL, 10) != set) note_text(found, UV_SETS, name);
        if ((*name == '_' && !pw_gltf_data_accessor(scene->gltf, attributes, name)) ||
            (strncmp(name, "COLOR_", 6) == 0 && strcmp(name, "COLOR_0") != 0))
            note_text(found, ATTRIBUTES, name);
    }
    note_extras(found, primitive, "those of meshes");
}

static void look_at_mesh(Findings *found, const json_t *mesh, size_t index) {
    for (size_t i = 0; i < length_of(mesh, "primitives"); i++) {
        const json_t *primitive = element_of(mesh, "primitives", i);
        look_at_primitive(found, primitive);
        if (length_of(primitive, "targets")) note_entry(found, MORPHS, mesh, "meshes", index);
    }
    note_extras(found, mesh, "those of meshes");
}

static bool differs_from(const json_t *holder, const char *key, double usual) {
    for (size_t i = 0; i < length_of(holder, key); i++)
        if (!json_is_real(element_of(holder, key, i)) || json_real_value(element_of(holder, key, i)) != usual)
            return true;
    return false;
}

// A surface that is rough and not metal is what Pickwire shows, and 1 is glTF's default for all these factors.
static void look_at_lighting(Findings *found, const json_t *material, const json_t *base, size_t index) {
    static const char *const maps[] = {"normalTexture", "occlusionTexture", "metallicRoughnessTexture",
                                       "specularGlossinessTexture"};
    for (size_t i = 0; i < PW_COUNT(maps); i++)
        if (json_object_get(material, maps[i]) || json_object_get(base, maps[i])) note_text(found, MAPS, maps[i]);
    if (differs_from(material, "emissiveFactor", 0)) {
        note_entry(found, EMISSION, material, "materials", index);
        if (json_object_get(material, "emissiveTexture")) note_text(found, MAPS, "emissiveTexture");
    }
    double metallic = number_in(base, "metallicFactor", 1);
    if ((metallic != 0 && metallic != 1) || number_in(base, "roughnessFactor", 1) != 1 ||
        number_in(base, "glossinessFactor", 1) != 1 || differs_from(base, "specularFactor", 1))
        note_entry(found, SHINE, material, "materials", index);
}

static void look_at_material(Findings *found, const json_t *material, size_t index) {
    const PwGltf *gltf = found->scene->gltf;
    const json_t *glossy =
        json_object_get(json_object_get(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    const json_t *base = glossy ? glossy : json_object_get(material, "pbrMetallicRoughness");
    const json_t *texture = entry_at(gltf, PW_GLTF_TEXTURES,
                                     json_object_get(base, glossy ? "diffuseTexture" : "baseColorTexture"), "index");
    const json_t *sampler = entry_at(gltf, PW_GLTF_SAMPLERS, texture, "sampler");
    if (number_in(sampler, "magFilter", 0) == PW_GL_NEAREST)
        note_entry(found, FILTERS, sampler, "samplers", (size_t)number_in(texture, "sampler", 0));
    if (!found->scene->materials.materials[index].material.unlit) look_at_lighting(found, material, base, index);
    note_text(found, MATERIAL_NAMES, json_string_value(json_object_get(material, "name")));
    note_extras(found, material, "those of materials");
}

static void look_at_file(Findings *found) {
    static const char lights[] = "KHR_lights_punctual";
    PwGltf *gltf = found->scene->gltf;
    const json_t *root = gltf->root, *asset = json_object_get(root, "asset");
    note_all(found, CLIPS, root, "animations", SIZE_MAX);
    note_all(found, SKINS, root, "skins", SIZE_MAX);
    note_all(found, CAMERAS, root, "cameras", SIZE_MAX);
    note_all(found, LIGHTS, json_object_get(json_object_get(root, "extensions"), lights), "lights", SIZE_MAX);
    note_all(found, SCENES, root, "scenes", pw_item_count(pw_gltf_root(gltf), "scene", 0));
    for (size_t i = 0; i < length_of(root, "extensionsUsed"); i++) {
        const char *name = json_string_value(element_of(root, "extensionsUsed", i));
        if (name && !pw_gltf_supports(name) && strcmp(name, lights) != 0) note_text(found, EXTENSIONS, name);
    }
    note_text(found, COPYRIGHT, json_string_value(json_object_get(asset, "copyright")));
    note_extras(found, root, "those of the file");
    note_extras(found, asset, "those of the file");
    for (size_t i = 0; i < length_of(root, "scenes"); i++)
        note_extras(found, element_of(root, "scenes", i), "those of scenes");
}

// A model of one part becomes that part, which leaves no object to hold the other nodes' extras.
static void look_at_nodes(Findings *found) {
    const PwGltf *gltf = found->scene->gltf;
    const PwModel *model = gltf->reader->model;
    size_t parts = 0, groups_with_extras = 0;
    for (size_t i = 0; i < model->nodes.count; i++) {
        const PwModelNode *node = &model->nodes.items[i];
        parts += node->geometry != PW_NONE;
        groups_with_extras += node->geometry == PW_NONE && node->extras && strcmp(node->extras, "{}") != 0;
    }
    if (!model->saved && parts == 1 && groups_with_extras)
        pw_intern_text(&found->names[EXTRAS], "those of the nodes around the only mesh");
    for (size_t i = 0; pw_gltf_count(gltf, PW_GLTF_SCENES) == 1 && i < pw_gltf_count(gltf, PW_GLTF_NODES); i++) {
        const json_t *node = json_array_get(gltf->lists[PW_GLTF_NODES], i);
        if (!found->scene->visited[i] && json_object_get(node, "mesh"))
            note_entry(found, STRAY_NODES, node, "nodes", i);
    }
}

static void warn(PwReader *reader, const char *subject, const PwInterner *names) {
    char list[(NAMES_SHOWN + 4) * NAME_SIZE];
    size_t length = 0;
    for (uint32_t i = 0; i < PW_MIN(names->count, NAMES_SHOWN); i++)
        length +=
            (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "", pw_interner_key(names, i));
    if (names->count > NAMES_SHOWN)
        snprintf(list + length, sizeof list - length, " and %u more", names->count - NAMES_SHOWN);
    pw_reader_warn(reader, "%s left out: %s", subject, list);
}

void pw_gltf_warn_of_left_out(const PwGltfScene *scene) {
    const PwGltf *gltf = scene->gltf;
    Findings found = {.scene = scene, .material_used = pw_alloc(pw_gltf_count(gltf, PW_GLTF_MATERIALS), sizeof(bool))};
    look_at_file(&found);
    look_at_nodes(&found);
    for (size_t i = 0; i < pw_gltf_count(gltf, PW_GLTF_MESHES); i++)
        if (scene->meshes[i].count) look_at_mesh(&found, json_array_get(gltf->lists[PW_GLTF_MESHES], i), i);
    for (size_t i = 0; i < pw_gltf_count(gltf, PW_GLTF_MATERIALS); i++)
        if (found.material_used[i]) look_at_material(&found, json_array_get(gltf->lists[PW_GLTF_MATERIALS], i), i);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (found.names[kind].count) warn(gltf->reader, subjects[kind], &found.names[kind]);
        pw_interner_free(&found.names[kind]);
    }
    free(found.material_used);
}
