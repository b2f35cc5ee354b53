// Sets OpenGL's state for a draw call.
#pragma once
#include "render/batcher.h"

// `before` is the pipeline that was bound last, if nothing but draws has happened since, or else NULL. Only what
// differs from it is set, so an object with a texture, uniforms or clip planes of its own costs little more than those.
bool pw_bind_pipeline(PwBatcher *batcher, const PwPipeline *pipeline, const PwPipeline *before, PwError *err);
