// Sets everything that a draw call needs besides its runs.
#pragma once
#include "render/look.h"

bool pw_bind_material(const PwDevice *device, const PwScene *scene, const PwView *view, const PwMaterial *material,
                      unsigned program, PwError *err);
