#include "render/pacer.h"

#include "base/memory.h"
#include "gpu/device.h"
#include "platform/os/clock.h"

#define STEP_SECONDS 0.012  // What one step of refinement aims to take. A longer frame is a slow one.
#define QUICK_SECONDS 0.008 // Less than that, so that a scene near the limit does not go back and forth.

enum { FEWEST_ROWS = 8, FIRST_ROWS = 32 };

void pw_pacer_free(PwPacer *pacer) { pw_query_free(&pacer->timer); }

static void note(PwPacer *pacer, PwWork work, double seconds) {
    if (work == PW_WORK_FRAME && seconds > STEP_SECONDS) {
        pacer->step_rows = FIRST_ROWS;
        pacer->is_quick = false;
    }
    if (work == PW_WORK_DETAIL || work == PW_WORK_LAST_DETAIL) pacer->restoring += seconds;
    if (work == PW_WORK_LAST_DETAIL) pacer->is_quick = pacer->restoring < QUICK_SECONDS;
    if (work < PW_WORK_DETAIL) return;
    double rows = pacer->step_rows * PW_MIN(STEP_SECONDS / seconds, 1.5);
    pacer->step_rows = (int)PW_CLAMP(rows, FEWEST_ROWS, PW_MAX(pacer->most_rows, FEWEST_ROWS));
}

bool pw_pacer_is_busy(PwPacer *pacer) {
    double seconds;
    if (pacer->pending && pw_timer_poll(&pacer->timer, &seconds)) {
        note(pacer, pacer->pending, PW_MAX(seconds, pacer->pending_cpu_seconds));
        pacer->pending = PW_WORK_NONE;
    }
    return pacer->pending;
}

// A frame that comes while the timer is in use goes unmeasured.
void pw_pacer_begin(PwPacer *pacer, bool waits) {
    pacer->waits = waits;
    pacer->is_timed = !pw_pacer_is_busy(pacer) && !waits;
    if (pacer->is_timed) pw_timer_begin(&pacer->timer);
    pacer->start = pw_clock_seconds();
}

void pw_pacer_end(PwPacer *pacer, PwWork work) {
    if (work == PW_WORK_FRAME || work == PW_WORK_SIMPLIFIED_FRAME) pacer->restoring = 0;
    if (work == PW_WORK_SIMPLIFIED_FRAME) pacer->step_rows = FIRST_ROWS;
    if (pacer->waits && work) pw_device_finish();
    double seconds = pw_clock_seconds() - pacer->start;
    if (pacer->waits) note(pacer, work, seconds);
    if (!pacer->is_timed) return;
    pw_timer_end();
    pacer->pending = work;
    pacer->pending_cpu_seconds = seconds;
}
