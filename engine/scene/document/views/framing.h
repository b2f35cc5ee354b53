// What a camera does by itself. Whatever a script leaves out of position, target and height is worked out so that the
// scene shows, once that camera is first used. It stays framed through reloads and resizes until somebody moves it.
#pragma once
#include "scene/document/views/views.h"

// A script may give near and far one after the other, so a pair in the wrong order is let be for a while, unused.
static inline bool pw_is_sound_range(double near, double far) { return far == 0 || near < far; }
// Goes back to the last sound pair.
void pw_framing_restore_range(PwDocumentView *view);

// Sets a property of the view's camera. NULL restores the default.
void pw_framing_set(PwViews *views, PwDocumentView *view, const PwProperty *property, const PwValue *value);
// Call before a property of the camera is read.
void pw_framing_prepare_reading(PwViews *views, PwDocumentView *view, const PwProperty *property);
// Call before the camera is used: frames the scene if that is still due and there is anything to frame.
void pw_framing_settle(PwViews *views, PwDocumentView *view);
// Frames the scene now, with whichever of position, target and height nobody has set.
void pw_framing_frame(PwViews *views, PwDocumentView *view);
// Moves the camera, without turning it, so that `box` fills the view.
void pw_framing_fit(PwViews *views, PwDocumentView *view, PwBox box);
// Takes an orthographic camera out of the scene, as pw_camera_back_off does.
void pw_framing_back_off(PwViews *views, PwDocumentView *view);

// Merges the camera that a run has declared into the live one.
void pw_framing_commit_run(PwViews *views, PwDocumentView *view, bool bounds_changed);
