#include "render/hardware/draw_chunks.h"

#include "render/bind.h"
#include "render/draw.h"
#include "render/hardware/coarse.h"
#include "render/lod.h"

// The world length of one pixel at the near end of a box.
static double pixel_at(const PwProjection *projection, const PwTransform *to_view, const PwBoxF *box) {
    const PwLens *lens = &projection->world;
    double closest = PW_MAX(pw_closest_distance(to_view, pw_box_of(box)), lens->near);
    return pw_lens_w(lens, -closest) / lens->zoom * projection->unit;
}

static void list_finned(const PwRetained *retained, const PwChunk *chunk, const PwProjection *projection,
                        const PwTransform *to_view, PwSlots *finned) {
    for (size_t i = 0; i < chunk->rows.count; i++) {
        const PwRow *row = &retained->rows.items.items[chunk->rows.items[i]];
        if (row->slot && row->reach.fin_size > pixel_at(projection, to_view, &row->reach.box))
            pw_array_push(finned, row->slot);
    }
}

// The indices to draw a chunk with. `pixel` is the world length of one pixel at its near end.
static const PwIndexBuffer *choose_detail(PwRetained *retained, PwChunk *chunk, const PwDrawDesc *desc, double pixel) {
    chunk->tolerance = 0;
    if (!desc->simplify || !chunk->state.may_simplify) return chunk->indices;
    // In steps of half an octave, so that the camera can move some way before other indices are needed.
    double tolerance = exp2(floor(2 * log2(PW_MAX_LOD_ERROR * pixel / chunk->reach.stretch)) / 2);
    const PwIndexBuffer *coarse =
        tolerance > 0 ? pw_coarse_buffer(retained->chunks.buffers, chunk->indices, tolerance) : NULL;
    if (coarse) chunk->tolerance = tolerance;
    return coarse ? coarse : chunk->indices;
}

bool pw_draw_chunks(PwRetained *retained, const PwDrawJob *job, PwSlots *finned, PwError *err) {
    const PwDrawDesc *desc = job->desc;
    const PwLens *lens = &desc->projection->world;
    PwBatcher *batcher = &job->gpu->batcher;
    PwTransform to_view = pw_view_space_from(desc->projection, false, retained->world.eye);
    PwDrawTotals totals = {0};
    PwPipeline bound;
    const PwIndexBuffer *bound_indices = NULL;
    pw_texels_bind(&retained->rows.buffer, PW_UNIT_CONSTANTS);
    pw_stream_begin_indexed(&batcher->stream);
    for (size_t i = 0; i < retained->chunks.items.count; i++) {
        PwChunk *chunk = retained->chunks.items.items[i];
        PwBox box = pw_box_of(&chunk->reach.box);
        PwFootprint footprint = pw_footprint(lens, &to_view, box, chunk->reach.margin + 0.1, 0);
        PwRect pixels = pw_rect_intersect(footprint.pixels, desc->region);
        if (pw_rect_is_empty(pixels)) continue;
        PwFrustum frustum = pw_frustum(lens, &to_view, desc->region, chunk->reach.margin + 1, 0);
        if (pw_frustum_test(&frustum, box) == PW_OUTSIDE) continue;

        double pixel = pixel_at(desc->projection, &to_view, &chunk->reach.box);
        if (chunk->reach.fin_size > pixel) list_finned(retained, chunk, desc->projection, &to_view, finned);
        const PwIndexBuffer *indices = choose_detail(retained, chunk, desc, pixel);
        PwPipeline pipeline = chunk->state.pipeline;
        if (indices->painted) pipeline.features |= PW_FEATURE_PAINT;
        if (!pw_bind_pipeline(batcher, &pipeline, bound_indices ? &bound : NULL, err)) return false;
        // Making coarse indices binds their packets, so they may not be bound any more though they are the same.
        if (indices != bound_indices || desc->simplify) pw_texels_bind(&indices->packets, PW_UNIT_PACKETS);
        bound = pipeline;
        bound_indices = indices;
        pw_stream_draw_indexed(&indices->indices, indices->count, &chunk->instances, pw_chunk_instances(chunk));

        size_t triangles = indices->count / 3 * pw_chunk_instances(chunk);
        job->drawn->triangles += triangles;
        pw_add_totals(&totals,
                      &(PwDrawTotals){.elements = triangles, .covered = pixels, .simplified = chunk->tolerance > 0});
    }
    pw_add_totals(&job->drawn->totals, &totals);
    if (!pw_is_worth_simplifying(desc, totals.elements)) return true;
    for (size_t i = 0; i < retained->chunks.items.count; i++)
        if (retained->chunks.items.items[i]->state.may_simplify)
            pw_coarse_prepare(retained->chunks.items.items[i]->indices);
    return true;
}
