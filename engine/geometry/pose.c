#include "geometry/pose.h"

#define ROUNDING 1e-12

PwTransform pw_pose_transform(const PwPose *pose) {
    PwTransform t = pw_transform_make(pose->position, pose->rotation, pose->scale);
    PwVec3 shear = pose->shear;
    if (shear.x == 0 && shear.y == 0 && shear.z == 0) return t;
    for (PwVec3 *row = t.rows; row < t.rows + 3; row++)
        *row = pw_vec3(row->x, row->y + shear.x * row->x, row->z + shear.y * row->x + shear.z * row->y);
    return t;
}

// Takes from `axis` what it has of `other`, and returns how many times `other` that is.
static double square_to(PwVec3 *axis, PwVec3 other) {
    double length = pw_length(*axis), along = pw_dot(*axis, pw_normalize(other));
    if (!(fabs(along) > ROUNDING * length)) return 0;
    double times = along / pw_length(other);
    *axis = pw_sub(*axis, pw_scale(other, times));
    if (pw_length(*axis) < ROUNDING * length) *axis = pw_vec3(0, 0, 0);
    return times;
}

// Gram-Schmidt. With the shear before the scale, that also works for what is squashed flat.
PwPose pw_pose_of(const PwTransform *t) {
    PwVec3 axes[3];
    for (int i = 0; i < 3; i++) axes[i] = pw_vec3(t->rows[0].v[i], t->rows[1].v[i], t->rows[2].v[i]);
    PwPose pose = {0};
    for (int pass = 0; pass < 2; pass++) { // What is left of a nearly flat axis is mostly rounding, and not yet square.
        pose.shear.x += square_to(&axes[1], axes[0]);
        pose.shear.y += square_to(&axes[2], axes[0]);
        pose.shear.z += square_to(&axes[2], axes[1]);
    }
    PwTransform square = {.shift = t->shift};
    for (int i = 0; i < 3; i++) square.rows[i] = pw_vec3(axes[0].v[i], axes[1].v[i], axes[2].v[i]);
    pw_transform_split(&square, &pose.position, &pose.rotation, &pose.scale);
    return pose;
}
