#include "render/pieces.h"

#include "base/parallel.h"
#include "geometry/simplify.h"
#include "render/labels.h"
#include "render/rims.h"
#include "render/transparency.h"

// How far a stand-in may stray, in pixels. Its error is an average, which its worst place can exceed twofold.
#define STRAY 0.45

_Static_assert(PW_PATCH_LEVEL == PW_PIECE_LEVEL + 1 &&
                   PW_STAND_IN_TRIANGLES <= PW_PIECE_CLUSTERS * PW_CLUSTER_TRIANGLES,
               "a mesh of several pieces has a patch level, and a stand-in is one piece");

enum { MANY_STROKES = 50000, RANGE = 1024, PHASE_SHIFT = 29, SLAB_BITS = 14 };

_Static_assert(PW_MAX_CANVAS_SIDE <= UINT16_MAX, "a spot's pixels fit");

// The pieces of RANGE objects, which one thread has found.
typedef struct PwPieceRange {
    PW_ARRAY(PwPiece) pieces;
    PW_ARRAY(PwSpot) spots;
    PwIndices keys;
    PwPieceTotals totals;
    PwRank first, last;
    bool ranked;      // Its objects came lowest first.
    bool lacks_trees; // Only one thread may build a large mesh's, so the range has to be done again.
} PwPieceRange;

typedef struct Gathering {
    PwPieces *pieces;
    const PwScene *scene;
    const PwTies *ties;
    const PwDrawDesc *desc;
    bool alone; // On one thread.
} Gathering;

// One coat of one object on its way into a range.
typedef struct Adding {
    PwPieceRange *range;
    const PwDrawDesc *desc;
    PwSubject subject;
    PwCoat coat;
    bool thinned;
    // For a large mesh.
    PwFrustum frustum;
    const PwClusters *clusters;
} Adding;

void pw_pieces_free(PwPieces *pieces) {
    for (size_t i = 0; i < pieces->ranges.count; i++) {
        pw_array_free(&pieces->ranges.items[i].pieces);
        pw_array_free(&pieces->ranges.items[i].spots);
        pw_array_free(&pieces->ranges.items[i].keys);
    }
    pw_array_free(&pieces->ranges);
    pw_array_free(&pieces->all);
    pw_array_free(&pieces->spots);
    pw_array_free(&pieces->order);
    pw_array_free(&pieces->slots);
}

typedef struct IndexWalk {
    PwFrustum frustum;
    const PwIndex *index;
    PwSlots *slots;
} IndexWalk;

static PwOverlap test_objects(void *context, const PwBoxF *box) {
    return pw_frustum_test(&((const IndexWalk *)context)->frustum, pw_box_of(box));
}

static void take_leaf(void *context, uint32_t leaf) {
    const IndexWalk *walk = context;
    pw_array_push(walk->slots, walk->index->slots.items[leaf]);
}

void pw_objects_in(const PwScene *scene, const PwView *view, PwRealm realm, PwRect region, PwSlots *slots) {
    const PwIndex *index = &scene->placed.indexes[realm];
    if (!index->count) return;
    bool screen = realm == PW_REALM_SCREEN;
    PwTransform to_view = pw_view_from(view, screen, index->origin);
    IndexWalk walk = {
        pw_frustum(pw_view_lens(view, screen), &to_view, region, pw_view_margin(view, realm, index->margin), 0), index,
        slots};
    if (realm == PW_REALM_PINNED) walk.frustum.count = 4; // It may reach past the near plane from before it.
    pw_bvh_walk(&index->bvh, pw_bvh_root(&index->bvh), 0, &walk, test_objects, take_leaf);
}

static uint32_t key_of(const PwSubject *subject, PwCoat coat, const PwFootprint *footprint) {
    uint32_t key = (uint32_t)coat.phase << PHASE_SHIFT;
    if (coat.phase == PW_PHASE_SOLID || coat.phase == PW_PHASE_RIMS) {
        // Slabs 3% deep: fine enough to hide what lies behind, and the same for things whose fronts coincide.
        uint32_t slab = coat.phase == PW_PHASE_SOLID ? pw_float_key(footprint->closest) >> (32 - SLAB_BITS) : 0;
        return key | (uint32_t)(coat.lift + 64) << (SLAB_BITS + 2) | (coat.part & 3U) << SLAB_BITS | slab;
    }
    if (coat.phase != PW_PHASE_SORTED) return key;
    // A shell's back goes by its far end and its front by its near one, so that what it encloses comes between,
    // and what lies on its front comes after.
    float distance = (footprint->closest + footprint->distant) / 2;
    if (coat.flat && subject->square_on)
        distance = (float)-subject->plane_offset;
    else if (!coat.translucent || (coat.side == PW_SIDE_BACK && !coat.flat))
        distance = footprint->distant;
    else if (coat.side == PW_SIDE_FRONT && !coat.flat)
        distance = fminf(footprint->closest + 1e-5F * fabsf(footprint->closest), footprint->distant);
    return key | ~pw_float_key(distance) >> (32 - PHASE_SHIFT);
}

static bool may_simplify(const Adding *adding) {
    return adding->coat.part == PW_PART_FACES && adding->coat.style == PW_STYLE_SOLID &&
           !adding->subject.props->texture && !adding->subject.props->shader;
}

// `box` is NULL for a label.
static void add_piece(const Adding *adding, PwGeometry *geometry, uint32_t node, uint32_t elements, const PwBoxF *box) {
    const PwSubject *subject = &adding->subject;
    PwCoat coat = adding->coat;
    PwFootprint footprint = box ? pw_coat_footprint(subject, coat, box) : pw_label_footprint(subject);
    int overhang = box ? 0 : (int)ceil(subject->props->font_size * subject->view->scale / 2); // Of glyphs.
    PwRect pixels = pw_rect_intersect(pw_rect_grow(footprint.pixels, overhang), adding->desc->region);
    if (pw_rect_is_empty(pixels) || (coat.part == PW_PART_RIMS && !pw_rims_possible(subject, coat, box))) return;

    PwPieceRange *range = adding->range;
    bool stands_in = adding->thinned || geometry != subject->geometry;
    uint32_t size = pw_cluster_size(pw_part_kind(coat.part));
    pw_array_push(&range->pieces,
                  (PwPiece){geometry, coat, subject->slot, node, footprint.closest, may_simplify(adding), stands_in});
    pw_array_push(&range->spots,
                  (PwSpot){(uint16_t)pixels.x0, (uint16_t)pixels.y0, (uint16_t)pixels.x1, (uint16_t)pixels.y1,
                           box ? footprint.depth : 0, (uint16_t)elements, (uint16_t)((elements + size - 1) / size)});
    PwPieceTotals totals = {
        .elements = elements, .covered = pixels, .simplified = stands_in, .translucent = coat.translucent};
    if (subject->is->outline || subject->is->glow) totals.haloed = pixels;
    if (coat.phase == PW_PHASE_SORTED) {
        if (pw_blend_role(subject->is, coat) == PW_BLEND_LAYER) totals.peeled = pixels;
        totals.interleaved = box && !subject->square_on;
    }
    pw_add_totals(&range->totals, &totals);
    if (coat.part == PW_PART_RIMS) { // Sorted with its faces, so that it comes right after them.
        PwCoat faces = coat;
        faces.part = PW_PART_FACES;
        footprint = pw_coat_footprint(subject, faces, box);
    }
    pw_array_push(&range->keys, key_of(subject, coat, &footprint));
}

// Adds a stand-in for the patch in `box`, if there is a good enough one.
static bool add_stand_in(const Adding *adding, uint32_t patch, const PwBoxF *box) {
    const PwSubject *subject = &adding->subject;
    if (!adding->desc->simplify || !subject->geometry->simplified || !may_simplify(adding)) return false;
    double closest = PW_MAX(pw_coat_footprint(subject, adding->coat, box).closest, subject->lens->near);
    double pixel = pw_lens_w(subject->lens, -closest) / (subject->lens->zoom * pw_subject_stretch(subject));
    PwGeometry *stand_in = pw_stand_in(subject->geometry, patch, subject->props->crease_angle, STRAY * pixel);
    if (stand_in) add_piece(adding, stand_in, 0, stand_in->triangle_count, &stand_in->bounds);
    return stand_in;
}

static PwOverlap test_clusters(void *context, const PwBoxF *box) {
    return pw_frustum_test(&((const Adding *)context)->frustum, pw_box_of(box));
}

static void take_node(void *context, uint32_t node) {
    const Adding *adding = context;
    uint32_t size = PW_PIECE_CLUSTERS * adding->clusters->size;
    add_piece(adding, adding->subject.geometry, node, PW_MIN(size, adding->clusters->element_count - node * size),
              &adding->clusters->bvh.boxes[PW_PIECE_LEVEL][node]);
}

static void take_patch(void *context, uint32_t patch) {
    const PwBvh *bvh = &((const Adding *)context)->clusters->bvh;
    if (!add_stand_in(context, patch, &bvh->boxes[PW_PATCH_LEVEL][patch]))
        pw_bvh_walk(bvh, (PwBvhNode){PW_PATCH_LEVEL, patch}, PW_PIECE_LEVEL, context, test_clusters, take_node);
}

static void add_large_mesh(Adding *adding, PwElementKind kind) {
    const PwSubject *subject = &adding->subject;
    adding->clusters = pw_clusters_of(subject->geometry, kind);
    adding->frustum = pw_coat_frustum(subject, adding->coat, adding->desc->region);
    adding->thinned = adding->desc->simplify && kind != PW_TRIANGLES &&
                      adding->clusters->element_count > MANY_STROKES && !adding->coat.translucent &&
                      !subject->props->shader;
    const PwBvh *bvh = &adding->clusters->bvh;
    pw_bvh_walk(bvh, pw_bvh_root(bvh), PW_PATCH_LEVEL, adding, test_clusters, take_patch);
    adding->thinned = false;
}

static void add_coat(const Gathering *job, Adding *adding) {
    PwGeometry *geometry = adding->subject.geometry;
    if (adding->coat.part == PW_PART_LABEL) {
        add_piece(adding, geometry, 0, 1, NULL);
        return;
    }
    PwElementKind kind = pw_part_kind(adding->coat.part);
    uint32_t elements = pw_geometry_count(geometry, kind);
    if (elements <= PW_PIECE_CLUSTERS * pw_cluster_size(kind)) {
        if (!add_stand_in(adding, 0, &geometry->bounds)) add_piece(adding, geometry, 0, elements, &geometry->bounds);
    } else if (job->alone || geometry->clusters[kind]) {
        add_large_mesh(adding, kind);
    } else {
        adding->range->lacks_trees = true;
    }
}

static bool is_wanted(const PwSubject *subject, PwCoat coat, const PwDrawDesc *desc) {
    if ((desc->opaque_only && coat.translucent) || coat.phase < desc->first || coat.phase > desc->last) return false;
    if (desc->pass != PW_PASS_MASK || subject->is->outline || subject->is->glow) return true;
    // The rest matter to the mask only where they cover a haloed object without being nearer.
    return !coat.translucent && (coat.flat || coat.phase >= PW_PHASE_LAST);
}

static void add_objects(void *context, size_t begin, size_t end) {
    const Gathering *job = context;
    const PwDrawDesc *desc = job->desc;
    const PwSlot *slots = job->pieces->slots.items;
    PwPieceRange range = job->pieces->ranges.items[begin / RANGE]; // A copy, so that threads share no cache line.
    range.pieces.count = range.spots.count = range.keys.count = 0;
    range.totals = (PwPieceTotals){0};
    range.first = range.last = pw_rank_of(job->scene, slots[begin]);
    range.ranked = true;
    range.lacks_trees = false;
    Adding adding = {&range, desc, .thinned = false};
    for (size_t i = begin; i < end; i++) {
        if (i + 6 < end) pw_scene_prefetch(job->scene, slots[i + 6]);
        PwRank rank = pw_rank_of(job->scene, slots[i]);
        range.ranked &= pw_compare_ranks(range.last, rank) <= 0;
        range.last = rank;
        if (desc->pass == PW_PASS_IDS && pw_scene_placement(job->scene, slots[i])->is.through) continue;
        if (desc->filter.accepts && !desc->filter.accepts(desc->filter.context, slots[i])) continue;
        pw_subject_init(&adding.subject, job->scene, desc->view, slots[i]);
        adding.subject.sunk = pw_sunk(job->ties, slots[i]);
        PwCoat coats[PW_MAX_COATS];
        for (int k = 0, count = pw_subject_coats(&adding.subject, coats); k < count; k++) {
            adding.coat = coats[k];
            if (is_wanted(&adding.subject, adding.coat, desc)) add_coat(job, &adding);
        }
    }
    job->pieces->ranges.items[begin / RANGE] = range;
}

// Reading objects in the order they lie in memory is several times faster than in the order of the tree.
static void sort_slots(PwPieces *pieces) {
    size_t count = pieces->slots.count;
    pw_array_reserve(&pieces->order, count);
    for (size_t i = 0; i < count; i++) pieces->order.items[i].key = pieces->slots.items[i];
    pw_sort_keyed(pieces->order.items, count);
    for (size_t i = 0; i < count; i++) pieces->slots.items[i] = pieces->order.items[i].key;
}

// Least important first: each sort keeps the order of the one before among its ties.
static void sort_by_rank(PwPieces *pieces, const PwScene *scene) {
    size_t count = pieces->order.count;
    PwKeyed *order = pieces->order.items;
    uint32_t(*keys)[4] = pw_realloc(NULL, count, sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        PwRank rank = pw_rank_of(scene, pieces->all.items[i]->slot);
        keys[i][0] = (uint32_t)rank.age;
        keys[i][1] = (uint32_t)(rank.age >> 32);
        keys[i][2] = pw_float_key(rank.layer);
        keys[i][3] = order[i].key;
    }
    for (int k = 0; k < 4; k++) {
        for (size_t i = 0; i < count; i++) order[i].key = keys[order[i].value][k];
        pw_sort_keyed(order, count);
    }
    free(keys);
}

static void append_range(PwPieces *pieces, const PwPieceRange *range) {
    size_t first = pieces->order.count, count = first + range->pieces.count;
    pw_array_reserve(&pieces->order, count);
    pw_array_reserve(&pieces->all, count);
    pw_array_reserve(&pieces->spots, count);
    for (size_t i = 0; i < range->pieces.count; i++) {
        pieces->order.items[first + i] = (PwKeyed){range->keys.items[i], (uint32_t)(first + i)};
        pieces->all.items[first + i] = &range->pieces.items[i];
        pieces->spots.items[first + i] = range->spots.items[i];
    }
    pieces->order.count = pieces->all.count = pieces->spots.count = count;
    pw_add_totals(&pieces->totals, &range->totals);
}

size_t pw_pieces_phase_start(const PwPieces *pieces, PwPhase phase) {
    size_t place = pieces->order.count;
    while (place && pieces->order.items[place - 1].key >> PHASE_SHIFT >= phase) place--;
    return place;
}

void pw_pieces_gather(PwPieces *pieces, const PwScene *scene, const PwTies *ties, const PwDrawDesc *desc) {
    pieces->slots.count = pieces->order.count = pieces->all.count = pieces->spots.count = 0;
    pieces->totals = (PwPieceTotals){0};
    for (PwRealm realm = 0; realm < PW_REALMS; realm++)
        if (realm == PW_REALM_SCREEN ? desc->last == PW_PHASE_SCREEN : desc->first < PW_PHASE_SCREEN)
            pw_objects_in(scene, desc->view, realm, desc->region, &pieces->slots);
    sort_slots(pieces);

    size_t objects = pieces->slots.count, ranges = (objects + RANGE - 1) / RANGE;
    while (pieces->ranges.count < ranges) pw_array_push(&pieces->ranges, (PwPieceRange){0});
    Gathering job = {pieces, scene, ties, desc, ranges == 1};
    pw_parallel_for(objects, RANGE, add_objects, &job);
    job.alone = true;
    bool ranked = true;
    for (size_t i = 0; i < ranges; i++) {
        const PwPieceRange *range = &pieces->ranges.items[i];
        if (range->lacks_trees) add_objects(&job, i * RANGE, PW_MIN((i + 1) * RANGE, objects));
        ranked &= range->ranked && (!i || pw_compare_ranks(range[-1].last, range->first) < 0);
        append_range(pieces, range);
    }
    if (ranked)
        pw_sort_keyed(pieces->order.items, pieces->order.count);
    else
        sort_by_rank(pieces, scene);
}
