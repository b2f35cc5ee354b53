// The visible vertex or edge nearest to the pointer.
#pragma once
#include "pick/point.h"

// Looks among the elements that show in `region`. `pointer` is in pixels. The view must be in sync.
bool pw_snap(PwView *view, const PwPointQuery *query, PwRect region, const double pointer[2], PwHit *hit, PwError *err);
