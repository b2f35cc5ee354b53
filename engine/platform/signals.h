// The process's signals and standard streams.
#pragma once
#include "platform/events.h"

// Makes a closed standard stream, a closed pipe and a file size limit into ordinary failed writes. Call it first.
void pw_signals_harden(void);

// From now on a first SIGINT, SIGTERM or SIGHUP only wakes `events`. A second one ends the program at once.
// NULL gives them back their usual effect.
void pw_signals_catch(PwEvents *events);
// The signal that was caught, or 0. Safe on any thread.
int pw_signals_caught(void);
// If one was caught, ends the program with it, so that a shell sees what happened. Safe on any thread.
void pw_signals_obey(void);

void pw_signals_handle(int signal, void (*handler)(int signal));
