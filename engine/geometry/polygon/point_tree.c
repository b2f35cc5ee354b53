// Points in Morton order under a binary tree of boxes: node n has children 2n and 2n + 1, with half its points each.
#include "geometry/polygon/point_tree.h"

#include "base/memory.h"

#include <stdlib.h>

enum { LEAF_SIZE = 16 };

typedef struct PwPointKey {
    uint64_t code;
    uint32_t point;
} Key;

typedef struct PwPointBox {
    PwPoint2 min, max;
} Box;

typedef struct Query {
    const PwPoint2 *triangle;
    Box box;
    PwPointTest test;
    const void *context;
} Query;

static Box grow(Box box, PwPoint2 p) {
    return (Box){{PW_MIN(box.min.x, p.x), PW_MIN(box.min.y, p.y)}, {PW_MAX(box.max.x, p.x), PW_MAX(box.max.y, p.y)}};
}

static Box bounds_of(const PwPoint2 *points, uint32_t count) {
    Box box = {points[0], points[0]};
    for (uint32_t i = 1; i < count; i++) box = grow(box, points[i]);
    return box;
}

// The fraction's first 32 bits, with a zero bit between each two.
static uint64_t spread(double fraction) {
    uint64_t bits = (uint32_t)(fraction * UINT32_MAX);
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = ((const Key *)a)->code, second = ((const Key *)b)->code;
    return (first > second) - (first < second);
}

static void sort_points(PwPointTree *tree) {
    Box box = bounds_of(tree->points, tree->count);
    double side = PW_MAX(box.max.x - box.min.x, box.max.y - box.min.y);
    for (uint32_t i = 0; side > 0 && i < tree->count; i++) {
        PwPoint2 p = tree->points[i];
        tree->order[i].code = spread((p.x - box.min.x) / side) | spread((p.y - box.min.y) / side) << 1;
    }
    qsort(tree->order, tree->count, sizeof *tree->order, compare_keys);
}

static Box fit_boxes(PwPointTree *tree, size_t node, uint32_t begin, uint32_t end) {
    PwPoint2 first = tree->points[tree->order[begin].point];
    Box box = {first, first};
    if (end - begin <= LEAF_SIZE) {
        for (uint32_t i = begin + 1; i < end; i++) box = grow(box, tree->points[tree->order[i].point]);
    } else {
        uint32_t middle = begin + (end - begin) / 2;
        Box upper = fit_boxes(tree, 2 * node + 1, middle, end);
        box = grow(grow(fit_boxes(tree, 2 * node, begin, middle), upper.min), upper.max);
    }
    tree->boxes[node] = box;
    return box;
}

PwPointTree pw_point_tree_build(const PwPoint2 *points, uint32_t count) {
    PwPointTree tree = {points, count, pw_alloc(count, sizeof(Key)), pw_alloc(count / LEAF_SIZE * 4 + 4, sizeof(Box))};
    for (uint32_t i = 0; i < count; i++) tree.order[i].point = i;
    if (count > LEAF_SIZE) sort_points(&tree);
    fit_boxes(&tree, 1, 0, count);
    return tree;
}

void pw_point_tree_free(PwPointTree *tree) {
    free(tree->order);
    free(tree->boxes);
}

// Tests the triangle's sides as well as its box, or a long slanted sliver would reach most of the tree.
static bool touches(const Query *query, Box box) {
    if (box.min.x > query->box.max.x || box.max.x < query->box.min.x || box.min.y > query->box.max.y ||
        box.max.y < query->box.min.y)
        return false;
    for (int i = 0; i < 3; i++) {
        PwPoint2 a = query->triangle[i], b = query->triangle[(i + 1) % 3];
        PwPoint2 leftmost = {b.y > a.y ? box.min.x : box.max.x, b.x > a.x ? box.max.y : box.min.y};
        if (pw_turn(a, b, leftmost) < 0) return false;
    }
    return true;
}

static bool search(const PwPointTree *tree, const Query *query, size_t node, uint32_t begin, uint32_t end) {
    if (!touches(query, tree->boxes[node])) return false;
    if (end - begin > LEAF_SIZE) {
        uint32_t middle = begin + (end - begin) / 2;
        return search(tree, query, 2 * node, begin, middle) || search(tree, query, 2 * node + 1, middle, end);
    }
    for (uint32_t i = begin; i < end; i++) {
        uint32_t point = tree->order[i].point;
        PwPoint2 p = tree->points[point];
        if (touches(query, (Box){p, p}) && query->test(query->context, point)) return true;
    }
    return false;
}

bool pw_point_tree_any(const PwPointTree *tree, const PwPoint2 triangle[3], PwPointTest test, const void *context) {
    Query query = {triangle, bounds_of(triangle, 3), test, context};
    return search(tree, &query, 1, 0, tree->count);
}
