// A view of the scene as plain data: what the document makes of a script's settings, and what the renderer draws.
#pragma once
#include "scene/camera.h"
#include "scene/scene.h"

// Which objects a view shows, and in which style. It has no padding, so that it compares as bytes.
typedef struct PwViewRules {
    PwString *tag; // Only objects that have it, or lie under one that has. NULL for all.
    uint32_t tag_bit;
    PwViewId id;
    float stroke_margin; // Points that the view's style may draw past any object.
    uint8_t style;       // For all objects but overlays, or PW_STYLE_UNSET.
    bool world, screen;  // Which objects its picks meet. Its picture has the world's, or else the screen's.
    bool is_texture;     // Some object has it as its texture.
} PwViewRules;

typedef enum PwViewPlace {
    PW_VIEW_IN_WINDOW,
    PW_VIEW_IN_HOST, // A screen object shows it as its texture, and passes input on to it.
    PW_VIEW_OFF_SCREEN,
} PwViewPlace;

// Its pointers are borrowed.
typedef struct PwViewDesc {
    PwViewRules rules;
    PwCamera camera;
    PwCanvas canvas;
    PwImage *image; // Stands for its picture where that is a texture.
    PwSlot host;
    uint8_t place; // PwViewPlace.
    bool blends;   // The views under it show through its background.
} PwViewDesc;

// The first is the window's own, which has the screen objects. The others follow from the bottom up.
typedef PW_ARRAY(PwViewDesc) PwViewDescs;

// Whether pw_view_shows can be false for anything. The scene must be up to date for all of these.
static inline bool pw_view_is_selective(const PwScene *scene, const PwViewRules *rules) {
    return rules->tag || rules->is_texture || scene->placements.census[PW_CENSUS_OF_ONE_VIEW];
}

// A quick test that never says no to what the view shows.
static inline bool pw_view_may_show(const PwViewRules *rules, PwAudience audience) {
    return audience.view ? audience.view == rules->id : !rules->tag || audience.tag_bits & rules->tag_bit;
}

bool pw_view_shows(const PwScene *scene, const PwViewRules *rules, PwSlot slot);
// The tight bounds of the world objects that it shows, overlays aside.
PwBox pw_view_bounds(PwScene *scene, const PwViewRules *rules);

static inline bool pw_view_restyles(const PwViewRules *rules, const PwInherited *inherited) {
    return rules->style != PW_STYLE_UNSET && !inherited->overlay && !inherited->screen;
}

static inline uint8_t pw_style_in_view(const PwScene *scene, const PwViewRules *rules, PwSlot slot) {
    return pw_view_restyles(rules, &pw_scene_placement(scene, slot)->inherited)
               ? rules->style
               : pw_scene_object(scene, slot)->props.style;
}
