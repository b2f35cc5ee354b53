// Near and far planes fitted to what is in view.
#pragma once
#include "render/projection.h"

// Distances in world units. Both are rounded outwards to coarse steps, so that most changes to the scene leave them,
// and with them every depth already drawn, as they are. `projection` needs no depth terms yet.
void pw_fit_depth_range(const PwScene *scene, const PwCamera *camera, const PwProjection *projection, double *near,
                        double *far);
// Drawing and picking only look ahead, so to see behind an orthographic camera its eye steps back: this far, and no
// further than there is something to see.
double pw_fit_setback(const PwScene *scene, const PwCamera *camera, const PwProjection *projection);
