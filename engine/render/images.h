// Images as textures, uploaded when they are first drawn.
#pragma once
#include "formats/image.h"
#include "gpu/device.h"

// Unless its alpha is ignored, clear texels take the colour beside them, so that filtering leaves no dark fringe.
bool pw_bind_image(const PwDevice *device, PwImage *image, bool alpha_ignored, PwError *err);
