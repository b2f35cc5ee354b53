// While another thread gets OpenGL ready (warm_up.h), this one builds what the first frame will need of the meshes.
#pragma once
#include "scene/scene.h"

#include <stdatomic.h>

// Does all the large meshes. Small ones may turn out to be hidden, so it does those only until *ready is set.
void pw_prepare_meshes(PwScene *scene, const atomic_bool *ready);
