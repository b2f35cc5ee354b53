// Sets everything that a draw call needs besides its runs.
#pragma once
#include "render/subpass.h"

bool pw_bind_pipeline(const PwDevice *device, const PwScene *scene, const PwProjection *projection,
                      const PwPipeline *pipeline, unsigned program, PwError *err);
