// Child processes, started without a shell, whose output is collected in the background.
#pragma once
#include "platform/events.h"

#define PW_MAX_PROCESS_OUTPUT (256U << 20) // Bytes on each stream. A child that writes more is killed.

typedef struct PwProcessDesc {
    char **arguments;   // The program first, NULL last.
    const char *folder; // Where it runs.
    bool detached;      // It outlives this program, and its output goes nowhere.
} PwProcessDesc;

typedef struct PwProcessStream {
    uv_pipe_t pipe;
    PW_ARRAY(char) bytes;
    bool ended;
} PwProcessStream;

typedef struct PwProcess {
    uv_process_t handle;
    PwProcessStream streams[2]; // Standard output and standard error.
    int code;                   // The exit code, or 128 plus the signal that ended it.
    bool exited, overflowed;
    int closing;
} PwProcess;

// NULL on failure.
PwProcess *pw_process_start(PwEvents *events, const PwProcessDesc *desc, PwError *err);
// True once it has exited and all its output is in.
bool pw_process_done(const PwProcess *process);
typedef enum PwStop { PW_STOP_INTERRUPT, PW_STOP_TERMINATE, PW_STOP_KILL } PwStop;
void pw_process_stop(PwProcess *process, PwStop how);
// A child that still runs goes on alone.
void pw_process_free(PwProcess *process);
