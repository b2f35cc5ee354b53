// The largest plane parts of a mesh, to tell whether two objects have faces that lie flush.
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
    bool open; // Its back faces can be seen. Not looked into if it has no planes.
    PwPlane items[];
} PwPlanes;

// Finds them on the first call, and after a vertex has moved.
const PwPlanes *pw_planes_of(PwGeometry *geometry);

typedef struct PwPlacedGeometry {
    PwGeometry *geometry;
    PwTransform to_world; // From its positions.
    bool clockwise;       // Its fronts are.
} PwPlacedGeometry;

// Whether the two cover some common area of a plane, facing the same way unless `either_way`. It may say so of two that
// only come close to it.
bool pw_lie_flush(const PwPlacedGeometry *a, const PwPlacedGeometry *b, bool either_way);
