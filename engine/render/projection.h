// How one view maps the scene to its pixels. Two draws must agree on every pixel, so this depends only on the view's
// description and on what the scene holds: never on a region, a filter or what was drawn before.
#pragma once
#include "base/rect.h"
#include "render/layout.h"
#include "scene/view_desc.h"

#include <float.h>

// Screen objects lie at half this depth, before all the world.
#define PW_SCREEN_DEPTH 0x1p-19

typedef struct PwProjection {
    PwViewRules rules;
    PwColor background;
    int left, top;     // Where the view lies in the window, in pixels.
    int width, height; // Pixels.
    double scale;      // Pixels a point.
    PwVec3 eye;
    double setback;           // How far the eye is behind the camera's position, in world units. 0 in perspective.
    PwTransform rotation;     // From the world, less the eye, to view space.
    double unit;              // World length of one view-space unit, chosen so that floats neither overflow nor vanish.
    double nearest, farthest; // Roughly where the things in view are.
    PwLens world, screen;
    int32_t jittered, depth_shading; // 1 or 0. Wide, so that the struct has no padding and compares as bytes.
} PwProjection;

// The scene must be up to date.
PwProjection pw_projection_of(const PwScene *scene, const PwViewDesc *view);
// Moves the picture by a fraction of a pixel.
PwProjection pw_projection_jittered(PwProjection projection, double x, double y);
// For a multisampled target, where what misses every pixel's centre can still show.
PwProjection pw_projection_multisampled(PwProjection projection);
static inline bool pw_projection_is_multisampled(const PwProjection *projection) {
    return projection->world.spread > 0;
}

static inline PwRect pw_projection_rect(const PwProjection *projection) {
    return (PwRect){0, 0, projection->width, projection->height};
}
static inline const PwLens *pw_projection_lens(const PwProjection *projection, bool screen) {
    return screen ? &projection->screen : &projection->world;
}

// A window point as a place in the view's pixels, which count from its bottom left.
static inline PwVec3 pw_projection_place(const PwProjection *projection, double x, double y) {
    return pw_vec3(x * projection->scale - projection->left,
                   projection->height + projection->top - y * projection->scale, 0);
}

// The pixel that holds a window point. False if it is outside the view.
static inline bool pw_projection_pixel(const PwProjection *projection, double x, double y, int pixel[2]) {
    x = x * projection->scale - projection->left;
    y = y * projection->scale - projection->top;
    if (!(x >= 0 && y >= 0 && x < projection->width && y < projection->height)) return false;
    pixel[0] = (int)x;
    pixel[1] = projection->height - 1 - (int)y;
    return true;
}

// To view space from the world (or window points), with `origin` as its zero.
PwTransform pw_view_space_from(const PwProjection *projection, bool screen, PwVec3 origin);
// To view space from an object's own, with `origin` as its zero. Composed in doubles.
void pw_view_space_from_object(const PwProjection *projection, const PwScene *scene, PwSlot slot, const PwVec3 *origin,
                               PwTransform *out);
// From view space back to the world, or to window points.
PwTransform pw_view_space_to_world(const PwProjection *projection, bool screen);
// How far an object in a partition's index may reach past its box, in pixels, if its margin is `points`.
double pw_projection_margin(const PwProjection *projection, PwPartition partition, double points);

#define PW_ROUNDING (8.0 * FLT_EPSILON) // What a transform in floats can be off by, for each unit of its largest term.

// For each axis of view space, a bound on the terms that are summed to take a point of the box there.
static inline PwVec3 pw_largest_terms(const PwTransform *to_view, PwBox box) {
    return pw_add(pw_transform_extent(to_view, pw_add(pw_abs(pw_box_centre(box)), pw_box_half(box))),
                  pw_abs(to_view->shift));
}

// Where a box may show.
typedef struct PwFootprint {
    PwRect pixels;          // Those whose centres it may cover; empty if it is out of view.
    float depth;            // No fragment of it is nearer.
    float closest, distant; // Its distance in front of the camera.
} PwFootprint;

// `to_view` takes `box` to view space. What is drawn for it reaches `margin` pixels past it on the screen, and
// `toward` pixels' worth of distance toward the camera; if that is INFINITY, its depth is 0.
PwFootprint pw_footprint(const PwLens *lens, const PwTransform *to_view, PwBox box, double margin, double toward);

// How far in front of the camera the nearest corner is, of a box that `to_view` takes to view space.
static inline double pw_closest_distance(const PwTransform *to_view, PwBox box) {
    PwVec3 row = to_view->rows[2];
    return -pw_dot(row, pw_box_centre(box)) - to_view->shift.z - pw_dot(pw_abs(row), pw_box_half(box));
}

// Whether it comes up to the near plane, or within a hair of it.
static inline bool pw_reaches_near_plane(const PwLens *lens, const PwTransform *to_view, PwBox box) {
    return !(pw_closest_distance(to_view, box) > lens->near + 1e-3 * fabs(lens->near));
}

// The space that shows in a region, for walking trees.
typedef struct PwFrustum {
    struct {
        PwVec3 normal;
        double offset;
    } planes[5];
    int count;
    double grow; // Added to each half extent of the boxes tested.
} PwFrustum;

// For boxes that `to_view` takes to view space. `size` bounds the coordinates that the shaders will round to floats.
PwFrustum pw_frustum(const PwLens *lens, const PwTransform *to_view, PwRect region, double margin, double size);

static inline PwOverlap pw_frustum_test(const PwFrustum *frustum, PwBox box) {
    PwVec3 centre = pw_box_centre(box),
           half = pw_add(pw_box_half(box), pw_vec3(frustum->grow, frustum->grow, frustum->grow));
    PwOverlap overlap = PW_INSIDE;
    for (int i = 0; i < frustum->count; i++) {
        double distance = pw_dot(frustum->planes[i].normal, centre) + frustum->planes[i].offset;
        double reach = pw_dot(pw_abs(frustum->planes[i].normal), half);
        if (distance < -reach) return PW_OUTSIDE;
        if (distance < reach) overlap = PW_CROSSING;
    }
    return overlap;
}
