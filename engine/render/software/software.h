// The submitter for software drivers. Such a driver spends about 100 ns on a triangle whether or not it shows, and
// waiting for it costs next to nothing. So the depth is read back between groups of draw items to cull what is hidden,
// and triangle_filter.c rules out single triangles.
#pragma once
#include "render/submitter.h"

PwSubmitter *pw_software_submitter_new(void);
