// All threading: loops spread over the cores, and jobs in the background. Everything here is safe on any thread.
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Each engine holds the threads while it lives. The last release waits for the running jobs and joins every thread.
void pw_jobs_hold(void);
void pw_jobs_release(void);

// How many threads a loop runs on at most.
size_t pw_parallel_width(void);
// Calls `fn` on [0, count) in ranges that start at multiples of `grain`, and returns when all are done.
// A loop inside a parallel one runs on the caller's thread, as does one in a job while another job's loop runs.
typedef void (*PwRangeFn)(void *context, size_t begin, size_t end);
void pw_parallel_for(size_t count, size_t grain, PwRangeFn fn, void *context);

// Set `run` and `context`, and zero the rest. It must stay where it is for as long as it runs.
typedef struct PwJob {
    void (*run)(void *context);
    void *context;
    struct PwJob *next;     // In the queue.
    size_t queued, running; // Calls of `run`.
} PwJob;

// Has another thread call `run` at once, however many jobs are running. False if the system gives no thread.
bool pw_job_start(PwJob *job);
// Returns when the job is not running.
void pw_job_wait(PwJob *job);

typedef struct PwMutex PwMutex;
PwMutex *pw_mutex_new(void); // It lasts as long as the process.
void pw_mutex_lock(PwMutex *mutex);
void pw_mutex_unlock(PwMutex *mutex);

// Calls `fn` unless it has been called with this flag, which starts false. Other callers wait until it has returned.
void pw_once_locked(atomic_bool *done, void (*fn)(void));
static inline void pw_once(atomic_bool *done, void (*fn)(void)) {
    if (!*done) pw_once_locked(done, fn);
}
