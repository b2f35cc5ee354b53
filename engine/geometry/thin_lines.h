// The levels of detail of one patch of segments. Two things thin them, in rounds whose tolerance doubles. A stretch of
// a polyline that is nearly straight becomes one segment. And where lines crowd, as in a plot of a noisy signal, a
// segment is left out if longer ones have been through all the cells of a grid that it goes through.
#pragma once
#include "geometry/level.h"

PwLevels pw_thin_lines(const PwPatch *patch, const PwLodRequest *request);
