// Writes a saved scene: valid glTF for every program, with extras from which Pickwire loads it back exactly.
#include "formats/gltf/saved.h"
#include "formats/gltf/shear.h"
#include "formats/gltf/shown.h"
#include "formats/gltf/write_geometry.h"
#include "formats/gltf/write_label.h"
#include "formats/write/png.h"
#include "formats/write/writers.h"

// A node's place in the tree. 0 stands for none, since node 0 is no one's child or later sibling.
typedef struct Links {
    uint32_t first_child, next;
} Links;

// What one glTF node cannot express takes extra nodes, listed after all the model's own. A shear takes two, and a
// mesh's origin one, each the child of the one before. A label takes one more, beside those.
typedef enum Level { OWN, STRETCH, TURN, ORIGIN, LABEL } Level;

#define ANGLE_STEPS 0x1p16F // Makes a crease angle a whole number, for a key.

typedef struct Extra {
    uint32_t node;
    Level level;
} Extra;

typedef struct Writer {
    PwGlb glb;
    const PwModel *model;
    PwGlbSavedViews *views;      // By geometry.
    PwInterner shape_keys;       // A geometry, its crease angle and any colour that is baked into it,
    PW_ARRAY(PwGlbShape) shapes; // and what shows it.
    PwInterner materials;        // Their numbers are their indices in the file.
    PwInterner mesh_keys;        // A shape with a material,
    PwIndices meshes;            // and its mesh's index in the file.
    Links *links;
    PW_ARRAY(Extra) extras;
    PwTransform *worlds; // These three as pw_shown_sizes gives them.
    PwVec3 *scale_factors;
    double units_in_a_point;
    PwGlbLabels labels;
    bool uses_unlit, uses_atlas;
} Writer;

static uint32_t intern(Writer *w, PwInterner *set, const uint32_t *key, size_t size, bool *is_new) {
    uint32_t known = set->count, number = pw_intern(set, key, size);
    w->glb.exhausted |= number == PW_NONE;
    *is_new = number == known;
    return number;
}

static uint32_t add_as_png(PwGlb *glb, const PwImage *image) {
    PwBytes png = {0};
    pw_put_png(&png, image->pixels, image->width, image->height, true);
    pw_array_push(&glb->owned, png.items);
    glb->exhausted |= png.exhausted;
    return pw_glb_view(glb, png.items, png.count, 0);
}

// The image as it came if glTF allows its format, else as a PNG. Textures get the indices of their images.
static void add_texture(PwGlb *glb, const PwImage *image) {
    static const uint32_t wraps[] = {PW_GL_REPEAT, PW_GL_CLAMP_TO_EDGE, PW_GL_MIRRORED_REPEAT};
    const PwString *file = image->encoded;
    bool jpeg = file && strncmp(file->chars, "\xFF\xD8\xFF", 3) == 0;
    bool allowed = jpeg || (file && strncmp(file->chars, "\x89PNG", 4) == 0);
    uint32_t index;
    PwBytes *source = pw_glb_add(glb, PW_GLTF_IMAGES, &index), *sampler = pw_glb_add(glb, PW_GLTF_SAMPLERS, NULL);
    PwBytes *texture = pw_glb_add(glb, PW_GLTF_TEXTURES, NULL);
    pw_json_count(source, "bufferView",
                  allowed ? pw_glb_view(glb, file->chars, file->length, 0) : add_as_png(glb, image));
    pw_json_string(source, "mimeType", jpeg ? "image/jpeg" : "image/png");
    pw_json_count(sampler, "wrapS", wraps[image->wrap[0]]);
    pw_json_count(sampler, "wrapT", wraps[image->wrap[1]]);
    pw_json_count(texture, "source", index);
    pw_json_count(texture, "sampler", index);
}

static float to_linear(float value) { return PW_CLAMP(pw_srgb_to_linear(value), 0, 1); }

static uint32_t add_material(Writer *w, PwMaterial material) {
    static const char *const modes[] = {[PW_ALPHA_MASK] = "MASK", [PW_ALPHA_BLEND] = "BLEND"};
    bool is_new, two_sided = !material.one_sided;
    uint32_t key[] = {pw_color_pack(material.color),
                      material.color.a < 1,
                      material.image,
                      material.alpha,
                      (uint32_t)(material.alpha_cutoff * PW_CUTOFF_STEPS),
                      material.unlit,
                      two_sided};
    uint32_t index = intern(w, &w->materials, key, sizeof key, &is_new);
    if (!is_new) return index;
    PwBytes *out = pw_glb_add(&w->glb, PW_GLTF_MATERIALS, NULL);
    float color[] = {to_linear(material.color.r), to_linear(material.color.g), to_linear(material.color.b),
                     material.color.a};
    pw_json_raw(out, "pbrMetallicRoughness", "{");
    pw_json_floats(out, "baseColorFactor", color, 4);
    pw_json_count(out, "metallicFactor", 0);
    if (material.image != PW_NONE) {
        pw_json_raw(out, "baseColorTexture", "{");
        pw_json_count(out, "index", material.image);
        pw_put_text(out, "}");
    }
    pw_put_text(out, "}");
    if (modes[material.alpha]) pw_json_string(out, "alphaMode", modes[material.alpha]);
    if (material.alpha == PW_ALPHA_MASK) {
        pw_json_key(out, "alphaCutoff");
        pw_put_number(out, "", material.alpha_cutoff, true);
    }
    if (two_sided) pw_json_raw(out, "doubleSided", "true");
    if (material.unlit) pw_json_raw(out, "extensions", "{\"KHR_materials_unlit\":{}}");
    w->uses_unlit |= material.unlit;
    return index;
}

// The material as glTF must state it, without PW_ALPHA_AUTO. An object's alpha fades it in every mode.
static PwMaterial settle_material(const Writer *w, PwMaterial material, const PwGeometry *geometry) {
    material = pw_shown_material(material, geometry);
    if (material.alpha == PW_ALPHA_AUTO || material.color.a < 1)
        material.alpha = pw_model_auto_alpha(w->model, geometry, &material);
    return material;
}

static uint32_t put_mesh(Writer *w, const PwGlbShape *shape, PwMaterial material) {
    uint32_t index;
    PwBytes *out = pw_glb_add(&w->glb, PW_GLTF_MESHES, &index);
    pw_json_raw(out, "primitives", "[");
    pw_glb_put_primitive(out, &shape->primitives[0], add_material(w, material));
    material.image = PW_NONE; // What follows the faces is lines, which have no uvs.
    if (shape->count > 1) pw_glb_put_primitive(out, &shape->primitives[1], add_material(w, material));
    pw_put_text(out, "]");
    return index;
}

// PW_NONE if there is nothing to show.
static uint32_t add_mesh(Writer *w, const PwModelNode *node) {
    PwGeometry *geometry = w->model->geometries.items[node->geometry];
    PwMaterial material = settle_material(w, node->material, geometry);
    bool is_new;
    uint32_t shape_key[] = {node->geometry, (uint32_t)ceilf(node->crease_angle * ANGLE_STEPS),
                            geometry->data.face_colors ? pw_color_pack(material.color) : 0};
    uint32_t number = intern(w, &w->shape_keys, shape_key, sizeof shape_key, &is_new);
    if (is_new)
        pw_array_push(&w->shapes, pw_glb_show_geometry(&w->glb, geometry, w->views[node->geometry], material.color,
                                                       node->crease_angle));
    if (number == PW_NONE || !w->shapes.items[number].count) return PW_NONE;
    if (geometry->data.face_colors) material.color = pw_material_default().color;
    uint32_t key[] = {number, add_material(w, material)}, mesh = intern(w, &w->mesh_keys, key, sizeof key, &is_new);
    if (is_new) pw_array_push(&w->meshes, put_mesh(w, &w->shapes.items[number], material));
    return mesh == PW_NONE ? PW_NONE : w->meshes.items[mesh];
}

static bool is_shown(const PwModelNode *node) { return !node->hidden && !node->in_screen; }

static PwVec3 origin_of(const Writer *w, const PwModelNode *node) {
    return w->model->geometries.items[node->geometry]->data.origin;
}

static void put_extra(PwBytes *children, Writer *w, uint32_t index, Level level) {
    pw_json_count(children, NULL, w->model->nodes.count + w->extras.count);
    pw_array_push(&w->extras, (Extra){index, level});
}

static void put_mesh_and_children(PwBytes *out, Writer *w, uint32_t index, Level level) {
    const PwModelNode *node = &w->model->nodes.items[index];
    bool in_shear = level < TURN && pw_length(node->pose.shear) != 0, holds_children = !in_shear && level != ORIGIN;
    uint32_t mesh = !in_shear && is_shown(node) && node->geometry != PW_NONE ? add_mesh(w, node) : PW_NONE;
    uint32_t child = holds_children ? w->links[index].first_child : 0;
    bool goes_on = in_shear || (mesh != PW_NONE && level != ORIGIN && pw_length(origin_of(w, node)) != 0);
    bool labelled = holds_children && is_shown(node) && node->label.text.length;
    if (mesh != PW_NONE && !goes_on) pw_json_count(out, "mesh", mesh);
    if (!goes_on && !child && !labelled) return;
    pw_json_raw(out, "children", "[");
    for (; child; child = w->links[child].next) pw_json_count(out, NULL, child);
    if (goes_on) put_extra(out, w, index, in_shear ? level + 1 : ORIGIN);
    if (labelled) put_extra(out, w, index, LABEL);
    pw_put_text(out, "]");
}

static void put_pose(PwBytes *out, const PwPose *pose) {
    if (pw_length(pose->position) != 0) pw_json_doubles(out, "translation", pose->position.v, 3);
    if (pose->scale.x != 1 || pose->scale.y != 1 || pose->scale.z != 1) pw_json_doubles(out, "scale", pose->scale.v, 3);
    if (pw_length(pose->rotation) == 0) return;
    PwQuat q = pw_quat_from_euler(pose->rotation);
    pw_json_floats(out, "rotation", (float[]){(float)q.x, (float)q.y, (float)q.z, (float)q.w}, 4);
}

static void put_record(PwBytes *out, const PwModelNode *node, PwVec3 scale_factor) {
    PwColor c = node->material.color;
    pw_json_raw(out, "extras", "{\"" PW_SAVED_KEY "\":{");
    if (pw_length(node->pose.rotation) != 0) pw_json_doubles(out, "rotation", node->pose.rotation.v, 3);
    if (pw_length(node->pose.shear) != 0) pw_json_doubles(out, "shear", node->pose.shear.v, 3);
    if (node->parent != PW_NONE) pw_json_count(out, "parent", node->parent);
    if (node->geometry != PW_NONE) pw_json_count(out, "geometry", node->geometry);
    if (node->material.image != PW_NONE) pw_json_count(out, "texture", node->material.image);
    if (node->material.colored) pw_json_floats(out, "color", (float[]){c.r, c.g, c.b, c.a}, 4);
    if (node->material.clockwise) pw_json_raw(out, "clockwise", "true");
    if (!is_shown(node)) pw_json_raw(out, "unshown", "true");
    if (node->fixed_size) pw_json_doubles(out, "scale", node->pose.scale.v, 3);
    if (node->fixed_size) pw_json_doubles(out, "scaleFactor", scale_factor.v, 3);
    if (node->extras) pw_json_raw(out, "properties", node->extras);
    pw_put_text(out, "}}");
}

static void add_node(Writer *w, uint32_t index) {
    const PwModelNode *node = &w->model->nodes.items[index];
    PwBytes *out = pw_glb_add(&w->glb, PW_GLTF_NODES, NULL);
    if (node->name) pw_json_string(out, "name", node->name);
    put_record(out, node, w->scale_factors[index]);
    PwPose pose = node->pose;
    for (int axis = 0; axis < 3; axis++) pose.scale.v[axis] *= w->scale_factors[index].v[axis];
    put_pose(out, &pose);
    put_mesh_and_children(out, w, index, OWN);
}

// The text stands upright and faces +Z, however its object is turned and scaled.
static void add_label(Writer *w, uint32_t index) {
    const PwModelNode *node = &w->model->nodes.items[index];
    PwBytes *out = pw_glb_add(&w->glb, PW_GLTF_NODES, NULL);
    pw_json_raw(out, "extras", "{\"" PW_SAVED_KEY "\":{\"label\":true}}");
    PwTransform undo;
    PwGeometry *geometry =
        pw_transform_invert(&w->worlds[index], &undo) ? pw_glb_label_geometry(&w->labels, &node->label) : NULL;
    if (!geometry) return;
    PwPose pose = pw_pose_of(&undo);
    put_pose(out, &(PwPose){.rotation = pose.rotation, .scale = pw_scale(pose.scale, w->units_in_a_point)});
    PwMaterial material = {.color = node->material.colored ? node->material.color : pw_color_unpack(PW_PLAIN_RGBA),
                           .image = (uint32_t)w->model->images.count,
                           .alpha = PW_ALPHA_BLEND,
                           .unlit = true};
    PwGlbShape shape = pw_glb_show_geometry(&w->glb, geometry, (PwGlbSavedViews){PW_NONE, PW_NONE}, material.color, 0);
    pw_json_count(out, "mesh", put_mesh(w, &shape, material));
    pw_release(geometry);
    w->uses_atlas = true;
}

// The labels' atlas becomes the last texture, after the model's own.
static void add_atlas(Writer *w) {
    PwImage atlas = {.width = PW_ATLAS_SIDE, .height = PW_ATLAS_SIDE, .pixels = pw_glb_label_pixels(&w->labels)};
    add_texture(&w->glb, &atlas);
    free(atlas.pixels);
}

static void add_extra(Writer *w, Extra extra) {
    const PwModelNode *node = &w->model->nodes.items[extra.node];
    PwBytes *out = pw_glb_add(&w->glb, PW_GLTF_NODES, NULL);
    if (extra.level == ORIGIN) {
        pw_json_doubles(out, "translation", origin_of(w, node).v, 3);
    } else {
        PwPose stretch, turn;
        pw_factor_shear(node->pose.shear, &stretch, &turn);
        put_pose(out, extra.level == STRETCH ? &stretch : &turn);
    }
    put_mesh_and_children(out, w, extra.node, extra.level);
}

static void add_nodes(Writer *w) {
    uint32_t count = (uint32_t)w->model->nodes.count;
    for (uint32_t i = count; i--;) {
        uint32_t parent = w->model->nodes.items[i].parent;
        if (parent == PW_NONE) continue;
        w->links[i].next = w->links[parent].first_child;
        w->links[parent].first_child = i;
    }
    for (uint32_t i = 0; i < count; i++) add_node(w, i);
    for (size_t i = 0; i < w->extras.count; i++) {
        Extra extra = w->extras.items[i];
        if (extra.level == LABEL)
            add_label(w, extra.node);
        else
            add_extra(w, extra);
    }
}

static void add_scene(Writer *w) {
    PwBytes *out = pw_glb_add(&w->glb, PW_GLTF_SCENES, NULL);
    pw_json_count(&w->glb.root, "scene", 0);
    if (!w->model->nodes.count) return;
    pw_json_raw(out, "nodes", "[");
    for (size_t i = 0; i < w->model->nodes.count; i++)
        if (w->model->nodes.items[i].parent == PW_NONE) pw_json_count(out, NULL, i);
    pw_put_text(out, "]");
}

static void add_asset(Writer *w) {
    const PwModel *model = w->model;
    PwBytes *out = &w->glb.root;
    pw_put_text(out, "\""); // Ends the string that holds the checksum.
    pw_json_count(out, "version", PW_SAVED_VERSION);
    pw_json_count(out, "nodes", model->nodes.count);
    pw_json_raw(out, "rooted", model->rooted ? "true" : "false");
    if (model->tables) pw_json_raw(out, "tables", model->tables);
    pw_json_raw(out, "geometries", "[");
    for (size_t i = 0; i < model->geometries.count; i++)
        w->views[i] = pw_glb_save_geometry(&w->glb, model->geometries.items[i], out);
    pw_put_text(out, "]}}");
    pw_json_string(out, "version", "2.0");
    pw_json_string(out, "generator", PW_SAVED_GENERATOR " " PW_VERSION);
    pw_put_text(out, "}");
}

bool pw_write_glb(FILE *file, const PwModel *model, PwDestination *destination, PwError *err) {
    Writer w = {.model = model,
                .views = pw_alloc(model->geometries.count, sizeof *w.views),
                .links = pw_alloc(model->nodes.count, sizeof *w.links),
                .worlds = pw_alloc(model->nodes.count, sizeof *w.worlds),
                .scale_factors = pw_alloc(model->nodes.count, sizeof *w.scale_factors)};
    w.units_in_a_point = pw_shown_sizes(model, w.worlds, w.scale_factors);
    add_asset(&w);
    add_scene(&w);
    for (size_t i = 0; i < model->images.count; i++) add_texture(&w.glb, model->images.items[i]);
    add_nodes(&w);
    if (w.uses_atlas) add_atlas(&w);
    if (w.labels.full)
        pw_destination_warn(destination,
                            "its labels have too many different characters for other programs to be shown them all");
    if (w.uses_unlit) pw_json_raw(&w.glb.root, "extensionsUsed", "[\"KHR_materials_unlit\"]");
    pw_interner_free(&w.shape_keys);
    pw_interner_free(&w.materials);
    pw_interner_free(&w.mesh_keys);
    free(w.meshes.items);
    free(w.shapes.items);
    free(w.extras.items);
    free(w.views);
    free(w.links);
    free(w.worlds);
    free(w.scale_factors);
    pw_glb_free_labels(&w.labels);
    return pw_glb_finish(&w.glb, file, err);
}
