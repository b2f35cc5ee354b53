// Post-processing: the passes of shaders/effects.frag, which work on a finished picture.
#pragma once
#include "render/draw.h"

typedef struct PwEffectDesc {
    PwEffect effect;
    const PwTexture *source, *extra; // `extra` may be NULL.
    const PwTarget *target;
    PwRect region;
    int x, y; // Where in the target the source's first pixel lies.
    float options[4];
    bool over;              // Blends by the result's alpha...
    float mix;              // ...or by this weight. With neither, it replaces.
    const PwTexture *tiles; // For a tiled effect: what PW_EFFECT_TILES has made of the mask...
    int tile_side;          // ...with this side.
} PwEffectDesc;

bool pw_run_effect(PwGpu *gpu, const PwEffectDesc *desc, PwError *err);

// Both do what pw_target_clear does for `region`, and leave that begun. The second may clear the rest too.
bool pw_clear_region(PwGpu *gpu, const PwTarget *target, PwRect region, PwRgba color, PwError *err);
bool pw_clear_at_least(PwGpu *gpu, const PwTarget *target, PwRect region, PwRgba color, PwError *err);
