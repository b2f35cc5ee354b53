// Any affine transform, in the parts that a script sets.
#pragma once
#include "geometry/transform.h"

// A point is sheared, scaled, turned and moved, in that order.
typedef struct PwPose {
    PwVec3 position, rotation, scale;
    PwVec3 shear; // What x gains for each unit of y; x for each unit of z; and y for each unit of z.
} PwPose;

PwTransform pw_pose_transform(const PwPose *pose);
// The reverse. A mirror comes out as a negative X scale, and a shear that rounding explains as none.
PwPose pw_pose_of(const PwTransform *t);
