// The job system: loops beside a busy job, and threads that are gone with the last holder.
#include "check.h"
#include "platform/os/clock.h"
#include "platform/os/folder.h"
#include "platform/os/jobs.h"

static atomic_size_t in_job, in_frame, frames;

// Gives up after a minute, so that a fault fails instead of hanging.
#define EVENTUALLY(condition)                                                                                          \
    for (double end = pw_clock_seconds() + 60; !(condition) && CHECK(pw_clock_seconds() < end);)

static void load_range(void *context, size_t begin, size_t end_of_range) {
    (void)context;
    in_job += end_of_range - begin;
    EVENTUALLY(frames) continue;
}

static void load(void *context) { pw_parallel_for(pw_parallel_width(), 1, load_range, context); }

// Returns only once every range has begun, which takes a thread for each.
static void frame_range(void *context, size_t begin, size_t end_of_range) {
    (void)context;
    in_frame += end_of_range - begin;
    EVENTUALLY(in_frame == pw_parallel_width()) continue;
}

static void count_name(void *count, const char *name) { *(size_t *)count += *name != '.'; }

static size_t threads(void) {
    size_t count = 0;
    pw_folder_list("/proc/self/task", count_name, &count);
#ifdef __SANITIZE_THREAD__
    count--; // The sanitizer has one of its own.
#endif
    return count;
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        in_job = in_frame = frames = 0;
        pw_jobs_hold();
        pw_jobs_hold();
        PwJob job = {.run = load};
        CHECK(pw_job_start(&job));
        EVENTUALLY(in_job == pw_parallel_width()) continue;
        pw_jobs_release(); // The other holder's work goes on.
        pw_parallel_for(pw_parallel_width(), 1, frame_range, NULL);
        frames++;
        pw_job_wait(&job);
        CHECK(threads() > 1);
        pw_jobs_release();
        EVENTUALLY(threads() == 1) continue;
    }
    return check_status();
}
