// The one clock that input, timers, scripts and the renderer share. Safe on any thread.
#pragma once

// Monotonic seconds, from an arbitrary start.
double pw_clock_seconds(void);
