// The table of objects on the card. A row holds the constants of one subpass of an object, or of one section of a large
// mesh, with its transform to the world instead of to view space. So it changes only when its object does.
#pragma once
#include "base/sort.h"
#include "render/subpass.h"

// How far a row, or several, may reach.
typedef struct PwReach {
    PwBoxF box;     // Around the table's origin.
    float margin;   // Pixels past the box.
    float stretch;  // As pw_drawable_stretch, to the world.
    float fin_size; // As pw_fin_size; 0 if the object has no fins.
} PwReach;

static inline void pw_reach_add(PwReach *sum, const PwReach *more) {
    pw_boxf_add(&sum->box, more->box.min, more->box.max);
    sum->margin = PW_MAX(sum->margin, more->margin);
    sum->stretch = PW_MAX(sum->stretch, more->stretch);
    sum->fin_size = PW_MAX(sum->fin_size, more->fin_size);
}

typedef struct PwRow {
    uint64_t mesh_key;     // Equal for rows that the same indices can draw.
    uint64_t contents;     // As pw_contents_of, when the row was last written.
    struct PwChunk *chunk; // The one that draws it...
    uint32_t place;        // ...and its place in that one's order.
    PwSlot slot;           // 0 once the object has left it.
    uint32_t next;         // The object's next row, or 0.
    uint16_t section;
    uint8_t kind, side, texels; // Its subpass's.
    bool mirrored;
    bool rewritten, edited; // Its constants have changed; its geometry has. pw_chunks_follow_row clears both.
    PwReach reach;
} PwRow;

// Zeroed but for `limit`, it is ready. Row 0 is never used.
typedef struct PwRows {
    PW_ARRAY(PwRow) items;
    PW_ARRAY(PwTexel) constants; // A copy of what the card has, so that nearby changes can go up together.
    PwIndices unused;
    PW_ARRAY(PwKeyed) dirty;
    PwBufferWrites writes;
    PwTexelBuffer buffer;
    uint32_t limit;
} PwRows;

void pw_rows_free(PwRows *rows);

// How many more there can be. It asks the card for room for `wanted` more, and may get less.
size_t pw_rows_make_room(PwRows *rows, size_t wanted);
// There must be room.
uint32_t pw_rows_add(PwRows *rows, PwRow row);
// Makes a row draw nothing. It keeps its number until it is released.
void pw_rows_blank(PwRows *rows, uint32_t row);
void pw_rows_release(PwRows *rows, uint32_t row);

static inline PwTexel *pw_row_constants(const PwRows *rows, uint32_t row) {
    return &rows->constants.items[(size_t)row * CONSTANTS_TEXELS];
}
// Notes that a row's constants have to be uploaded.
static inline void pw_rows_touch(PwRows *rows, uint32_t row) { pw_array_push(&rows->dirty, (PwKeyed){.key = row}); }
void pw_rows_upload(PwRows *rows);
