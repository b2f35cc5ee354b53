// Gives relief to clouds, which have no normals to light. A pixel is darkened by how far its neighbours lie in front of
// it (eye-dome lighting: Boucheny, "Visualisation scientifique de grands volumes de données", 2009).
//
// The clouds are drawn before all else and shaded at once, so that nothing else is darkened.
#pragma once
#include "render/draw.h"

// How many pixels away the neighbours lie; 0 if nothing is shaded.
int pw_depth_shading_reach(const PwProjection *projection);

// Draws and shades the solid clouds in the region, which must have just been cleared. The result is wrong in its
// outermost pw_depth_shading_reach pixels. If `target` is multisampled, its depth is copied to `plain` and read there.
bool pw_draw_shaded_clouds(PwGpu *gpu, const PwTarget *target, const PwTarget *plain, PwDrawDesc desc, PwDrawn *drawn,
                           PwError *err);
