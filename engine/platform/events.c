#include "platform/events.h"

#include <math.h>
#include <poll.h>

static void on_wake(uv_async_t *wake) { pw_events_note(wake->loop); }

// The deadline can pass just before libuv polls, and it would then sleep with no timer left.
static void on_deadline(uv_timer_t *timer) { uv_stop(timer->loop); }

bool pw_events_init(PwEvents *events, PwError *err) {
    *events = (PwEvents){0};
    int status = uv_loop_init(&events->loop);
    if (!status) status = uv_async_init(&events->loop, &events->wake, on_wake);
    if (!status) status = uv_timer_init(&events->loop, &events->deadline);
    events->loop.data = events;
    return !status || pw_fail(err, "cannot start the event loop: %s", uv_strerror(status));
}

static void relay(void *argument) {
    PwEvents *events = argument;
    for (;;) {
        uv_sem_wait(&events->relay.turn);
        if (events->relay.stopping) return;
        poll(&(struct pollfd){.fd = uv_backend_fd(&events->loop), .events = POLLIN}, 1, -1);
        events->relay.listening = false;
        pw_window_wake();
    }
}

static void start_relay(PwEvents *events) {
    if (!events->relay.started)
        events->relay.started =
            uv_sem_init(&events->relay.turn, 0) == 0 && uv_thread_create(&events->relay.thread, relay, events) == 0;
    if (events->relay.started && !atomic_exchange(&events->relay.listening, true)) uv_sem_post(&events->relay.turn);
}

static void stop_relay(PwEvents *events) {
    if (!events->relay.started) return;
    events->relay.stopping = true;
    uv_sem_post(&events->relay.turn);
    pw_events_wake(events);
    uv_thread_join(&events->relay.thread);
    uv_sem_destroy(&events->relay.turn);
}

void pw_events_free(PwEvents *events) {
    stop_relay(events);
    uv_close((uv_handle_t *)&events->wake, NULL);
    uv_close((uv_handle_t *)&events->deadline, NULL);
    uv_run(&events->loop, UV_RUN_NOWAIT);
    uv_loop_close(&events->loop);
}

void pw_events_poll(PwEvents *events, PwWindow *window) {
    uv_run(&events->loop, UV_RUN_NOWAIT);
    if (window) pw_window_wait(window, 0);
}

static void sleep_without_window(PwEvents *events, double seconds) {
    uv_update_time(&events->loop);
    if (isfinite(seconds)) uv_timer_start(&events->deadline, on_deadline, (uint64_t)ceil(seconds * 1000), 0);
    uv_run(&events->loop, UV_RUN_ONCE);
    uv_timer_stop(&events->deadline);
}

void pw_events_wait(PwEvents *events, PwWindow *window, double seconds) {
    static const double longest = 1e6;    // Anything longer might overflow a timer, and is as good as for ever.
    uv_run(&events->loop, UV_RUN_NOWAIT); // Also hands new handles to the kernel, which the relay relies on.
    seconds = events->news ? 0 : seconds > longest ? INFINITY : seconds;
    if (window) {
        start_relay(events);
        pw_window_wait(window, seconds);
        uv_run(&events->loop, UV_RUN_NOWAIT);
    } else if (seconds > 0) {
        sleep_without_window(events, seconds);
    }
    events->news = false;
}

void pw_events_wake(PwEvents *events) { uv_async_send(&events->wake); }
