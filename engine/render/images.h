// Images as textures, uploaded when they are first drawn.
#pragma once
#include "formats/image.h"
#include "gpu/device.h"

// Unless its alpha is ignored, the texture is premultiplied, so that filtering takes no colour from clear texels.
bool pw_bind_image(const PwDevice *device, PwImage *image, bool alpha_ignored, PwError *err);
