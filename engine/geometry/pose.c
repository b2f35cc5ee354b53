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
    for (int i = 0; i < 3; i++) axes[i] = pw_transform_axis(t, i);
    PwPose pose = {0};
    for (int pass = 0; pass < 2; pass++) { // What is left of a nearly flat axis is mostly rounding, and not yet square.
        pose.shear.x += square_to(&axes[1], axes[0]);
        pose.shear.y += square_to(&axes[2], axes[0]);
        pose.shear.z += square_to(&axes[2], axes[1]);
    }
    PwTransform square = pw_transform_of_axes(axes, t->shift);
    pw_transform_split(&square, &pose.position, &pose.rotation, &pose.scale);
    return pose;
}

static PwVec3 without_drift(PwVec3 value, PwVec3 before) {
    for (int i = 0; i < 3; i++)
        if (fabs(value.v[i] - before.v[i]) <= ROUNDING * fabs(before.v[i])) value.v[i] = before.v[i];
    return value;
}

PwPose pw_pose_near(const PwTransform *t, const PwPose *like) {
    // Negating two scales is half a turn about the third axis, so the scale can be signed in four ways.
    static const PwVec3 signings[] = {{.v = {1, 1, 1}}, {.v = {-1, -1, 1}}, {.v = {-1, 1, -1}}, {.v = {1, -1, -1}}};
    const PwPose plain = pw_pose_of(t);
    PwPose best = plain;
    double least = INFINITY;
    for (size_t i = 0; i < sizeof signings / sizeof *signings; i++) {
        PwPose pose = plain;
        double cost = 0;
        for (int axis = 0; axis < 3; axis++) {
            pose.scale.v[axis] = plain.scale.v[axis] * signings[i].v[axis] + 0.0;
            if ((pose.scale.v[axis] < 0) != (like->scale.v[axis] < 0)) cost += 1000; // More than any angles differ by.
        }
        if (cost > least) continue;
        PwTransform turn = pw_transform_make(plain.position, plain.rotation, signings[i]);
        pose.rotation = pw_transform_euler_near(&turn, like->rotation);
        cost += pw_euler_distance(pose.rotation, like->rotation);
        if (cost < least - 1e-6) {
            best = pose;
            least = cost;
        }
    }
    best.scale = without_drift(best.scale, like->scale);
    best.shear = without_drift(best.shear, like->shear);
    return best;
}
