// The submitter for graphics cards. The solids stay on the card (retained.h), and a frame draws them in a few calls.
//
// A pick, a halo's mask and a small repaint list what lies in their region, as on a software driver. They take a
// retained object's transform from its row, and draw such objects in the order of their chunks, so they get the very
// same depths and settle ties alike. Nothing here waits for the card.
#pragma once
#include "render/submitter.h"

// `gpu` must have its device and its meshlet cache.
PwSubmitter *pw_hardware_submitter_new(struct PwGpu *gpu);
