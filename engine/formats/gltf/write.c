// Writes a saved scene: valid glTF for every program, with extras from which Pickwire loads it back exactly.
#include "formats/gltf/builder.h"
#include "formats/gltf/glb.h"
#include "formats/gltf/saved.h"
#include "formats/write/writers.h"

#include <stb_image_write.h>

typedef struct Writer {
    PwGlb glb;
    const PwModel *model;
    PwGlbSavedViews *views;       // By geometry.
    PwInterner shapes;            // A geometry, with the colour that is baked into it if it has face colours,
    PW_ARRAY(cJSON *) primitives; // and what shows it.
    PwInterner materials, meshes; // Their numbers are their indices in the file.
    cJSON **nodes;
    bool uses_unlit;
} Writer;

static uint32_t intern(Writer *w, PwInterner *set, const uint32_t *key, size_t size, bool *is_new) {
    uint32_t known = set->count, number = pw_intern(set, key, size);
    w->glb.arena.exhausted |= number == PW_NONE;
    *is_new = number == known;
    return number;
}

typedef struct Encoding {
    PwGlb *glb;
    PwGlbSegment bytes;
} Encoding;

static void keep_png(void *context, void *bytes, int size) {
    Encoding *encoding = context;
    void *copy = pw_glb_alloc(encoding->glb, (size_t)size, 1);
    if (copy) encoding->bytes = (PwGlbSegment){memcpy(copy, bytes, (size_t)size), (size_t)size};
}

// The image as it came if glTF allows its format, else as a PNG. Textures get the indices of their images.
static void add_texture(PwGlb *glb, const PwImage *image) {
    static const int wraps[] = {PW_GL_REPEAT, PW_GL_CLAMP_TO_EDGE, PW_GL_MIRRORED_REPEAT};
    const char *encoded = image->encoded ? image->encoded->chars : "";
    bool jpeg = strncmp(encoded, "\xFF\xD8\xFF", 3) == 0;
    Encoding encoding = {.glb = glb};
    if (jpeg || strncmp(encoded, "\x89PNG", 4) == 0)
        encoding.bytes = (PwGlbSegment){encoded, image->encoded->length};
    else if (!stbi_write_png_to_func(keep_png, &encoding, image->width, image->height, 4, image->pixels, 0))
        glb->arena.exhausted = true;
    uint32_t index;
    cJSON *source = pw_glb_add(glb, PW_GLTF_IMAGES, &index), *sampler = pw_glb_add(glb, PW_GLTF_SAMPLERS, NULL);
    cJSON *texture = pw_glb_add(glb, PW_GLTF_TEXTURES, NULL);
    pw_json_set_count(source, "bufferView", pw_glb_view(glb, encoding.bytes.bytes, encoding.bytes.size, 0));
    pw_json_set(source, "mimeType", cJSON_CreateStringReference(jpeg ? "image/jpeg" : "image/png"));
    pw_json_set_count(sampler, "wrapS", (uint64_t)wraps[image->wrap[0]]);
    pw_json_set_count(sampler, "wrapT", (uint64_t)wraps[image->wrap[1]]);
    pw_json_set_count(texture, "source", index);
    pw_json_set_count(texture, "sampler", index);
}

static float to_linear(float value) { return PW_CLAMP(pw_srgb_to_linear(value), 0, 1); }

static uint32_t add_material(Writer *w, PwLook look) {
    static const char *const modes[] = {[PW_LOOK_MASK] = "MASK", [PW_LOOK_BLEND] = "BLEND"};
    bool is_new, two_sided = !look.one_sided || look.clockwise;
    uint32_t key[] = {pw_color_pack(look.color),
                      look.image,
                      look.alpha,
                      (uint32_t)(look.alpha_cutoff * 0x1p24F),
                      look.unlit,
                      two_sided};
    uint32_t index = intern(w, &w->materials, key, sizeof key, &is_new);
    if (!is_new) return index;
    cJSON *material = pw_glb_add(&w->glb, PW_GLTF_MATERIALS, NULL),
          *base = pw_json_add_object(material, "pbrMetallicRoughness");
    float color[] = {to_linear(look.color.r), to_linear(look.color.g), to_linear(look.color.b), look.color.a};
    pw_json_set_floats(base, "baseColorFactor", color, 4);
    pw_json_set_count(base, "metallicFactor", 0);
    if (look.image != PW_NONE) pw_json_set_count(pw_json_add_object(base, "baseColorTexture"), "index", look.image);
    if (modes[look.alpha]) pw_json_set(material, "alphaMode", cJSON_CreateStringReference(modes[look.alpha]));
    if (look.alpha == PW_LOOK_MASK) pw_json_set(material, "alphaCutoff", pw_json_number(look.alpha_cutoff, true));
    if (two_sided) pw_json_set(material, "doubleSided", cJSON_CreateTrue());
    if (look.unlit) pw_json_add_object(pw_json_add_object(material, "extensions"), "KHR_materials_unlit");
    w->uses_unlit |= look.unlit;
    return index;
}

// The look as glTF must state it, with nothing left to the engine.
static PwLook settle_look(const Writer *w, PwLook look, const PwGeometry *geometry) {
    if (!geometry->data.uvs || !geometry->triangle_count) look.image = PW_NONE;
    if (!look.colored && look.image == PW_NONE && !geometry->data.colors) look.color = pw_color_unpack(PW_PLAIN_RGBA);
    PwImageAlpha image = look.image == PW_NONE ? PW_IMAGE_OPAQUE : w->model->images.items[look.image]->alpha;
    bool blends = look.color.a < 1 || geometry->translucent || image == PW_IMAGE_TRANSLUCENT;
    if (look.alpha == PW_LOOK_AUTO)
        look.alpha = blends ? PW_LOOK_BLEND : image == PW_IMAGE_CUT_OUT ? PW_LOOK_MASK : PW_LOOK_OPAQUE;
    return look;
}

// PW_NONE if there is nothing to show.
static uint32_t add_mesh(Writer *w, const PwModelNode *node) {
    const PwGeometry *geometry = w->model->geometries.items[node->geometry];
    PwLook look = settle_look(w, node->look, geometry);
    bool is_new;
    uint32_t shape_key[] = {node->geometry, geometry->data.face_colors ? pw_color_pack(look.color) : 0};
    uint32_t shape = intern(w, &w->shapes, shape_key, sizeof shape_key, &is_new);
    if (is_new)
        pw_array_push(&w->primitives, pw_glb_show_geometry(&w->glb, geometry, w->views[node->geometry], look.color));
    if (shape == PW_NONE || !w->primitives.items[shape]) return PW_NONE;
    if (geometry->data.face_colors) look.color = pw_look_default().color;
    uint32_t key[] = {shape, add_material(w, look)}, index = intern(w, &w->meshes, key, sizeof key, &is_new);
    if (!is_new) return index;
    cJSON *primitives = cJSON_Duplicate(w->primitives.items[shape], true);
    pw_json_set(pw_glb_add(&w->glb, PW_GLTF_MESHES, NULL), "primitives", primitives);
    for (cJSON *primitive = primitives ? primitives->child : NULL; primitive; primitive = primitive->next) {
        pw_json_set_count(primitive, "material", primitive == primitives->child ? key[1] : add_material(w, look));
        look.image = PW_NONE; // What follows the faces is lines, which have no uvs.
    }
    return index;
}

// glTF's positions have no origin of their own, so a mesh that has one goes to an extra child.
static void show_node(Writer *w, const PwModelNode *node, cJSON *json) {
    uint32_t mesh = node->hidden || node->in_screen || node->geometry == PW_NONE ? PW_NONE : add_mesh(w, node), index;
    if (mesh == PW_NONE) return;
    PwVec3 origin = w->model->geometries.items[node->geometry]->data.origin;
    if (pw_length(origin) != 0) {
        cJSON *child = pw_glb_add(&w->glb, PW_GLTF_NODES, &index);
        pw_json_set_doubles(child, "translation", origin.v, 3);
        pw_json_append(json, "children", pw_json_number(index, false));
        json = child;
    }
    pw_json_set_count(json, "mesh", mesh);
}

static cJSON *add_node(Writer *w, const PwModelNode *node) {
    cJSON *json = pw_glb_add(&w->glb, PW_GLTF_NODES, NULL);
    if (node->name) pw_json_set(json, "name", cJSON_CreateString(node->name));
    cJSON *record = pw_json_add_object(pw_json_add_object(json, "extras"), PW_SAVED_KEY);
    if (pw_length(node->position) != 0) pw_json_set_doubles(json, "translation", node->position.v, 3);
    if (node->scale.x != 1 || node->scale.y != 1 || node->scale.z != 1)
        pw_json_set_doubles(json, "scale", node->scale.v, 3);
    if (pw_length(node->rotation) != 0) {
        PwQuat q = pw_quat_from_euler(node->rotation);
        pw_json_set_floats(json, "rotation", (float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, 4);
        pw_json_set_doubles(record, "rotation", node->rotation.v, 3);
    }
    PwColor c = node->look.color;
    if (node->parent != PW_NONE) pw_json_set_count(record, "parent", node->parent);
    if (node->geometry != PW_NONE) pw_json_set_count(record, "geometry", node->geometry);
    if (node->look.image != PW_NONE) pw_json_set_count(record, "texture", node->look.image);
    if (node->look.colored) pw_json_set_floats(record, "color", (float[]){c.r, c.g, c.b, c.a}, 4);
    if (node->look.clockwise) pw_json_set(record, "clockwise", cJSON_CreateTrue());
    if (node->extras) pw_json_set(record, "properties", cJSON_CreateRaw(node->extras));
    return json;
}

static void add_asset(Writer *w) {
    const PwModel *model = w->model;
    cJSON *asset = pw_json_add_object(w->glb.root, "asset");
    pw_json_set(asset, "version", cJSON_CreateStringReference("2.0"));
    pw_json_set(asset, "generator", cJSON_CreateStringReference(PW_SAVED_GENERATOR " " PW_VERSION));
    cJSON *record = pw_json_add_object(pw_json_add_object(asset, "extras"), PW_SAVED_KEY);
    pw_json_set_count(record, "version", PW_SAVED_VERSION);
    pw_json_set_count(record, "nodes", model->nodes.count);
    pw_json_set(record, "rooted", cJSON_CreateBool(model->rooted));
    for (size_t i = 0; i < model->geometries.count; i++)
        pw_json_append(record, "geometries", pw_glb_save_geometry(&w->glb, model->geometries.items[i], &w->views[i]));
}

bool pw_write_glb(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    (void)destination;
    Writer w = {.model = model,
                .views = pw_alloc(model->geometries.count, sizeof *w.views),
                .nodes = pw_alloc(model->nodes.count, sizeof *w.nodes)};
    pw_glb_begin(&w.glb);
    add_asset(&w);
    pw_json_set_count(w.glb.root, "scene", 0);
    cJSON *scene = pw_glb_add(&w.glb, PW_GLTF_SCENES, NULL);
    for (size_t i = 0; i < model->images.count; i++) add_texture(&w.glb, model->images.items[i]);
    for (size_t i = 0; i < model->nodes.count; i++) {
        uint32_t parent = model->nodes.items[i].parent;
        w.nodes[i] = add_node(&w, &model->nodes.items[i]);
        pw_json_append(parent == PW_NONE ? scene : w.nodes[parent], parent == PW_NONE ? "nodes" : "children",
                       pw_json_number((double)i, false));
    }
    for (size_t i = 0; i < model->nodes.count; i++) show_node(&w, &model->nodes.items[i], w.nodes[i]);
    if (w.uses_unlit) pw_json_append(w.glb.root, "extensionsUsed", cJSON_CreateStringReference("KHR_materials_unlit"));
    pw_interner_free(&w.shapes);
    pw_interner_free(&w.materials);
    pw_interner_free(&w.meshes);
    free(w.primitives.items);
    free(w.views);
    free(w.nodes);
    return pw_glb_finish(&w.glb, file, err);
}
