// A chunk is one draw call: rows that lie near each other and share a pipeline. It is culled and simplified as a whole.
//
// Rows of a mesh that is large or much used are instances of one index buffer. The others are merged: the chunk has a
// buffer of its own, with a part for each. Rows keep their order in a chunk, and chunks theirs among each other, so
// that what has not changed looks the same in every draw, even where depths tie.
#pragma once
#include "render/hardware/index_buffer.h"
#include "render/hardware/rows.h"

// What the rows of a chunk have in common.
typedef struct PwChunkState {
    PwPipeline pipeline;
    uint8_t kind; // Of subpass.
    bool may_simplify;
} PwChunkState;

bool pw_chunk_states_are_equal(const PwChunkState *a, const PwChunkState *b);

typedef struct PwChunk {
    PwChunkState state;
    PwIndexBuffer *indices;
    PwIndices rows;
    PwBuffer instances; // Its rows; or if it is merged, one zero.
    uint32_t uploaded;  // Of the instances.
    uint32_t blank;     // Rows that their objects have left.
    uint64_t key, age;
    uint32_t place; // Among the chunks, in the order of drawing.
    bool merged, due;
    PwReach reach;
    size_t widenings; // How often `reach` has been added to since it was last fitted.
    double tolerance; // That of the levels of detail that it was last drawn with, or 0.
} PwChunk;

// Zeroed but for `buffers` and `rows`, it is ready.
typedef struct PwChunks {
    PwIndexBuffers *buffers;
    PwRows *rows;
    PW_ARRAY(PwChunk *) items; // In the order of drawing, once settled.
    PW_ARRAY(PwChunk *) due;
    PwMap open; // By key, the chunk that takes the next row.
    PwMap uses; // By mesh key, the number of rows.
    uint64_t last_age;
    uint64_t failures; // Of the buffers, when these were last settled. Another view may share the one that failed.
    bool reordered;
} PwChunks;

void pw_chunks_free(PwChunks *chunks);

// Counts a row before it is added, so that all the users of a mesh that arrive together are treated alike.
void pw_chunks_expect(PwChunks *chunks, uint32_t row);
// `part` is what the row draws.
void pw_chunks_add(PwChunks *chunks, uint32_t row, const PwChunkState *state, PwMeshPart part);
// Call it when a row has been written.
void pw_chunks_follow_row(PwChunks *chunks, uint32_t number);
// The row draws nothing from now on. Its number is released once most of its chunk is blank.
void pw_chunks_remove(PwChunks *chunks, uint32_t number);
// Uploads what the calls above have changed. Appends to `homeless` the objects that there is no room for. Their rows
// must be removed, and the chunks settled again, before any is drawn.
void pw_chunks_settle(PwChunks *chunks, PwIndices *homeless);

static inline size_t pw_chunk_instances(const PwChunk *chunk) { return chunk->merged ? 1 : chunk->rows.count; }
