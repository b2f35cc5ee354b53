// Sets the OpenGL state, the uniforms and the texture for a batch.
#pragma once
#include "render/batcher.h"

bool pw_bind_pipeline(const PwBatcher *batcher, const PwPipeline *pipeline, unsigned program, PwError *err);
