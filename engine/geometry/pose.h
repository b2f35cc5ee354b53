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
// The same, for something that had the pose `like` until now. Its mirrored axes stay the mirrored ones, its angles
// change as little as they can, and a scale or shear that differs only by rounding stays as it is.
PwPose pw_pose_near(const PwTransform *t, const PwPose *like);
