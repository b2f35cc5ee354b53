#include "formats/model.h"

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
    free(model->nodes.items);
    free(model->geometries.items);
    free(model->images.items);
    pw_strings_free(&model->side_files);
    pw_strings_free(&model->warnings);
    *model = (PwModel){0};
}

char *pw_text_copy(const char *chars, size_t length) { return memcpy(pw_alloc(length + 1, 1), chars, length); }

PwLook pw_look_default(void) { return (PwLook){.color = {1, 1, 1, 1}, .image = PW_NONE, .alpha_cutoff = 0.5F}; }

PwRgba pw_look_tint(const PwLook *look, PwRgba color) {
    if (!look->colored) return color;
    PwColor c = pw_color_unpack(color), by = look->color;
    return pw_color_pack((PwColor){c.r * by.r, c.g * by.g, c.b * by.b, c.a * by.a});
}

PwModelNode pw_model_node(const char *name, uint32_t parent) {
    return (PwModelNode){.name = (char *)name,
                         .parent = parent,
                         .geometry = PW_NONE,
                         .scale = pw_vec3(1, 1, 1),
                         .look = pw_look_default()};
}

static bool is_finite(PwVec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

bool pw_model_add_node(PwModel *model, PwModelNode node, PwError *err) {
    node.depth = node.parent == PW_NONE ? 1 : model->nodes.items[node.parent].depth + 1;
    if (node.geometry != PW_NONE) model->triangles += model->geometries.items[node.geometry]->triangle_count;
    if (node.depth > PW_MAX_MODEL_DEPTH) return pw_fail(err, "nodes are nested more than %u deep", PW_MAX_MODEL_DEPTH);
    if (model->nodes.count >= PW_MAX_MODEL_NODES) return pw_fail(err, "there are over %u nodes", PW_MAX_MODEL_NODES);
    if (model->triangles > PW_MAX_MODEL_TRIANGLES)
        return pw_fail(err, "the instances add up to over %llu triangles", PW_MAX_MODEL_TRIANGLES);
    if (!is_finite(node.position) || !is_finite(node.rotation) || !is_finite(node.scale))
        return pw_fail(err, "the transform of node '%s' is not finite", node.name ? node.name : "");
    if (!pw_array_try_reserve(&model->nodes, model->nodes.count + 1))
        return pw_fail(err, "not enough memory for %zu nodes", model->nodes.count + 1);
    if (node.name) node.name = pw_text_copy(node.name, strlen(node.name));
    if (node.extras) node.extras = pw_text_copy(node.extras, strlen(node.extras));
    model->nodes.items[model->nodes.count++] = node;
    return true;
}

static PwVec3 column(const PwTransform *t, int i) { return pw_vec3(t->rows[0].v[i], t->rows[1].v[i], t->rows[2].v[i]); }

// Turns two columns of `t` in their plane until they are square to each other, and notes the turn in `undo`.
static bool square_columns(PwTransform *t, PwTransform *undo, int i, int j, double tolerance) {
    PwVec3 a = column(t, i), b = column(t, j);
    if (!(fabs(pw_dot(a, b)) > tolerance * pw_length(a) * pw_length(b))) return false;
    double angle = atan2(2 * pw_dot(a, b), pw_dot(a, a) - pw_dot(b, b)) / 2, c = cos(angle), s = sin(angle);
    for (int row = 0; row < 3; row++) {
        t->rows[row].v[i] = c * a.v[row] + s * b.v[row];
        t->rows[row].v[j] = c * b.v[row] - s * a.v[row];
    }
    PwVec3 u = undo->rows[i], v = undo->rows[j];
    undo->rows[i] = pw_add(pw_scale(u, c), pw_scale(v, s));
    undo->rows[j] = pw_sub(pw_scale(v, c), pw_scale(u, s));
    return true;
}

// Splits `outer` into a part without shear, which it keeps, and a rotation applied before it (one-sided Jacobi SVD).
// False if it has no more shear than a file's rounded digits explain.
static bool factor_shear(PwTransform *outer, PwTransform *inner) {
    bool sheared = false;
    for (int step = 0; step < (sheared ? 36 : 3); step++)
        sheared |= square_columns(outer, inner, step % 3, (step + 1) % 3, sheared ? 1e-15 : 1e-5);
    return sheared;
}

bool pw_model_add_placed_node(PwModel *model, PwModelNode node, const PwTransform *placement, PwError *err) {
    PwTransform outer = *placement, inner = pw_transform_identity();
    bool sheared = factor_shear(&outer, &inner);
    if (sheared) {
        PwModelNode holder = pw_model_node(NULL, node.parent);
        pw_transform_split(&outer, &holder.position, &holder.rotation, &holder.scale);
        node.parent = (uint32_t)model->nodes.count;
        if (!pw_model_add_node(model, holder, err)) return false;
    }
    pw_transform_split(sheared ? &inner : placement, &node.position, &node.rotation, &node.scale);
    return pw_model_add_node(model, node, err);
}

PwTransform *pw_model_transforms(const PwModel *model) {
    PwTransform *transforms = pw_alloc(model->nodes.count, sizeof *transforms);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const PwModelNode *node = &model->nodes.items[i];
        PwTransform local = pw_transform_make(node->position, node->rotation, node->scale);
        transforms[i] = node->parent == PW_NONE ? local : pw_transform_compose(&transforms[node->parent], &local);
    }
    return transforms;
}
