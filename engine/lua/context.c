#include "lua/context.h"

#include "base/parallel.h"
#include "platform/events.h"
#include "platform/headless.h"
#include "render/prepare.h"
#include "render/warm_up.h"

#include <uv.h>

typedef struct PwHeadStart {
    uv_thread_t thread;
    atomic_bool wanted, done;
    PwScene *scene; // Not to be read on that thread.
    PwCanvas canvas;
    PwHeadless *headless;
    PwRenderer *renderer;
} PwHeadStart;

// A failure is passed over: the main thread then tries for itself, and reports it.
static void run_head_start(void *argument) {
    PwHeadStart *start = argument;
    PwError err;
    start->headless = pw_headless_open(&err);
    if (start->headless) start->renderer = pw_renderer_new(start->scene, pw_headless_gl_function, &err);
    if (start->renderer) pw_renderer_warm_up(start->renderer, start->canvas, &start->wanted);
    if (start->headless) pw_headless_set_current(start->headless, false);
    start->done = true;
}

void pw_context_prepare_headless(PwContext *context) {
    if (context->window || context->headless || context->head_start) return;
    pw_parallel_start(); // While a thread loads the driver, no other can be started.
    PwHeadStart *start = pw_alloc(1, sizeof *start);
    start->scene = context->scene;
    start->canvas = context->scene->canvas;
    if (uv_thread_create(&start->thread, run_head_start, start) == 0)
        context->head_start = start;
    else
        free(start);
}

static void finish_head_start(PwContext *context) {
    PwHeadStart *start = context->head_start;
    if (!start) return;
    start->wanted = true;
    uv_thread_join(&start->thread);
    context->headless = start->headless;
    context->renderer = start->renderer;
    context->head_start = NULL;
    if (context->headless) pw_headless_set_current(context->headless, true);
    free(start);
}

bool pw_context_init(PwContext *context, PwError *err) {
    *context = (PwContext){.events = pw_alloc(1, sizeof *context->events)};
    if (!pw_events_init(context->events, err)) {
        free(context->events);
        return false;
    }
    context->scene = pw_scene_new();
    return true;
}

void pw_context_free(PwContext *context) {
    finish_head_start(context);
    if (context->renderer) pw_renderer_free(context->renderer);
    pw_scene_free(context->scene);
    pw_events_free(context->events);
    free(context->events);
    pw_window_close(context->window);
    pw_headless_close(context->headless);
}

static bool start_renderer(PwContext *context, PwError *err) {
    if (!context->window && !context->headless) context->headless = pw_headless_open(err);
    if (!context->window && !context->headless) return false;
    PwGlLoader loader = context->window ? pw_window_gl_function : pw_headless_gl_function;
    context->renderer = pw_renderer_new(context->scene, loader, err);
    return context->renderer;
}

PwRenderer *pw_lua_renderer(lua_State *L) {
    PwContext *context = pw_lua_context(L);
    PwError err;
    if (context->head_start) pw_prepare_meshes(context->scene, &context->head_start->done);
    finish_head_start(context);
    if (!context->renderer && !start_renderer(context, &err)) {
        lua_pushstring(L, err.message);
        lua_error(L);
    }
    return context->renderer;
}
