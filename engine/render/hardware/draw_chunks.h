// Draws a view's chunks. The work goes by the number of chunks, and nothing is uploaded but the camera.
#pragma once
#include "render/hardware/retained.h"
#include "render/submitter.h"

// For the colour pass. Appends to `finned` the objects that are near enough to have fins.
bool pw_draw_chunks(PwRetained *retained, const PwDrawJob *job, PwSlots *finned, PwError *err);
