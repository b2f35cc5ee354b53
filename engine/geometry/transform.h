// Affine transforms and rotations in doubles.
#pragma once
#include "geometry/vector.h"

// A point p goes to (dot(rows[0], p), dot(rows[1], p), dot(rows[2], p)) + shift.
typedef struct PwTransform {
    PwVec3 rows[3];
    PwVec3 shift;
} PwTransform;

typedef struct PwQuat {
    double x, y, z, w;
} PwQuat;

// `rotation` holds Euler angles, as everywhere: degrees about the fixed X, then Y, then Z axis.
// Multiples of 90 degrees give exact zeros and ones.
PwTransform pw_transform_make(PwVec3 position, PwVec3 rotation, PwVec3 scale);
// The reverse of pw_transform_make. A mirror comes out as a negative X scale; shear is dropped.
void pw_transform_split(const PwTransform *t, PwVec3 *position, PwVec3 *rotation, PwVec3 *scale);
// False, with *out untouched, if `t` flattens space.
bool pw_transform_invert(const PwTransform *t, PwTransform *out);
// The direction, of any length, that a surface normal takes. It stays on the same side of a mirrored surface.
PwVec3 pw_transform_normal(const PwTransform *t, PwVec3 normal);

PwQuat pw_quat_from_euler(PwVec3 rotation);
// Many sets of Euler angles give the same rotation: {0, 135, 0} is {180, 45, 180}, and any angle may gain 360. The
// functions that take `like` return the set nearest to it, and the others the smallest. `q` need not have unit length.
PwVec3 pw_quat_to_euler(PwQuat q);
PwVec3 pw_quat_to_euler_near(PwQuat q, PwVec3 like);
// `turn` must be a pure rotation.
PwVec3 pw_transform_euler_near(const PwTransform *turn, PwVec3 like);
// How far apart two sets of angles are as numbers, in degrees.
double pw_euler_distance(PwVec3 a, PwVec3 b);

static inline PwTransform pw_transform_identity(void) {
    return (PwTransform){{pw_vec3(1, 0, 0), pw_vec3(0, 1, 0), pw_vec3(0, 0, 1)}, pw_vec3(0, 0, 0)};
}

// Where the unit vector along axis 0, 1 or 2 goes.
static inline PwVec3 pw_transform_axis(const PwTransform *t, int axis) {
    return pw_vec3(t->rows[0].v[axis], t->rows[1].v[axis], t->rows[2].v[axis]);
}

static inline PwTransform pw_transform_of_axes(const PwVec3 axes[3], PwVec3 shift) {
    PwTransform t = {.shift = shift};
    for (int i = 0; i < 3; i++) t.rows[i] = pw_vec3(axes[0].v[i], axes[1].v[i], axes[2].v[i]);
    return t;
}

static inline PwVec3 pw_transform_vector(const PwTransform *t, PwVec3 v) {
    return pw_vec3(pw_dot(t->rows[0], v), pw_dot(t->rows[1], v), pw_dot(t->rows[2], v));
}

static inline PwVec3 pw_transform_point(const PwTransform *t, PwVec3 p) {
    return pw_add(pw_transform_vector(t, p), t->shift);
}

static inline double pw_transform_determinant(const PwTransform *t) {
    return pw_dot(t->rows[0], pw_cross(t->rows[1], t->rows[2]));
}

// The transform that applies `inner` first.
static inline PwTransform pw_transform_compose(const PwTransform *outer, const PwTransform *inner) {
    PwTransform t = {.shift = pw_transform_point(outer, inner->shift)};
    for (int i = 0; i < 3; i++) {
        PwVec3 row = outer->rows[i];
        t.rows[i] = pw_add(pw_add(pw_scale(inner->rows[0], row.x), pw_scale(inner->rows[1], row.y)),
                           pw_scale(inner->rows[2], row.z));
    }
    return t;
}

// The half extents that a box with half extents `half` has afterwards.
static inline PwVec3 pw_transform_extent(const PwTransform *t, PwVec3 half) {
    return pw_vec3(pw_dot(pw_abs(t->rows[0]), half), pw_dot(pw_abs(t->rows[1]), half),
                   pw_dot(pw_abs(t->rows[2]), half));
}

// `box` must not be empty.
static inline PwBox pw_transform_box(const PwTransform *t, PwBox box) {
    PwVec3 centre = pw_transform_point(t, pw_box_centre(box)), half = pw_transform_extent(t, pw_box_half(box));
    return (PwBox){pw_sub(centre, half), pw_add(centre, half)};
}
