// The visible vertex or edge nearest to the pointer.
#pragma once
#include "pick/point.h"

// Looks among the elements that show in `region`. `pointer` is in pixels. The renderer must be in sync.
bool pw_snap(PwRenderer *renderer, const PwPointQuery *query, PwRect region, const double pointer[2], PwHit *hit,
             PwError *err);
