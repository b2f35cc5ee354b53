#include "geometry/transform.h"

#define DEGREES (180 / PW_PI)

typedef struct Turn {
    double sin, cos;
} Turn;

static Turn turn_of(double degrees) {
    if (degrees == 0) return (Turn){0, 1};
    int quarters;
    double rest = remquo(degrees, 90, &quarters) / DEGREES, s = sin(rest), c = cos(rest);
    const Turn turns[] = {{s, c}, {c, -s}, {-s, -c}, {-c, s}};
    return turns[quarters & 3];
}

PwTransform pw_transform_make(PwVec3 position, PwVec3 rotation, PwVec3 scale) {
    Turn x = turn_of(rotation.x), y = turn_of(rotation.y), z = turn_of(rotation.z);
    PwTransform t = {
        {pw_vec3(z.cos * y.cos, z.cos * y.sin * x.sin - z.sin * x.cos, z.cos * y.sin * x.cos + z.sin * x.sin),
         pw_vec3(z.sin * y.cos, z.sin * y.sin * x.sin + z.cos * x.cos, z.sin * y.sin * x.cos - z.cos * x.sin),
         pw_vec3(-y.sin, y.cos * x.sin, y.cos * x.cos)},
        position};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) t.rows[i].v[j] *= scale.v[j];
    return t;
}

// Takes off the rounding that would make a turn by 45 degrees read 44.99999999999999, and the sign of a zero.
static double tidy(double degrees) {
    double rounded = round(degrees * 1e6) / 1e6;
    return (fabs(degrees - rounded) < 1e-12 ? rounded : degrees) + 0.0;
}

// Adds whole turns to each angle until it is within half a turn of its counterpart in `like`.
static PwVec3 wind_towards(PwVec3 angles, PwVec3 like) {
    for (int i = 0; i < 3; i++) {
        double angle = tidy(angles.v[i]);
        angles.v[i] = tidy(angle + 360 * floor((like.v[i] - angle) / 360 + 0.5));
    }
    return angles;
}

double pw_euler_distance(PwVec3 a, PwVec3 b) { return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.z - b.z); }

// Takes the images of the three axes. X is solved from Z, so the result holds up where Y nears 90 degrees. At 90
// degrees X and Z turn about the same axis, and Z stays as `like` has it.
static PwVec3 euler_of(PwVec3 ax, PwVec3 ay, PwVec3 az, PwVec3 like) {
    double level = hypot(ax.x, ax.y), z = level > 1e-12 ? atan2(ax.y, ax.x) : like.z / DEGREES, s = sin(z), c = cos(z);
    double x = atan2(s * az.x - c * az.y, c * ay.y - s * ay.x) * DEGREES, y = atan2(-ax.z, level) * DEGREES;
    PwVec3 usual = wind_towards(pw_vec3(x, y, z * DEGREES), like);
    PwVec3 other = wind_towards(pw_vec3(x + 180, 180 - y, z * DEGREES + 180), like);
    return pw_euler_distance(other, like) < pw_euler_distance(usual, like) - 1e-6 ? other : usual;
}

void pw_transform_split(const PwTransform *t, PwVec3 *position, PwVec3 *rotation, PwVec3 *scale) {
    PwVec3 axes[3];
    for (int i = 0; i < 3; i++) {
        PwVec3 column = pw_transform_axis(t, i);
        double sign = i == 0 && pw_transform_determinant(t) < 0 ? -1 : 1;
        scale->v[i] = sign * pw_length(column);
        axes[i] = pw_scale(pw_normalize(column), sign);
    }
    for (int i = 0; i < 3; i++) {
        if (scale->v[i] != 0) continue;
        PwVec3 next = axes[(i + 1) % 3], last = axes[(i + 2) % 3], left = pw_add(next, last);
        axes[i] = pw_cross(next, last);
        if (pw_length(axes[i]) > 0) continue;
        // It is squashed to a line or a point, so any direction that is square to what is left will do.
        PwVec3 unit = {0};
        unit.v[fabs(left.v[i]) < 0.9 ? i : (i + 1) % 3] = 1;
        axes[i] = pw_normalize(pw_sub(unit, pw_scale(left, pw_dot(unit, left))));
    }
    *position = t->shift;
    *rotation = euler_of(axes[0], axes[1], axes[2], pw_vec3(0, 0, 0));
}

static PwTransform cofactors(const PwTransform *t) {
    return (PwTransform){
        .rows = {pw_cross(t->rows[1], t->rows[2]), pw_cross(t->rows[2], t->rows[0]), pw_cross(t->rows[0], t->rows[1])}};
}

bool pw_transform_invert(const PwTransform *t, PwTransform *out) {
    PwTransform c = cofactors(t), inverse;
    double factor = 1 / pw_dot(t->rows[0], c.rows[0]);
    if (!isfinite(factor)) return false;
    for (int i = 0; i < 3; i++)
        inverse.rows[i] = pw_scale(pw_vec3(c.rows[0].v[i], c.rows[1].v[i], c.rows[2].v[i]), factor);
    inverse.shift = pw_scale(pw_transform_vector(&inverse, t->shift), -1);
    *out = inverse;
    return true;
}

PwVec3 pw_transform_normal(const PwTransform *t, PwVec3 normal) {
    PwTransform c = cofactors(t);
    return pw_scale(pw_transform_vector(&c, normal), pw_dot(t->rows[0], c.rows[0]) < 0 ? -1 : 1);
}

PwQuat pw_quat_from_euler(PwVec3 rotation) {
    Turn x = turn_of(rotation.x / 2), y = turn_of(rotation.y / 2), z = turn_of(rotation.z / 2);
    return (PwQuat){x.sin * y.cos * z.cos - x.cos * y.sin * z.sin, x.cos * y.sin * z.cos + x.sin * y.cos * z.sin,
                    x.cos * y.cos * z.sin - x.sin * y.sin * z.cos, x.cos * y.cos * z.cos + x.sin * y.sin * z.sin};
}

PwVec3 pw_quat_to_euler_near(PwQuat q, PwVec3 like) {
    double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, s = norm > 0 ? 2 / norm : 0;
    return euler_of(pw_vec3(1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.z * q.w), s * (q.x * q.z - q.y * q.w)),
                    pw_vec3(s * (q.x * q.y - q.z * q.w), 1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.x * q.w)),
                    pw_vec3(s * (q.x * q.z + q.y * q.w), s * (q.y * q.z - q.x * q.w), 1 - s * (q.x * q.x + q.y * q.y)),
                    like);
}

PwVec3 pw_quat_to_euler(PwQuat q) { return pw_quat_to_euler_near(q, pw_vec3(0, 0, 0)); }

PwVec3 pw_transform_euler_near(const PwTransform *turn, PwVec3 like) {
    return euler_of(pw_transform_axis(turn, 0), pw_transform_axis(turn, 1), pw_transform_axis(turn, 2), like);
}
