// A Lua state with Pickwire's modules in it, bound to an engine. Several can live at once, each with its own engine.
#pragma once
#include "engine/engine.h"

typedef struct PwContext PwContext;
struct PwEvents;

// What belongs to the whole process, and so is the program's to give. Any of these may be NULL.
typedef struct PwProgram {
    void *(*allocate)(void *unused, void *memory, size_t old_size, size_t size); // A lua_Alloc.
    void (*trim_heap)(void);                                                     // Called before a long sleep.
    // A script asks for each of these, and closing the state calls them again with NULL.
    void (*catch_signals)(struct PwEvents *events); // Has Ctrl-C and its like wake `events`, not end the process.
    void (*watch)(PwContext *context);              // Has pw_vm_nudge called while the state is busy.
} PwProgram;

// NULL on failure.
PwContext *pw_vm_new(PwEngine *engine, PwProgram program, PwError *err);
// Closes the state, and leaves the engine's scene empty.
void pw_vm_free(PwContext *context);

// Runs Lua source with one argument: a list of the `words`, which end with NULL and are counted from 0. Stores the
// whole number that it returns, or 0. An error comes with a traceback.
bool pw_vm_run(PwContext *context, const char *source, const char *const *words, int *result, PwError *err);

// Has the running Lua code ask whether it is to be stopped. Safe in a signal handler on the state's thread.
void pw_vm_nudge(PwContext *context);
