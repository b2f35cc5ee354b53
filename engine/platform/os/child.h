// Runs a library that is not to be trusted with a stranger's file in a second copy of this program. A file that makes
// it crash, hang or swell takes down only that process. The child has the user's rights: this is not a sandbox.
#pragma once
#include "base/array.h"
#include "base/error.h"

#include <stdatomic.h>
#include <stdio.h>

typedef struct PwChildJob {
    const char *arguments[4]; // After the program's name. The first is an option that formats/import.c knows.
    const void *input;        // The child's standard input, if any.
    size_t input_size;        // Below 4 GB.
    const atomic_bool *cancelled;
    // If set, it is offered the answer as that grows, and returns how many bytes it is done with. The rest stay.
    size_t (*take)(void *context, const char *bytes, size_t size);
    void *context;
} PwChildJob;

// The parent's side. Waits for the child, and fails with the cause if it did not get to its end.
// The caller frees the answer whatever happens. Safe on any thread.
typedef PW_ARRAY(char) PwAnswer;
bool pw_child_run(const PwChildJob *job, PwAnswer *answer, PwError *err);

// The child's side. From here on the process ends itself at these limits, so it also ends if its parent was killed.
// Returns the channel to answer on.
FILE *pw_child_begin(double seconds, double megabytes);
// Tidying up would only cost time, so this ends the process at once.
_Noreturn void pw_child_end(FILE *channel);
// A function of a shared library, which stays loaded; or NULL with the cause.
void *pw_child_symbol(const char *library, const char *name, PwError *err);

// Exit codes of the child.
enum { PW_CHILD_OUT_OF_TIME = 70, PW_CHILD_OUT_OF_MEMORY = 71 };
