// Measures how long drawing takes, and from that decides how much one step of refinement does and whether a moving
// camera needs levels of detail. Work that is waited for is measured by the clock. Otherwise a timer query measures it
// on the card, and is read in a later call, once its result is there.
#pragma once
#include "gpu/query.h"

typedef enum PwWork {
    PW_WORK_NONE,
    PW_WORK_FRAME,
    PW_WORK_SIMPLIFIED_FRAME,
    // The steps of refinement.
    PW_WORK_DETAIL,
    PW_WORK_LAST_DETAIL, // After it, nothing is simplified.
    PW_WORK_OTHER_STEP,
} PwWork;

typedef struct PwPacer {
    int step_rows;    // How many rows of a picture one step of refinement does.
    int most_rows;    // The owner sets it.
    bool is_quick;    // The card draws the scene in full detail well within a frame's time.
    double restoring; // Seconds spent on detail since the last frame.

    bool waits, is_timed; // For the work at hand.
    double start;         // On the clock.

    PwQuery timer;
    PwWork pending; // What the timer is still to report on.
    double pending_cpu_seconds;
} PwPacer;

void pw_pacer_free(PwPacer *pacer);

// Whether the card is still at the last work that was timed.
bool pw_pacer_is_busy(PwPacer *pacer);

// These go around each frame and each step. If it `waits`, the second returns when the work's pixels are finished.
void pw_pacer_begin(PwPacer *pacer, bool waits);
void pw_pacer_end(PwPacer *pacer, PwWork work);
