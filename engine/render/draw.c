// Pieces are drawn a group at a time. Between groups, the depth so far is read back when that is likely to pay, and
// since solid pieces come front to back, it hides much of what follows.
#include "render/draw.h"

#include "base/parallel.h"
#include "geometry/simplify.h"
#include "render/rims.h"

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

// Lists the next pieces that are not hidden, as many as one group takes. Returns where it stopped.
static size_t choose_group(PwDrawer *drawer, size_t place, size_t budget, size_t *left) {
    uint32_t clusters = 0, most_clusters = pw_pool_limit(drawer->pool) - PW_PIECE_CLUSTERS;
    size_t count = drawer->pieces.order.count, triangles = 0, marked = place;
    drawer->entries.count = 0;
    for (; place < count && triangles < budget && drawer->entries.count < PW_MAX_RECORDS && clusters <= most_clusters;
         place++) {
        const PwSpot *spot = spot_at(drawer, place);
        if (place == marked) {
            size_t ahead = PW_MIN(count - place, PW_MAX(budget / 2 / spot->elements, 8));
            pw_parallel_for(ahead, 256, mark_hidden, &(Lookahead){drawer, place});
            marked += ahead;
        }
        *left -= spot->elements;
        if (drawer->hidden.items[place]) continue;
        const PwPiece *piece = drawer->pieces.all.items[drawer->pieces.order.items[place].value];
        __builtin_prefetch(piece);
        pw_array_push(&drawer->entries, (PwEntry){.piece = piece, .spot = spot, .first = clusters});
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
        entry->material =
            pw_coat_apply(drawer->scene, &subject, piece->coat, job->desc->pass, &job->records[i * RECORD_TEXELS]);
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

static bool is_lit_at_vertices(const PwEntry *entry, const PwSighting *sighting, const PwBlock *block) {
    const PwMaterial *material = &entry->material;
    if (!material->raster.encoded || entry->piece->coat.part != PW_PART_FACES || material->texture || material->shader)
        return false;
    // A vertex cannot tell which side of a curved face is seen. Wide blends of vertex colours need linear light.
    if (sighting->fine && (material->raster.culled || !material->lit)) return true;
    return (block->faceted || !material->lit) && (sighting->fine || !entry->piece->geometry->data.colors);
}

static void add_cluster(const Job *job, uint32_t record, const PwSighting *sighting, const PwBlock *block) {
    const PwEntry *entry = &job->drawer->entries.items[record];
    PwPart part = entry->piece->coat.part;
    PwMaterial material = entry->material;
    bool finished = is_lit_at_vertices(entry, sighting, block);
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
    size_t left = totals->elements, triangles_at_read = 0;
    pw_array_reserve(&drawer->hidden, drawer->pieces.order.count);
    bool whole_frame =
        desc->pass == PW_PASS_COLOR && pw_rect_area(desc->region) == pw_rect_area(pw_view_rect(desc->view));
    if (whole_frame && left > WORTH_SIMPLIFYING && drawer->scene->canvas.simplify) start_simplifying(drawer);
    bool software = drawer->device.software,
         occluding = !drawer->plain && desc->first == PW_PHASE_SOLID && desc->pass != PW_PASS_MASK;
    Pace pace = pace_of(drawer, desc->region);
    Job job = {drawer,
               desc,
               {drawer->scene, &drawer->occlusion, !drawer->plain, !drawer->plain && software, drawer->device.snap},
               NULL};
    for (size_t place = 0; place < drawer->pieces.order.count;) {
        place = choose_group(drawer, place, pace.group, &left);
        if (!draw_group(&job, err)) return false;
        if (occluding && batcher->triangles - triangles_at_read >= pace.before_read && left >= pace.left) {
            pw_occlusion_read(&drawer->occlusion, target, totals->covered);
            triangles_at_read = batcher->triangles;
            pace.group += pace.growth;
        }
    }
    pw_add_totals(&drawn->pieces, totals);
    drawn->triangles += batcher->triangles;
    return true;
}
