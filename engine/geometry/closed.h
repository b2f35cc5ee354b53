// Tells the meshes whose back faces need no drawing, though nobody has asked for them to be culled.
#pragma once
#include "geometry/geometry.h"

// Whether it is certain that any ray from outside meets a counter-clockwise face first. It is never said of a large
// mesh, whose far side is left out for being hidden anyway.
bool pw_hides_its_backs(const PwGeometry *geometry);
