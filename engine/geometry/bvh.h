// A bounding volume hierarchy (BVH), for finding what lies in a frustum or along a ray without testing everything.
//
// It is packed bottom-up over leaves that are already in spatial order, like a packed Hilbert R-tree. Node i of a level
// covers nodes 4i to 4i + 3 of the level below, so the tree has no links, grows at its end, and is refitted in place.
#pragma once
#include "base/array.h"
#include "base/prefetch.h"
#include "geometry/vector.h"

#include <stdint.h>

#define PW_BVH_FAN_BITS 2
#define PW_BVH_FAN (1 << PW_BVH_FAN_BITS)
#define PW_BVH_MAX_LEVELS (32 / PW_BVH_FAN_BITS + 1) // Enough for any 32-bit count of leaves.

typedef struct PwBoxF {
    float min[3], max[3];
} PwBoxF;

static inline PwBoxF pw_boxf_empty(void) {
    return (PwBoxF){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
static inline bool pw_boxf_is_empty(const PwBoxF *box) { return box->min[0] > box->max[0]; }
static inline PwBox pw_box_of(const PwBoxF *box) { return (PwBox){pw_vec3_of(box->min), pw_vec3_of(box->max)}; }
static inline void pw_boxf_add(PwBoxF *box, const float min[3], const float max[3]) {
    for (int i = 0; i < 3; i++) {
        box->min[i] = PW_MIN(box->min[i], min[i]);
        box->max[i] = PW_MAX(box->max[i], max[i]);
    }
}
static inline bool pw_boxf_holds(const PwBoxF *box, const float point[3]) {
    for (int i = 0; i < 3; i++)
        if (point[i] < box->min[i] || point[i] > box->max[i]) return false;
    return true;
}

// Level 0 holds the leaves, and level `top` the root. A zeroed tree is empty.
typedef struct PwBvh {
    uint32_t top;
    uint32_t counts[PW_BVH_MAX_LEVELS];
    PwBoxF *boxes[PW_BVH_MAX_LEVELS];
    uint32_t capacity;
} PwBvh;

void pw_bvh_free(PwBvh *bvh);
// Sets the number of leaves. Fill in the new ones' boxes, then refit.
void pw_bvh_resize(PwBvh *bvh, uint32_t leaves);
// Brings the boxes above leaves `begin` to `end` - 1 up to date.
void pw_bvh_refit(PwBvh *bvh, uint32_t begin, uint32_t end);

typedef struct PwBvhNode {
    uint32_t level, index;
} PwBvhNode;

// A node's children, on the level below.
static inline uint32_t pw_first_child(PwBvhNode node) { return node.index * PW_BVH_FAN; }
static inline uint32_t pw_end_child(const PwBvh *bvh, PwBvhNode node) {
    return PW_MIN(pw_first_child(node) + PW_BVH_FAN, bvh->counts[node.level - 1]);
}

typedef enum PwOverlap { PW_OUTSIDE, PW_CROSSING, PW_INSIDE } PwOverlap;

// The walks are inline so that their callbacks are too.

// Visits, in order, the nodes of `level` under `from` whose boxes are not outside. `level` may be above the root,
// which then stands in for it.
static inline void pw_bvh_walk(const PwBvh *bvh, PwBvhNode from, uint32_t level, void *context,
                               PwOverlap (*test)(void *context, const PwBoxF *box),
                               void (*visit)(void *context, uint32_t index)) {
    PwBvhNode stack[PW_BVH_MAX_LEVELS * PW_BVH_FAN];
    size_t depth = 0;
    if (bvh->counts[0]) stack[depth++] = (PwBvhNode){PW_MIN(from.level, bvh->top), from.index};
    level = PW_MIN(level, bvh->top);
    while (depth) {
        PwBvhNode node = stack[--depth];
        const PwBoxF *box = &bvh->boxes[node.level][node.index];
        PwOverlap overlap = pw_boxf_is_empty(box) ? PW_OUTSIDE : test(context, box);
        if (overlap == PW_OUTSIDE) continue;
        bool last = overlap == PW_INSIDE || node.level == level;
        uint32_t below = last ? level : node.level - 1, shift = (node.level - below) * PW_BVH_FAN_BITS;
        uint32_t begin = node.index << shift, end = PW_MIN((node.index + 1) << shift, bvh->counts[below]);
        if (last) {
            for (uint32_t i = begin; i < end; i++)
                if (!pw_boxf_is_empty(&bvh->boxes[level][i])) visit(context, i);
        } else {
            while (end > begin) stack[depth++] = (PwBvhNode){below, --end};
        }
    }
}

static inline PwBvhNode pw_bvh_root(const PwBvh *bvh) { return (PwBvhNode){bvh->top, 0}; }

// Searches for the least cost by branch and bound, the cheapest child first. `bound` gives a lower bound on the cost of
// what is in a box, or INFINITY. `visit` examines a leaf and lowers *best if it can. Leaves that could tie with *best
// are visited too.
static inline void pw_bvh_minimise(const PwBvh *bvh, const double *best, void *context,
                                   double (*bound)(void *context, const PwBoxF *box),
                                   void (*visit)(void *context, uint32_t leaf)) {
    struct {
        PwBvhNode node;
        double cost;
    } stack[PW_BVH_MAX_LEVELS * PW_BVH_FAN];
    size_t depth = 0;
    PwBvhNode first = pw_bvh_root(bvh);
    uint32_t end = bvh->counts[0] ? 1 : 0;
    for (;;) {
        size_t base = depth;
        for (uint32_t i = first.index; i < end; i++) {
            const PwBoxF *box = &bvh->boxes[first.level][i];
            double cost = pw_boxf_is_empty(box) ? INFINITY : bound(context, box);
            if (cost > *best || cost == INFINITY) continue;
            if (first.level)
                pw_prefetch(&bvh->boxes[first.level - 1][(size_t)i * PW_BVH_FAN], PW_BVH_FAN * sizeof *box);
            size_t k = depth++;
            for (; k > base && stack[k - 1].cost < cost; k--) stack[k] = stack[k - 1];
            stack[k].node = (PwBvhNode){first.level, i};
            stack[k].cost = cost;
        }
        for (;;) {
            if (!depth--) return;
            if (stack[depth].cost > *best) continue;
            if (stack[depth].node.level) break;
            visit(context, stack[depth].node.index);
        }
        first = (PwBvhNode){stack[depth].node.level - 1, stack[depth].node.index * PW_BVH_FAN};
        end = PW_MIN(first.index + PW_BVH_FAN, bvh->counts[first.level]);
    }
}
