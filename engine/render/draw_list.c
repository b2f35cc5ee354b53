// Frustum culling and sorting. Objects come from the spatial index, and are expanded into draw items on all threads.
// Each item gets a 32-bit sort key, and equal keys go by layer and then by age. No key depends on the region, so a
// repaint or a pick draws in the same order as the whole frame.
#include "render/draw_list.h"

#include "geometry/cloud/cloud.h"
#include "platform/os/jobs.h"
#include "render/fins.h"
#include "render/labels.h"
#include "render/lod.h"
#include "render/transparency.h"

_Static_assert(PW_PATCH_LEVEL == PW_ITEM_LEVEL + 1 && PW_LOD_TRIANGLES <= PW_ITEM_CLUSTERS * PW_CLUSTER_TRIANGLES,
               "a mesh of several draw items has a patch level, and a level of faces is one draw item");

enum { RANGE = 1024 };
// A sort key has the phase on top. Below that, solids and fins have their depth bias, their kind of subpass and a slab
// of distance; the sorted phase has the distance, inverted.
enum { PHASE_SHIFT = 29, BIAS_SHIFT = 16, BIAS_OFFSET = 64, SUBPASS_SHIFT = 14, SUBPASS_MASK = 3, SLAB_BITS = 14 };

_Static_assert(PW_MAX_CANVAS_SIDE <= UINT16_MAX, "an extent's pixels fit");

// The draw items of RANGE objects, which one thread has found.
typedef struct PwDrawRange {
    PW_ARRAY(PwDrawItem) found;
    PW_ARRAY(PwItemExtent) extents;
    PwIndices keys;
    PwDrawTotals totals;
    PwRank first, last;
    bool ranked;      // Its objects came in order of rank, so they need no sorting by it.
    bool lacks_trees; // A large mesh has no tree yet. Only one thread may build it, so the range is done again.
} PwDrawRange;

typedef struct Gathering {
    PwDrawList *list;
    const PwScene *scene;
    const PwDrawDesc *desc;
    const PwListing *listing;
    bool alone; // On one thread.
} Gathering;

// One subpass of one object on its way into a range.
typedef struct Adding {
    PwDrawRange *range;
    const PwDrawDesc *desc;
    const PwListing *listing;
    PwDrawable drawable;
    PwSubpass subpass;
    bool thinned;
    // For a large mesh.
    PwFrustum frustum;
    const PwClusters *clusters;
} Adding;

void pw_draw_list_free(PwDrawList *list) {
    for (size_t i = 0; i < list->ranges.count; i++) {
        pw_array_free(&list->ranges.items[i].found);
        pw_array_free(&list->ranges.items[i].extents);
        pw_array_free(&list->ranges.items[i].keys);
    }
    pw_array_free(&list->ranges);
    pw_array_free(&list->all);
    pw_array_free(&list->extents);
    pw_array_free(&list->order);
    pw_array_free(&list->slots);
}

typedef struct IndexWalk {
    PwFrustum frustum;
    const PwIndex *index;
    PwSlots *slots;
    const PwLens *lens;
    PwTransform to_view;
} IndexWalk;

static PwOverlap test_objects(void *context, const PwBoxF *box) {
    return pw_frustum_test(&((const IndexWalk *)context)->frustum, pw_box_of(box));
}

static PwOverlap test_at_near_plane(void *context, const PwBoxF *box) {
    const IndexWalk *walk = context;
    return pw_reaches_near_plane(walk->lens, &walk->to_view, pw_box_of(box)) && test_objects(context, box) ? PW_CROSSING
                                                                                                           : PW_OUTSIDE;
}

static void take_leaf(void *context, uint32_t leaf) {
    const IndexWalk *walk = context;
    pw_array_push(walk->slots, walk->index->slots.items[leaf]);
}

static IndexWalk walk_of(const PwIndex *index, const PwProjection *projection, PwPartition partition, PwRect region,
                         PwSlots *slots) {
    bool screen = partition == PW_PARTITION_SCREEN;
    IndexWalk walk = {.index = index,
                      .slots = slots,
                      .lens = pw_projection_lens(projection, screen),
                      .to_view = pw_view_space_from(projection, screen, index->origin)};
    walk.frustum =
        pw_frustum(walk.lens, &walk.to_view, region, pw_projection_margin(projection, partition, index->margin), 0);
    if (partition == PW_PARTITION_PINNED)
        walk.frustum.count = 4; // No near plane: the object can reach past it from its anchor.
    return walk;
}

void pw_indexed_objects_in(const PwIndex *index, const PwProjection *projection, PwRect region, bool at_near_plane,
                           PwSlots *slots) {
    if (!index->count) return;
    IndexWalk walk = walk_of(index, projection, PW_PARTITION_WORLD, region, slots);
    pw_bvh_walk(&index->bvh, pw_bvh_root(&index->bvh), 0, &walk, at_near_plane ? test_at_near_plane : test_objects,
                take_leaf);
}

void pw_objects_in(const PwScene *scene, const PwProjection *projection, PwPartition partition, PwRect region,
                   PwSlots *slots) {
    const PwIndex *index = &scene->placements.indexes[partition];
    const PwViewRules *rules = &projection->rules;
    if (!index->count || !(partition == PW_PARTITION_SCREEN ? rules->screen : rules->world)) return;
    size_t kept = slots->count;
    IndexWalk walk = walk_of(index, projection, partition, region, slots);
    pw_bvh_walk(&index->bvh, pw_bvh_root(&index->bvh), 0, &walk, test_objects, take_leaf);
    if (!pw_view_is_selective(scene, rules)) return;
    for (size_t i = kept; i < slots->count; i++)
        if (pw_view_shows(scene, rules, slots->items[i])) slots->items[kept++] = slots->items[i];
    slots->count = kept;
}

static uint32_t key_of(const PwDrawable *drawable, PwSubpass subpass, const PwFootprint *footprint) {
    uint32_t key = (uint32_t)subpass.phase << PHASE_SHIFT;
    if (pw_is_shaded_cloud(drawable, subpass)) return PW_SHADED_CLOUD_KEY;
    if (subpass.phase == PW_PHASE_SOLID || subpass.phase == PW_PHASE_FINS) {
        // Slabs 3% deep: fine enough to hide what lies behind, and the same for things whose fronts coincide.
        uint32_t slab = subpass.phase == PW_PHASE_SOLID ? pw_float_key(footprint->closest) >> (32 - SLAB_BITS) : 0;
        return key | (uint32_t)(subpass.bias + BIAS_OFFSET) << BIAS_SHIFT |
               (uint32_t)(subpass.kind & SUBPASS_MASK) << SUBPASS_SHIFT | slab;
    }
    if (subpass.phase != PW_PHASE_SORTED) return key;
    // A shell's back goes by its far end and its front by its near one, so that what it encloses comes between,
    // and what lies on its front comes after.
    float distance = (footprint->closest + footprint->distant) / 2;
    if (subpass.flat && drawable->square_on)
        distance = (float)-drawable->plane_offset;
    else if (!subpass.translucent || (subpass.side == PW_SIDE_BACK && !subpass.flat))
        distance = footprint->distant;
    else if (subpass.side == PW_SIDE_FRONT && !subpass.flat)
        distance = fminf(footprint->closest + 1e-5F * fabsf(footprint->closest), footprint->distant);
    return key | ~pw_float_key(distance) >> (32 - PHASE_SHIFT);
}

static bool is_cloud(const Adding *adding) {
    return adding->subpass.kind == PW_SUBPASS_POINTS && pw_has_many_points(adding->drawable.geometry);
}

// `box` is NULL for a label.
static void add_item(const Adding *adding, PwGeometry *geometry, uint32_t node, uint32_t elements, const PwBoxF *box) {
    const PwDrawable *drawable = &adding->drawable;
    PwSubpass subpass = adding->subpass;
    PwFootprint footprint = box ? pw_subpass_footprint(drawable, subpass, box) : pw_label_footprint(drawable);
    int overhang =
        box ? 0 : (int)ceil(pw_rare(drawable->props)->font_size * drawable->projection->scale / 2); // Of glyphs.
    PwRect pixels = pw_rect_intersect(pw_rect_grow(footprint.pixels, overhang), adding->desc->region);
    if (pw_rect_is_empty(pixels) || (subpass.kind == PW_SUBPASS_FINS && !pw_fins_possible(drawable, subpass, box)))
        return;

    PwDrawRange *range = adding->range;
    bool simplified = adding->thinned || geometry != drawable->geometry;
    uint32_t size = pw_cluster_size(pw_element_kind_of(subpass.kind));
    pw_array_push(&range->found, (PwDrawItem){.geometry = geometry,
                                              .subpass = subpass,
                                              .slot = drawable->slot,
                                              .node = node,
                                              .closest = footprint.closest,
                                              .is_cloud = is_cloud(adding),
                                              .may_simplify = pw_may_simplify(drawable->props, subpass),
                                              .simplified = simplified});
    pw_array_push(&range->extents, (PwItemExtent){(uint16_t)pixels.x0, (uint16_t)pixels.y0, (uint16_t)pixels.x1,
                                                  (uint16_t)pixels.y1, box ? footprint.depth : 0, (uint16_t)elements,
                                                  (uint16_t)((elements + size - 1) / size)});
    PwDrawTotals totals = {
        .elements = elements, .covered = pixels, .simplified = simplified, .translucent = subpass.translucent};
    if (drawable->inherited->outline || drawable->inherited->glow) totals.haloed = pixels;
    if (subpass.phase == PW_PHASE_SORTED) {
        pw_peel_note(&totals, pw_blend_role(drawable->inherited, subpass), pixels);
        totals.interleaved = box && !drawable->square_on;
    }
    pw_add_totals(&range->totals, &totals);
    if (subpass.kind == PW_SUBPASS_FINS) { // Sorted with its faces, so that it comes right after them.
        PwSubpass faces = subpass;
        faces.kind = PW_SUBPASS_FACES;
        footprint = pw_subpass_footprint(drawable, faces, box);
    }
    pw_array_push(&range->keys, key_of(drawable, subpass, &footprint));
}

static void add_node(const Adding *adding, PwGeometry *geometry, const PwClusters *clusters, uint32_t node) {
    uint32_t size = PW_ITEM_CLUSTERS * clusters->size;
    add_item(adding, geometry, node, PW_MIN(size, clusters->element_count - node * size),
             &clusters->bvh.boxes[PW_ITEM_LEVEL][node]);
}

// Adds a level of detail for the patch in `box`, if there is a good enough one.
static bool add_lod(const Adding *adding, uint32_t patch, const PwBoxF *box) {
    const PwDrawable *drawable = &adding->drawable;
    if (!adding->desc->simplify || !drawable->geometry->simplified ||
        !pw_may_simplify(drawable->props, adding->subpass))
        return false;
    double closest = PW_MAX(pw_subpass_footprint(drawable, adding->subpass, box).closest, drawable->lens->near);
    double pixel = pw_lens_w(drawable->lens, -closest) / (drawable->lens->zoom * pw_drawable_stretch(drawable));
    PwLodRequest request =
        pw_lod_request(drawable->props, drawable->inherited, pw_element_kind_of(adding->subpass.kind));
    double tolerance = PW_MAX_LOD_ERROR * pixel;
    if (adding->listing)
        tolerance =
            adding->listing->tolerance(adding->listing->context, drawable->slot, adding->subpass, patch, tolerance);
    PwGeometry *lod = tolerance > 0 ? pw_lod_for(drawable->geometry, &request, patch, tolerance) : NULL;
    if (!lod) return false;
    const PwClusters *clusters = lod->clusters[request.kind];
    if (clusters->count <= PW_ITEM_CLUSTERS)
        add_item(adding, lod, 0, clusters->element_count, &lod->bounds);
    else
        for (uint32_t node = 0; node < clusters->bvh.counts[PW_ITEM_LEVEL]; node++)
            add_node(adding, lod, clusters, node);
    return true;
}

static PwOverlap test_clusters(void *context, const PwBoxF *box) {
    return pw_frustum_test(&((const Adding *)context)->frustum, pw_box_of(box));
}

static void take_node(void *context, uint32_t node) {
    const Adding *adding = context;
    add_node(adding, adding->drawable.geometry, adding->clusters, node);
}

static void take_patch(void *context, uint32_t patch) {
    const PwBvh *bvh = &((const Adding *)context)->clusters->bvh;
    if (!add_lod(context, patch, &bvh->boxes[PW_PATCH_LEVEL][patch]))
        pw_bvh_walk(bvh, (PwBvhNode){PW_PATCH_LEVEL, patch}, PW_ITEM_LEVEL, context, test_clusters, take_node);
}

static void add_large_mesh(Adding *adding, PwElementKind kind) {
    const PwDrawable *drawable = &adding->drawable;
    adding->clusters = pw_clusters_of(drawable->geometry, kind);
    adding->frustum = pw_subpass_frustum(drawable, adding->subpass, adding->desc->region);
    adding->thinned =
        adding->desc->simplify && kind == PW_SEGMENTS && pw_may_simplify(drawable->props, adding->subpass);
    const PwBvh *bvh = &adding->clusters->bvh;
    pw_bvh_walk(bvh, pw_bvh_root(bvh), PW_PATCH_LEVEL, adding, test_clusters, take_patch);
    adding->thinned = false;
}

// The picture needs to know where a halo may be, even of what is drawn already.
static void note_halo(const Adding *adding) {
    const PwDrawable *drawable = &adding->drawable;
    if (!drawable->inherited->outline && !drawable->inherited->glow) return;
    PwRect pixels = pw_subpass_footprint(drawable, adding->subpass, &drawable->geometry->bounds).pixels;
    pw_add_totals(&adding->range->totals, &(PwDrawTotals){.haloed = pw_rect_intersect(pixels, adding->desc->region)});
}

static void add_subpass(const Gathering *job, Adding *adding) {
    PwGeometry *geometry = adding->drawable.geometry;
    const PwListing *listing = job->listing;
    if (listing && listing->is_drawn && listing->is_drawn(listing->context, adding->drawable.slot, adding->subpass)) {
        note_halo(adding);
        return;
    }
    if (adding->subpass.kind == PW_SUBPASS_LABEL) {
        add_item(adding, geometry, 0, 1, NULL);
        return;
    }
    PwElementKind kind = pw_element_kind_of(adding->subpass.kind);
    uint32_t elements = pw_geometry_count(geometry, kind);
    if (is_cloud(adding)) {
        add_item(adding, geometry, 0, PW_ITEM_CLUSTERS * pw_cluster_size(kind), &geometry->bounds);
    } else if (elements <= PW_ITEM_CLUSTERS * pw_cluster_size(kind)) {
        if (!add_lod(adding, 0, &geometry->bounds)) add_item(adding, geometry, 0, elements, &geometry->bounds);
    } else if (job->alone || geometry->clusters[kind]) {
        add_large_mesh(adding, kind);
    } else {
        adding->range->lacks_trees = true;
    }
}

static bool is_wanted(const PwDrawable *drawable, PwSubpass subpass, const PwDrawDesc *desc) {
    if ((desc->opaque_only && subpass.translucent) || subpass.phase < desc->first || subpass.phase > desc->last)
        return false;
    if (desc->shaded_clouds && pw_is_shaded_cloud(drawable, subpass) != (desc->shaded_clouds == PW_CLOUDS_ONLY))
        return false;
    if (desc->pass != PW_PASS_MASK || drawable->inherited->outline || drawable->inherited->glow) return true;
    // The rest matter to the mask only where they cover a haloed object without being nearer.
    return !subpass.translucent && (subpass.flat || subpass.phase >= PW_PHASE_LAST);
}

static void add_objects(void *context, size_t begin, size_t end) {
    const Gathering *job = context;
    const PwDrawDesc *desc = job->desc;
    const PwSlot *slots = job->list->slots.items;
    PwDrawRange range = job->list->ranges.items[begin / RANGE]; // A copy, so that threads share no cache line.
    range.found.count = range.extents.count = range.keys.count = 0;
    range.totals = (PwDrawTotals){0};
    range.first = range.last = pw_rank_of(job->scene, slots[begin]);
    range.ranked = true;
    range.lacks_trees = false;
    Adding adding = {&range, desc, job->listing, .thinned = false};
    for (size_t i = begin; i < end; i++) {
        if (i + 6 < end) pw_scene_prefetch(job->scene, slots[i + 6]);
        PwRank rank = pw_rank_of(job->scene, slots[i]);
        range.ranked &= pw_compare_ranks(range.last, rank) <= 0;
        range.last = rank;
        if (desc->pass == PW_PASS_IDS && pw_scene_placement(job->scene, slots[i])->inherited.unpickable) continue;
        if (desc->filter.accepts && !desc->filter.accepts(desc->filter.context, slots[i])) continue;
        pw_drawable_init(&adding.drawable, job->scene, desc->projection, slots[i]);
        adding.drawable.lowered = pw_coplanar_bias(job->scene->coplanar, slots[i]);
        if (job->listing) job->listing->prepare(job->listing->context, &adding.drawable);
        PwSubpass subpasses[PW_MAX_SUBPASSES];
        for (int k = 0, count = pw_drawable_subpasses(&adding.drawable, subpasses); k < count; k++) {
            adding.subpass = subpasses[k];
            if (is_wanted(&adding.drawable, adding.subpass, desc)) add_subpass(job, &adding);
        }
    }
    job->list->ranges.items[begin / RANGE] = range;
}

// Reading objects in the order they lie in memory is several times faster than in the order of the tree.
static void sort_slots(PwDrawList *list) {
    size_t count = list->slots.count;
    pw_array_reserve(&list->order, count);
    for (size_t i = 0; i < count; i++) list->order.items[i].key = list->slots.items[i];
    pw_sort_keyed(list->order.items, count);
    list->slots.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!i || list->order.items[i].key != list->order.items[i - 1].key)
            list->slots.items[list->slots.count++] = list->order.items[i].key;
}

// One stable sort for each word of the key, the least significant first.
static void sort_by_rank(PwDrawList *list, const PwScene *scene) {
    size_t count = list->order.count;
    PwKeyed *order = list->order.items;
    uint32_t(*keys)[4] = pw_realloc(NULL, count, sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        PwRank rank = pw_rank_of(scene, list->all.items[i]->slot);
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

static void append_range(PwDrawList *list, const PwDrawRange *range) {
    size_t first = list->order.count, count = first + range->found.count;
    pw_array_reserve(&list->order, count);
    pw_array_reserve(&list->all, count);
    pw_array_reserve(&list->extents, count);
    for (size_t i = 0; i < range->found.count; i++) {
        list->order.items[first + i] = (PwKeyed){range->keys.items[i], (uint32_t)(first + i)};
        list->all.items[first + i] = &range->found.items[i];
        list->extents.items[first + i] = range->extents.items[i];
    }
    list->order.count = list->all.count = list->extents.count = count;
    pw_add_totals(&list->totals, &range->totals);
}

size_t pw_draw_list_phase_start(const PwDrawList *list, PwPhase phase) {
    size_t place = list->order.count;
    while (place && list->order.items[place - 1].key >> PHASE_SHIFT >= phase) place--;
    return place;
}

void pw_draw_list_gather(PwDrawList *list, const PwScene *scene, const PwDrawDesc *desc, const PwListing *listing) {
    list->slots.count = list->order.count = list->all.count = list->extents.count = 0;
    list->totals = (PwDrawTotals){0};
    const PwSlots *world = listing ? listing->world : NULL;
    for (size_t i = 0; world && i < world->count; i++) pw_array_push(&list->slots, world->items[i]);
    for (PwPartition partition = world ? PW_PARTITION_PINNED : PW_PARTITION_WORLD; partition < PW_PARTITIONS;
         partition++)
        if (partition == PW_PARTITION_SCREEN ? desc->last == PW_PHASE_SCREEN : desc->first < PW_PHASE_SCREEN)
            pw_objects_in(scene, desc->projection, partition, desc->region, &list->slots);
    sort_slots(list);

    size_t objects = list->slots.count, ranges = (objects + RANGE - 1) / RANGE;
    while (list->ranges.count < ranges) pw_array_push(&list->ranges, (PwDrawRange){0});
    Gathering job = {list, scene, desc, listing, ranges == 1};
    pw_parallel_for(objects, RANGE, add_objects, &job);
    job.alone = true;
    bool ranked = true;
    for (size_t i = 0; i < ranges; i++) {
        const PwDrawRange *range = &list->ranges.items[i];
        if (range->lacks_trees) add_objects(&job, i * RANGE, PW_MIN((i + 1) * RANGE, objects));
        ranked &= range->ranked && (!i || pw_compare_ranks(range[-1].last, range->first) < 0);
        append_range(list, range);
    }
    if (ranked)
        pw_sort_keyed(list->order.items, list->order.count);
    else
        sort_by_rank(list, scene);
}
