// Levels of detail for an index buffer: another buffer, in which each patch has the level that a tolerance allows.
#pragma once
#include "render/hardware/index_buffer.h"

// Has the levels made in the background, unless they have been asked for since the buffer last changed.
void pw_coarse_prepare(PwIndexBuffer *buffer);
// The buffer to draw in the place of this one, or NULL if there is none yet or nothing is simpler. `tolerance` is in
// the geometries' own units. A buffer is kept for each of the last few tolerances.
const PwIndexBuffer *pw_coarse_buffer(PwIndexBuffers *all, PwIndexBuffer *buffer, double tolerance);
