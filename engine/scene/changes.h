// The log of what has changed in a scene. Each view, and anything else that follows the scene, keeps its own cursor
// into it: the number of changes that it has seen.
#pragma once
#include "scene/props.h"

#include <assert.h>

// A reader that falls further behind starts afresh. Working out what so many changes touch would cost more than that.
#define PW_CHANGES_KEPT 4096

// Which views may show an object.
typedef struct PwAudience {
    PwViewId view;     // The only one that does, or 0.
    uint32_t tag_bits; // The pw_tag_bit of each tag that it or an ancestor has.
} PwAudience;

// A part of the scene that looks different.
typedef struct PwSceneChange {
    PwBox box;
    PwAudience audience;
    float margin;      // How many points the difference may reach past the box.
    uint8_t partition; // PwPartition.
    bool recolored;    // Every pixel still shows the same element.
} PwSceneChange;

typedef struct PwChangeLog {
    PwSceneChange *ring;   // The last PW_CHANGES_KEPT.
    uint64_t count;        // How many there have ever been.
    uint64_t update_began; // The count when the latest pw_scene_update began.
} PwChangeLog;

static inline void pw_log_change(PwChangeLog *log, PwSceneChange change) {
    log->ring[log->count++ % PW_CHANGES_KEPT] = change;
}
// Makes every reader start afresh.
static inline void pw_log_change_to_all(PwChangeLog *log) { log->count += PW_CHANGES_KEPT + 1; }

static inline bool pw_log_reaches_back(const PwChangeLog *log, uint64_t cursor) {
    return log->count - cursor <= PW_CHANGES_KEPT;
}

static inline const PwSceneChange *pw_change_at(const PwChangeLog *log, uint64_t cursor) {
    assert(cursor < log->count && pw_log_reaches_back(log, cursor));
    return &log->ring[cursor % PW_CHANGES_KEPT];
}
