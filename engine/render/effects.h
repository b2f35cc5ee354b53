// Passes over a finished picture.
#pragma once
#include "render/draw.h"

typedef struct PwEffectDesc {
    PwEffect effect;
    const PwTexture *source, *extra; // `extra` may be NULL.
    const PwTarget *target;
    PwRect region;
    float options[4];
    bool over; // Blends by the result's alpha...
    float mix; // ...or by this weight. With neither, it replaces.
} PwEffectDesc;

bool pw_run_effect(PwDrawer *drawer, const PwEffectDesc *desc, PwError *err);

// Outlines and glows. Zeroed, it is ready.
typedef struct PwHalos {
    PwTarget mask, blur;
} PwHalos;

void pw_halos_free(PwHalos *halos);
// How many pixels past their objects the scene's halos reach.
int pw_halos_reach(const PwScene *scene);
// Adds halos to what `desc` has just drawn on `target`, where `haloed` is from that draw. They are right but for the
// outermost pw_halos_reach pixels of the region.
bool pw_halos_draw(PwHalos *halos, PwDrawer *drawer, const PwTarget *target, PwDrawDesc desc, PwRect haloed,
                   PwError *err);
