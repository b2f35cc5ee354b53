// Starts the child that runs Assimp, and reads its answer.
#include "formats/assimp/import.h"
#include "formats/read/lines.h"

#include <signal.h>
#include <uv.h>

enum { CHECK_EVERY_MS = 25, READ_SIZE = 1 << 16 };

typedef struct Child {
    const PwSource *source;
    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t pipe;
    uv_timer_t timer;
    PW_ARRAY(char) answer;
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
    if (child->source->progress->cancelled) pw_source_fail(child->source, "reading was cancelled");
    if (child->source->failure->failed) uv_process_kill(&child->process, SIGKILL);
}

static void make_room(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer) {
    Child *child = pipe->loop->data;
    (void)suggested;
    bool room =
        pw_array_try_reserve(&child->answer, child->answer.count + READ_SIZE) || pw_source_fail_memory(child->source);
    *buffer = room ? uv_buf_init(child->answer.items + child->answer.count, READ_SIZE) : uv_buf_init(NULL, 0);
}

static void on_read(uv_stream_t *pipe, ssize_t size, const uv_buf_t *buffer) {
    Child *child = pipe->loop->data;
    (void)buffer;
    if (size < 0)
        uv_close((uv_handle_t *)pipe, NULL);
    else
        child->answer.count += (size_t)size;
}

static int start(Child *child, bool ignore_colors) {
    char program[4096];
    size_t size = sizeof program;
    if (uv_exepath(program, &size) < 0) program[0] = 0;
    char *arguments[] = {program, PW_IMPORT_OPTION, (char *)child->source->path,
                         ignore_colors ? PW_IMPORT_IGNORE_COLORS : NULL, NULL};
    uv_stdio_container_t streams[PW_IMPORT_CHANNEL + 1] = {
        [PW_IMPORT_CHANNEL] = {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&child->pipe}}};
    uv_process_options_t options = {.exit_cb = on_exit_of_child,
                                    .file = program,
                                    .args = arguments,
                                    .stdio_count = PW_COUNT(streams),
                                    .stdio = streams};
    return uv_spawn(&child->loop, &child->process, &options);
}

static bool run(Child *child, bool ignore_colors) {
    int result = uv_loop_init(&child->loop);
    if (result < 0) return pw_source_fail(child->source, "cannot start the importer: %s", uv_strerror(result));
    child->loop.data = child;
    uv_pipe_init(&child->loop, &child->pipe, 0);
    uv_timer_init(&child->loop, &child->timer);
    result = start(child, ignore_colors);
    if (result < 0) {
        pw_source_fail(child->source, "cannot start the importer: %s", uv_strerror(result));
        uv_close((uv_handle_t *)&child->pipe, NULL);
        on_exit_of_child(&child->process, 0, 0);
    } else {
        uv_read_start((uv_stream_t *)&child->pipe, make_room, on_read);
        uv_timer_start(&child->timer, on_timer, CHECK_EVERY_MS, CHECK_EVERY_MS);
    }
    uv_run(&child->loop, UV_RUN_DEFAULT);
    uv_loop_close(&child->loop);
    return !child->source->failure->failed;
}

// Returns where the model starts in the answer, or NULL.
static const char *read_notes(PwReader *reader, const Child *child) {
    const char *at = child->answer.items, *end = at + child->answer.count, *zero;
    for (; at < end && *at != PW_IMPORT_MODEL && (zero = memchr(at + 1, 0, (size_t)(end - at - 1))); at = zero + 1) {
        if (*at == PW_IMPORT_ERROR && !atomic_exchange(&reader->source.failure->failed, true))
            pw_fail(&reader->source.failure->error, "%s", at + 1);
        PwStrings *list = *at == PW_IMPORT_SIDE_FILE ? &reader->model->side_files : &reader->model->warnings;
        pw_array_push(list, pw_text_copy(at + 1, (size_t)(zero - at - 1)));
    }
    if (at < end && *at == PW_IMPORT_MODEL && !child->status && !child->signal) return at + 1;
    pw_source_fail(&reader->source, "the file is corrupt: it made the importer crash (%s %d)",
                   child->signal ? "signal" : "exit code", child->signal ? child->signal : (int)child->status);
    return NULL;
}

bool pw_read_imported(PwReader *reader) {
    if (pw_text_start(&reader->source) < 0) return false;
    Child child = {.source = &reader->source};
    const char *scene = run(&child, reader->options.ignore_material_colors) ? read_notes(reader, &child) : NULL;
    if (scene) {
        reader->source.bytes = (const uint8_t *)scene;
        reader->source.size = child.answer.count - (size_t)(scene - child.answer.items);
    }
    bool ok = scene && pw_read_gltf(reader);
    reader->source.bytes = NULL;
    reader->model->saved = false;
    free(child.answer.items);
    return ok;
}
