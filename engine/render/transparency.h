// Puts translucent layers in their true order at each pixel, by depth peeling (Everitt, "Interactive Order-Independent
// Transparency", 2001). What blends is sorted by distance, far to near, but that is wrong within a mesh and where
// objects cross. So the sorted phase is walked several times, and each walk keeps only some of the fragments.
//
// The nearest layer is always peeled, so that the picture shows what a pick finds. A first walk finds it, by the same
// depth test as the ID pass. The sorted things are then drawn without it, and last it is drawn alone.
//
// At rest, further walks find the depths of the deep layers behind it, front to back, until one finds nothing. These
// cut each pixel's range of depths into slabs, which are drawn back to front. Within a slab the sorted order holds, so
// things in one plane keep their order and count as one layer. Every fragment lies in just one slab and is blended
// straight into the picture. A pixel therefore does not depend on how many layers the others in the region have.
#pragma once
#include "gpu/query.h"
#include "gpu/target.h"
#include "render/draw_list.h"

struct PwGpu;

#define PW_DEEP_LAYERS 8

// The part that a subpass of the sorted phase plays in depth peeling.
typedef enum PwBlendRole {
    PW_BLEND_OCCLUDER, // It writes depth, so where it is nearest it is on top anyway.
    PW_BLEND_SHADED,   // An occluder whose alpha comes from a script's shader. Its clear parts are deep layers.
    PW_BLEND_LAYER,
    PW_BLEND_COVERED, // A layer that can never be the nearest, such as the inside of a glass ball.
    // A label or a guide such as the grid. It never counts as the nearest layer, but goes on top of that where it is in
    // front. A label's faint edges would else take the place of the glass behind them, and a grid alone costs nothing.
    PW_BLEND_MARK,
} PwBlendRole;

static inline PwBlendRole pw_blend_role(const PwInherited *inherited, PwSubpass subpass) {
    if (!subpass.translucent) return subpass.shaded ? PW_BLEND_SHADED : PW_BLEND_OCCLUDER;
    if (subpass.covered) return PW_BLEND_COVERED;
    return subpass.kind == PW_SUBPASS_LABEL || (inherited->overlay && inherited->unpickable) ? PW_BLEND_MARK
                                                                                             : PW_BLEND_LAYER;
}

// What a draw item of the sorted phase that may touch `pixels` adds to its list's totals.
static inline void pw_peel_note(PwDrawTotals *totals, PwBlendRole role, PwRect pixels) {
    if (role == PW_BLEND_LAYER) totals->peeled = pixels;
    if (role != PW_BLEND_OCCLUDER && role != PW_BLEND_MARK) totals->layered = pixels;
    totals->marked = role == PW_BLEND_MARK;
}

// What peeling keeps from one draw to the next. Zeroed, it is ready.
typedef struct PwPeeler {
    PwTarget nearest;                // For each pixel, the depth and the draw order of the nearest layer.
    PwTarget layers[PW_DEEP_LAYERS]; // The depth of each deep layer.
    PwQuery found[PW_DEEP_LAYERS];   // Whether any pixel has that layer.
} PwPeeler;

void pw_peeler_free(PwPeeler *peeler);

// Which fragments a walk keeps: all, those that are not held back for the nearest layer, or those that are.
typedef enum PwPeelPart { PW_PEEL_ALL, PW_PEEL_BEHIND, PW_PEEL_NEAREST } PwPeelPart;

// One walk over the sorted phase. Whoever draws it needs `pass` alone, and hands the rest to the two functions below.
typedef struct PwPeelWalk {
    PwPass pass;
    PwRect region;
    unsigned roles; // A bit for each PwBlendRole that takes part.
    PwPeelPart part;
    uint32_t slab; // The SLAB flags of layout.glsl, or 0 for any depth.
} PwPeelWalk;

// Whether a draw item that may touch `pixels` takes part in a walk.
bool pw_peel_draws(const PwPeelWalk *walk, const PwScene *scene, const PwDrawItem *item, PwRect pixels);
// Adapts a subpass's constants and pipeline to a walk. `place` is the subpass's in the order of drawing.
void pw_peel_apply(const PwPeelWalk *walk, const PwDrawable *drawable, PwSubpass subpass, uint32_t place,
                   PwTexel *constants, PwPipeline *pipeline);

typedef struct PwPeelDesc {
    const PwDrawDesc *draw;
    const PwTarget *target;
    const PwDrawTotals *totals; // Of the sorted phase at least.
    // Draws the sorted phase once, in order, into the framebuffer that is bound. It must not bind another.
    bool (*walk)(void *context, const PwPeelWalk *walk, PwError *err);
    void *context;
} PwPeelDesc;

// If this is false, drawing the sorted phase once gives the same picture.
bool pw_peel_is_needed(const struct PwGpu *gpu, const PwDrawDesc *desc, const PwDrawTotals *totals);
// Draws the sorted phase in several walks, after the phases before it. Leaves the draw's region begun on the target.
bool pw_peel(struct PwGpu *gpu, const PwPeelDesc *desc, PwError *err);
