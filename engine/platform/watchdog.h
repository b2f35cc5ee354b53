// Notices when the main thread has been away from the event loop for long, and nudges it with a signal.
#pragma once

// Call on the main thread. `nudge` runs in a signal handler on that thread, ten times a second while it is away.
void pw_watchdog_start(void (*nudge)(int signal));
void pw_watchdog_stop(void);

// The main thread brackets its sleep with these. Meanwhile the watchdog sleeps too.
void pw_watchdog_rest(void);
void pw_watchdog_resume(void);
// Says that a nudge was acted on. After a stop signal, five seconds of unanswered nudges end the program.
void pw_watchdog_answer(void);
