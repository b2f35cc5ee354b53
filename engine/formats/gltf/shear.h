// glTF's nodes cannot be sheared, but a node that is turned inside one that is stretched comes to the same.
#pragma once
#include "geometry/pose.h"

// Neither pose has a shear or a position, and the inner one only turns.
void pw_factor_shear(PwVec3 shear, PwPose *outer, PwPose *inner);
