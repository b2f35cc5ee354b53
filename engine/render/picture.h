// A view's colour picture. It is repainted where it is damaged, and antialiased there once there is time.
//
// Antialiasing is jittered supersampling with an accumulation buffer: the same rectangle is drawn eight times, each
// shifted by a fraction of a pixel, and the results are averaged. That needs no multisampling, treats wires, cut-outs
// and shaders' holes like any edge, and can stop between two samples.
//
// On a graphics card a repaint is multisampled too, so that edges are smooth while the picture moves.
#pragma once
#include "render/damage.h"
#include "render/effects.h"
#include "render/halos.h"

// Zeroed, it is ready once all of it is damaged.
typedef struct PwPicture {
    PwTarget shown;
    PwTarget sample, sum, multisampled;
    bool is_too_large; // For a multisampled target.
    PwHalos halos;
    PwDamageRects damage;
    PwDamageRects changed;         // The parts of `shown` that are new since the owner last emptied this.
    bool newer_than_texture;       // `shown` has changed since the owner last cleared this.
    PwRect inked;                  // Holds every pixel that is not bare background.
    bool antialias, will_simplify; // The owner sets these.
    PwRect simplified;             // May not be at full detail, or have its translucent layers in order.
    PwRect aliased;                // Repainted, and waiting to be antialiased.
    PwRect summing;                // Being averaged in `sum`, which holds `samples` so far, and `rows` of the next.
    int samples, rows;
    size_t triangles; // Handed to OpenGL by the last repaint.
} PwPicture;

void pw_picture_free(PwPicture *picture);

// The colour as a target stores it: premultiplied in linear light.
PwRgba pw_stored_color(PwColor color);

// How much a repaint may leave for later.
typedef enum PwEffort {
    PW_EFFORT_SIMPLIFIED, // Full detail, and the order of the deep translucent layers.
    PW_EFFORT_QUICK,      // Only that order, and the detail of a huge cloud.
    PW_EFFORT_RESTING,    // Neither.
} PwEffort;

// How many pixels away a change can show, through halos and depth shading.
int pw_effects_reach(const PwScene *scene, const PwProjection *projection);

// Repaints the damage, and leaves it to be antialiased.
bool pw_picture_repaint(PwPicture *picture, PwGpu *gpu, const PwProjection *projection, PwEffort effort, PwError *err);

static inline bool pw_picture_is_aliased(const PwPicture *picture) {
    return !pw_rect_is_empty(picture->aliased) || !pw_rect_is_empty(picture->summing);
}

// Turns up to `rows` rows of what is simplified into damage.
void pw_picture_want_detail(PwPicture *picture, int rows);
// Adds up to `rows` rows to a sample. The picture must be aliased and have no damage. `shown` changes after the last
// sample, when `summing` turns empty.
bool pw_picture_antialias(PwPicture *picture, PwGpu *gpu, const PwProjection *projection, int rows, PwError *err);

#define PW_SAMPLES 8
