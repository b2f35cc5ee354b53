#include "lua/context.h"

#include "platform/events.h"
#include "platform/headless.h"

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
    if (!context->renderer && !start_renderer(context, &err)) {
        lua_pushstring(L, err.message);
        lua_error(L);
    }
    return context->renderer;
}
