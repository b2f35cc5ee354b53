#include "platform/os/clock.h"

#include <uv.h>

double pw_clock_seconds(void) { return (double)uv_hrtime() * 1e-9; }
