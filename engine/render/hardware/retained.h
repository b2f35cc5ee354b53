// What one view keeps of the scene on the card, and how that follows the scene's changes.
#pragma once
#include "render/clustering.h"
#include "render/hardware/plan.h"

typedef struct PwRetainedObject {
    uint32_t first_row; // 0 if it has none.
    uint32_t refused;   // The serial of its geometry if the card had no room for that, or else 0.
    bool listed;        // It is in the index below.
} PwRetainedObject;

typedef struct PwRetained {
    const PwScene *scene;
    PwProjection world;                 // Its eye is the origin of the rows.
    PW_ARRAY(PwRetainedObject) objects; // By slot.
    PwRows rows;
    PwChunks chunks;
    PwIndex listed; // The objects in the world that a frame still has to list.

    uint64_t rules;        // A fingerprint of what `world` has from the view.
    uint64_t stamp;        // The scene's, when it was last followed.
    uint64_t order;        // Goes up when objects that have not changed are drawn in another order.
    size_t count, grouped; // Objects with rows: now, and when all were last put in chunks by where they lie.
} PwRetained;

PwRetained *pw_retained_new(const PwScene *scene, PwIndexBuffers *buffers, uint32_t max_texels);
void pw_retained_free(PwRetained *retained);

// Uploads what has changed since the last call. With no change it does nothing.
void pw_retained_follow(PwRetained *retained, const PwProjection *view);

static inline bool pw_retained_has(const PwRetained *retained, PwSlot slot) {
    return slot < retained->objects.count && retained->objects.items[slot].first_row;
}
// The row that draws a section of a subpass, or 0.
uint32_t pw_retained_row(const PwRetained *retained, PwSlot slot, PwSubpass subpass, uint32_t section);
