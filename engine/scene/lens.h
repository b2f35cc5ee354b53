// The one mapping between view space, where the camera looks down -Z, and a picture. Drawing and picking use it with
// pixels, and a camera's own methods with window points.
#pragma once
#include "geometry/transform.h"

// A view-space point lands at zoom * (x, y) / w + centre, with y up. There w = w[0] * z + w[1], and the normalised
// depth is (depth[0] * z + depth[1]) / w.
typedef struct PwLens {
    double zoom, centre[2], depth[2], w[2];
    double near, far; // Infinite for the screen, whose view space is pixels from the centre and has no depth.
    double spread;    // How far from its centre a pixel is sampled. 0 but in multisampling.
} PwLens;

static inline bool pw_lens_is_perspective(const PwLens *lens) { return lens->w[0] != 0; }
static inline double pw_lens_w(const PwLens *lens, double z) { return lens->w[0] * z + lens->w[1]; }

// The place in the picture, and as z a depth from 0 to 1.
static inline PwVec3 pw_lens_project(const PwLens *lens, PwVec3 p) {
    double inverse = 1 / pw_lens_w(lens, p.z), zoom = lens->zoom * inverse;
    return pw_vec3(p.x * zoom + lens->centre[0], p.y * zoom + lens->centre[1],
                   0.5 + 0.5 * (lens->depth[0] * p.z + lens->depth[1]) * inverse);
}

// The view-space ray through a place in the picture. Its direction's z is -1.
static inline PwRay pw_lens_ray(const PwLens *lens, double x, double y) {
    x = (x - lens->centre[0]) / lens->zoom;
    y = (y - lens->centre[1]) / lens->zoom;
    if (pw_lens_is_perspective(lens)) return (PwRay){pw_vec3(0, 0, 0), pw_vec3(x, y, -1)};
    return (PwRay){pw_vec3(x, y, 0), pw_vec3(0, 0, -1)};
}

// The distance in front of the camera at which the depth is `depth`.
static inline double pw_lens_distance(const PwLens *lens, double depth) {
    double z = 2 * depth - 1;
    return (lens->depth[1] - z * lens->w[1]) / (lens->depth[0] - z * lens->w[0]);
}
