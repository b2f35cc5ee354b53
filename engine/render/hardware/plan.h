// Which of an object's subpasses can stay on the card, and what their rows hold.
//
// They are the opaque ones of objects in the world. The rest depends on the camera, and is listed for each draw: what
// blends is sorted by distance, a flat mesh takes its depth from its plane, fins lie along silhouettes, and labels and
// fixed-size objects are placed in pixels.
#pragma once
#include "render/hardware/chunks.h"

// A projection in which view space is the world around `origin`, for one view's rules, scale and background.
PwProjection pw_world_projection(const PwProjection *view, PwVec3 origin);

typedef struct PwPlan {
    PwDrawable drawable;
    PwSubpass subpasses[PW_MAX_SUBPASSES];
    int count;
    bool listed;    // Rows do not say all that a frame needs of it, fins aside.
    PwSubpass fins; // Its kind is PW_SUBPASS_FINS only if the object has some.
} PwPlan;

// These are safe on any thread. `world` is from the function above.
void pw_plan(PwPlan *plan, const PwScene *scene, const PwProjection *world, PwSlot slot);
uint32_t pw_plan_sections(const PwPlan *plan, int subpass);

typedef struct PwPlannedRow {
    PwChunkState state;
    PwMeshPart part;
    uint64_t mesh_key;
    PwTexel constants[CONSTANTS_TEXELS];
} PwPlannedRow;

void pw_plan_row(PwPlannedRow *row, const PwPlan *plan, const PwScene *scene, int subpass, uint32_t section);
// The geometry must have its clusters.
PwReach pw_plan_reach(const PwPlan *plan, int subpass, uint32_t section);

// Gives a row of an object that has only moved its new transform and reach, which is much quicker than planning it
// again. False if the move changes more than that.
bool pw_plan_move(PwRow *row, PwTexel constants[CONSTANTS_TEXELS], const PwScene *scene, const PwProjection *world);
