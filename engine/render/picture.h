// The colour picture: repainted where it is damaged, and smoothed where it has been repainted once there is time.
//
// Smoothing draws the same rectangle eight times, each shifted by a fraction of a pixel, and averages them. It needs no
// multisampling, treats wires, cut-outs and shaders' holes like any edge, and can stop between two samples.
#pragma once
#include "render/damage.h"
#include "render/effects.h"
#include "render/halos.h"

// Zeroed, it is ready once all of it is damaged.
typedef struct PwPicture {
    PwTarget shown;
    PwTarget sample, sum;
    PwHalos halos;
    PwDamageRects damage;
    PwDamageRects changed;         // The parts of `shown` that are new since the owner last emptied this.
    PwRect inked;                  // All that is not bare background lies in it.
    bool antialias, will_simplify; // The owner sets these.
    PwRect coarse;                 // May not be at full detail.
    PwRect rough;                  // Repainted, and waiting to be smoothed.
    PwRect smoothing;              // Being averaged in `sum`, which holds `samples` so far, and `rows` of the next.
    int samples, rows;
    size_t triangles; // Handed to OpenGL by the last repaint.
} PwPicture;

void pw_picture_free(PwPicture *picture);

// The colour as a target stores it: premultiplied in linear light.
PwRgba pw_stored_color(PwColor color);

// Repaints the damage, unsmoothed.
bool pw_picture_repaint(PwPicture *picture, PwGpu *gpu, const PwProjection *projection, bool simplify, PwError *err);

static inline bool pw_picture_is_rough(const PwPicture *picture) {
    return !pw_rect_is_empty(picture->rough) || !pw_rect_is_empty(picture->smoothing);
}

// Both do at most `rows` rows of work. The first turns some of what is coarse into damage. The second adds to a sample
// of a rough picture that has no damage, and `shown` changes when `smoothing` turns empty.
void pw_picture_want_detail(PwPicture *picture, int rows);
bool pw_picture_smooth(PwPicture *picture, PwGpu *gpu, const PwProjection *projection, int rows, PwError *err);

#define PW_SAMPLES 8
