// Near and far planes fitted to what is in view.
#pragma once
#include "render/view.h"

// Distances in world units. Both are rounded outwards to coarse steps, so that most changes to the scene leave them,
// and with them every depth already drawn, as they are. `view` needs no depth terms yet.
void pw_fit_depth_range(const PwScene *scene, const PwView *view, double *near, double *far);
// How far behind an orthographic eye there is anything that would be in view. Rounded up likewise.
double pw_depth_behind(const PwScene *scene, const PwView *view);
