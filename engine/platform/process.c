#include "platform/process.h"

#include <signal.h>

enum { CHUNK = 1 << 16 };

static void on_exit_status(uv_process_t *handle, int64_t status, int signal) {
    PwProcess *process = handle->data;
    process->exited = true;
    process->code = signal ? 128 + signal : (int)status;
    pw_events_note(handle->loop);
}

static PwProcessStream *stream_of(void *pipe) { return pipe; } // The pipe is its first member.

static void make_room(uv_handle_t *pipe, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    PwProcessStream *stream = stream_of(pipe);
    size_t used = stream->bytes.count;
    bool fits = used <= PW_MAX_PROCESS_OUTPUT && pw_array_try_reserve(&stream->bytes, used + CHUNK);
    *room = fits ? uv_buf_init(stream->bytes.items + used, CHUNK) : uv_buf_init(NULL, 0);
}

static void on_output(uv_stream_t *pipe, ssize_t count, const uv_buf_t *room) {
    (void)room;
    PwProcessStream *stream = stream_of(pipe);
    if (count >= 0) {
        stream->bytes.count += (size_t)count;
        return;
    }
    if (count == UV_ENOBUFS) {
        PwProcess *process = pipe->data;
        process->overflowed = true;
        pw_process_stop(process, PW_STOP_KILL);
    }
    stream->ended = true;
    uv_read_stop(pipe);
    pw_events_note(pipe->loop);
}

PwProcess *pw_process_start(PwEvents *events, const PwProcessDesc *desc, PwError *err) {
    PwProcess *process = pw_alloc(1, sizeof *process);
    uv_stdio_container_t stdio[3] = {{.flags = UV_IGNORE}, {.flags = UV_IGNORE}, {.flags = UV_IGNORE}};
    for (size_t i = 0; i < PW_COUNT(process->streams); i++) {
        PwProcessStream *stream = &process->streams[i];
        uv_pipe_init(&events->loop, &stream->pipe, 0);
        stream->pipe.data = process;
        stream->ended = desc->detached;
        if (!desc->detached) stdio[i + 1].flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE;
        stdio[i + 1].data.stream = (uv_stream_t *)&stream->pipe;
    }
    uv_process_options_t options = {.exit_cb = on_exit_status,
                                    .file = desc->arguments[0],
                                    .args = desc->arguments,
                                    .cwd = desc->folder,
                                    .flags = desc->detached ? UV_PROCESS_DETACHED : 0,
                                    .stdio_count = PW_COUNT(stdio),
                                    .stdio = stdio};
    int status = uv_spawn(&events->loop, &process->handle, &options);
    process->handle.data = process;
    if (status) {
        pw_fail(err, "cannot run '%s': %s", options.file, uv_strerror(status));
        pw_process_free(process);
        return NULL;
    }
    for (size_t i = 0; i < PW_COUNT(process->streams) && !desc->detached; i++)
        uv_read_start((uv_stream_t *)&process->streams[i].pipe, make_room, on_output);
    return process;
}

bool pw_process_done(const PwProcess *process) {
    return process->exited && process->streams[0].ended && process->streams[1].ended;
}

void pw_process_stop(PwProcess *process, PwStop how) {
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    if (!process->exited) uv_process_kill(&process->handle, signals[how]);
}

static void on_closed(uv_handle_t *handle) {
    PwProcess *process = handle->data;
    if (--process->closing) return;
    for (size_t i = 0; i < PW_COUNT(process->streams); i++) pw_array_free(&process->streams[i].bytes);
    free(process);
}

void pw_process_free(PwProcess *process) {
    process->closing = 1 + PW_COUNT(process->streams);
    uv_close((uv_handle_t *)&process->handle, on_closed);
    for (size_t i = 0; i < PW_COUNT(process->streams); i++)
        uv_close((uv_handle_t *)&process->streams[i].pipe, on_closed);
}
