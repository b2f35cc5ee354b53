#include "render/batcher.h"

#include "base/hash.h"
#include "base/sort.h"
#include "render/bind.h"
#include "render/labels.h"

#include <assert.h>

enum { MANY_BATCHES = 48, GLYPH_TEXELS = 2, GLYPHS_PER_PACKET = 32 };
enum { CONSTANT_BUFFER_TEXELS = 65536 }; // The least that OpenGL 3.3 promises a buffer texture.

void pw_batcher_init(PwBatcher *batcher, const PwDevice *device, PwFeed feed) {
    *batcher = (PwBatcher){.device = device, .feed = feed, .programs.trash = device->trash};
    pw_stream_init(&batcher->stream);
    pw_atlas_init(&batcher->atlas);
}

void pw_batcher_free(PwBatcher *batcher) {
    pw_programs_free(&batcher->programs);
    pw_stream_free(&batcher->stream);
    pw_texels_free(&batcher->constant_buffer);
    pw_atlas_free(&batcher->atlas);
    pw_texture_free(&batcher->atlas_texture);
    pw_array_free(&batcher->glyphs);
    pw_array_free(&batcher->constants);
    pw_array_free(&batcher->packets);
    pw_array_free(&batcher->fed);
    pw_array_free(&batcher->user_uniforms);
    pw_array_free(&batcher->batches);
}

PwTexel *pw_batcher_constants(PwBatcher *batcher, size_t count) {
    assert(count <= PW_MAX_QUEUED);
    pw_array_reserve(&batcher->constants, CONSTANT_BUFFER_TEXELS);
    batcher->constant_texels = batcher->constants.count = count * CONSTANTS_TEXELS;
    batcher->packets.count = batcher->batches.count = 0;
    return batcher->constants.items;
}

bool pw_pipelines_can_share(const PwPipeline *a, const PwPipeline *b) {
    PwRasterState x = a->raster, y = b->raster;
    return a->texture == b->texture && a->alpha_ignored == b->alpha_ignored && a->shader == b->shader &&
           a->uniforms == b->uniforms && a->color_by == b->color_by && a->mesh == b->mesh && a->clip == b->clip &&
           a->screen == b->screen && !((a->features ^ b->features) & (PW_FEATURE_FLAT_DEPTH | PW_FEATURE_WORLD)) &&
           x.encoded == y.encoded && x.culled == y.culled && x.depth_written == y.depth_written &&
           x.depth_test == y.depth_test && x.bias == y.bias;
}

uint64_t pw_pipeline_hash(const PwPipeline *pipeline) {
    uint64_t hash = pw_hash(pw_hash(pipeline->features, (uintptr_t)pipeline->texture), (uintptr_t)pipeline->uniforms);
    hash = pw_hash(pw_hash(hash, (uintptr_t)pipeline->shader), pipeline->clip);
    hash = pw_hash(pw_hash(hash, (uintptr_t)pipeline->color_by), (uintptr_t)pipeline->mesh);
    return pw_hash(hash, (uint64_t)pw_float_key(pipeline->raster.bias) << 2 | pipeline->raster.culled << 1 |
                             pipeline->alpha_ignored);
}

void pw_batcher_use(PwBatcher *batcher, const PwPipeline *pipeline) {
    if (batcher->batches.count && !batcher->batches.items[batcher->batches.count - 1].count) batcher->batches.count--;
    const PwPipeline *last =
        batcher->batches.count ? &batcher->batches.items[batcher->batches.count - 1].pipeline : NULL;
    if (!last || !pw_pipelines_are_equal(last, pipeline))
        pw_array_push(&batcher->batches, (PwBatch){.pipeline = *pipeline, .first = batcher->packets.count});
}

void pw_batcher_add(PwBatcher *batcher, PwPacket packet, uint64_t wanted) {
    wanted &= UINT64_MAX >> (64 - pw_packet_triangles(packet));
    pw_array_push(&batcher->packets, (PwWantedPacket){packet, wanted});
    batcher->batches.items[batcher->batches.count - 1].count++;
    batcher->triangles += (size_t)__builtin_popcountll(wanted);
}

static bool add_glyphs(PwBatcher *batcher, const PwPipeline *pipeline, uint32_t number, PwRect box, PwError *err) {
    for (size_t done = 0; done < batcher->glyphs.count;) {
        uint32_t count = (uint32_t)PW_MIN(batcher->glyphs.count - done, GLYPHS_PER_PACKET);
        if (batcher->constants.count + (size_t)count * GLYPH_TEXELS > CONSTANT_BUFFER_TEXELS &&
            !pw_batcher_flush(batcher, err))
            return false;
        pw_batcher_use(batcher, pipeline);
        pw_batcher_add(batcher, pw_packet(PACKET_GLYPHS, (uint32_t)batcher->constants.count, number, 0, 2 * count),
                       UINT64_MAX);
        for (; count; count--, done++) {
            const PwGlyph *g = &batcher->glyphs.items[done];
            const float texel = 1.0F / PW_ATLAS_SIDE;
            pw_array_push(&batcher->constants,
                          (PwTexel){.numbers = {(float)(box.x0 + g->x), (float)(box.y1 - g->y - g->height),
                                                (float)g->width, (float)g->height}});
            pw_array_push(&batcher->constants,
                          (PwTexel){.numbers = {(float)g->u * texel, (float)(g->v + g->atlas_height) * texel,
                                                (float)g->atlas_width * texel, (float)-g->atlas_height * texel}});
        }
    }
    return true;
}

bool pw_batcher_add_label(PwBatcher *batcher, const PwPipeline *pipeline, const PwDrawable *drawable, PwSubpass subpass,
                          uint32_t number, PwError *err) {
    PwFootprint footprint = pw_label_footprint(drawable);
    PwTexel *texels = &batcher->constants.items[(size_t)number * CONSTANTS_TEXELS];
    PwVec3 anchor = pw_label_anchor(drawable);
    for (int i = 0; i < 3; i++) texels[i].numbers[3] = (float)anchor.v[i];
    texels[CONSTANTS_DEPTH].numbers[2] = footprint.depth;

    batcher->glyphs.count = 0;
    // A label is picked and outlined as its whole box, and its plate fills that box too. The shader draws a glyph with
    // a negative u as a solid rectangle.
    if (batcher->pass != PW_PASS_COLOR || subpass.side == PW_SIDE_BACK) {
        pw_array_push(
            &batcher->glyphs,
            (PwGlyph){.u = -1, .width = pw_rect_width(footprint.pixels), .height = pw_rect_height(footprint.pixels)});
        return add_glyphs(batcher, pipeline, number, footprint.pixels, err);
    }
    footprint.pixels.x0 += pw_label_padding(drawable, 0);
    footprint.pixels.y1 -= pw_label_padding(drawable, 1);
    PwText text = pw_label_of(drawable->props);
    for (size_t done = 0;; done += batcher->glyphs.count, batcher->glyphs.count = 0) {
        bool complete =
            pw_text_layout(&batcher->atlas, &text, (float)drawable->projection->scale, done, &batcher->glyphs);
        if (!add_glyphs(batcher, pipeline, number, footprint.pixels, err)) return false;
        if (complete) return true;
        if (!pw_batcher_flush(batcher, err)) return false;
        pw_atlas_clear(&batcher->atlas);
    }
}

static void upload_atlas(PwBatcher *batcher) {
    PwAtlas *atlas = &batcher->atlas;
    if (atlas->changed_begin >= atlas->changed_end) return;
    if (batcher->atlas_texture.name) {
        pw_texture_write_rows(&batcher->atlas_texture, atlas->changed_begin, atlas->changed_end,
                              &atlas->coverage[(size_t)atlas->changed_begin * PW_ATLAS_SIDE]);
    } else {
        batcher->atlas_texture = pw_texture_new(PW_FORMAT_COVERAGE, PW_ATLAS_SIDE, PW_ATLAS_SIDE, atlas->coverage);
        pw_texture_smooth(&batcher->atlas_texture, false, (int[]){PW_WRAP_CLAMP, PW_WRAP_CLAMP});
        pw_texture_bind(&batcher->atlas_texture, PW_UNIT_ATLAS);
    }
    atlas->changed_begin = atlas->changed_end = 0;
}

// A few batches each get the leanest program. Where pipelines alternate, one program that can do them all is cheaper.
static void merge_batches(PwBatcher *batcher) {
    PwBatch *kept = batcher->batches.items;
    for (const PwBatch *batch = kept + 1; batch < batcher->batches.items + batcher->batches.count; batch++) {
        if (!pw_pipelines_can_share(&kept->pipeline, &batch->pipeline)) {
            *++kept = *batch;
            continue;
        }
        kept->pipeline.features |= batch->pipeline.features;
        kept->pipeline.raster.blended |= batch->pipeline.raster.blended;
        kept->count += batch->count;
    }
    batcher->batches.count = (size_t)(kept + 1 - batcher->batches.items);
}

static void feed_batches(PwBatcher *batcher) {
    batcher->fed.count = 0;
    for (PwBatch *batch = batcher->batches.items; batch < batcher->batches.items + batcher->batches.count; batch++) {
        size_t first = batcher->fed.count;
        batch->length = batcher->feed(&batcher->packets.items[batch->first], batch->count, &batcher->fed);
        batch->first = first;
        batch->count = batcher->fed.count - first;
    }
    pw_stream_load(&batcher->stream, batcher->fed.items, batcher->fed.count, batcher->batches.items[0].length);
}

static bool draw_batches(PwBatcher *batcher, PwError *err) {
    if (!pw_texels_reset(&batcher->constant_buffer, PW_UNIT_CONSTANTS, batcher->constants.items,
                         (uint32_t)batcher->constants.count))
        return pw_fail(err, "out of graphics memory");
    upload_atlas(batcher);
    if (batcher->batches.count > MANY_BATCHES) merge_batches(batcher);
    feed_batches(batcher);
    const PwPipeline *before = NULL;
    for (const PwBatch *batch = batcher->batches.items; batch < batcher->batches.items + batcher->batches.count;
         batch++) {
        if (!batch->count) continue;
        if (!pw_bind_pipeline(batcher, &batch->pipeline, before, err)) return false;
        before = &batch->pipeline;
        if (batch->length)
            pw_stream_draw_instances(batch->first, batch->count, batch->length);
        else
            pw_stream_draw_vertices(batch->first, batch->count);
    }
    return true;
}

bool pw_batcher_flush(PwBatcher *batcher, PwError *err) {
    bool drawn = !batcher->packets.count || draw_batches(batcher, err);
    batcher->packets.count = batcher->batches.count = 0;
    batcher->constants.count = batcher->constant_texels;
    return drawn;
}
