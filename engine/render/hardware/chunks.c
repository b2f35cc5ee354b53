#include "render/hardware/chunks.h"

#include "base/hash.h"
#include "render/batcher.h"

enum {
    MERGED_CLUSTERS = 128,     // All the copies of a mesh may have this many, or else it is instanced...
    SINGLE_CLUSTERS = 256,     // ...and a mesh that has one user this many.
    INSTANCED_CLUSTERS = 16384 // In all the instances of a chunk.
};

bool pw_chunk_states_are_equal(const PwChunkState *a, const PwChunkState *b) {
    return a->kind == b->kind && a->may_simplify == b->may_simplify &&
           pw_pipelines_are_equal(&a->pipeline, &b->pipeline);
}

static void free_chunk(PwChunks *chunks, PwChunk *chunk) {
    if (pw_map_pointer(&chunks->open, chunk->key) == chunk) pw_map_remove(&chunks->open, chunk->key);
    pw_index_buffer_release(chunks->buffers, chunk->indices);
    pw_buffer_free(&chunk->instances);
    pw_array_free(&chunk->rows);
    free(chunk);
}

void pw_chunks_free(PwChunks *chunks) {
    for (size_t i = 0; i < chunks->items.count; i++) free_chunk(chunks, chunks->items.items[i]);
    pw_array_free(&chunks->items);
    pw_array_free(&chunks->due);
    pw_map_free(&chunks->open);
    pw_map_free(&chunks->uses);
}

static PwRow *row_at(const PwChunks *chunks, uint32_t row) { return &chunks->rows->items.items[row]; }

static void make_due(PwChunks *chunks, PwChunk *chunk) {
    if (!chunk->due) pw_array_push(&chunks->due, chunk);
    chunk->due = true;
}

void pw_chunks_expect(PwChunks *chunks, uint32_t row) { ++*pw_map_at(&chunks->uses, row_at(chunks, row)->mesh_key, 0); }

static bool has_room(const PwChunk *chunk, const PwMeshPart *part) {
    if (chunk->merged) return chunk->indices->meshlets.count + part->clusters <= PW_SECTION_CLUSTERS;
    return (chunk->rows.count + 1) * part->clusters <= INSTANCED_CLUSTERS;
}

void pw_chunks_add(PwChunks *chunks, uint32_t row, const PwChunkState *state, PwMeshPart part) {
    uint64_t mesh_key = row_at(chunks, row)->mesh_key, uses = pw_map_get(&chunks->uses, mesh_key);
    // Each change of an object's uniforms or colour map moves it to another chunk. Such objects are always instanced,
    // so that the new chunk can take over the indices of the old.
    bool merged = !state->pipeline.uniforms && !state->pipeline.color_by &&
                  uses * part.clusters <= (uses > 1 ? MERGED_CLUSTERS : SINGLE_CLUSTERS);
    bool shares_vertices = state->pipeline.features & PW_FEATURE_SHARED_VERTICES;
    uint64_t key = pw_hash(pw_hash(pw_pipeline_hash(&state->pipeline), 2U * state->kind + state->may_simplify),
                           merged ? 0 : mesh_key);
    PwChunk *chunk = pw_map_pointer(&chunks->open, key);
    if (!chunk || !has_room(chunk, &part) || !pw_chunk_states_are_equal(&chunk->state, state)) {
        chunk = pw_alloc(1, sizeof *chunk);
        *chunk = (PwChunk){.state = *state,
                           .indices = pw_index_buffer_get(chunks->buffers, merged ? 0 : mesh_key, shares_vertices),
                           .key = key,
                           .age = ++chunks->last_age,
                           .merged = merged,
                           .reach.box = pw_boxf_empty()};
        pw_array_push(&chunks->items, chunk);
        pw_map_set_pointer(&chunks->open, key, chunk);
        chunks->reordered = true;
    }
    part.row = merged ? row : 0;
    if (merged || !chunk->indices->parts.count) pw_index_buffer_add(chunk->indices, part);
    chunk->indices->due = true; // A shared buffer may hold meshlets that the geometry has dropped since.
    row_at(chunks, row)->chunk = chunk;
    row_at(chunks, row)->place = (uint32_t)chunk->rows.count;
    pw_array_push(&chunk->rows, row);
    make_due(chunks, chunk);
}

void pw_chunks_follow_row(PwChunks *chunks, uint32_t number) {
    PwRow *row = row_at(chunks, number);
    if (row->rewritten) pw_rows_touch(chunks->rows, number);
    row->chunk->indices->due |= row->edited;
    row->rewritten = row->edited = false;
    pw_reach_add(&row->chunk->reach, &row->reach);
    row->chunk->widenings++;
    make_due(chunks, row->chunk);
}

void pw_chunks_remove(PwChunks *chunks, uint32_t number) {
    const PwRow *row = row_at(chunks, number);
    if (!--*pw_map_find(&chunks->uses, row->mesh_key)) pw_map_remove(&chunks->uses, row->mesh_key);
    if (row->chunk->merged) row->chunk->indices->parts.items[row->place].geometry = NULL;
    row->chunk->blank++;
    make_due(chunks, row->chunk);
    pw_rows_blank(chunks->rows, number);
}

static void fit_reach(const PwChunks *chunks, PwChunk *chunk) {
    chunk->reach = (PwReach){.box = pw_boxf_empty()};
    chunk->widenings = 0;
    for (size_t i = 0; i < chunk->rows.count; i++)
        if (row_at(chunks, chunk->rows.items[i])->slot)
            pw_reach_add(&chunk->reach, &row_at(chunks, chunk->rows.items[i])->reach);
}

static void drop_blank_rows(PwChunks *chunks, PwChunk *chunk) {
    PwIndexBuffer *old = chunk->merged ? chunk->indices : NULL;
    if (old) chunk->indices = pw_index_buffer_get(chunks->buffers, 0, old->shares_vertices);
    size_t count = chunk->rows.count;
    chunk->rows.count = chunk->uploaded = chunk->blank = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = chunk->rows.items[i];
        if (!row_at(chunks, row)->slot) {
            pw_rows_release(chunks->rows, row);
            continue;
        }
        if (old) pw_index_buffer_add(chunk->indices, old->parts.items[i]);
        row_at(chunks, row)->place = (uint32_t)chunk->rows.count;
        chunk->rows.items[chunk->rows.count++] = row;
    }
    pw_index_buffer_release(chunks->buffers, old);
    fit_reach(chunks, chunk);
}

static bool upload_instances(PwChunk *chunk) {
    size_t bytes = pw_chunk_instances(chunk) * sizeof(uint32_t), done = chunk->uploaded * sizeof(uint32_t);
    if (done == bytes) return true;
    if (bytes > chunk->instances.size && !pw_buffer_grow(&chunk->instances, PW_MAX(bytes, 2 * done))) return false;
    PwBufferWrites writes = {0};
    memcpy(pw_buffer_writes_add(&writes, done, bytes - done),
           chunk->merged ? &(uint32_t){0} : &chunk->rows.items[chunk->uploaded], bytes - done);
    pw_buffer_write(&chunk->instances, &writes);
    pw_buffer_writes_free(&writes);
    chunk->uploaded = (uint32_t)pw_chunk_instances(chunk);
    return true;
}

// Depth bias and kind come first, as in the draw list. The features come next, so that programs seldom change.
static int compare_chunks(const void *left, const void *right) {
    const PwChunk *a = *(PwChunk *const *)left, *b = *(PwChunk *const *)right;
    const PwPipeline *p = &a->state.pipeline, *q = &b->state.pipeline;
    if (p->raster.bias != q->raster.bias) return p->raster.bias < q->raster.bias ? -1 : 1;
    if (a->state.kind != b->state.kind) return a->state.kind - b->state.kind;
    if (p->features != q->features) return p->features < q->features ? -1 : 1;
    return (a->age > b->age) - (a->age < b->age);
}

static void reorder(PwChunks *chunks) {
    PwChunk **items = chunks->items.items;
    size_t count = 0;
    for (size_t i = 0; i < chunks->items.count; i++) {
        if (items[i]->rows.count)
            items[count++] = items[i];
        else
            free_chunk(chunks, items[i]);
    }
    chunks->items.count = count;
    qsort((void *)items, count, sizeof(PwChunk *), compare_chunks);
    for (size_t i = 0; i < count; i++) items[i]->place = (uint32_t)i;
    chunks->reordered = false;
}

static void list_objects(const PwChunks *chunks, const PwChunk *chunk, PwIndices *slots) {
    for (size_t i = 0; i < chunk->rows.count; i++)
        if (row_at(chunks, chunk->rows.items[i])->slot)
            pw_array_push(slots, row_at(chunks, chunk->rows.items[i])->slot);
}

void pw_chunks_settle(PwChunks *chunks, PwIndices *homeless) {
    // Room is freed first, so that what is new can have it.
    size_t count = 0;
    for (size_t i = 0; i < chunks->due.count; i++) {
        PwChunk *chunk = chunks->due.items[i];
        chunk->due = false;
        if (2 * (size_t)chunk->blank > chunk->rows.count) drop_blank_rows(chunks, chunk);
        if (chunk->widenings > 4 * chunk->rows.count) fit_reach(chunks, chunk);
        chunks->reordered |= !chunk->rows.count;
        if (chunk->rows.count) chunks->due.items[count++] = chunk;
    }
    chunks->due.count = 0;
    if (chunks->reordered) reorder(chunks);

    for (size_t i = 0; i < count; i++) {
        PwChunk *chunk = chunks->due.items[i];
        pw_index_buffer_update(chunks->buffers, chunk->indices);
        if (chunk->indices->failed || !upload_instances(chunk)) list_objects(chunks, chunk, homeless);
    }
    // A buffer that has failed for one chunk may be shared by others, which are not due.
    for (size_t i = 0; chunks->failures != chunks->buffers->failures && i < chunks->items.count; i++)
        if (chunks->items.items[i]->indices->failed) list_objects(chunks, chunks->items.items[i], homeless);
    chunks->failures = chunks->buffers->failures;
}
