// Images as textures, uploaded when they are first drawn.
#pragma once
#include "formats/image.h"
#include "gpu/device.h"

// Unless its alpha is ignored, clear texels take the colour beside them, so that filtering leaves no dark fringe.
bool pw_bind_image(const PwDevice *device, PwImage *image, bool alpha_ignored, PwError *err);
// Says which texture holds the picture of the view that `image` stands for. With none, it reads as black.
void pw_lend_texture(const PwDevice *device, PwImage *image, PwTexture texture);
