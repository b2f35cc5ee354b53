// The ID buffer: the scene drawn with each pixel's object and element in place of its colour. It is drawn and read back
// only in the tiles that a pick asks for, and a tile stays valid until something changes there.
#pragma once
#include "gpu/readback.h"
#include "render/draw.h"

typedef struct PwId {
    PwSlot slot;      // 0 for nothing, and for a blocker.
    uint32_t element; // Its kind (a PwElementKind, or ID_LABEL) and its place in the geometry's cluster order.
} PwId;

static inline uint32_t pw_id_kind(PwId id) { return id.element >> ID_KIND_SHIFT; }
static inline uint32_t pw_id_place(PwId id) { return id.element & ((1U << ID_KIND_SHIFT) - 1); }
// Whether its place is the vertex itself, as it is for points that have no clusters.
static inline bool pw_id_is_vertex(const PwGeometry *geometry, PwId id) {
    return pw_id_kind(id) == PW_POINTS && pw_has_many_points(geometry);
}

// A small region that is read back again and again without waiting, so that what is known of it may be a little old.
typedef struct PwLateIds {
    uint64_t ticket;
    PwRect region;
    PwReadback readback;
    PW_ARRAY(PwId) ids; // These and the depths are of the last read that has ended...
    PW_ARRAY(float) depths;
    uint64_t newest;        // ...which can show no object with a higher order than this.
    uint64_t coming_newest; // The same for the read under way.
    bool known;             // A read has ended.
    bool outdated;          // The region has changed since the last read began.
    bool in_use;            // The buffer's `ids` were last filled from here.
} PwLateIds;

// Zeroed, it is ready. `ids` has a row for each of the view's.
typedef struct PwIdBuffer {
    PwTarget target;
    PwId *ids;
    PwOcclusion depth; // The part of the target's depth that was read last.
    uint32_t *tiles;   // A tile is valid while its entry equals `generation`.
    uint32_t generation;
    int width, tile_columns, tile_count;
    PwLateIds late;
} PwIdBuffer;

void pw_ids_free(PwIdBuffer *buffer);
void pw_ids_forget(PwIdBuffer *buffer, PwRect rect);
void pw_ids_forget_all(PwIdBuffer *buffer);

// Makes `ids` right within the tiles that touch `region`, which lies in the view and is not empty, until the next call.
// The target then has the depth there too, with screen objects at 0.
bool pw_ids_update(PwIdBuffer *buffer, PwGpu *gpu, const PwProjection *projection, PwRect region, PwFilter filter,
                   PwError *err);

// How good an answer is that nobody has waited for, from the best to the worst.
typedef enum PwLateness { PW_CURRENT, PW_OLD, PW_UNKNOWN } PwLateness;

// One question that is asked again each frame, such as what lies under a pointer at rest.
typedef struct PwLateQuery {
    uint64_t ticket;     // What was read for another ticket is thrown away.
    PwLateness lateness; // Each update makes it as bad as its own.
} PwLateQuery;

// Like pw_ids_update, but it never waits for a graphics card. It gives what it last read back, less the objects that
// have gone since, and starts another read unless that is current. Until the first has ended, the region shows nothing.
bool pw_ids_update_late(PwIdBuffer *buffer, PwGpu *gpu, const PwProjection *projection, PwRect region,
                        PwLateQuery *query, PwError *err);

// The depth that goes with the last update. `region` lies within that one's tiles.
const PwOcclusion *pw_ids_read_depth(PwIdBuffer *buffer, PwRect region);

static inline PwId pw_ids_at(const PwIdBuffer *buffer, int x, int y) {
    return buffer->ids[(size_t)y * buffer->width + x];
}
