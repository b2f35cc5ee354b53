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
    pw_compositor_free(context->compositor);
    pw_array_free(&context->view_descs);
    pw_scene_free(context->scene);
    pw_events_free(context->events);
    free(context->events);
    pw_window_close(context->window);
    pw_headless_close(context->headless);
}

static bool start_compositor(PwContext *context, PwError *err) {
    if (!context->window && !context->headless) context->headless = pw_headless_open(err);
    if (!context->window && !context->headless) return false;
    PwGlLoader loader = context->window ? pw_window_gl_function : pw_headless_gl_function;
    context->compositor = pw_compositor_new(context->scene, loader, err);
    return context->compositor;
}

PwCompositor *pw_lua_compositor(lua_State *L) {
    PwContext *context = pw_lua_context(L);
    PwError err;
    if (!context->compositor && !start_compositor(context, &err)) {
        lua_pushstring(L, err.message);
        lua_error(L);
    }
    return context->compositor;
}
