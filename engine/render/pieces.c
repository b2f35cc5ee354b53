#include "render/pieces.h"

#include "base/parallel.h"
#include "geometry/simplify.h"
#include "render/labels.h"
#include "render/rims.h"

// How far a stand-in may stray, in pixels. Its error is an average, which its worst place can exceed twofold.
#define STRAY 0.45

_Static_assert(PW_PATCH_LEVEL == PW_PIECE_LEVEL + 1 &&
                   PW_STAND_IN_TRIANGLES <= PW_PIECE_CLUSTERS * PW_CLUSTER_TRIANGLES,
               "a mesh of several pieces has a patch level, and a stand-in is one piece");

enum { MANY_STROKES = 50000, RANGE = 1024, PHASE_SHIFT = 29, SLAB_BITS = 14 };

typedef struct Gathering {
    PwPieces *pieces;
    const PwScene *scene;
    const PwTies *ties;
    const PwDrawDesc *desc;
} Gathering;

void pw_pieces_free(PwPieces *pieces) {
    for (size_t i = 0; i < pieces->ranges.count; i++) pw_array_free(&pieces->ranges.items[i]);
    pw_array_free(&pieces->ranges);
    pw_array_free(&pieces->all);
    pw_array_free(&pieces->order);
    pw_array_free(&pieces->slots);
}

typedef struct IndexWalk {
    PwFrustum frustum; // First, for test_box.
    const PwIndex *index;
    PwSlots *slots;
} IndexWalk;

static PwOverlap test_box(void *frustum, const PwBoxF *box) { return pw_frustum_test(frustum, pw_box_of(box)); }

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
    pw_bvh_walk(&index->bvh, pw_bvh_root(&index->bvh), 0, &walk, test_box, take_leaf);
}

static uint32_t key_of(const PwSubject *subject, PwCoat coat, const PwFootprint *footprint) {
    uint32_t key = (uint32_t)coat.phase << PHASE_SHIFT;
    if (coat.phase == PW_PHASE_SOLID || coat.phase == PW_PHASE_RIMS) {
        // Slabs 3% deep: fine enough to hide what lies behind, and the same for things whose fronts coincide.
        uint32_t slab = coat.phase == PW_PHASE_SOLID ? pw_float_key(footprint->closest) >> (32 - SLAB_BITS) : 0;
        return key | (uint32_t)(coat.lift + 64) << (SLAB_BITS + 2) | (coat.part & 3U) << SLAB_BITS | slab;
    }
    if (coat.phase != PW_PHASE_SORTED) return key;
    // A shell's back goes by its far end and its front by its near one, so that what it encloses comes between.
    float distance = (footprint->closest + footprint->distant) / 2;
    if (coat.flat && subject->square_on)
        distance = (float)-subject->plane_offset;
    else if (!coat.translucent || (coat.side == PW_SIDE_BACK && !coat.flat))
        distance = footprint->distant;
    else if (coat.side == PW_SIDE_FRONT && !coat.flat)
        distance = footprint->closest;
    return key | ~pw_float_key(distance) >> (32 - PHASE_SHIFT);
}

static void add_piece(PwPieceList *list, const PwDrawDesc *desc, const PwSubject *subject, PwPiece piece,
                      const PwBoxF *box) {
    PwFootprint footprint = box ? pw_coat_footprint(subject, piece.coat, box) : pw_label_footprint(subject);
    if (!box)
        footprint.pixels = pw_rect_grow(
            footprint.pixels, (int)ceil(subject->props->font_size * desc->view->scale / 2)); // Glyphs overhang.
    piece.pixels = pw_rect_intersect(footprint.pixels, desc->region);
    if (pw_rect_is_empty(piece.pixels)) return;
    if (piece.coat.part == PW_PART_RIMS) {
        if (!pw_rims_possible(subject, piece.coat, box)) return;
        // Sorted with its faces, so that it comes right after them.
        PwCoat faces = piece.coat;
        faces.part = PW_PART_FACES;
        piece.key = key_of(subject, piece.coat, (PwFootprint[]){pw_coat_footprint(subject, faces, box)});
    } else {
        piece.key = key_of(subject, piece.coat, &footprint);
    }
    piece.depth = box ? footprint.depth : 0;
    piece.closest = footprint.closest;
    pw_array_push(list, piece);
}

static bool is_in_pass(const PwSubject *subject, PwCoat coat, PwPass pass) {
    if (pass != PW_PASS_MASK || subject->is->outline || subject->is->glow) return true;
    // The rest matter to the mask only where they cover a haloed object without being nearer.
    return !coat.translucent && (coat.flat || coat.phase >= PW_PHASE_LAST);
}

static bool may_simplify(const PwSubject *subject, PwCoat coat) {
    return coat.part == PW_PART_FACES && coat.style == PW_STYLE_SOLID && !subject->props->texture &&
           !subject->props->shader;
}

// Adds a stand-in for the patch in `box`, if there is a good enough one.
static bool add_stand_in(PwPieceList *list, const PwDrawDesc *desc, const PwSubject *subject, PwPiece piece,
                         uint32_t patch, const PwBoxF *box) {
    if (!desc->simplify || !piece.may_simplify || !piece.geometry->simplified) return false;
    double closest = PW_MAX(pw_coat_footprint(subject, piece.coat, box).closest, subject->lens->near);
    double pixel = pw_lens_w(subject->lens, -closest) / (subject->lens->zoom * pw_subject_stretch(subject));
    piece.geometry = pw_stand_in(piece.geometry, patch, subject->props->crease_angle, STRAY * pixel);
    if (!piece.geometry) return false;
    piece.node = 0;
    piece.elements = piece.geometry->triangle_count;
    piece.stands_in = true;
    add_piece(list, desc, subject, piece, &piece.geometry->bounds);
    return true;
}

// A large mesh needs its tree, which only one thread may build, so it is left as one piece with no node.
static void add_objects(void *context, size_t begin, size_t end) {
    const Gathering *job = context;
    const PwDrawDesc *desc = job->desc;
    PwPieceList list = job->pieces->ranges.items[begin / RANGE];
    list.count = 0;
    for (size_t i = begin; i < end; i++) {
        if (i + 6 < end) pw_scene_prefetch(job->scene, job->pieces->slots.items[i + 6]);
        PwSlot slot = job->pieces->slots.items[i];
        if (desc->pass == PW_PASS_IDS && pw_scene_placement(job->scene, slot)->is.through) continue;
        if (desc->filter.accepts && !desc->filter.accepts(desc->filter.context, slot)) continue;
        PwSubject subject = pw_subject(job->scene, desc->view, slot);
        subject.sunk = pw_sunk(job->ties, slot);
        uint64_t age = pw_scene_object(job->scene, slot)->id;
        PwCoat coats[PW_MAX_COATS];
        for (int k = 0, count = pw_subject_coats(&subject, coats); k < count; k++) {
            if ((desc->opaque_only && coats[k].translucent) || coats[k].phase < desc->first ||
                coats[k].phase > desc->last || !is_in_pass(&subject, coats[k], desc->pass))
                continue;
            bool label = coats[k].part == PW_PART_LABEL;
            PwElementKind kind = pw_part_kind(coats[k].part);
            PwPiece piece = {.geometry = subject.geometry,
                             .slot = slot,
                             .coat = coats[k],
                             .ties = {(uint32_t)age, (uint32_t)(age >> 32), pw_float_key(subject.props->layer)},
                             .may_simplify = may_simplify(&subject, coats[k]),
                             .haloed = subject.is->outline || subject.is->glow,
                             .elements = label ? 1 : pw_geometry_count(subject.geometry, kind)};
            if (piece.elements > PW_PIECE_CLUSTERS * pw_cluster_size(kind)) {
                piece.node = PW_NONE;
                piece.stands_in = desc->simplify && kind != PW_TRIANGLES && piece.elements > MANY_STROKES &&
                                  !coats[k].translucent && !subject.props->shader;
                pw_array_push(&list, piece);
            } else if (label || !add_stand_in(&list, desc, &subject, piece, 0, &subject.geometry->bounds)) {
                add_piece(&list, desc, &subject, piece, label ? NULL : &subject.geometry->bounds);
            }
        }
    }
    job->pieces->ranges.items[begin / RANGE] = list;
}

typedef struct MeshWalk {
    PwFrustum frustum; // First, for test_box.
    const Gathering *job;
    PwSubject subject;
    PwPiece piece;
    const PwClusters *clusters;
} MeshWalk;

static void take_node(void *context, uint32_t node) {
    MeshWalk *walk = context;
    uint32_t size = PW_PIECE_CLUSTERS * walk->clusters->size;
    walk->piece.node = node;
    walk->piece.elements = PW_MIN(size, walk->clusters->element_count - node * size);
    add_piece(&walk->job->pieces->all, walk->job->desc, &walk->subject, walk->piece,
              &walk->clusters->bvh.boxes[PW_PIECE_LEVEL][node]);
}

static void take_patch(void *context, uint32_t patch) {
    MeshWalk *walk = context;
    const PwBvh *bvh = &walk->clusters->bvh;
    if (!add_stand_in(&walk->job->pieces->all, walk->job->desc, &walk->subject, walk->piece, patch,
                      &bvh->boxes[PW_PATCH_LEVEL][patch]))
        pw_bvh_walk(bvh, (PwBvhNode){PW_PATCH_LEVEL, patch}, PW_PIECE_LEVEL, walk, test_box, take_node);
}

static void add_large_mesh(const Gathering *job, PwPiece piece) {
    MeshWalk walk = {.job = job,
                     .subject = pw_subject(job->scene, job->desc->view, piece.slot),
                     .piece = piece,
                     .clusters = pw_clusters_of(piece.geometry, pw_part_kind(piece.coat.part))};
    walk.frustum = pw_coat_frustum(&walk.subject, piece.coat, job->desc->region);
    pw_bvh_walk(&walk.clusters->bvh, pw_bvh_root(&walk.clusters->bvh), PW_PATCH_LEVEL, &walk, test_box, take_patch);
}

// Reading objects in the order they lie in memory is several times faster than in the order of the tree.
static void sort_slots(PwPieces *pieces) {
    size_t count = pieces->slots.count;
    pw_array_reserve(&pieces->order, count);
    for (size_t i = 0; i < count; i++) pieces->order.items[i].key = pieces->slots.items[i];
    pw_sort_keyed(pieces->order.items, count);
    for (size_t i = 0; i < count; i++) pieces->slots.items[i] = pieces->order.items[i].key;
}

static bool wins_tie(const PwPiece *a, const PwPiece *b) {
    int rank = PW_TIE_KEYS - 1;
    while (rank && a->ties[rank] == b->ties[rank]) rank--;
    return a->ties[rank] > b->ties[rank];
}

// Least important first: each sort keeps the order of the one before among its ties.
static void sort_pieces(PwPieces *pieces) {
    size_t count = pieces->order.count = pieces->all.count;
    pw_array_reserve(&pieces->order, count);
    PwKeyed *order = pieces->order.items;
    bool ties_in_order = true;
    for (size_t i = 0; i < count; i++) {
        order[i].value = (uint32_t)i;
        ties_in_order &= !i || !wins_tie(&pieces->all.items[i - 1], &pieces->all.items[i]);
    }
    for (int rank = ties_in_order ? PW_TIE_KEYS : 0; rank <= PW_TIE_KEYS; rank++) {
        for (size_t i = 0; i < count; i++) {
            const PwPiece *piece = &pieces->all.items[order[i].value];
            order[i].key = rank < PW_TIE_KEYS ? piece->ties[rank] : piece->key;
        }
        pw_sort_keyed(order, count);
    }
}

void pw_pieces_gather(PwPieces *pieces, const PwScene *scene, const PwTies *ties, const PwDrawDesc *desc) {
    Gathering job = {pieces, scene, ties, desc};
    pieces->slots.count = pieces->all.count = 0;
    for (PwRealm realm = 0; realm < PW_REALMS; realm++)
        if (realm == PW_REALM_SCREEN ? desc->last == PW_PHASE_SCREEN : desc->first < PW_PHASE_SCREEN)
            pw_objects_in(scene, desc->view, realm, desc->region, &pieces->slots);
    sort_slots(pieces);

    size_t ranges = (pieces->slots.count + RANGE - 1) / RANGE;
    while (pieces->ranges.count < ranges) pw_array_push(&pieces->ranges, (PwPieceList){0});
    pw_parallel_for(pieces->slots.count, RANGE, add_objects, &job);
    for (const PwPieceList *list = pieces->ranges.items; ranges--; list++) {
        for (size_t i = 0; i < list->count; i++) {
            if (list->items[i].node == PW_NONE)
                add_large_mesh(&job, list->items[i]);
            else
                pw_array_push(&pieces->all, list->items[i]);
        }
    }
    sort_pieces(pieces);
}
