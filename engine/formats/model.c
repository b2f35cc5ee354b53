#include "formats/model.h"

#include <assert.h>
#include <string.h>

void pw_strings_free(PwStrings *strings) {
    for (size_t i = 0; i < strings->count; i++) free(strings->items[i]);
    pw_array_free(strings);
}

void pw_model_free(PwModel *model) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        free(model->nodes.items[i].name);
        free(model->nodes.items[i].extras);
    }
    for (size_t i = 0; i < model->geometries.count; i++) pw_release(model->geometries.items[i]);
    for (size_t i = 0; i < model->images.count; i++) pw_release(model->images.items[i]);
    free(model->tables);
    free(model->times.items);
    free(model->nodes.items);
    free(model->geometries.items);
    free(model->images.items);
    pw_strings_free(&model->side_files);
    pw_strings_free(&model->warnings);
    *model = (PwModel){0};
}

char *pw_text_copy(const char *chars, size_t length) { return memcpy(pw_alloc(length + 1, 1), chars, length); }

PwMaterial pw_material_default(void) {
    return (PwMaterial){.color = {1, 1, 1, 1}, .image = PW_NONE, .alpha_cutoff = 0.5F};
}

PwRgba pw_material_tint(const PwMaterial *material, PwRgba color) {
    if (!material->colored) return color;
    PwColor c = pw_color_unpack(color), by = material->color;
    return pw_color_pack((PwColor){c.r * by.r, c.g * by.g, c.b * by.b, c.a * by.a});
}

PwAlphaMode pw_model_auto_alpha(const PwModel *model, const PwGeometry *geometry, const PwMaterial *material) {
    bool textured = material->image != PW_NONE && geometry->data.uvs && geometry->triangle_count;
    PwImageAlpha image = textured ? model->images.items[material->image]->alpha : PW_IMAGE_OPAQUE;
    if (material->color.a < 1 || geometry->translucent || image == PW_IMAGE_TRANSLUCENT) return PW_ALPHA_BLEND;
    return image == PW_IMAGE_CUT_OUT ? PW_ALPHA_MASK : PW_ALPHA_OPAQUE;
}

PwModelNode pw_model_node(const char *name, uint32_t parent) {
    return (PwModelNode){.name = (char *)name,
                         .parent = parent,
                         .geometry = PW_NONE,
                         .pose.scale = pw_vec3(1, 1, 1),
                         .material = pw_material_default()};
}

static bool is_finite(PwVec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

bool pw_model_add_node(PwModel *model, PwModelNode node, PwError *err) {
    assert(node.parent == PW_NONE || node.parent < model->nodes.count);
    assert(node.geometry == PW_NONE || node.geometry < model->geometries.count);
    node.depth = node.parent == PW_NONE ? 1 : model->nodes.items[node.parent].depth + 1;
    if (node.geometry != PW_NONE) model->triangles += model->geometries.items[node.geometry]->triangle_count;
    if (node.depth > PW_MAX_MODEL_DEPTH) return pw_fail(err, "nodes are nested more than %u deep", PW_MAX_MODEL_DEPTH);
    if (model->nodes.count >= PW_MAX_MODEL_NODES) return pw_fail(err, "there are over %u nodes", PW_MAX_MODEL_NODES);
    if (model->triangles > PW_MAX_MODEL_TRIANGLES)
        return pw_fail(err, "the instances add up to over %llu triangles", PW_MAX_MODEL_TRIANGLES);
    if (!is_finite(node.pose.position) || !is_finite(node.pose.rotation) || !is_finite(node.pose.scale) ||
        !(pw_length(node.pose.shear) <= PW_MAX_COORDINATE))
        return pw_fail(err, "the transform of node '%s' is not finite", node.name ? node.name : "");
    if (!pw_array_try_reserve(&model->nodes, model->nodes.count + 1))
        return pw_fail(err, "not enough memory for %zu nodes", model->nodes.count + 1);
    if (node.name) node.name = pw_text_copy(node.name, strlen(node.name));
    if (node.extras) node.extras = pw_text_copy(node.extras, strlen(node.extras));
    model->nodes.items[model->nodes.count++] = node;
    return true;
}

// Drops a shear that is small enough to come from the rounding of the file's numbers.
static double real_shear(double shear, double gaining_scale, double other_scale) {
    return fabs(shear * gaining_scale) <= PW_FILE_ROUNDING * fabs(other_scale) ? 0 : shear;
}

void pw_model_place_node(PwModelNode *node, const PwTransform *placement) {
    PwPose pose = pw_pose_of(placement);
    pose.shear = pw_vec3(real_shear(pose.shear.x, pose.scale.x, pose.scale.y),
                         real_shear(pose.shear.y, pose.scale.x, pose.scale.z),
                         real_shear(pose.shear.z, pose.scale.y, pose.scale.z));
    node->pose = pose;
}

PwTransform *pw_model_transforms(const PwModel *model) {
    PwTransform *transforms = pw_alloc(model->nodes.count, sizeof *transforms);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const PwModelNode *node = &model->nodes.items[i];
        PwTransform local = pw_pose_transform(&node->pose);
        transforms[i] = node->parent == PW_NONE ? local : pw_transform_compose(&transforms[node->parent], &local);
    }
    return transforms;
}
