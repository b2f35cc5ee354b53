// The colour picture: repainted where it is damaged, and smoothed where it has been repainted once there is time.
//
// Smoothing draws the same rectangle eight times, each shifted by a fraction of a pixel, and averages them. It needs no
// multisampling, treats wires, cut-outs and shaders' holes like any edge, and can stop between two samples.
#pragma once
#include "render/damage.h"
#include "render/effects.h"

// Zeroed, it is ready once all of it is damaged.
typedef struct PwPicture {
    PwTarget shown;
    PwTarget sample, sum;
    PwHalos halos;
    PwDamageRects damage;
    bool simplified;  // Some of it is not at full detail.
    PwRect rough;     // Repainted, and waiting to be smoothed.
    PwRect smoothing; // Being averaged in `sum`, which holds `samples` so far.
    int samples;
    size_t triangles; // Handed to OpenGL by the last repaint.
} PwPicture;

void pw_picture_free(PwPicture *picture);

// Repaints the damage, unsmoothed.
bool pw_picture_repaint(PwPicture *picture, PwDrawer *drawer, const PwView *view, bool simplify, PwError *err);

static inline bool pw_picture_is_rough(const PwPicture *picture) {
    return !pw_rect_is_empty(picture->rough) || !pw_rect_is_empty(picture->smoothing);
}

// Draws one more sample of a rough picture that has no damage. `shown` changes when `smoothing` turns empty.
bool pw_picture_smooth(PwPicture *picture, PwDrawer *drawer, const PwView *view, PwError *err);

#define PW_SAMPLES 8
