// Vectors and boxes in doubles. World positions need them; cglm, which has floats only, serves inside a mesh.
#pragma once
#include "base/memory.h"

#include <math.h>
#include <stdbool.h>

#define PW_PI 3.14159265358979323846

typedef union PwVec3 {
    struct {
        double x, y, z;
    };
    double v[3];
} PwVec3;

static inline PwVec3 pw_vec3(double x, double y, double z) { return (PwVec3){{x, y, z}}; }
static inline PwVec3 pw_vec3_of(const float v[3]) { return pw_vec3(v[0], v[1], v[2]); }
static inline PwVec3 pw_add(PwVec3 a, PwVec3 b) { return pw_vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline PwVec3 pw_sub(PwVec3 a, PwVec3 b) { return pw_vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline PwVec3 pw_scale(PwVec3 a, double s) { return pw_vec3(a.x * s, a.y * s, a.z * s); }
static inline PwVec3 pw_abs(PwVec3 a) { return pw_vec3(fabs(a.x), fabs(a.y), fabs(a.z)); }
static inline PwVec3 pw_mix(PwVec3 a, PwVec3 b, double t) { return pw_add(a, pw_scale(pw_sub(b, a), t)); }
static inline double pw_dot(PwVec3 a, PwVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double pw_length(PwVec3 a) { return sqrt(pw_dot(a, a)); }
static inline PwVec3 pw_cross(PwVec3 a, PwVec3 b) {
    return pw_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
// A zero vector stays zero.
static inline PwVec3 pw_normalize(PwVec3 a) {
    double length = pw_length(a);
    return length > 0 ? pw_vec3(a.x / length, a.y / length, a.z / length) : a;
}

typedef struct PwBox {
    PwVec3 min, max;
} PwBox;

static inline PwBox pw_box_empty(void) {
    return (PwBox){pw_vec3(INFINITY, INFINITY, INFINITY), pw_vec3(-INFINITY, -INFINITY, -INFINITY)};
}
static inline bool pw_box_is_empty(PwBox box) { return !(box.min.x <= box.max.x); }
static inline PwVec3 pw_box_centre(PwBox box) { return pw_scale(pw_add(box.min, box.max), 0.5); }
static inline PwVec3 pw_box_half(PwBox box) { return pw_scale(pw_sub(box.max, box.min), 0.5); }
static inline double pw_box_radius(PwBox box) { return pw_length(pw_box_half(box)); }
static inline PwBox pw_box_union(PwBox a, PwBox b) {
    for (int i = 0; i < 3; i++) {
        a.min.v[i] = PW_MIN(a.min.v[i], b.min.v[i]);
        a.max.v[i] = PW_MAX(a.max.v[i], b.max.v[i]);
    }
    return a;
}
static inline PwBox pw_box_add(PwBox box, PwVec3 point) { return pw_box_union(box, (PwBox){point, point}); }

typedef struct PwRay {
    PwVec3 origin, direction;
} PwRay;
