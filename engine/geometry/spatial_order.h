// Orders things so that any stretch of them lies close together.
#pragma once
#include "geometry/bvh.h"

// Called from several threads at once.
typedef void (*PwCentreFn)(const void *context, uint32_t item, float centre[3]);

// Items 0 to count - 1 along a Hilbert curve, as a new array. `bounds` holds all the centres.
uint32_t *pw_spatial_order(uint32_t count, const PwBoxF *bounds, PwCentreFn centre, const void *context);
