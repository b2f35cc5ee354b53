// Ray casts through the same trees that drawing walks. They see faces as the mesh has them, less those culled or
// clipped away; what only shaders know (textures, displacement, wires, sizes in points) plays no part.
#pragma once
#include "pick/hit.h"

// The nearest hit; none if a blocker comes first. The direction has unit length. Needs no view or graphics context.
PwHit pw_raycast(PwScene *scene, PwRay ray, PwFilter filter);

// Whether a face lies along the ray before `distance`. The scene must be up to date.
bool pw_ray_is_blocked(const PwScene *scene, PwRay ray, double distance, PwFilter filter);
