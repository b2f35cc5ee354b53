// Whether a mesh has an inside that cannot be seen.
#pragma once
#include "geometry/geometry.h"

// Whether every edge is met by one between the same places in the other direction.
bool pw_is_closed(const PwGeometry *geometry);

// Whether it is certain that any ray from outside meets a counter-clockwise face first. It is never said of a large
// mesh, whose far side is left out for being hidden anyway.
bool pw_hides_its_backs(const PwGeometry *geometry);
