#include "render/hardware/hardware.h"

#include "geometry/simplify.h"
#include "render/draw.h"
#include "render/hardware/draw_chunks.h"
#include "render/hardware/feed.h"

#include <float.h>

#define MAX_ROUNDING 0.03 // Pixels.

enum { GROUP = 1 << 20, SMALL_REGION_SHARE = 64 };

typedef struct Hardware {
    PwSubmitter submitter;
    PwGpu *gpu;
    PwIndexBuffers buffers;
    PW_ARRAY(PwRetained *) views;

    // For the draw at hand.
    PwRetained *retained;      // NULL if its view cannot use rows.
    PwTransform index_to_view; // From the boxes of the scene's index.
    PwSlots slots;
} Hardware;

static size_t place_of(const Hardware *hardware, PwViewId view) {
    size_t place = 0;
    while (place < hardware->views.count && hardware->views.items[place]->world.rules.id != view) place++;
    return place;
}

static PwRetained *follow_view(Hardware *hardware, const PwProjection *projection) {
    if (!projection->rules.world) return NULL;
    size_t place = place_of(hardware, projection->rules.id);
    if (place == hardware->views.count)
        pw_array_push(&hardware->views,
                      pw_retained_new(hardware->gpu->scene, &hardware->buffers, hardware->gpu->device.max_texels));
    pw_retained_follow(hardware->views.items[place], projection);
    return hardware->views.items[place];
}

static uint64_t follow(PwSubmitter *self, const PwProjection *projection) {
    const PwRetained *retained = follow_view((Hardware *)self, projection);
    return retained ? retained->order : 0;
}

static void forget(PwSubmitter *self, PwViewId view) {
    Hardware *hardware = (Hardware *)self;
    size_t place = place_of(hardware, view);
    if (place == hardware->views.count) return;
    pw_retained_free(hardware->views.items[place]);
    hardware->views.items[place] = hardware->views.items[--hardware->views.count];
}

// The shader subtracts the eye from a position with 47 bits, and then turns the result with 24. That is too coarse for
// a view that magnifies a great deal, or that is very far from the rows' origin. Such a view sees few objects, and
// lists them all, with transforms that are composed in doubles.
static bool is_precise_enough(const PwRetained *retained, const PwProjection *projection) {
    const PwLens *lens = &projection->world;
    bool perspective = pw_lens_is_perspective(lens);
    double turning = 2 * FLT_EPSILON * (perspective ? 1 : projection->farthest);
    double subtracting = 0x1p-45 * pw_length(pw_sub(projection->eye, retained->world.eye)) / projection->unit /
                         (perspective ? projection->nearest : 1);
    return (turning + subtracting) * lens->zoom < MAX_ROUNDING && fabs(log10(projection->unit)) < 12;
}

static void prepare(const void *context, PwDrawable *drawable) {
    const Hardware *hardware = context;
    if (!pw_retained_has(hardware->retained, drawable->slot)) return;
    const PwIndex *index = &hardware->gpu->scene->placements.indexes[PW_PARTITION_WORLD];
    PwBox box = pw_box_of(&index->bvh.boxes[0][index->leaves.items[drawable->slot]]);
    drawable->near_plane =
        pw_reaches_near_plane(drawable->lens, &hardware->index_to_view, box) ? PW_NEAR_PLANE_CUTS : PW_NEAR_PLANE_CLEAR;
}

static bool is_retained(const void *context, PwSlot slot, PwSubpass subpass) {
    return pw_retained_row(((const Hardware *)context)->retained, slot, subpass, 0);
}

static double tolerance_of(const void *context, PwSlot slot, PwSubpass subpass, uint32_t patch, double own) {
    const PwRetained *retained = ((const Hardware *)context)->retained;
    uint32_t row = pw_retained_row(retained, slot, subpass, patch * PW_PATCH_CLUSTERS / PW_SECTION_CLUSTERS);
    return row ? retained->rows.items.items[row].chunk->tolerance : own;
}

static uint32_t row_of(const PwRetained *retained, const PwDrawItem *item) {
    return pw_retained_row(retained, item->slot, item->subpass, item->node * PW_ITEM_CLUSTERS / PW_SECTION_CLUSTERS);
}

static void adapt(const PwSubmitter *self, const PwDrawItem *item, PwTexel *constants, PwPipeline *pipeline) {
    const PwRetained *retained = ((const Hardware *)self)->retained;
    uint32_t row = retained ? row_of(retained, item) : 0;
    if (!row) return;
    const PwTexel *kept = pw_row_constants(&retained->rows, row);
    for (int i = 0; i < 3; i++) {
        constants[i] = kept[i];
        constants[CONSTANTS_LOW].bits[1 + i] = kept[CONSTANTS_LOW].bits[1 + i];
    }
    pipeline->features |= PW_FEATURE_WORLD;
}

// Puts the solids that have rows first, in the order in which a frame draws them: by chunk, then by row, and within a
// row in the order of its clusters, which is the order in which they were found. The other solids keep their order.
static void sort_as_chunks(PwDrawList *list, const PwRetained *retained) {
    size_t count = pw_draw_list_phase_start(list, PW_PHASE_SOLID + 1);
    PwKeyed *order = list->order.items;
    for (; count && order->key == PW_SHADED_CLOUD_KEY; count--) order++; // A frame draws these even before the chunks.
    enum { AS_FOUND, BY_ROW, BY_CHUNK };
    for (int by = AS_FOUND; by <= BY_CHUNK; by++) { // Stable sorts, by the least significant key first.
        for (size_t i = 0; i < count; i++) {
            uint32_t number = row_of(retained, list->all.items[order[i].value]);
            const PwRow *row = number ? &retained->rows.items.items[number] : NULL;
            if (!row)
                order[i].key = PW_MAX_OBJECTS;
            else
                order[i].key = by == BY_CHUNK ? row->chunk->place : by == BY_ROW ? row->place : order[i].value;
        }
        pw_sort_keyed(order, count);
    }
}

static bool begin(PwSubmitter *self, PwDrawJob *job, PwError *err) {
    Hardware *hardware = (Hardware *)self;
    PwGpu *gpu = job->gpu;
    const PwDrawDesc *desc = job->desc;
    const PwProjection *projection = desc->projection;
    PwRetained *retained = desc->first == PW_PHASE_SOLID ? follow_view(hardware, projection) : NULL;
    if (retained && !(retained->count && is_precise_enough(retained, projection))) retained = NULL;
    hardware->retained = retained;
    job->group = GROUP;
    if (!retained) {
        pw_draw_list_gather(&gpu->list, gpu->scene, desc, NULL);
        return true;
    }

    const PwIndex *index = &gpu->scene->placements.indexes[PW_PARTITION_WORLD];
    hardware->index_to_view = pw_view_space_from(projection, false, index->origin);
    gpu->batcher.origin = retained->world.eye;
    PwListing listing = {.context = hardware, .prepare = prepare, .tolerance = tolerance_of};
    if (desc->pass != PW_PASS_COLOR || desc->filter.accepts || gpu->plain ||
        pw_rect_area(desc->region) < pw_rect_area(pw_projection_rect(projection)) / SMALL_REGION_SHARE) {
        pw_draw_list_gather(&gpu->list, gpu->scene, desc, &listing);
        sort_as_chunks(&gpu->list, retained);
        return true;
    }
    PwSlots *slots = &hardware->slots;
    slots->count = 0;
    bool clouds_only = desc->shaded_clouds == PW_CLOUDS_ONLY; // None of those has a row.
    if (!clouds_only && !pw_draw_chunks(retained, job, slots, err)) return false;
    pw_indexed_objects_in(&retained->listed, projection, desc->region, false, slots);
    // A closed mesh is kept without its back faces, which show where the near plane cuts it open.
    size_t kept = slots->count;
    pw_indexed_objects_in(index, projection, desc->region, true, slots);
    for (size_t i = kept; i < slots->count; i++)
        if (pw_retained_has(retained, slots->items[i])) slots->items[kept++] = slots->items[i];
    slots->count = kept;
    listing.world = slots;
    listing.is_drawn = is_retained;
    pw_draw_list_gather(&gpu->list, gpu->scene, desc, &listing);
    return true;
}

static void destroy(PwSubmitter *self) {
    Hardware *hardware = (Hardware *)self;
    for (size_t i = 0; i < hardware->views.count; i++) pw_retained_free(hardware->views.items[i]);
    pw_array_free(&hardware->views);
    pw_array_free(&hardware->slots);
    pw_index_buffers_free(&hardware->buffers);
    free(hardware);
}

PwSubmitter *pw_hardware_submitter_new(PwGpu *gpu) {
    Hardware *hardware = pw_alloc(1, sizeof *hardware);
    hardware->submitter = (PwSubmitter){
        .free = destroy, .follow = follow, .forget = forget, .begin = begin, .adapt = adapt, .feed = pw_feed_instances};
    hardware->gpu = gpu;
    hardware->buffers.cache = gpu->cache;
    return &hardware->submitter;
}
