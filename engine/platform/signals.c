#include "platform/signals.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static _Atomic(PwEvents *) listener;
static atomic_int caught;

void pw_signals_handle(int signal, void (*handler)(int signal)) {
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = handler;
    sigaction(signal, &action, NULL);
}

// Unlike SIG_IGN, a handler is not passed on to child processes.
static void do_nothing(int signal) { (void)signal; }

void pw_signals_harden(void) {
    // Otherwise the next file opened would take the stream's number, and receive whatever a script prints.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    pw_signals_handle(SIGPIPE, do_nothing);
    pw_signals_handle(SIGXFSZ, do_nothing);
}

static void on_stop(int signal) {
    if (atomic_exchange(&caught, signal)) pw_signals_obey();
    PwEvents *events = listener;
    if (events) pw_events_wake(events);
}

void pw_signals_catch(PwEvents *events) {
    listener = events;
    for (size_t i = 0; i < PW_COUNT(stop_signals); i++) {
        struct sigaction old;
        sigaction(stop_signals[i], NULL, &old);
        bool under_nohup = stop_signals[i] == SIGHUP && old.sa_handler == SIG_IGN;
        if (!under_nohup) pw_signals_handle(stop_signals[i], events ? on_stop : SIG_DFL);
    }
}

int pw_signals_caught(void) { return caught; }

void pw_signals_obey(void) {
    int signal = caught;
    if (!signal) return;
    pw_signals_handle(signal, SIG_DFL);
    raise(signal);
}
