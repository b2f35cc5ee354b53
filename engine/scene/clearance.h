// How far the scene lies in front of a camera, and keeping an orthographic camera out of it.
#pragma once
#include "scene/view_desc.h"

// The least and the greatest depth of the boxes of all that pw_view_bounds counts. False if there is nothing.
bool pw_scene_depth_range(PwScene *scene, const PwViewRules *rules, const PwCamera *camera, double *near, double *far);
// Moves an orthographic camera back along its axis, if it stands in or past the scene, and returns whether it did.
// One whose near is negative, or whose far would then cut the scene, is left where its script has put it.
bool pw_camera_back_off(PwCamera *camera, PwScene *scene, const PwViewRules *rules);
