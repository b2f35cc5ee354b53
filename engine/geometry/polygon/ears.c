// Ear clipping, smallest ear first. A corner is judged again only when a neighbour goes, so the work is n log n.
#include "geometry/polygon/contour.h"

#include "base/array.h"
#include "geometry/polygon/point_tree.h"

// The order in which corners go. The last two are reached only when the outline crosses itself or has no area.
typedef enum Rank { SPIKE, CONVEX, BLOCKED_ONCE, BLOCKED, REFLEX } Rank;

typedef struct Corner {
    uint32_t previous, next;
    uint32_t twin;    // The triangle side that lies along the edge to `next`.
    uint32_t version; // Candidates from before a neighbour went are stale.
    bool can_block;   // Still there, and not convex.
} Corner;

typedef struct Candidate {
    double length; // Of the cut, squared.
    Rank rank;
    uint32_t corner, version;
} Candidate;

typedef struct Clipper {
    PwContour *contour;
    Corner *corners;
    PwPointTree tree;
    PW_ARRAY(Candidate) heap;
} Clipper;

typedef struct Ear {
    const Clipper *clipper;
    PwPoint2 points[3];
} Ear;

static bool goes_before(Candidate a, Candidate b) { return a.rank != b.rank ? a.rank < b.rank : a.length < b.length; }

static void push(Clipper *clipper, Candidate candidate) {
    pw_array_push(&clipper->heap, candidate);
    Candidate *heap = clipper->heap.items;
    size_t at = clipper->heap.count - 1;
    for (; at > 0 && goes_before(candidate, heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = candidate;
}

static Candidate pop(Clipper *clipper) {
    Candidate *heap = clipper->heap.items;
    size_t count = --clipper->heap.count, at = 0;
    Candidate first = heap[0], last = heap[count];
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && goes_before(heap[child + 1], heap[child])) child++;
        if (!goes_before(heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static Ear ear_at(const Clipper *clipper, uint32_t i) {
    const PwPoint2 *points = clipper->contour->points;
    return (Ear){clipper, {points[clipper->corners[i].previous], points[i], points[clipper->corners[i].next]}};
}

// A straight corner counts as reflex: it waits for a neighbour to go rather than make a triangle with no area.
static void judge(Clipper *clipper, uint32_t i) {
    Ear ear = ear_at(clipper, i);
    PwPoint2 a = ear.points[0], b = ear.points[1], c = ear.points[2];
    double turn = pw_turn(a, b, c);
    Rank rank = turn > 0 ? CONVEX : REFLEX;
    if (turn == 0 && pw_corner_dot(a, b, c) >= 0) rank = SPIKE;
    clipper->corners[i].can_block = rank != CONVEX;
    push(clipper, (Candidate){pw_corner_dot(a, c, a), rank, i, ++clipper->corners[i].version});
}

static bool same(PwPoint2 a, PwPoint2 b) { return a.x == b.x && a.y == b.y; }

static bool within_tip(const Ear *ear, PwPoint2 p) {
    return pw_turn(ear->points[0], ear->points[1], p) >= 0 && pw_turn(ear->points[1], ear->points[2], p) >= 0;
}

// Where an outline touches itself, as at the bridge to a hole, other corners share the ear's own places.
// Such a corner is in the way only if it is at the tip and leads into the ear.
static bool blocks(const void *context, uint32_t i) {
    const Ear *ear = context;
    if (!ear->clipper->corners[i].can_block) return false;
    Ear other = ear_at(ear->clipper, i);
    PwPoint2 p = other.points[1];
    if (same(p, ear->points[1])) return within_tip(ear, other.points[0]) && within_tip(ear, other.points[2]);
    return !same(p, ear->points[0]) && !same(p, ear->points[2]);
}

static uint32_t choose_ear(Clipper *clipper) {
    for (;;) {
        Candidate candidate = pop(clipper);
        if (candidate.version != clipper->corners[candidate.corner].version) continue;
        if (candidate.rank != CONVEX && candidate.rank != BLOCKED_ONCE) return candidate.corner;
        Ear ear = ear_at(clipper, candidate.corner);
        if (!pw_point_tree_any(&clipper->tree, ear.points, blocks, &ear)) return candidate.corner;
        candidate.rank++;
        push(clipper, candidate);
    }
}

static void cut(Clipper *clipper, uint32_t i, uint32_t triangle) {
    PwContour *contour = clipper->contour;
    Corner *tip = &clipper->corners[i], *previous = &clipper->corners[tip->previous];
    Corner *next = &clipper->corners[tip->next];
    uint32_t side = 3 * triangle;
    contour->corners[side] = tip->previous;
    contour->corners[side + 1] = i;
    contour->corners[side + 2] = tip->next;
    pw_contour_join(contour, side, previous->twin);
    pw_contour_join(contour, side + 1, tip->twin);
    pw_contour_join(contour, side + 2, next->next == tip->previous ? next->twin : PW_NO_TWIN);

    previous->twin = side + 2;
    previous->next = tip->next;
    next->previous = tip->previous;
    tip->can_block = false;
    judge(clipper, tip->previous);
    judge(clipper, tip->next);
}

void pw_contour_clip_ears(PwContour *contour) {
    uint32_t count = contour->count;
    Clipper clipper = {contour, pw_alloc(count, sizeof(Corner)), pw_point_tree_build(contour->points, count), {0}};
    pw_array_reserve(&clipper.heap, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        clipper.corners[i] = (Corner){.previous = (i + count - 1) % count, .next = (i + 1) % count, .twin = PW_NO_TWIN};
        judge(&clipper, i);
    }
    for (uint32_t triangle = 0; triangle < count - 2; triangle++) cut(&clipper, choose_ear(&clipper), triangle);
    pw_array_free(&clipper.heap);
    pw_point_tree_free(&clipper.tree);
    free(clipper.corners);
}
