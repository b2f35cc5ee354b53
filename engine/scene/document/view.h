// The camera and the window as scripts set them: their properties, automatic framing and their part in a reload.
#pragma once
#include "scene/properties.h"
#include "scene/scene.h"

enum { PW_CONTROLS_ORBIT, PW_CONTROLS_PAN, PW_CONTROLS_FLY, PW_CONTROLS_NONE };

typedef struct PwViewValues {
    PwCamera camera;
    PwCanvas canvas;
    PwMargins margins;
    PwString *title;
    uint8_t controls, cursor;

    uint32_t given;     // A bit for each row of pw_view_properties that somebody has set.
    bool fitted;        // The position and the target come from pw_view_fit.
    bool framing_due;   // The camera has not been used yet.
    bool height_given;  // Since the projection last changed.
    bool height_in_use; // The present orthographic view has been drawn or picked.
    bool zoomed;        // Its height has changed since then.
} PwViewValues;

typedef struct PwView {
    PwScene *scene; // Its camera and canvas are copies of those in `now`.
    PwViewValues now;
    PwViewValues cold;     // As the first run found it.
    PwViewValues declared; // As the last run left it.
    bool has_run, running;
} PwView;

// The fields of PwViewValues: the camera's, a row with no name, the window's, and another such row.
extern const PwProperty pw_view_properties[];
const PwProperty *pw_window_properties(void);
PwViewValues pw_view_defaults(void);

void pw_view_reset(PwView *view, PwScene *scene);
// NULL restores the default.
void pw_view_set(PwView *view, const PwProperty *property, const PwValue *value);
// For a change that comes from the window itself.
void pw_view_resize(PwView *view, double width, double height, double scale);
void pw_view_fit(PwView *view, PwBox box);

// Works out whichever of position, target and height nobody has set, so that the whole scene shows.
void pw_view_frame(PwView *view);
// Call before the camera is used: frames the scene if that is still due and there is anything to frame.
void pw_view_settle(PwView *view);
// The same before a property is read, if framing has a say in it.
void pw_view_prepare_reading(PwView *view, const PwProperty *property);

// The run starts from the cold view, at the window's present size. The live one is set aside until it ends.
void pw_view_begin_run(PwView *view, PwViewValues *live);
void pw_view_abort_run(PwView *view, const PwViewValues *live);
void pw_view_commit_run(PwView *view, const PwViewValues *live, bool bounds_changed);
