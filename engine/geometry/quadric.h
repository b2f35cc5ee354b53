// Quadric error metrics (Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997): the
// weighted sum of a point's squared distances from some planes, in a form that stays the same size however many are
// added.
#pragma once
#include "geometry/vector.h"

// Zeroed, it has no planes.
typedef struct PwQuadric {
    double xx, xy, xz, yy, yz, zz, x, y, z, constant;
    double weight; // What the sum is divided by for a mean. Whoever adds planes adds to it.
} PwQuadric;

// Adds `factor` times the square of dot(n, point) + d.
static inline void pw_quadric_add_plane(PwQuadric *q, PwVec3 n, double d, double factor) {
    PwVec3 w = pw_scale(n, factor);
    q->xx += w.x * n.x, q->xy += w.x * n.y, q->xz += w.x * n.z;
    q->yy += w.y * n.y, q->yz += w.y * n.z, q->zz += w.z * n.z;
    q->x += w.x * d, q->y += w.y * d, q->z += w.z * d;
    q->constant += factor * d * d;
}

static inline void pw_quadric_add(PwQuadric *q, const PwQuadric *more) {
    q->xx += more->xx, q->xy += more->xy, q->xz += more->xz;
    q->yy += more->yy, q->yz += more->yz, q->zz += more->zz;
    q->x += more->x, q->y += more->y, q->z += more->z;
    q->constant += more->constant;
    q->weight += more->weight;
}

static inline double pw_quadric_sum(const PwQuadric *q, PwVec3 p) {
    return p.x * (q->xx * p.x + 2 * (q->xy * p.y + q->xz * p.z + q->x)) +
           p.y * (q->yy * p.y + 2 * (q->yz * p.z + q->y)) + p.z * (q->zz * p.z + 2 * q->z) + q->constant;
}

static inline double pw_quadric_mean(const PwQuadric *q, PwVec3 p) {
    return q->weight > 0 ? fabs(pw_quadric_sum(q, p)) / q->weight : 0;
}
