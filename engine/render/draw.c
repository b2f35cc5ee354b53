// Draws the sorted list of draw items a group at a time. For each group it drops the items that are occluded, culls the
// clusters of the rest on all threads, makes sure that their meshlets are in the cache, and hands packets to the
// batcher. The submitter gathers the list, and has a say between groups.
#include "render/draw.h"

#include "platform/os/jobs.h"
#include "render/fins.h"
#include "render/hardware/hardware.h"
#include "render/lod.h"
#include "render/software/software.h"

#include <assert.h>

bool pw_gpu_init(PwGpu *gpu, const PwScene *scene, PwGlLoader loader, PwError *err) {
    if (!pw_device_open(&gpu->device, loader, err)) return false;
    gpu->scene = scene;
    gpu->cache = pw_meshlet_cache_new(&gpu->device);
    pw_cloud_drawer_init(&gpu->clouds, &gpu->device);
    gpu->submitter = gpu->device.software ? pw_software_submitter_new() : pw_hardware_submitter_new(gpu);
    pw_batcher_init(&gpu->batcher, &gpu->device, gpu->submitter->feed);
    return true;
}

void pw_gpu_free(PwGpu *gpu) {
    gpu->submitter->free(gpu->submitter);
    pw_batcher_free(&gpu->batcher);
    pw_cloud_drawer_free(&gpu->clouds);
    pw_meshlet_cache_free(gpu->cache);
    pw_draw_list_free(&gpu->list);
    pw_occlusion_free(&gpu->occlusion);
    pw_peeler_free(&gpu->peeler);
    pw_array_free(&gpu->hidden);
    pw_array_free(&gpu->queue);
    pw_array_free(&gpu->visible_clusters);
    pw_array_free(&gpu->requests);
    pw_array_free(&gpu->clustering);
    pw_device_close(&gpu->device);
}

static const PwItemExtent *extent_at(const PwGpu *gpu, size_t place) {
    return &gpu->list.extents.items[gpu->list.order.items[place].value];
}

typedef struct Lookahead {
    PwGpu *gpu;
    size_t first;
} Lookahead;

static void mark_hidden(void *context, size_t begin, size_t end) {
    const Lookahead *job = context;
    PwGpu *gpu = job->gpu;
    for (size_t place = job->first + begin; place < job->first + end; place++) {
        if (place + 16 < job->first + end) __builtin_prefetch(extent_at(gpu, place + 16));
        if (place + 6 < job->first + end)
            pw_occlusion_prefetch(&gpu->occlusion, pw_extent_pixels(extent_at(gpu, place + 6)));
        const PwItemExtent *extent = extent_at(gpu, place);
        gpu->hidden.items[place] = pw_occlusion_hides(&gpu->occlusion, pw_extent_pixels(extent), extent->depth);
    }
}

// Lists the next draw items before `count` that are not hidden, as many as one group takes. Returns where it stopped.
static size_t choose_group(PwDrawJob *job, size_t place, size_t count) {
    PwGpu *gpu = job->gpu;
    uint32_t clusters = 0, most_clusters = pw_meshlet_cache_limit(gpu->cache) - PW_ITEM_CLUSTERS;
    size_t budget = job->group, triangles = 0, marked = place;
    gpu->queue.count = 0;
    for (; place < count && triangles < budget && gpu->queue.count < PW_MAX_QUEUED && clusters <= most_clusters;
         place++) {
        const PwItemExtent *extent = extent_at(gpu, place);
        if (place == marked) {
            size_t ahead = PW_MIN(count - place, PW_MAX(budget / 2 / extent->elements, 8));
            pw_parallel_for(ahead, 256, mark_hidden, &(Lookahead){gpu, place});
            marked += ahead;
        }
        if (!job->peel) job->left -= extent->elements;
        if (gpu->hidden.items[place]) continue;
        const PwDrawItem *item = gpu->list.all.items[gpu->list.order.items[place].value];
        if (job->peel && !pw_peel_draws(job->peel, gpu->scene, item, pw_extent_pixels(extent))) continue;
        __builtin_prefetch(item);
        pw_array_push(&gpu->queue,
                      (PwQueuedItem){.item = item, .extent = extent, .first = clusters, .place = (uint32_t)place});
        clusters += extent->clusters;
        triangles += extent->elements;
    }
    pw_array_reserve(&gpu->visible_clusters, clusters);
    return place;
}

// Small meshes get their clusters only when they first show.
static void ensure_clusters(PwGpu *gpu) {
    for (const PwQueuedItem *queued = gpu->queue.items; queued < gpu->queue.items + gpu->queue.count; queued++)
        if (queued->item->subpass.kind != PW_SUBPASS_LABEL && !queued->item->is_cloud)
            pw_clustering_add(&gpu->clustering, queued->item->geometry, pw_element_kind_of(queued->item->subpass.kind));
    pw_clustering_run(&gpu->clustering);
}

static void cull_queue(void *context, size_t begin, size_t end) {
    const PwDrawJob *job = context;
    const PwGpu *gpu = job->gpu;
    PwCorners corners;
    corners.triangles = NULL;
    for (size_t i = begin; i < end; i++) {
        if (i + 6 < end) __builtin_prefetch(gpu->queue.items[i + 6].item);
        if (i + 3 < end) {
            pw_scene_prefetch(gpu->scene, gpu->queue.items[i + 3].item->slot);
            pw_occlusion_prefetch(&gpu->occlusion, pw_extent_pixels(gpu->queue.items[i + 3].extent));
        }
        PwQueuedItem *queued = &gpu->queue.items[i];
        const PwDrawItem *item = queued->item;
        PwDrawable drawable;
        pw_drawable_init(&drawable, gpu->scene, job->desc->projection, item->slot);
        bool clustered = item->subpass.kind != PW_SUBPASS_LABEL && !item->is_cloud;
        if (clustered)
            queued->count = pw_cull_item(&job->culling, &drawable, item, queued->extent, &corners,
                                         &gpu->visible_clusters.items[queued->first]);
        if (clustered && !queued->count) continue;
        PwTexel *constants = &job->constants[i * CONSTANTS_TEXELS];
        queued->pipeline = pw_subpass_apply(gpu->scene, &drawable, item->subpass, gpu->batcher.pass, constants);
        if (gpu->submitter->adapt) gpu->submitter->adapt(gpu->submitter, item, constants, &queued->pipeline);
        if (job->peel) pw_peel_apply(job->peel, &drawable, item->subpass, queued->place, constants, &queued->pipeline);
        queued->crease_angle = drawable.props->crease_angle;
    }
}

static bool require_meshlets(PwGpu *gpu, PwError *err) {
    gpu->requests.count = 0;
    for (PwQueuedItem *queued = gpu->queue.items; queued < gpu->queue.items + gpu->queue.count; queued++) {
        queued->streamed = gpu->submitter->can_stream && gpu->submitter->can_stream(gpu, queued);
        for (uint32_t i = 0; !queued->streamed && i < queued->count; i++)
            pw_array_push(&gpu->requests, (PwMeshletRequest){queued->item->geometry,
                                                             gpu->visible_clusters.items[queued->first + i].cluster,
                                                             queued->crease_angle,
                                                             pw_element_kind_of(queued->item->subpass.kind), NULL});
    }
    return pw_meshlet_cache_require(gpu->cache, gpu->requests.items, gpu->requests.count, NULL, err);
}

static void add_fins(const PwDrawJob *job, const PwQueuedItem *queued, uint32_t cluster, PwPacket base) {
    PwDrawable drawable = pw_drawable(job->gpu->scene, job->desc->projection, queued->item->slot);
    PwPacket fins[PW_MAX_CLUSTER_FINS];
    for (uint32_t i = 0, count = pw_fins_of(&drawable, queued->item->subpass, cluster, job->gpu->plain, fins);
         i < count; i++)
        pw_batcher_add(&job->gpu->batcher,
                       (PwPacket){{fins[i].words[0] | base.words[0], fins[i].words[1] | base.words[1]}}, UINT64_MAX);
}

// Where a face has one normal and one colour, lighting its corners gives the same pixels for less work.
static bool is_lit_at_vertices(const PwQueuedItem *queued, const PwMeshlet *meshlet) {
    const PwPipeline *pipeline = &queued->pipeline;
    if (!pipeline->raster.encoded || queued->item->subpass.kind != PW_SUBPASS_FACES || pipeline->texture ||
        pipeline->shader)
        return false;
    return (meshlet->faceted || !pipeline->lit) && !queued->item->geometry->data.colors && pw_normal_tells_side(queued);
}

static void add_cluster(const PwDrawJob *job, uint32_t number, const PwVisibleCluster *visible,
                        const PwMeshlet *meshlet) {
    const PwQueuedItem *queued = &job->gpu->queue.items[number];
    PwSubpassKind kind = queued->item->subpass.kind;
    PwPipeline pipeline = queued->pipeline;
    if (queued->item->subpass.texels == PW_TEXELS_CLEAR && !meshlet->painted &&
        !(pipeline.features & PW_FEATURE_TEXTURE))
        return; // It is opaque all over.
    bool lit_at_vertices =
        job->gpu->submitter->lights_vertices && !job->gpu->plain && is_lit_at_vertices(queued, meshlet);
    if (lit_at_vertices) pipeline.features &= ~PW_FEATURE_SHADING;
    if (meshlet->painted) pipeline.features |= PW_FEATURE_PAINT;
    pw_batcher_use(&job->gpu->batcher, &pipeline);
    if (kind == PW_SUBPASS_FINS) {
        add_fins(job, queued, visible->cluster, pw_packet(0, meshlet->address, number, 0, 0));
        return;
    }
    uint32_t count = 64 - (uint32_t)__builtin_clzll(visible->triangles),
             address = meshlet->address | (lit_at_vertices ? 1U << PACKET_ADDRESS_BITS : 0);
    pw_batcher_add(&job->gpu->batcher,
                   pw_packet(kind == PW_SUBPASS_FACES ? PACKET_FACES : PACKET_STROKES, address, number, 0, count),
                   visible->triangles);
}

static bool draw_cloud(const PwDrawJob *job, uint32_t number, PwError *err) {
    PwGpu *gpu = job->gpu;
    const PwQueuedItem *queued = &gpu->queue.items[number];
    PwDrawable drawable = pw_drawable(gpu->scene, job->desc->projection, queued->item->slot);
    PwCloudDrawDesc desc = {.drawable = &drawable,
                            .subpass = queued->item->subpass,
                            .pipeline = &queued->pipeline,
                            .constants = &job->constants[(size_t)number * CONSTANTS_TEXELS],
                            .region = pw_extent_pixels(queued->extent),
                            .haste = job->desc->simplify  ? PW_HASTE_MOVING
                                     : job->desc->hurried ? PW_HASTE_CHANGED
                                                          : PW_HASTE_NONE,
                            .plain = gpu->plain};
    return pw_batcher_flush(&gpu->batcher, err) &&
           pw_draw_cloud(&gpu->clouds, &gpu->batcher, &desc, &job->drawn->totals.simplified, err);
}

// How many items, from a streamed one on, are of the same subpass of the same object or have nothing to draw.
static uint32_t streamed_run(const PwGpu *gpu, uint32_t first) {
    const PwQueuedItem *queue = gpu->queue.items;
    uint32_t end = first + 1;
    while (end < gpu->queue.count && (queue[end].streamed || !queue[end].count) &&
           queue[end].item->slot == queue[first].item->slot && queue[end].item->subpass.kind == PW_SUBPASS_FACES &&
           queue[end].item->subpass.side == queue[first].item->subpass.side)
        end++;
    return end - first;
}

static bool batch_queue(const PwDrawJob *job, PwError *err) {
    PwGpu *gpu = job->gpu;
    const PwMeshletRequest *request = gpu->requests.items;
    for (uint32_t number = 0; number < gpu->queue.count; number++) {
        const PwQueuedItem *queued = &gpu->queue.items[number];
        if (queued->streamed) {
            uint32_t count = streamed_run(gpu, number);
            if (!gpu->submitter->stream(job, number, count, err)) return false;
            number += count - 1;
            continue;
        }
        for (uint32_t i = 0; i < queued->count; i++)
            add_cluster(job, number, &gpu->visible_clusters.items[queued->first + i], request++->meshlet);
        if (queued->item->is_cloud && !draw_cloud(job, number, err)) return false;
        if (queued->item->subpass.kind != PW_SUBPASS_LABEL) continue;
        PwDrawable drawable = pw_drawable(gpu->scene, job->desc->projection, queued->item->slot);
        if (!pw_batcher_add_label(&gpu->batcher, &queued->pipeline, &drawable, queued->item->subpass, number, err))
            return false;
    }
    return true;
}

static bool draw_group(PwDrawJob *job, PwError *err) {
    PwGpu *gpu = job->gpu;
    size_t count = gpu->queue.count;
    if (!count) return true;
    ensure_clusters(gpu);
    job->constants = pw_batcher_constants(&gpu->batcher, count);
    // A small group is not worth waking a thread for.
    size_t clusters = gpu->queue.items[count - 1].first + 1, shares = PW_CLAMP(clusters / 128, 1, 32);
    pw_parallel_for(count, (count + shares - 1) / shares, cull_queue, job);
    return require_meshlets(gpu, err) && batch_queue(job, err) && pw_batcher_flush(&gpu->batcher, err);
}

static bool draw_range(PwDrawJob *job, size_t place, size_t end, PwError *err) {
    PwGpu *gpu = job->gpu;
    while (place < end) {
        place = choose_group(job, place, end);
        if (!draw_group(job, err)) return false;
        if (gpu->submitter->after_group) gpu->submitter->after_group(gpu->submitter, job);
    }
    return true;
}

static bool walk_sorted_phase(void *context, const PwPeelWalk *walk, PwError *err) {
    PwDrawJob job = *(const PwDrawJob *)context;
    PwGpu *gpu = job.gpu;
    job.peel = walk;
    gpu->batcher.pass = walk->pass;
    bool drawn = draw_range(&job, pw_draw_list_phase_start(&gpu->list, PW_PHASE_SORTED),
                            pw_draw_list_phase_start(&gpu->list, PW_PHASE_LAST), err);
    gpu->batcher.pass = job.desc->pass;
    return drawn;
}

static bool draw_with_peeling(PwDrawJob *job, PwError *err) {
    const PwDrawList *list = &job->gpu->list;
    PwPeelDesc peel = {
        .draw = job->desc, .target = job->target, .totals = &list->totals, .walk = walk_sorted_phase, .context = job};
    if (!draw_range(job, 0, pw_draw_list_phase_start(list, PW_PHASE_SORTED), err) || !pw_peel(job->gpu, &peel, err))
        return false;
    return draw_range(job, pw_draw_list_phase_start(list, PW_PHASE_LAST), list->order.count, err);
}

static void start_simplifying(const PwGpu *gpu) {
    for (size_t i = 0; i < gpu->list.all.count; i++) {
        const PwDrawItem *item = gpu->list.all.items[i];
        if (gpu->list.extents.items[i].clusters == 1) continue; // Too small, and its draw item need not be fetched.
        const PwProps *props = &pw_scene_object(gpu->scene, item->slot)->props;
        if (!item->may_simplify || item->geometry != props->mesh->geometry) continue;
        PwLodRequest request = pw_lod_request(props, &pw_scene_placement(gpu->scene, item->slot)->inherited,
                                              pw_element_kind_of(item->subpass.kind));
        pw_simplify_start(item->geometry, &request);
    }
}

bool pw_draw(PwGpu *gpu, const PwTarget *target, const PwDrawDesc *desc, PwDrawn *drawn, PwError *err) {
    assert(target->color.width == desc->projection->width && target->color.height == desc->projection->height);
    PwBatcher *batcher = &gpu->batcher;
    batcher->scene = gpu->scene;
    batcher->projection = desc->projection;
    batcher->pass = desc->pass;
    batcher->viewport_margin = target->margin;
    batcher->triangles = 0;
    pw_occlusion_reset(&gpu->occlusion);
    pw_cloud_pages_begin(gpu->clouds.pages);
    PwDrawJob job = {
        .gpu = gpu,
        .desc = desc,
        .target = target,
        .drawn = drawn,
        .culling = {
            .scene = gpu->scene, .occlusion = &gpu->occlusion, .by_cluster = !gpu->plain, .snap = gpu->device.snap}};
    if (!gpu->submitter->begin(gpu->submitter, &job, err)) return false;

    const PwDrawTotals *totals = &gpu->list.totals;
    pw_array_reserve(&gpu->hidden, gpu->list.order.count);
    if (pw_is_worth_simplifying(desc, totals->elements)) start_simplifying(gpu);
    job.left = totals->elements;
    bool peeling = pw_peel_is_needed(gpu, desc, totals);
    if (!(peeling ? draw_with_peeling(&job, err) : draw_range(&job, 0, gpu->list.order.count, err))) return false;
    pw_add_totals(&drawn->totals, totals);
    drawn->triangles += batcher->triangles;
    return true;
}
