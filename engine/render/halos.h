// Outlines and glows.
#pragma once
#include "render/draw.h"

// Zeroed, it is ready.
typedef struct PwHalos {
    PwTarget mask, tiles, blur;
} PwHalos;

void pw_halos_free(PwHalos *halos);
// How many pixels past their objects the scene's halos reach.
int pw_halos_reach(const PwScene *scene, const PwProjection *projection);
// Adds halos to what `desc` has just drawn on `target`, where `haloed` is from that draw. They are right but for the
// outermost pw_halos_reach pixels of the region.
bool pw_halos_draw(PwHalos *halos, PwGpu *gpu, const PwTarget *target, PwDrawDesc desc, PwRect haloed, PwError *err);
