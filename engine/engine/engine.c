#include "engine/engine.h"

#include "platform/headless.h"
#include "platform/window.h"
#include "scene/document/views/framing.h"

static _Thread_local const PwEngine *current; // Whose context is current on this thread. May be NULL.

// Contexts share the EGL display and the table of OpenGL's functions, so threads take turns to open and close them.
static PwMutex *contexts_lock;

static void make_contexts_lock(void) { contexts_lock = pw_mutex_new(); }

static void set_current(const PwEngine *engine, bool on) {
    if (engine && engine->window) pw_window_set_current(engine->window, on);
    if (engine && engine->headless) pw_headless_set_current(engine->headless, on);
}

// The old context is released first, since a thread cannot have a current one from both GLX and EGL.
static void make_current(PwEngine *engine) {
    if (engine == current) return;
    if (engine) pw_job_wait(&engine->opening);
    set_current(current, false);
    set_current(engine, true);
    current = engine;
}

PwEngine *pw_engine_new(void) {
    static atomic_bool has_lock;
    pw_once(&has_lock, make_contexts_lock);
    pw_jobs_hold();
    PwEngine *engine = pw_alloc(1, sizeof *engine);
    engine->scene = pw_scene_new();
    engine->document = pw_document_new(engine->scene);
    return engine;
}

static void open_headless(void *context) {
    PwEngine *engine = context;
    pw_mutex_lock(contexts_lock);
    engine->headless = pw_headless_open(&(PwError){0});
    if (engine->headless) pw_headless_set_current(engine->headless, false);
    pw_mutex_unlock(contexts_lock);
}

void pw_engine_open_headless_soon(PwEngine *engine) {
    if (engine->opening.run || engine->window || engine->headless) return;
    if (current == engine) current = NULL; // It has no context yet, so the next use must make the new one current.
    engine->opening = (PwJob){.run = open_headless, .context = engine};
    pw_job_start(&engine->opening);
}

void pw_engine_free(PwEngine *engine) {
    make_current(engine);
    pw_document_free(engine->document);
    pw_compositor_free(engine->compositor);
    pw_array_free(&engine->view_descs);
    pw_scene_free(engine->scene);
    make_current(NULL);
    pw_mutex_lock(contexts_lock);
    pw_window_close(engine->window);
    pw_headless_close(engine->headless);
    pw_mutex_unlock(contexts_lock);
    free(engine);
    pw_jobs_release();
}

bool pw_engine_open_window(PwEngine *engine, double width, double height, PwError *err) {
    make_current(engine);
    if (engine->window || engine->headless) return pw_fail(err, "there is an OpenGL context already");
    engine->window = pw_window_open(width, height, err);
    return engine->window;
}

static PwCompositor *open_compositor(PwEngine *engine, PwError *err) {
    if (!engine->window && !engine->headless) engine->headless = pw_headless_open(err);
    if (!engine->window && !engine->headless) return NULL;
    return pw_compositor_new(engine->scene, engine->window ? pw_window_gl_function : pw_headless_gl_function, err);
}

PwCompositor *pw_engine_compositor(PwEngine *engine, PwError *err) {
    make_current(engine);
    if (engine->compositor) return engine->compositor;
    pw_mutex_lock(contexts_lock);
    engine->compositor = open_compositor(engine, err);
    pw_mutex_unlock(contexts_lock);
    return engine->compositor;
}

PwCompositor *pw_engine_prepare(PwEngine *engine, PwError *err) {
    if (!pw_engine_compositor(engine, err)) return NULL;
    PwViews *views = &engine->document->views;
    for (size_t i = 0; i < views->list.count; i++)
        if (pw_view_is_listed(views->list.items[i])) pw_framing_settle(views, views->list.items[i]);
    pw_describe_views(views, &engine->view_descs);
    const PwWindowValues *window = pw_window_values(views);
    pw_compositor_describe(engine->compositor, &engine->view_descs, window->canvas.background, window->display);
    return engine->compositor;
}
