// One pool of threads serves loops and jobs, and grows until each queued call has an idle thread. So nothing waits
// behind other work: a frame's loop gets its own helpers while a file loads, and the system shares out the cores.
#include "platform/os/jobs.h"

#include "base/array.h"

#include <assert.h>
#include <uv.h>

enum { MAX_WIDTH = 16 };

struct PwMutex {
    uv_mutex_t handle;
};

static struct {
    uv_mutex_t once_lock, holders_lock, lock; // The last guards all below `holders`, and the counts of every job.
    uv_cond_t work, done;
    size_t width, holders;
    PW_ARRAY(uv_thread_t) threads;
    size_t idle; // Threads that are neither running a call nor needed for a queued one.
    PwJob *queue;
    bool stopping;
} pool;

static _Thread_local bool in_pool, in_loop;

static void init_pool(void) {
    if (uv_mutex_init_recursive(&pool.once_lock) || uv_mutex_init(&pool.holders_lock) || uv_mutex_init(&pool.lock) ||
        uv_cond_init(&pool.work) || uv_cond_init(&pool.done))
        abort();
    pool.width = uv_available_parallelism();
}

static void need_pool(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, init_pool);
}

static void work(void *unused) {
    (void)unused;
    in_pool = true;
    uv_mutex_lock(&pool.lock);
    while (pool.queue || !pool.stopping) {
        PwJob *job = pool.queue;
        if (!job) {
            uv_cond_wait(&pool.work, &pool.lock);
            continue;
        }
        if (!--job->queued) pool.queue = job->next;
        job->running++;
        uv_mutex_unlock(&pool.lock);
        job->run(job->context);
        uv_mutex_lock(&pool.lock);
        pool.idle++;
        if (!--job->running) uv_cond_broadcast(&pool.done);
    }
    uv_mutex_unlock(&pool.lock);
}

// Queues as many of `calls` as there are threads to be had for, and returns that number.
static size_t submit(PwJob *job, size_t calls) {
    need_pool();
    uv_mutex_lock(&pool.lock);
    for (uv_thread_t thread; pool.idle < calls && !pool.stopping && !uv_thread_create(&thread, work, NULL); pool.idle++)
        pw_array_push(&pool.threads, thread);
    calls = pool.stopping ? 0 : PW_MIN(calls, pool.idle);
    if (calls && !job->queued) job->next = pool.queue, pool.queue = job;
    job->queued += calls;
    pool.idle -= calls;
    uv_mutex_unlock(&pool.lock);
    for (size_t i = 0; i < calls; i++) uv_cond_signal(&pool.work);
    return calls;
}

// With `withdraw`, calls that have not begun are dropped rather than waited for.
static void finish(PwJob *job, bool withdraw) {
    need_pool();
    uv_mutex_lock(&pool.lock);
    if (withdraw && job->queued) {
        PwJob **link = &pool.queue;
        while (*link != job) link = &(*link)->next;
        *link = job->next;
        pool.idle += job->queued;
        job->queued = 0;
    }
    while (job->queued || job->running) uv_cond_wait(&pool.done, &pool.lock);
    uv_mutex_unlock(&pool.lock);
}

bool pw_job_start(PwJob *job) { return submit(job, 1); }

void pw_job_wait(PwJob *job) { finish(job, false); }

static void set_stopping(bool stopping) {
    uv_mutex_lock(&pool.lock);
    pool.stopping = stopping;
    pool.idle = 0;
    uv_cond_broadcast(&pool.work);
    uv_mutex_unlock(&pool.lock);
}

void pw_jobs_hold(void) {
    need_pool();
    uv_mutex_lock(&pool.holders_lock);
    pool.holders++;
    uv_mutex_unlock(&pool.holders_lock);
}

void pw_jobs_release(void) {
    uv_mutex_lock(&pool.holders_lock);
    assert(pool.holders > (in_pool ? 1U : 0U)); // A thread of the pool cannot join itself.
    if (!--pool.holders) {
        set_stopping(true);
        for (size_t i = 0; i < pool.threads.count; i++) uv_thread_join(&pool.threads.items[i]);
        pw_array_free(&pool.threads);
        set_stopping(false);
    }
    uv_mutex_unlock(&pool.holders_lock);
}

typedef struct Loop {
    PwRangeFn fn;
    void *context;
    size_t count, grain;
    atomic_size_t next;
} Loop;

static void run_ranges(Loop *loop) {
    for (size_t begin; (begin = atomic_fetch_add(&loop->next, loop->grain)) < loop->count;)
        loop->fn(loop->context, begin, PW_MIN(begin + loop->grain, loop->count));
}

static void share_loop(void *loop) {
    in_loop = true;
    run_ranges(loop);
    in_loop = false;
}

size_t pw_parallel_width(void) {
    need_pool();
    return PW_MIN(pool.width, MAX_WIDTH);
}

void pw_parallel_for(size_t count, size_t grain, PwRangeFn fn, void *context) {
    assert(grain > 0 || count == 0);
    // Jobs take turns at having helpers, or a hundred loads would start a hundred threads for each core.
    static atomic_flag job_has_helpers = ATOMIC_FLAG_INIT;
    Loop loop = {.fn = fn, .context = context, .count = count, .grain = grain};
    if (count <= grain || in_loop || (in_pool && atomic_flag_test_and_set(&job_has_helpers))) {
        run_ranges(&loop);
        return;
    }
    PwJob helpers = {.run = share_loop, .context = &loop};
    submit(&helpers, PW_MIN(pw_parallel_width() - 1, (count - 1) / grain));
    share_loop(&loop);
    finish(&helpers, true); // A helper that has not woken by now has nothing left to do.
    if (in_pool) atomic_flag_clear(&job_has_helpers);
}

PwMutex *pw_mutex_new(void) {
    PwMutex *mutex = pw_alloc(1, sizeof *mutex);
    if (uv_mutex_init(&mutex->handle)) abort();
    return mutex;
}

void pw_mutex_lock(PwMutex *mutex) { uv_mutex_lock(&mutex->handle); }

void pw_mutex_unlock(PwMutex *mutex) { uv_mutex_unlock(&mutex->handle); }

void pw_once_locked(atomic_bool *done, void (*fn)(void)) {
    need_pool();
    uv_mutex_lock(&pool.once_lock);
    if (!*done) fn();
    *done = true;
    uv_mutex_unlock(&pool.once_lock);
}
