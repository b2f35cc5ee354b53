// A driver compiles a program when it is first drawn with, which is most of a first frame's time. Drawing a throwaway
// scene on another thread, while the real one loads, gets that done beforehand.
#pragma once
#include "render/renderer.h"

#include <stdatomic.h>

// Touches nothing of the renderer's own scene. Returns early, between two draws, once *stop is set.
void pw_renderer_warm_up(PwRenderer *renderer, PwCanvas canvas, const atomic_bool *stop);
