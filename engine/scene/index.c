#include "scene/index.h"

#include "geometry/spatial_order.h"

#include <assert.h>
#include <float.h>

#define FLOAT_RANGE 1e37 // Sums of a few such still fit a float.

void pw_index_free(PwIndex *index) {
    pw_bvh_free(&index->bvh);
    pw_array_free(&index->slots);
    pw_array_free(&index->leaves);
    pw_array_free(&index->touched);
}

static float round_out(double value, double direction) {
    value += direction * (fabs(value) * FLT_EPSILON + FLT_MIN);
    return (float)PW_CLAMP(value, -FLOAT_RANGE, FLOAT_RANGE);
}

static inline PwBoxF leaf_box(const PwIndex *index, const PwBox *box) {
    PwBoxF leaf;
    for (int i = 0; i < 3; i++) {
        leaf.min[i] = round_out(box->min.v[i] - index->origin.v[i], -1);
        leaf.max[i] = round_out(box->max.v[i] - index->origin.v[i], 1);
    }
    return leaf;
}

static void set_leaf(PwIndex *index, uint32_t leaf, PwBoxF box, float margin) {
    index->bvh.boxes[0][leaf] = box;
    index->margin = PW_MAX(index->margin, margin);
    pw_array_push(&index->touched, leaf);
}

void pw_index_insert(PwIndex *index, PwSlot slot, const PwBox *box, float margin) {
    if (!index->count++) {
        PwVec3 centre = pw_box_centre(*box);
        index->origin = pw_length(centre) < FLOAT_RANGE ? centre : pw_vec3(0, 0, 0);
    }
    uint32_t leaf = (uint32_t)index->slots.count;
    pw_array_push(&index->slots, slot);
    while (index->leaves.count <= slot) pw_array_push(&index->leaves, 0);
    index->leaves.items[slot] = leaf;
    index->disorder++;
    pw_bvh_resize(&index->bvh, leaf + 1);
    set_leaf(index, leaf, leaf_box(index, box), margin);
}

void pw_index_move(PwIndex *index, PwSlot slot, const PwBox *box, float margin) {
    uint32_t leaf = index->leaves.items[slot];
    const PwBoxF moved = leaf_box(index, box), *near = pw_index_neighbourhood(index, leaf);
    bool strayed = false;
    for (int i = 0; i < 3; i++) strayed |= moved.min[i] < near->min[i] || moved.max[i] > near->max[i];
    index->disorder += strayed;
    set_leaf(index, leaf, moved, margin);
}

void pw_index_remove(PwIndex *index, PwSlot slot) {
    uint32_t leaf = index->leaves.items[slot];
    index->slots.items[leaf] = 0;
    index->disorder++;
    if (!--index->count) index->margin = 0;
    set_leaf(index, leaf, pw_boxf_empty(), 0);
}

static void box_centre(const void *boxes, uint32_t leaf, float centre[3]) {
    const PwBoxF *box = (const PwBoxF *)boxes + leaf;
    for (int i = 0; i < 3; i++) centre[i] = (box->min[i] + box->max[i]) / 2;
}

static void sort_leaves(PwIndex *index) {
    PwBoxF *boxes = pw_alloc(index->count, sizeof *boxes), bounds = pw_boxf_empty();
    PwSlot *slots = pw_alloc(index->count, sizeof *slots);
    for (uint32_t leaf = 0, kept = 0; leaf < index->slots.count; leaf++) {
        if (!index->slots.items[leaf]) continue;
        slots[kept] = index->slots.items[leaf];
        boxes[kept] = index->bvh.boxes[0][leaf];
        float centre[3];
        box_centre(boxes, kept++, centre);
        pw_boxf_add(&bounds, centre, centre);
    }
    uint32_t *order = pw_spatial_order(index->count, &bounds, box_centre, boxes);
    for (uint32_t leaf = 0; leaf < index->count; leaf++) {
        index->slots.items[leaf] = slots[order[leaf]];
        index->leaves.items[slots[order[leaf]]] = leaf;
        index->bvh.boxes[0][leaf] = boxes[order[leaf]];
    }
    index->slots.count = index->count;
    index->disorder = 0;
    pw_bvh_resize(&index->bvh, index->count);
    pw_bvh_refit(&index->bvh, 0, index->count);
    free(order);
    free(slots);
    free(boxes);
}

void pw_index_settle(PwIndex *index) {
    if (index->disorder > index->count / 8 + 16) {
        sort_leaves(index);
    } else if (index->touched.count > index->slots.count / 32) {
        pw_bvh_refit(&index->bvh, 0, (uint32_t)index->slots.count);
    } else {
        for (size_t i = 0; i < index->touched.count; i++)
            pw_bvh_refit(&index->bvh, index->touched.items[i], index->touched.items[i] + 1);
    }
    index->touched.count = 0;
}

PwBox pw_index_box(const PwIndex *index, PwSlot slot) {
    assert(index->slots.items[index->leaves.items[slot]] == slot);
    PwBox box = pw_box_of(&index->bvh.boxes[0][index->leaves.items[slot]]);
    return (PwBox){pw_add(box.min, index->origin), pw_add(box.max, index->origin)};
}
