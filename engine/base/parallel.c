#include "base/parallel.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <uv.h>

enum { MAX_WORKERS = 15 };

typedef struct Loop {
    PwRangeFn fn;
    void *context;
    size_t count, triangle_size;
    atomic_size_t next;
} Loop;

static struct {
    atomic_flag taken;
    bool started;
    size_t workers;
    uv_sem_t work, done;
    Loop *loop;
} pool = {.taken = ATOMIC_FLAG_INIT};

static void run_ranges(Loop *loop) {
    size_t begin;
    while ((begin = atomic_fetch_add(&loop->next, loop->triangle_size)) < loop->count)
        loop->fn(loop->context, begin, PW_MIN(begin + loop->triangle_size, loop->count));
}

static void work(void *unused) {
    (void)unused;
    for (;;) {
        uv_sem_wait(&pool.work);
        run_ranges(pool.loop);
        uv_sem_post(&pool.done);
    }
}

size_t pw_parallel_width(void) {
    static atomic_size_t width;
    if (!width) width = PW_MIN(uv_available_parallelism(), MAX_WORKERS + 1);
    return width;
}

static void start_workers(void) {
    pool.started = true;
    if (uv_sem_init(&pool.work, 0) || uv_sem_init(&pool.done, 0)) return;
    size_t wanted = pw_parallel_width() - 1;
    uv_thread_t thread;
    while (pool.workers < wanted && uv_thread_create(&thread, work, NULL) == 0) pool.workers++;
}

void pw_parallel_for(size_t count, size_t triangle_size, PwRangeFn fn, void *context) {
    Loop loop = {.fn = fn, .context = context, .count = count, .triangle_size = triangle_size};
    if (count <= triangle_size || atomic_flag_test_and_set(&pool.taken)) {
        run_ranges(&loop);
        return;
    }
    if (!pool.started) start_workers();
    pool.loop = &loop;
    size_t woken = PW_MIN(pool.workers, (count - 1) / triangle_size);
    for (size_t i = 0; i < woken; i++) uv_sem_post(&pool.work);
    run_ranges(&loop);
    // A worker that has not woken by now has nothing left to do: take its call back rather than wait for it.
    while (woken && uv_sem_trywait(&pool.work) == 0) woken--;
    while (woken--) uv_sem_wait(&pool.done);
    pool.loop = NULL;
    atomic_flag_clear(&pool.taken);
}
