// Area selection in a large cloud. It goes by whole blocks of points wherever the area's outline does not cross them.
#pragma once
#include "geometry/cloud/cloud.h"
#include "pick/sweep.h"

// As pw_sweep_object.
void pw_sweep_cloud(const PwSweep *sweep, const PwDrawable *drawable);
// As pw_object_is_inside, for its points.
bool pw_cloud_is_inside(const PwArea *area, const PwDrawable *drawable);
