#include "platform/watchdog.h"

#include "platform/signals.h"

#include <pthread.h>
#include <signal.h>

// SIGURG is ignored by default and passed over by debuggers.
enum { NUDGE = SIGURG, PERIOD_NANOSECONDS = 100000000, PATIENCE_PERIODS = 50 };

static struct {
    uv_thread_t thread;
    pthread_t main;
    uv_mutex_t mutex;
    uv_cond_t changed;
    bool started, stopping, resting, parked;
    unsigned returns; // How often the main thread has been back at the event loop.
    atomic_uint unanswered;
} dog;

static void watch(void *unused) {
    (void)unused;
    uv_mutex_lock(&dog.mutex);
    while (!dog.stopping) {
        unsigned returns = dog.returns;
        dog.parked = dog.resting;
        if (dog.parked) {
            uv_cond_wait(&dog.changed, &dog.mutex);
        } else if (uv_cond_timedwait(&dog.changed, &dog.mutex, PERIOD_NANOSECONDS) && dog.returns == returns) {
            pthread_kill(dog.main, NUDGE);
            if (pw_signals_caught() && ++dog.unanswered > PATIENCE_PERIODS) pw_signals_obey();
        }
    }
    uv_mutex_unlock(&dog.mutex);
}

void pw_watchdog_start(void (*nudge)(int signal)) {
    if (dog.started || uv_mutex_init(&dog.mutex) || uv_cond_init(&dog.changed)) return;
    pw_signals_handle(NUDGE, nudge);
    dog.main = pthread_self();
    dog.started = uv_thread_create(&dog.thread, watch, NULL) == 0;
}

void pw_watchdog_stop(void) {
    if (!dog.started) return;
    uv_mutex_lock(&dog.mutex);
    dog.stopping = true;
    uv_cond_signal(&dog.changed);
    uv_mutex_unlock(&dog.mutex);
    uv_thread_join(&dog.thread);
    pw_signals_handle(NUDGE, SIG_DFL);
    dog.started = false;
}

static void set_resting(bool resting) {
    if (!dog.started) return;
    uv_mutex_lock(&dog.mutex);
    dog.resting = resting;
    dog.returns++;
    if (dog.parked && !resting) uv_cond_signal(&dog.changed);
    uv_mutex_unlock(&dog.mutex);
}

void pw_watchdog_rest(void) { set_resting(true); }

void pw_watchdog_resume(void) { set_resting(false); }

void pw_watchdog_answer(void) { dog.unanswered = 0; }
