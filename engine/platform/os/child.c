#include "platform/os/child.h"

#include "platform/os/clock.h"
#include "platform/os/folder.h"
#include "platform/os/jobs.h"

#include <signal.h>
#include <string.h>
#include <uv.h>

enum { CHECK_EVERY_MS = 20, READ_SIZE = 1 << 16 };
enum { CHANNEL = 3 }; // The file descriptor on which the child answers.

typedef struct Child {
    const PwChildJob *job;
    PwAnswer *answer;
    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t input, channel;
    uv_write_t writing;
    uv_timer_t timer;
    const char *stopped_for; // Why the parent gave up, if it did.
    int64_t status;
    int signal;
} Child;

static void on_exit_of_child(uv_process_t *process, int64_t status, int signal) {
    Child *child = process->loop->data;
    child->status = status;
    child->signal = signal;
    uv_close((uv_handle_t *)process, NULL);
    uv_close((uv_handle_t *)&child->timer, NULL);
}

static void on_timer(uv_timer_t *timer) {
    Child *child = timer->loop->data;
    if (child->job->cancelled && *child->job->cancelled) child->stopped_for = "reading was cancelled";
    if (child->stopped_for) uv_process_kill(&child->process, SIGKILL);
}

static void make_room(uv_handle_t *channel, size_t suggested, uv_buf_t *buffer) {
    Child *child = channel->loop->data;
    PwAnswer *answer = child->answer;
    (void)suggested;
    bool room = pw_array_try_reserve(answer, answer->count + READ_SIZE);
    if (!room) child->stopped_for = "not enough memory to read it";
    *buffer = room ? uv_buf_init(answer->items + answer->count, READ_SIZE) : uv_buf_init(NULL, 0);
}

static void on_read(uv_stream_t *channel, ssize_t size, const uv_buf_t *buffer) {
    Child *child = channel->loop->data;
    (void)buffer;
    if (size < 0) uv_close((uv_handle_t *)channel, NULL);
    if (size <= 0) return;
    PwAnswer *answer = child->answer;
    answer->count += (size_t)size;
    size_t taken = child->job->take ? child->job->take(child->job->context, answer->items, answer->count) : 0;
    if (taken) memmove(answer->items, answer->items + taken, answer->count -= taken);
}

// A write fails only if the child has ended, and then its exit code tells why.
static void on_written(uv_write_t *writing, int status) {
    (void)status;
    uv_close((uv_handle_t *)writing->handle, NULL);
}

static int spawn(Child *child) {
    char program[PW_PATH_SIZE] = "";
    pw_path_of_program(program);
    char *arguments[PW_COUNT(child->job->arguments) + 2] = {program};
    memcpy(arguments + 1, child->job->arguments, sizeof child->job->arguments);
    uv_stdio_container_t streams[CHANNEL + 1] = {
        [0] = {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&child->input}},
        [CHANNEL] = {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&child->channel}}};
    uv_process_options_t options = {.exit_cb = on_exit_of_child,
                                    .file = program,
                                    .args = arguments,
                                    .stdio_count = PW_COUNT(streams),
                                    .stdio = streams};
    return uv_spawn(&child->loop, &child->process, &options);
}

// Returns libuv's error code if the child could not be started.
static int run(Child *child) {
    int result = uv_loop_init(&child->loop);
    if (result < 0) return result;
    child->loop.data = child;
    uv_pipe_init(&child->loop, &child->input, 0);
    uv_pipe_init(&child->loop, &child->channel, 0);
    uv_timer_init(&child->loop, &child->timer);
    result = spawn(child);
    uv_buf_t input = uv_buf_init((char *)child->job->input, (unsigned)child->job->input_size);
    if (result < 0 || !input.len || uv_write(&child->writing, (uv_stream_t *)&child->input, &input, 1, on_written) < 0)
        uv_close((uv_handle_t *)&child->input, NULL);
    if (result < 0) {
        uv_close((uv_handle_t *)&child->channel, NULL);
        on_exit_of_child(&child->process, 0, 0);
    } else {
        uv_read_start((uv_stream_t *)&child->channel, make_room, on_read);
        uv_timer_start(&child->timer, on_timer, CHECK_EVERY_MS, CHECK_EVERY_MS);
    }
    uv_run(&child->loop, UV_RUN_DEFAULT);
    uv_loop_close(&child->loop);
    return result;
}

bool pw_child_run(const PwChildJob *job, PwAnswer *answer, PwError *err) {
    Child child = {.job = job, .answer = answer};
    int result = run(&child);
    if (result < 0) return pw_fail(err, "cannot start the importer: %s", uv_strerror(result));
    if (child.stopped_for) return pw_fail(err, "%s", child.stopped_for);
    if (child.status == PW_CHILD_OUT_OF_TIME || child.status == PW_CHILD_OUT_OF_MEMORY)
        return pw_fail(err, "the file is corrupt or too involved: the importer passed its limit of %s",
                       child.status == PW_CHILD_OUT_OF_TIME ? "time" : "memory");
    return (!child.status && !child.signal) ||
           pw_fail(err, "the file is corrupt: it made the importer crash (%s %d)",
                   child.signal ? "signal" : "exit code", child.signal ? child.signal : (int)child.status);
}

typedef struct Limits {
    double seconds, megabytes;
} Limits;

static void watch(void *context) {
    const Limits *limits = context;
    for (double end = pw_clock_seconds() + limits->seconds; pw_clock_seconds() < end;) {
        size_t resident = 0;
        uv_sleep(CHECK_EVERY_MS);
        uv_resident_set_memory(&resident);
        if ((double)resident > limits->megabytes * (1 << 20)) _Exit(PW_CHILD_OUT_OF_MEMORY);
    }
    _Exit(PW_CHILD_OUT_OF_TIME);
}

FILE *pw_child_begin(double seconds, double megabytes) {
    static Limits limits;
    limits = (Limits){seconds, megabytes};
    FILE *channel = fdopen(CHANNEL, "wb");
    static PwJob watchdog = {.run = watch, .context = &limits};
    if (!channel || !pw_job_start(&watchdog)) _Exit(EXIT_FAILURE);
    return channel;
}

void pw_child_end(FILE *channel) { _Exit(fflush(channel) == 0 && !ferror(channel) ? EXIT_SUCCESS : EXIT_FAILURE); }

void *pw_child_symbol(const char *library, const char *name, PwError *err) {
    uv_lib_t handle;
    void *symbol;
    if (uv_dlopen(library, &handle) == 0 && uv_dlsym(&handle, name, &symbol) == 0) return symbol;
    pw_fail(err, "%s", uv_dlerror(&handle));
    return NULL;
}
