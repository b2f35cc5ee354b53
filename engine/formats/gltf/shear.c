#include "formats/gltf/shear.h"

static PwVec3 column(const PwTransform *t, int i) { return pw_vec3(t->rows[0].v[i], t->rows[1].v[i], t->rows[2].v[i]); }

// Turns two columns of `t` in their plane until they are square to each other, and notes the turn in `undo`.
static void square_columns(PwTransform *t, PwTransform *undo, int i, int j) {
    PwVec3 a = column(t, i), b = column(t, j);
    if (!(fabs(pw_dot(a, b)) > 1e-15 * pw_length(a) * pw_length(b))) return;
    // The smaller of the two turns that would do: the other swaps columns, and then the sweeps never settle.
    double angle = atan(2 * pw_dot(a, b) / (pw_dot(a, a) - pw_dot(b, b))) / 2, c = cos(angle), s = sin(angle);
    for (int row = 0; row < 3; row++) {
        t->rows[row].v[i] = c * a.v[row] + s * b.v[row];
        t->rows[row].v[j] = c * b.v[row] - s * a.v[row];
    }
    PwVec3 u = undo->rows[i], v = undo->rows[j];
    undo->rows[i] = pw_add(pw_scale(u, c), pw_scale(v, s));
    undo->rows[j] = pw_sub(pw_scale(v, c), pw_scale(u, s));
}

// A singular value decomposition, by one-sided Jacobi.
void pw_factor_shear(PwVec3 shear, PwPose *outer, PwPose *inner) {
    PwTransform stretch = pw_pose_transform(&(PwPose){.scale = pw_vec3(1, 1, 1), .shear = shear}),
                turn = pw_transform_identity();
    enum { SWEEPS = 12 }; // Over the three pairs of columns.
    for (int step = 0; step < 3 * SWEEPS; step++) square_columns(&stretch, &turn, step % 3, (step + 1) % 3);
    *outer = *inner = (PwPose){0};
    pw_transform_split(&stretch, &outer->position, &outer->rotation, &outer->scale);
    pw_transform_split(&turn, &inner->position, &inner->rotation, &inner->scale);
}
