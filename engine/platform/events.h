// The one place where the program sleeps: until input, a change in a folder, a child process, a signal or a deadline.
#pragma once
#include "platform/window.h"

#include <stdatomic.h>
#include <uv.h>

typedef struct PwEvents {
    uv_loop_t loop; // Its callbacks only take notes, and call pw_events_note. They never run a script.
    uv_timer_t deadline;
    uv_async_t wake;
    bool news;
    // GLFW and libuv each want to do the sleeping. With a window GLFW does, and this thread wakes it for libuv.
    struct {
        uv_thread_t thread;
        uv_sem_t turn;
        bool started;
        atomic_bool listening, stopping;
    } relay;
} PwEvents;

bool pw_events_init(PwEvents *events, PwError *err);
// Every other handle on the loop must have been closed. Call it before closing the window.
void pw_events_free(PwEvents *events);

// Takes in what has happened, without sleeping. `window` may be NULL.
void pw_events_poll(PwEvents *events, PwWindow *window);
// The same, but if nothing has happened since the last wait, sleeps first for up to `seconds`, which may be INFINITY.
void pw_events_wait(PwEvents *events, PwWindow *window, double seconds);
// Ends a wait. Safe on any thread and in a signal handler.
void pw_events_wake(PwEvents *events);

static inline void pw_events_note(uv_loop_t *loop) { ((PwEvents *)loop->data)->news = true; }
