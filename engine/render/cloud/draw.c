#include "render/cloud/draw.h"

#include "gpu/program.h"
#include "render/bind.h"
#include "render/cloud/filter.h"

// A software driver shades vertices on the calling thread, and starts on pixels, on the others, only at a flush.
// It holds megabytes for each flush until those are done, so every few flushes wait for it.
enum { STREAMED_TO_SOFTWARE = 8192, FLUSHES_AHEAD = 4, STREAMED_TO_HARDWARE = 1 << 17 };

typedef struct Drawing {
    PwCloudDrawer *drawer;
    PwBatcher *batcher;
    PwGeometry *geometry;
    bool sprites;
    const PwPointBuffer *page; // That the waiting runs lie in.
    PwError *err;
} Drawing;

void pw_cloud_drawer_init(PwCloudDrawer *drawer, const PwDevice *device) {
    *drawer = (PwCloudDrawer){.pages = pw_cloud_pages_new(device)};
}

void pw_cloud_drawer_free(PwCloudDrawer *drawer) {
    pw_cloud_pages_free(drawer->pages);
    pw_point_buffer_free(&drawer->stream);
    pw_array_free(&drawer->streamed);
    pw_array_free(&drawer->firsts);
    pw_array_free(&drawer->counts);
    pw_array_free(&drawer->runs);
    pw_array_free(&drawer->places);
}

static void draw_from(const Drawing *drawing, const PwPointBuffer *buffer, const int *firsts, const int *counts,
                      size_t runs) {
    for (size_t i = 0; i < runs; i++) drawing->batcher->triangles += (size_t)counts[i];
    (drawing->sprites ? pw_draw_sprites : pw_draw_point_triangles)(buffer, firsts, counts, runs);
}

// Draws what is waiting: either runs of one page, or streamed points.
static bool flush(const Drawing *drawing) {
    PwCloudDrawer *drawer = drawing->drawer;
    if (drawer->firsts.count)
        draw_from(drawing, drawing->page, drawer->firsts.items, drawer->counts.items, drawer->firsts.count);
    int count = (int)drawer->streamed.count;
    drawer->firsts.count = drawer->counts.count = drawer->streamed.count = 0;
    if (!count) return true;
    if (!pw_point_buffer_reset(&drawer->stream, drawer->streamed.items, (size_t)count, false))
        return pw_fail(drawing->err, "out of graphics memory");
    draw_from(drawing, &drawer->stream, &(int){0}, &count, 1);
    return true;
}

// `places` and `first` are as for pw_pack_points.
static bool stream(const Drawing *drawing, const uint32_t *places, uint32_t first, uint32_t count) {
    PwCloudDrawer *drawer = drawing->drawer;
    size_t room = drawing->batcher->device->software ? STREAMED_TO_SOFTWARE : STREAMED_TO_HARDWARE;
    for (uint32_t end = first + count; first < end; first += count) {
        if (drawer->streamed.count == room) {
            if (!flush(drawing)) return false;
            bool far_ahead = drawing->batcher->device->software && ++drawer->flushes % FLUSHES_AHEAD == 0;
            (far_ahead ? pw_device_finish : pw_device_flush)();
        }
        count = (uint32_t)PW_MIN(end - first, room - drawer->streamed.count);
        pw_array_reserve(&drawer->streamed, drawer->streamed.count + count);
        pw_pack_points(drawing->geometry, places, first, count, &drawer->streamed.items[drawer->streamed.count]);
        drawer->streamed.count += count;
    }
    return true;
}

static bool add_run(Drawing *drawing, PwPointRun run) {
    PwCloudDrawer *drawer = drawing->drawer;
    uint32_t size = pw_page_size(drawer->pages);
    for (uint32_t first = run.first, end = first + run.count, count; first < end; first += count) {
        count = PW_MIN(end - first, size - first % size);
        const PwPointBuffer *page = pw_cloud_page(drawer->pages, drawing->geometry, first / size);
        if (page != drawing->page && !flush(drawing)) return false;
        drawing->page = page;
        if (page) {
            pw_array_push(&drawer->firsts, (int)(first % size));
            pw_array_push(&drawer->counts, (int)count);
        } else if (!stream(drawing, NULL, first, count)) {
            return false;
        }
    }
    return true;
}

// A driver limits the size of a sprite, and may drop one whose centre lies outside the viewport.
static bool fits_in_sprite(const PwBatcher *batcher, const PwDrawable *drawable) {
    double reach = pw_point_radius(drawable) + SPRITE_MARGIN;
    return 2 * reach <= batcher->device->max_point_size && reach <= batcher->viewport_margin;
}

static bool bind(const Drawing *drawing, const PwCloudDrawDesc *desc) {
    PwBatcher *batcher = drawing->batcher;
    PwPipeline pipeline = *desc->pipeline;
    pipeline.features |= PW_FEATURE_CLOUD | (drawing->geometry->translucent ? PW_FEATURE_PAINT : 0);
    if (!pw_bind_pipeline(batcher, &pipeline, NULL, drawing->err)) return false;
    unsigned program = batcher->program;
    pw_uniform_uvec4(program, "pw_own_constants", desc->constants->bits, CONSTANTS_TEXELS);
    pw_uniform_int(program, "pw_draws_sprites", drawing->sprites);
    return true;
}

bool pw_draw_cloud(PwCloudDrawer *drawer, PwBatcher *batcher, const PwCloudDrawDesc *desc, bool *thinned,
                   PwError *err) {
    const PwDrawable *drawable = desc->drawable;
    PwCloudView view = {pw_cloud_of(drawable->geometry), drawable, desc->subpass, desc->region, .detail = 0};
    pw_clip_planes(batcher->scene, drawable->projection, desc->plain ? 0 : drawable->inherited->clip, &view.planes);
    bool filtered =
        batcher->device->software && !desc->plain && pw_points_hide_each_other(drawable, desc->subpass, batcher->pass);
    if (!filtered || desc->haste != PW_HASTE_NONE) pw_cloud_runs(&view, desc->haste, &drawer->runs);
    *thinned |= view.detail > 0;
    if (filtered) pw_filter_cloud(&view, &drawer->places);
    if (!(filtered ? drawer->places.count : drawer->runs.count)) return true;

    Drawing drawing = {drawer, batcher, drawable->geometry, fits_in_sprite(batcher, drawable), NULL, err};
    bool ok = bind(&drawing, desc);
    if (filtered) ok = ok && stream(&drawing, drawer->places.items, 0, (uint32_t)drawer->places.count);
    for (size_t i = 0; ok && !filtered && i < drawer->runs.count; i++) ok = add_run(&drawing, drawer->runs.items[i]);
    return ok && flush(&drawing);
}
