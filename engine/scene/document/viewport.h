// The camera and the window as scripts set them: their properties, automatic framing and their part in a reload.
#pragma once
#include "scene/properties.h"
#include "scene/scene.h"

enum { PW_CONTROLS_ORBIT, PW_CONTROLS_PAN, PW_CONTROLS_FLY, PW_CONTROLS_NONE };

typedef struct PwViewportValues {
    PwCamera camera;
    PwCanvas canvas;
    PwMargins margins;
    PwString *title;
    uint8_t controls, cursor;

    double sound_near, sound_far; // The last pair in which near was less than far.
    uint32_t given;               // A bit for each row of pw_viewport_properties that somebody has set.
    bool fitted;                  // The position and the target come from pw_viewport_fit.
    PwBox framed;                 // What the camera was last fitted to, by that or by automatic framing.
    bool framing_due;             // The camera has not been used yet.
    bool height_given;            // Since the projection last changed.
    bool height_in_use;           // The present orthographic viewport has been drawn or picked.
    bool zoomed;                  // Its height has changed since then.
} PwViewportValues;

typedef struct PwViewport {
    PwScene *scene; // Its camera and canvas are copies of those in `now`.
    PwViewportValues now;
    PwViewportValues cold;     // As the first run found it.
    PwViewportValues declared; // As the last run left it.
    bool has_run, running;
} PwViewport;

// The fields of PwViewportValues: the camera's, a row with no name, the window's, and another such row.
extern const PwProperty pw_viewport_properties[];
const PwProperty *pw_window_properties(void);
PwViewportValues pw_viewport_defaults(void);

void pw_viewport_reset(PwViewport *viewport, PwScene *scene);
// NULL restores the default.
void pw_viewport_set(PwViewport *viewport, const PwProperty *property, const PwValue *value);
// A script may give near and far one after the other, so a pair in the wrong order is let be for a while, unused.
static inline bool pw_is_sound_range(double near, double far) { return far == 0 || near < far; }
// Goes back to the last sound pair.
void pw_viewport_restore_range(PwViewport *viewport);
// For a change that comes from the window itself. A view that has not been moved since it was framed stays framed.
void pw_viewport_resize(PwViewport *viewport, double width, double height, double scale);
void pw_viewport_fit(PwViewport *viewport, PwBox box);
// Takes an orthographic camera out of the scene, as pw_camera_back_off does.
void pw_viewport_back_off(PwViewport *viewport);

// Works out whichever of position, target and height nobody has set, so that the whole scene shows.
void pw_viewport_frame(PwViewport *viewport);
// Call before the camera is used: frames the scene if that is still due and there is anything to frame.
void pw_viewport_settle(PwViewport *viewport);
// The same before a property is read, if framing has a say in it.
void pw_viewport_prepare_reading(PwViewport *viewport, const PwProperty *property);

// The run starts from the cold view, at the window's present size. The live one is set aside until it ends.
void pw_viewport_begin_run(PwViewport *viewport, PwViewportValues *live);
void pw_viewport_abort_run(PwViewport *viewport, const PwViewportValues *live);
void pw_viewport_commit_run(PwViewport *viewport, const PwViewportValues *live, bool bounds_changed);
