// The one clock that input, timers and scripts share.
#pragma once
#include <uv.h>

// Monotonic seconds.
static inline double pw_clock(void) { return (double)uv_hrtime() * 1e-9; }
