// Triangles cover their polygon exactly when their sides cancel down to its outline and none is turned over.
#include "check.h"
#include "geometry/triangulate.h"
#include "geometry/vector.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 100000 };

static float points[MOST][3];
static uint32_t polygon[MOST], triangles[MOST][3], count;

static void add(double x, double y) { memcpy(points[count++], (float[3]){(float)x, (float)y, 0}, sizeof points[0]); }
static void add_polar(double turns, double r) { add(r * cos(2 * PW_PI * turns), r * sin(2 * PW_PI * turns)); }

static void set_outline(const double *xy, size_t numbers) {
    count = 0;
    for (size_t i = 0; i < numbers; i += 2) add(xy[i], xy[i + 1]);
}
#define OUTLINE(...) set_outline((double[]){__VA_ARGS__}, PW_COUNT(((double[]){__VA_ARGS__})))

static PwVec3 corner(uint32_t i) { return pw_vec3_of(points[polygon[i]]); }

static PwVec3 area_of(const uint32_t t[3]) {
    return pw_scale(pw_cross(pw_sub(corner(t[1]), corner(t[0])), pw_sub(corner(t[2]), corner(t[0]))), 0.5);
}

// Changes sign with the side's direction, so that a diagonal's two sides cancel in a sum.
static uint64_t side_mark(uint64_t a, uint64_t b) { return (a + 1) * (a + 1) * (b + 1) - (b + 1) * (b + 1) * (a + 1); }

static void cut(uint32_t start, bool reversed) {
    for (uint32_t i = 0; i < count; i++) polygon[i] = (start + (reversed ? count - i : i)) % count;
    memset(triangles, 0xff, (count - 2) * sizeof triangles[0]);
    pw_triangulate((const float(*)[3])points, polygon, count, triangles);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) sum -= side_mark(i, (i + 1) % count);
    for (uint32_t i = 0; i < count - 2; i++) {
        for (int k = 0; k < 3; k++) {
            if (!CHECK(triangles[i][k] < count && triangles[i][k] != triangles[i][(k + 1) % 3])) exit(1);
            sum += side_mark(triangles[i][k], triangles[i][(k + 1) % 3]);
        }
    }
    CHECK(sum == 0);
}

// Returns the smallest triangle's area.
static double check_cover(uint32_t start, bool reversed) {
    cut(start, reversed);
    PwVec3 whole = pw_vec3(0, 0, 0);
    for (uint32_t i = 1; i + 1 < count; i++) whole = pw_add(whole, area_of((uint32_t[3]){0, i, i + 1}));
    double smallest = INFINITY;
    for (uint32_t i = 0; i < count - 2; i++)
        smallest = fmin(smallest, pw_dot(area_of(triangles[i]), pw_normalize(whole)));
    if (!CHECK(smallest >= 0)) printf("  %u corners, from %u\n", count, start);
    return smallest;
}

static double check_every_way(void) {
    double smallest = INFINITY;
    for (int facing = 0; facing < 3; facing++) {
        for (uint32_t i = 0; i < 2 * count; i++) smallest = fmin(smallest, check_cover(i / 2, i % 2));
        for (uint32_t i = 0; i < count; i++)
            memcpy(points[i], (float[3]){points[i][2], points[i][0], points[i][1]}, sizeof points[0]);
    }
    return smallest;
}

static void test_small_shapes(void) {
    OUTLINE(0, 0, 2, 1, 4, 0, 2, 5); // A dart.
    CHECK(check_every_way() == 4);
    OUTLINE(0, 0, 1, 0, 2, 0, 1, 1); // A quad with a straight corner.
    CHECK(check_every_way() == 0.5);
    OUTLINE(0, 0, 3, 0, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3); // A U.
    CHECK(check_every_way() >= 0.5);
    OUTLINE(0, 0, 1, 0, 2, 0, 3, 0, 3, 1, 3, 2, 2, 2, 1, 2, 0, 2, 0, 1); // Corners along straight sides.
    CHECK(check_every_way() >= 0.5);
    OUTLINE(0, 0, 6, 0, 6, 6, 0, 6, 0, 0, 2, 2, 2, 4, 4, 4, 4, 2, 2, 2); // A hole at the end of a doubled edge.
    CHECK(check_every_way() >= 0.5);
    OUTLINE(0, 0, 9, 0, 9, 9, 0, 9, 0, 0, 1, 4, 1, 6, 3, 6, 1, 4, 0, 0, 4, 1, 6, 3, 6, 1, 4, 1); // Two from one corner.
    CHECK(check_every_way() >= 0.5);
    OUTLINE(0, 0, 0, 0, 2, 0, 2, 1, 5, 1, 2, 1, 2, 2, 2, 2, 0, 2); // Repeated corners and a whisker.
    check_every_way();
}

static void test_a_ring_with_a_bridge(void) {
    count = 0;
    for (int i = 0; i <= 32; i++) add_polar(i % 32 / 32.0, 1);
    for (int i = 32; i >= 0; i--) add_polar(i % 32 / 32.0, 0.93);
    CHECK(check_every_way() > 0.006);
}

static void test_a_long_strip_has_no_slivers(void) {
    count = 0;
    for (int i = 0; i <= 50; i++) add(i * 0.8, i * 0.6);
    for (int i = 50; i >= 0; i--) add(i * 0.8 - 0.6, i * 0.6 + 0.8);
    check_cover(0, false);
    for (uint32_t i = 0; i < count - 2; i++)
        for (int k = 0; k < 3; k++)
            CHECK(pw_length(pw_sub(corner(triangles[i][k]), corner(triangles[i][(k + 1) % 3]))) < 1.42);
}

// Whole coordinates put many corners in line with each other.
static void test_random_skylines_and_stars(void) {
    for (int round = 0; round < 2000; round++) {
        uint32_t columns = 2 + random_below(20);
        count = 0;
        for (uint32_t x = 0; x <= columns; x++) add(x, -(double)random_below(4));
        for (uint32_t x = 0; x <= columns; x++) add(columns - x, 1 + random_below(4));
        CHECK(check_cover(random_below(count), round % 2) >= 0.5);
        count = 0;
        for (uint32_t i = 0; i < 2 * columns; i++) add_polar(0.5 * i / columns, 1 + random_below(1 + round % 7));
        CHECK(check_cover(random_below(count), round % 2) > 0);
    }
}

static void test_nonsense_still_gets_its_triangles(void) {
    for (int round = 0; round < 2000; round++) {
        uint32_t corners = round ? 3 + random_below(40) : MOST, side = round ? 1 + random_below(6) : 1000;
        for (count = 0; count < corners;) add(random_below(side), round % 5 == 1 ? 0 : random_below(side));
        cut(0, false);
    }
}

static void test_huge_polygons(void) {
    for (count = 0; count < MOST;) add_polar((double)count / MOST, 1000);
    check_cover(0, false);
    for (count = 0; count < MOST;) add_polar((double)count / MOST, 1000 + random_below(1000));
    check_cover(0, false);
    for (count = 0; count < MOST - 2;) add(count + count % 2 * 50000.0, count % 2 * 50000.0); // A slanted comb.
    add(MOST, -1);
    add(0, -1);
    check_cover(0, false);
    for (count = 0; count < MOST / 2;) add_polar(count / 500.0, 10 + count / 250.0); // A spiral.
    while (count < MOST) add_polar((MOST - 1 - count) / 500.0, 9 + (MOST - 1 - count) / 250.0);
    check_cover(0, false);
}

int main(void) {
    test_small_shapes();
    test_a_ring_with_a_bridge();
    test_a_long_strip_has_no_slivers();
    test_random_skylines_and_stars();
    test_nonsense_still_gets_its_triangles();
    test_huge_polygons();
    return check_status();
}
