// The spatial index: a bounding volume hierarchy over objects' boxes. A change refits the boxes above its leaf, and the
// tree is rebuilt once enough leaves have come, gone or strayed.
#pragma once
#include "geometry/bvh.h"
#include "scene/props.h"

// Zeroed, it is empty. The boxes are floats, rounded outwards, around an origin near the first object.
typedef struct PwIndex {
    PwBvh bvh;
    PwVec3 origin;
    PW_ARRAY(PwSlot) slots; // By leaf; 0 where an object has gone.
    PwIndices leaves;       // By slot.
    PwIndices touched;      // Leaves whose ancestors are not refitted yet.
    uint32_t count;         // Objects.
    uint32_t disorder;      // Leaves that have come, gone or strayed since they were sorted.
    float margin;           // No object reaches further than this many points past its box.
} PwIndex;

void pw_index_free(PwIndex *index);
void pw_index_insert(PwIndex *index, PwSlot slot, const PwBox *box, float margin);
void pw_index_move(PwIndex *index, PwSlot slot, const PwBox *box, float margin);
void pw_index_remove(PwIndex *index, PwSlot slot);
// Makes the tree fit to walk after the calls above.
void pw_index_settle(PwIndex *index);

// The box around a leaf and a few of its neighbours. A leaf that leaves it has strayed.
static inline const PwBoxF *pw_index_neighbourhood(const PwIndex *index, uint32_t leaf) {
    uint32_t level = PW_MIN(index->bvh.top, 2);
    return &index->bvh.boxes[level][leaf >> level * PW_BVH_FAN_BITS];
}

// Starts fetching what a move of that object will read. It need not be in the index.
static inline void pw_index_prefetch(const PwIndex *index, PwSlot slot) {
    uint32_t leaf = slot < index->leaves.count ? index->leaves.items[slot] : 0;
    if (leaf >= index->slots.count) return;
    __builtin_prefetch(&index->bvh.boxes[0][leaf]);
    __builtin_prefetch(pw_index_neighbourhood(index, leaf));
}

// Contains the box that the object was last given.
PwBox pw_index_box(const PwIndex *index, PwSlot slot);
