// The largest flat parts of a mesh, to tell whether two objects have coplanar faces, which would z-fight.
//
// One pass over the triangles grows a plane for as long as consecutive ones lie in it, joins it to an equal plane found
// before, and keeps the largest few. Two objects are then compared plane by plane, with boxes in place of outlines.
#pragma once
#include "geometry/geometry.h"
#include "geometry/transform.h"

#define PW_MOST_PLANES 64

// Triangles in one plane. Lines or points that lie flat have one too, around them all.
typedef struct PwPlane {
    PwBoxF box;
    float normal[3], offset; // Its points have dot(normal, point) = offset.
    float area;
} PwPlane;

typedef struct PwPlanes {
    uint32_t count;
    bool open; // Its back faces can be seen. False if it has no planes.
    PwPlane items[];
} PwPlanes;

// Finds them on the first call, and after a vertex has moved.
const PwPlanes *pw_planes_of(PwGeometry *geometry);

typedef struct PwWorldGeometry {
    PwGeometry *geometry;
    PwTransform to_world; // From its positions.
    bool clockwise;       // Its front faces are the clockwise ones.
} PwWorldGeometry;

// Whether the two cover some common area of a plane, facing the same way unless `either_way`. It may say so of two that
// only come close to it.
bool pw_lie_flush(const PwWorldGeometry *a, const PwWorldGeometry *b, bool either_way);
