#include "geometry/bvh.h"

#include <assert.h>
#include <string.h>

static uint32_t parents_of(uint32_t count) { return (count + PW_BVH_FAN - 1) / PW_BVH_FAN; }

void pw_bvh_free(PwBvh *bvh) {
    free(bvh->boxes[0]);
    *bvh = (PwBvh){0};
}

// All levels share one allocation.
static void reserve(PwBvh *bvh, uint32_t capacity) {
    size_t total = 1;
    for (uint32_t count = capacity; count > 1; count = parents_of(count)) total += count;
    PwBoxF *old = bvh->boxes[0], *next = pw_alloc(total, sizeof *next);
    for (uint32_t level = 0, count = capacity;; level++, count = parents_of(count)) {
        if (old && level <= bvh->top) memcpy(next, bvh->boxes[level], bvh->counts[level] * sizeof *next);
        bvh->boxes[level] = next;
        next += count;
        if (count <= 1) break;
    }
    free(old);
    bvh->capacity = capacity;
}

void pw_bvh_resize(PwBvh *bvh, uint32_t leaves) {
    if (leaves > bvh->capacity) reserve(bvh, PW_MAX(leaves, 2 * bvh->capacity));
    bvh->counts[0] = leaves;
    for (bvh->top = 0; bvh->counts[bvh->top] > 1; bvh->top++)
        bvh->counts[bvh->top + 1] = parents_of(bvh->counts[bvh->top]);
}

void pw_bvh_refit(PwBvh *bvh, uint32_t begin, uint32_t end) {
    assert(end <= bvh->counts[0]);
    for (uint32_t level = 0; level < bvh->top; level++) {
        begin /= PW_BVH_FAN;
        end = parents_of(end);
        for (uint32_t parent = begin; parent < end; parent++) {
            PwBoxF box = pw_boxf_empty();
            uint32_t last = PW_MIN((parent + 1) * PW_BVH_FAN, bvh->counts[level]);
            for (uint32_t i = parent * PW_BVH_FAN; i < last; i++)
                pw_boxf_add(&box, bvh->boxes[level][i].min, bvh->boxes[level][i].max);
            bvh->boxes[level + 1][parent] = box;
        }
    }
}
