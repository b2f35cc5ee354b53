// The program: one engine and one Lua state, and all that a process has only one of.
#include "app/heap.h"
#include "formats/import.h"
#include "lua/vm.h"
#include "platform/os/memory.h"
#include "platform/signals.h"
#include "platform/watchdog.h"

#include <stdio.h>

static _Atomic(PwContext *) watched;

static void on_nudge(int signal) {
    (void)signal;
    pw_vm_nudge(watched);
}

static void watch(PwContext *context) {
    if (context) {
        watched = context;
        pw_watchdog_start(on_nudge);
    } else {
        pw_watchdog_stop();
    }
}

int main(int argc, char **argv) {
    static const char command_line[] = "return require 'pickwire.app.cli' (...)";
    pw_import_if_requested(argc, argv);
    pw_signals_harden();
    pw_memory_init();
    PwProgram program = {
        .allocate = pw_heap_allocate, .trim_heap = pw_heap_trim, .catch_signals = pw_signals_catch, .watch = watch};
    PwEngine *engine = pw_engine_new();
    PwError err;
    int code = EXIT_FAILURE;
    PwContext *context = pw_vm_new(engine, program, &err);
    if (!context || !pw_vm_run(context, command_line, (const char *const *)argv, &code, &err))
        fprintf(stderr, "pickwire: %s\n", err.message);
    if (context) pw_vm_free(context);
    pw_engine_free(engine);
    fflush(NULL);
    pw_signals_obey();
    return code;
}
