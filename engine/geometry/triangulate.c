#include "geometry/triangulate.h"

#include "geometry/polygon/contour.h"
#include "geometry/vector.h"

#include <stdlib.h>

// The most corners that take the quick way for convex polygons.
enum { SMALL_POLYGON = 256 };

static void set_triangle(uint32_t triangle[3], uint32_t a, uint32_t b, uint32_t c) {
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
}

// The product of the two triangles' heights over the diagonal a-c; negative if one folds back over the other.
static double split_quality(PwVec3 a, PwVec3 b, PwVec3 c, PwVec3 d) {
    PwVec3 diagonal = pw_sub(c, a);
    double squared = pw_dot(diagonal, diagonal);
    return squared > 0 ? pw_dot(pw_cross(pw_sub(b, a), diagonal), pw_cross(diagonal, pw_sub(d, a))) / squared : 0;
}

// Keeps to the first diagonal unless the other is clearly better, so that a grid's diagonals all run one way.
static void split_quad(const float (*positions)[3], const uint32_t *polygon, uint32_t (*triangles)[3]) {
    PwVec3 a = pw_vec3_of(positions[polygon[0]]), b = pw_vec3_of(positions[polygon[1]]);
    PwVec3 c = pw_vec3_of(positions[polygon[2]]), d = pw_vec3_of(positions[polygon[3]]);
    double usual = split_quality(a, b, c, d);
    uint32_t first = split_quality(b, c, d, a) > PW_MAX(usual, 4 * usual);
    set_triangle(triangles[0], first, first + 1, first + 2);
    set_triangle(triangles[1], first, first + 2, (first + 3) % 4);
}

// Drops the axis that the polygon faces most. Unlike a turn into its plane, that keeps collinear corners collinear.
static void lay_flat(const float (*positions)[3], const uint32_t *polygon, uint32_t count, PwPoint2 *points) {
    PwVec3 first = pw_vec3_of(positions[polygon[0]]), previous = pw_vec3(0, 0, 0), normal = previous;
    for (uint32_t i = 1; i < count; i++) {
        PwVec3 p = pw_sub(pw_vec3_of(positions[polygon[i]]), first);
        normal = pw_add(normal, pw_cross(previous, p));
        previous = p;
    }
    int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    if (fabs(normal.z) >= fabs(normal.v[axis])) axis = 2;
    int step = normal.v[axis] < 0 ? 2 : 1, x = (axis + step) % 3, y = (axis + 2 * step) % 3;
    for (uint32_t i = 0; i < count; i++) points[i] = (PwPoint2){positions[polygon[i]][x], positions[polygon[i]][y]};
}

// Every corner turns clearly left, and the outline goes round just once.
static bool is_convex(const PwPoint2 *points, uint32_t count) {
    uint32_t rounds = 0;
    PwPoint2 a = points[count - 2], b = points[count - 1];
    for (uint32_t i = 0; i < count; a = b, b = points[i++]) {
        if (pw_turn(a, b, points[i]) <= -0.01 * PW_MIN(pw_corner_dot(a, b, points[i]), 0)) return false;
        rounds += b.y <= a.y && points[i].y > b.y;
    }
    return rounds == 1;
}

// Zigzags across by the shorter diagonal. Each triangle gets one edge of the outline and room to draw its wire.
static void split_convex(const PwPoint2 *points, uint32_t count, uint32_t (*triangles)[3]) {
    for (uint32_t low = 0, high = count - 1; high - low > 1; triangles++) {
        PwPoint2 a = points[low + 1], b = points[high - 1];
        bool from_low = pw_corner_dot(a, points[high], a) <= pw_corner_dot(b, points[low], b);
        set_triangle(*triangles, low, from_low ? low + 1 : high - 1, high);
        low += from_low;
        high -= !from_low;
    }
}

static void split_any(PwPoint2 *points, uint32_t count, uint32_t (*triangles)[3]) {
    PwContour contour = {count, points, (uint32_t *)triangles, pw_alloc(count - 2, 3 * sizeof(uint32_t))};
    pw_contour_clip_ears(&contour);
    pw_contour_flip_slivers(&contour);
    free(contour.twins);
}

void pw_triangulate(const float (*positions)[3], const uint32_t *polygon, uint32_t count, uint32_t (*triangles)[3]) {
    if (count == 3) set_triangle(triangles[0], 0, 1, 2);
    if (count == 4) split_quad(positions, polygon, triangles);
    if (count <= 4) return;

    PwPoint2 few[SMALL_POLYGON], *points = count <= SMALL_POLYGON ? few : pw_alloc(count, sizeof *points);
    lay_flat(positions, polygon, count, points);
    if (count <= SMALL_POLYGON && is_convex(points, count))
        split_convex(points, count, triangles);
    else
        split_any(points, count, triangles);
    if (points != few) free(points);
}
