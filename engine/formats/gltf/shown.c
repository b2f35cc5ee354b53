#include "formats/gltf/shown.h"

#define WINDOW_POINTS 720.0 // Along the diagonal of the model's bounds.

PwMaterial pw_shown_material(PwMaterial material, const PwGeometry *geometry) {
    if (!geometry->data.uvs || !geometry->triangle_count) material.image = PW_NONE;
    if (!material.colored && material.image == PW_NONE && !geometry->data.colors)
        material.color = pw_color_unpack(PW_PLAIN_RGBA);
    material.one_sided &= !material.clockwise;
    return material;
}

void pw_shown_color(const PwMeshData *data, uint32_t face, uint32_t value, PwRgba tint, float out[4]) {
    PwRgba own = face != PW_NONE && data->face_colors ? data->face_colors[face] : 0;
    PwRgba a = own ? own : data->face_colors ? tint : UINT32_MAX;
    PwRgba b = !own && data->colors && value != PW_NONE ? data->colors[value] : UINT32_MAX;
    for (int k = 0; k < 3; k++, a >>= 8, b >>= 8) out[k] = pw_byte_to_linear(a & 255) * pw_byte_to_linear(b & 255);
    out[3] = (float)(a * b) / (255 * 255);
}

static double units_in_a_point(const PwModel *model) {
    PwTransform *worlds = pw_model_transforms(model);
    bool *in_points = pw_alloc(model->nodes.count, sizeof *in_points);
    PwBox box = pw_box_empty();
    for (size_t i = 0; i < model->nodes.count; i++) {
        const PwModelNode *node = &model->nodes.items[i];
        bool placed_in_points = node->parent != PW_NONE && in_points[node->parent];
        in_points[i] = placed_in_points || node->fixed_size;
        if (placed_in_points || node->hidden || node->in_screen) continue;
        const PwGeometry *geometry = node->geometry == PW_NONE ? NULL : model->geometries.items[node->geometry];
        if (geometry && geometry->data.vertex_count && !node->fixed_size) {
            PwVec3 origin = geometry->data.origin;
            PwBox own = {pw_add(origin, pw_vec3_of(geometry->bounds.min)),
                         pw_add(origin, pw_vec3_of(geometry->bounds.max))};
            box = pw_box_union(box, pw_transform_box(&worlds[i], own));
        } else if (node->fixed_size || node->label.text.length) {
            box = pw_box_add(box, worlds[i].shift);
        }
    }
    free(in_points);
    free(worlds);
    double diagonal = pw_box_is_empty(box) ? 0 : 2 * pw_box_radius(box);
    return (diagonal > 0 && isfinite(diagonal) ? diagonal : 1) / WINDOW_POINTS;
}

double pw_shown_sizes(const PwModel *model, PwTransform *worlds, PwVec3 *factors) {
    double unit = units_in_a_point(model);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const PwModelNode *node = &model->nodes.items[i];
        PwTransform above = node->parent == PW_NONE ? pw_transform_identity() : worlds[node->parent];
        PwPose pose = node->pose;
        factors[i] = pw_vec3(1, 1, 1);
        if (node->fixed_size && !node->in_screen) { // It takes no scale from its ancestors.
            PwTransform turn = pw_transform_make(pose.position, pose.rotation, factors[i]);
            turn = pw_transform_compose(&above, &turn);
            for (int axis = 0; axis < 3; axis++) {
                double stretch = pw_length(pw_vec3(turn.rows[0].v[axis], turn.rows[1].v[axis], turn.rows[2].v[axis]));
                factors[i].v[axis] = isnormal(unit / stretch) ? unit / stretch : unit;
                pose.scale.v[axis] *= factors[i].v[axis];
            }
        }
        PwTransform local = pw_pose_transform(&pose);
        worlds[i] = pw_transform_compose(&above, &local);
    }
    return unit;
}
