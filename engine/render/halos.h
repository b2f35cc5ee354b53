// Outlines and glows.
#pragma once
#include "render/draw.h"

// Zeroed, it is ready.
typedef struct PwHalos {
    PwTarget mask, tiles, blur;
    PwTarget multisampled_mask;
} PwHalos;

void pw_halos_free(PwHalos *halos);
// How many pixels past their objects the scene's halos reach.
int pw_halos_reach(const PwScene *scene, const PwProjection *projection);
// Adds halos to what `desc` has just drawn on `target`, where `haloed` is from that draw. They are right but for the
// outermost pw_halos_reach pixels of the region. `plain` is the target itself, or if that is multisampled one
// that is not, whose depth may be overwritten.
bool pw_halos_draw(PwHalos *halos, PwGpu *gpu, const PwTarget *target, const PwTarget *plain, PwDrawDesc desc,
                   PwRect haloed, PwError *err);
