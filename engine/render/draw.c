// Pieces are drawn a group at a time. Between groups, the depth so far is read back when that is likely to pay, and
// since solid pieces come front to back, it hides much of what follows.
#include "render/draw.h"

#include "base/parallel.h"
#include "geometry/simplify.h"
#include "render/effects.h"
#include "render/rims.h"
#include "render/transparency.h"

typedef struct Pace {
    size_t group;       // Triangles in one, before culling.
    size_t before_read; // Triangles drawn since the last read.
    size_t left;        // Triangles still to come, before culling.
    size_t growth;      // Of a group, after each read.
} Pace;

// A GPU draws a million triangles in the time it takes to wait for it once. A few pixels are covered by the first
// things drawn, and what lies behind those may never have been seen, and be costly to prepare.
static Pace pace_of(const PwDrawer *drawer, PwRect region) {
    if (!drawer->device.software) return (Pace){1 << 20, 1 << 20, 1 << 22, 0};
    bool deep_and_narrow = pw_rect_area(region) <= 128 * 128 && drawer->pieces.order.count >= 12;
    return deep_and_narrow ? (Pace){3000, 1, 3000, 3000} : (Pace){98304, 9000, 16000, 0};
}

enum { WORTH_SIMPLIFYING = 200000 }; // Triangles in view.

typedef struct Job {
    PwDrawer *drawer;
    const PwDrawDesc *desc;
    PwCulling culling;
    PwTexel *records;
    const PwTarget *target;
    Pace pace;
    bool occluding;
    size_t left, triangles_at_read; // For the pace.
    PwPeelStep peel;
} Job;

void pw_drawer_init(PwDrawer *drawer, const PwScene *scene) {
    drawer->scene = scene;
    drawer->pool = pw_pool_new(&drawer->device);
    pw_batcher_init(&drawer->batcher, &drawer->device);
}

void pw_drawer_free(PwDrawer *drawer) {
    pw_batcher_free(&drawer->batcher);
    pw_pool_free(drawer->pool);
    pw_ties_free(&drawer->ties);
    pw_pieces_free(&drawer->pieces);
    pw_occlusion_free(&drawer->occlusion);
    pw_target_free(&drawer->nearest);
    pw_array_free(&drawer->hidden);
    pw_array_free(&drawer->entries);
    pw_array_free(&drawer->sightings);
    pw_array_free(&drawer->requests);
    pw_array_free(&drawer->unclustered);
}

static const PwSpot *spot_at(const PwDrawer *drawer, size_t place) {
    return &drawer->pieces.spots.items[drawer->pieces.order.items[place].value];
}

typedef struct Lookahead {
    PwDrawer *drawer;
    size_t first;
} Lookahead;

static void mark_hidden(void *context, size_t begin, size_t end) {
    const Lookahead *job = context;
    PwDrawer *drawer = job->drawer;
    for (size_t place = job->first + begin; place < job->first + end; place++) {
        if (place + 16 < job->first + end) __builtin_prefetch(spot_at(drawer, place + 16));
        if (place + 6 < job->first + end)
            pw_occlusion_prefetch(&drawer->occlusion, pw_spot_pixels(spot_at(drawer, place + 6)));
        const PwSpot *spot = spot_at(drawer, place);
        drawer->hidden.items[place] = pw_occlusion_hides(&drawer->occlusion, pw_spot_pixels(spot), spot->depth);
    }
}

static bool is_in_step(const Job *job, const PwPiece *piece, const PwSpot *spot) {
    const PwDrawer *drawer = job->drawer;
    if (job->peel == PW_PEEL_FIND &&
        pw_rect_is_empty(pw_rect_intersect(pw_spot_pixels(spot), drawer->pieces.totals.peeled)))
        return false;
    return pw_peel_step_draws(job->peel,
                              pw_blend_role(&pw_scene_placement(drawer->scene, piece->slot)->is, piece->coat));
}

// Lists the next pieces before `count` that are not hidden, as many as one group takes. Returns where it stopped.
static size_t choose_group(Job *job, size_t place, size_t count) {
    PwDrawer *drawer = job->drawer;
    uint32_t clusters = 0, most_clusters = pw_pool_limit(drawer->pool) - PW_PIECE_CLUSTERS;
    size_t budget = job->pace.group, triangles = 0, marked = place;
    drawer->entries.count = 0;
    for (; place < count && triangles < budget && drawer->entries.count < PW_MAX_RECORDS && clusters <= most_clusters;
         place++) {
        const PwSpot *spot = spot_at(drawer, place);
        if (place == marked) {
            size_t ahead = PW_MIN(count - place, PW_MAX(budget / 2 / spot->elements, 8));
            pw_parallel_for(ahead, 256, mark_hidden, &(Lookahead){drawer, place});
            marked += ahead;
        }
        if (job->peel <= PW_PEEL_FIND) job->left -= spot->elements;
        if (drawer->hidden.items[place]) continue;
        const PwPiece *piece = drawer->pieces.all.items[drawer->pieces.order.items[place].value];
        if (job->peel && !is_in_step(job, piece, spot)) continue;
        __builtin_prefetch(piece);
        pw_array_push(&drawer->entries,
                      (PwEntry){.piece = piece, .spot = spot, .first = clusters, .place = (uint32_t)place});
        clusters += spot->clusters;
        triangles += spot->elements;
    }
    pw_array_reserve(&drawer->sightings, clusters);
    return place;
}

static void build_clusters(void *context, size_t begin, size_t end) {
    const PwDrawer *drawer = context;
    for (size_t i = begin; i < end; i++) {
        const PwPiece *piece = drawer->unclustered.items[i];
        piece->geometry->claimed = false;
        pw_clusters_of(piece->geometry, pw_part_kind(piece->coat.part));
    }
}

// Small meshes get their clusters only when they first show.
static void ensure_clusters(PwDrawer *drawer) {
    do {
        drawer->unclustered.count = 0;
        for (size_t i = 0; i < drawer->entries.count; i++) {
            const PwPiece *piece = drawer->entries.items[i].piece;
            if (piece->coat.part == PW_PART_LABEL || piece->geometry->clusters[pw_part_kind(piece->coat.part)] ||
                piece->geometry->claimed)
                continue;
            piece->geometry->claimed = true;
            pw_array_push(&drawer->unclustered, piece);
        }
        pw_parallel_for(drawer->unclustered.count, 4, build_clusters, drawer);
    } while (drawer->unclustered.count);
}

static void cull_entries(void *context, size_t begin, size_t end) {
    const Job *job = context;
    const PwDrawer *drawer = job->drawer;
    PwCorners corners;
    corners.triangles = NULL;
    for (size_t i = begin; i < end; i++) {
        if (i + 6 < end) __builtin_prefetch(drawer->entries.items[i + 6].piece);
        if (i + 3 < end) {
            pw_scene_prefetch(drawer->scene, drawer->entries.items[i + 3].piece->slot);
            pw_occlusion_prefetch(&drawer->occlusion, pw_spot_pixels(drawer->entries.items[i + 3].spot));
        }
        PwEntry *entry = &drawer->entries.items[i];
        const PwPiece *piece = entry->piece;
        PwSubject subject;
        pw_subject_init(&subject, drawer->scene, job->desc->view, piece->slot);
        bool label = piece->coat.part == PW_PART_LABEL;
        if (!label)
            entry->count = pw_cull_piece(&job->culling, &subject, piece, entry->spot, &corners,
                                         &drawer->sightings.items[entry->first]);
        if (!label && !entry->count) continue;
        PwTexel *record = &job->records[i * RECORD_TEXELS];
        entry->material = pw_coat_apply(drawer->scene, &subject, piece->coat, drawer->batcher.pass, record);
        if (job->peel) pw_peel_apply(job->peel, &subject, piece->coat, entry->place, record, &entry->material);
        entry->crease_angle = subject.props->crease_angle;
    }
}

static bool require_blocks(PwDrawer *drawer, PwError *err) {
    drawer->requests.count = 0;
    for (const PwEntry *entry = drawer->entries.items; entry < drawer->entries.items + drawer->entries.count; entry++)
        for (uint32_t i = 0; i < entry->count; i++)
            pw_array_push(&drawer->requests,
                          (PwBlockRequest){entry->piece->geometry, drawer->sightings.items[entry->first + i].cluster,
                                           entry->crease_angle, pw_part_kind(entry->piece->coat.part), NULL});
    return pw_pool_require(drawer->pool, drawer->requests.items, drawer->requests.count, err);
}

static void add_rims(const Job *job, const PwEntry *entry, uint32_t cluster, PwRun base) {
    PwSubject subject = pw_subject(job->drawer->scene, job->desc->view, entry->piece->slot);
    PwRun rims[PW_MAX_CLUSTER_RIMS];
    for (uint32_t i = 0, count = pw_rims_of(&subject, entry->piece->coat, cluster, job->drawer->plain, rims); i < count;
         i++)
        pw_batcher_add(&job->drawer->batcher,
                       (PwRun){{rims[i].words[0] | base.words[0], rims[i].words[1] | base.words[1]}}, UINT64_MAX);
}

// Where a face has one normal and one colour, lighting its corners gives the same pixels for less work.
static bool is_lit_at_vertices(const PwEntry *entry, const PwBlock *block) {
    const PwMaterial *material = &entry->material;
    if (!material->raster.encoded || entry->piece->coat.part != PW_PART_FACES || material->texture || material->shader)
        return false;
    return (block->faceted || !material->lit) && !entry->piece->geometry->data.colors;
}

static void add_cluster(const Job *job, uint32_t record, const PwSighting *sighting, const PwBlock *block) {
    const PwEntry *entry = &job->drawer->entries.items[record];
    PwPart part = entry->piece->coat.part;
    PwMaterial material = entry->material;
    if (entry->piece->coat.texels == PW_TEXELS_CLEAR && !block->painted && !(material.features & PW_FEATURE_TEXTURE))
        return; // It is opaque all over.
    bool finished = !job->drawer->plain && is_lit_at_vertices(entry, block);
    if (finished) material.features &= ~PW_FEATURE_SHADING;
    if (block->painted) material.features |= PW_FEATURE_PAINT;
    pw_batcher_use(&job->drawer->batcher, &material);
    if (part == PW_PART_RIMS) {
        add_rims(job, entry, sighting->cluster, pw_run(0, block->address, record, 0, 0));
        return;
    }
    uint32_t count = 64 - (uint32_t)__builtin_clzll(sighting->triangles),
             address = block->address | (uint32_t)finished << RUN_ADDRESS_BITS;
    pw_batcher_add(&job->drawer->batcher,
                   pw_run(part == PW_PART_FACES ? KIND_FACE : KIND_STROKE, address, record, 0, count),
                   sighting->triangles);
}

static bool add_entries(const Job *job, PwError *err) {
    PwDrawer *drawer = job->drawer;
    const PwBlockRequest *request = drawer->requests.items;
    for (uint32_t record = 0; record < drawer->entries.count; record++) {
        const PwEntry *entry = &drawer->entries.items[record];
        for (uint32_t i = 0; i < entry->count; i++)
            add_cluster(job, record, &drawer->sightings.items[entry->first + i], request++->block);
        if (entry->piece->coat.part != PW_PART_LABEL) continue;
        PwSubject subject = pw_subject(drawer->scene, job->desc->view, entry->piece->slot);
        if (!pw_batcher_add_label(&drawer->batcher, &entry->material, &subject, entry->piece->coat, record, err))
            return false;
    }
    return true;
}

static bool draw_group(Job *job, PwError *err) {
    PwDrawer *drawer = job->drawer;
    size_t count = drawer->entries.count;
    if (!count) return true;
    ensure_clusters(drawer);
    job->records = pw_batcher_records(&drawer->batcher, count);
    // A small group is not worth waking a thread for.
    size_t clusters = drawer->entries.items[count - 1].first + 1, shares = PW_CLAMP(clusters / 128, 1, 32);
    pw_parallel_for(count, (count + shares - 1) / shares, cull_entries, job);
    return require_blocks(drawer, err) && add_entries(job, err) && pw_batcher_flush(&drawer->batcher, err);
}

static bool draw_range(Job *job, size_t place, size_t end, PwError *err) {
    PwDrawer *drawer = job->drawer;
    while (place < end) {
        place = choose_group(job, place, end);
        if (!draw_group(job, err)) return false;
        if (job->occluding && !job->peel &&
            drawer->batcher.triangles - job->triangles_at_read >= job->pace.before_read &&
            job->left >= job->pace.left) {
            pw_occlusion_read(&drawer->occlusion, job->target, drawer->pieces.totals.covered);
            job->triangles_at_read = drawer->batcher.triangles;
            job->pace.group += job->pace.growth;
        }
    }
    return true;
}

static bool find_nearest_layer(Job *job, size_t begin, size_t end, PwError *err) {
    PwDrawer *drawer = job->drawer;
    PwTargetDesc desc = {PW_FORMAT_IDS, job->target->color.width, job->target->color.height, true, NULL};
    if (drawer->nearest.color.width != desc.width || drawer->nearest.color.height != desc.height)
        pw_target_free(&drawer->nearest);
    if (!pw_target_ensure(&drawer->nearest, &desc, err) ||
        !pw_clear_at_least(drawer, &drawer->nearest, job->desc->region, 0, err))
        return false;
    job->peel = PW_PEEL_FIND;
    drawer->batcher.pass = PW_PASS_PEEL;
    bool drawn = draw_range(job, begin, end, err);
    drawer->batcher.pass = PW_PASS_COLOR;
    pw_target_begin(job->target, job->desc->region);
    pw_texture_bind(&drawer->nearest.color, PW_UNIT_NEAREST);
    return drawn;
}

static bool draw_with_peeling(Job *job, PwError *err) {
    const PwPieces *pieces = &job->drawer->pieces;
    size_t begin = pw_pieces_phase_start(pieces, PW_PHASE_SORTED), end = pw_pieces_phase_start(pieces, PW_PHASE_LAST);
    if (!draw_range(job, 0, begin, err) || !find_nearest_layer(job, begin, end, err)) return false;
    for (job->peel = PW_PEEL_BEHIND; job->peel <= PW_PEEL_MARKS; job->peel++)
        if (!draw_range(job, begin, end, err)) return false;
    job->peel = PW_PEEL_OFF;
    return draw_range(job, end, pieces->order.count, err);
}

static void start_simplifying(const PwDrawer *drawer) {
    const PwGeometry *last = NULL;
    for (size_t i = 0; i < drawer->pieces.all.count; i++) {
        const PwPiece *piece = drawer->pieces.all.items[i];
        if (drawer->pieces.spots.items[i].clusters == 1) continue; // Too small, and its piece need not be fetched.
        if (!piece->may_simplify || piece->stands_in || piece->geometry == last) continue;
        pw_simplify_start(piece->geometry, pw_scene_object(drawer->scene, piece->slot)->props.crease_angle);
        last = piece->geometry;
    }
}

bool pw_draw(PwDrawer *drawer, const PwTarget *target, const PwDrawDesc *desc, PwDrawn *drawn, PwError *err) {
    PwBatcher *batcher = &drawer->batcher;
    batcher->scene = drawer->scene;
    batcher->view = desc->view;
    batcher->pass = desc->pass;
    batcher->triangles = 0;
    pw_pieces_gather(&drawer->pieces, drawer->scene, &drawer->ties, desc);
    pw_occlusion_reset(&drawer->occlusion);

    const PwPieceTotals *totals = &drawer->pieces.totals;
    pw_array_reserve(&drawer->hidden, drawer->pieces.order.count);
    bool whole_frame =
        desc->pass == PW_PASS_COLOR && pw_rect_area(desc->region) == pw_rect_area(pw_view_rect(desc->view));
    if (whole_frame && totals->elements > WORTH_SIMPLIFYING && drawer->scene->canvas.simplify)
        start_simplifying(drawer);
    Job job = {.drawer = drawer,
               .desc = desc,
               .culling = {.scene = drawer->scene,
                           .occlusion = &drawer->occlusion,
                           .by_cluster = !drawer->plain,
                           .by_triangle = !drawer->plain && drawer->device.software,
                           .snap = drawer->device.snap},
               .target = target,
               .pace = pace_of(drawer, desc->region),
               .occluding = !drawer->plain && desc->first == PW_PHASE_SOLID && desc->pass != PW_PASS_MASK,
               .left = totals->elements};
    bool peeling =
        desc->pass == PW_PASS_COLOR && !pw_rect_is_empty(totals->peeled) && (totals->interleaved || drawer->plain);
    if (!(peeling ? draw_with_peeling(&job, err) : draw_range(&job, 0, drawer->pieces.order.count, err))) return false;
    pw_add_totals(&drawn->pieces, totals);
    drawn->triangles += batcher->triangles;
    return true;
}
