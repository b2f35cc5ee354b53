// Time, sleep and signals, and the rest of what the program asks of its surroundings.
#include "base/spelling.h"
#include "lua/check.h"
#include "lua/core.h"
#include "lua/fields.h"
#include "lua/host/host.h"
#include "lua/host/interrupt.h"
#include "lua/paths.h"
#include "platform/os/clock.h"
#include "platform/os/folder.h"
#include "platform/signals.h"
#include "platform/watchdog.h"

#include <math.h>

// core.clock() -> monotonic seconds
static int l_clock(lua_State *L) {
    lua_pushnumber(L, pw_clock_seconds());
    return 1;
}

// core.poll(): takes in input, file changes and child processes' output, without sleeping
static int l_poll(lua_State *L) {
    PwContext *context = pw_lua_context(L);
    pw_events_poll(context->events, context->engine->window);
    return 0;
}

// core.wait([seconds]): the same, after sleeping until there is something or the time is up
static int l_wait(lua_State *L) {
    PwContext *context = pw_lua_context(L);
    double seconds = luaL_optnumber(L, 1, INFINITY);
    if (pw_lua_has_input(L)) seconds = 0;
    if (seconds >= 1 && context->program.trim_heap) context->program.trim_heap();
    if (context->program.watch) pw_watchdog_rest(); // The watchdog minds only the program's own state.
    pw_events_wait(context->events, context->engine->window, seconds);
    if (context->program.watch) pw_watchdog_resume();
    return 0;
}

// core.catch_signals(): from now on, Ctrl-C and its like only make core.signalled() true
static int l_catch_signals(lua_State *L) {
    PwContext *context = pw_lua_context(L);
    if (context->program.catch_signals) context->program.catch_signals(context->events);
    return 0;
}

// core.signalled() -> whether the program must end. Losing the display counts, as losing a terminal does.
static int l_signalled(lua_State *L) {
    lua_pushboolean(L, pw_signals_caught() || pw_window_lost(pw_lua_engine(L)->window));
    return 1;
}

// core.start_graphics(): raises if there is no usable OpenGL
static int l_start_graphics(lua_State *L) {
    pw_lua_compositor(L);
    return 0;
}

// core.nearest_name(name, list of strings) -> the one that was most likely meant, or nil if there are none
static int l_nearest_name(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    size_t count = lua_rawlen(L, 2);
    const char **names = (const char **)lua_newuserdatauv(L, (count + 1) * sizeof *names, 0);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        luaL_argcheck(L, lua_rawgeti(L, 2, (lua_Integer)i + 1) == LUA_TSTRING, 2, "expected strings");
        names[i] = lua_tostring(L, -1); // The list keeps it alive.
    }
    names[count] = NULL;
    lua_pushstring(L, pw_nearest_name(name, names));
    return 1;
}

// core.raise(message), at the line of the script that called into the library
static int l_raise(lua_State *L) { pw_lua_raise(L, "%s", luaL_checkstring(L, 1)); }

// core.raise_type(value, what, expected)
static int l_raise_type(lua_State *L) { pw_lua_raise_type(L, 1, luaL_checkstring(L, 2), luaL_checkstring(L, 3)); }

// core.raise_unknown(kind, name, a table whose keys are the valid names)
static int l_raise_unknown(lua_State *L) {
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 3);
    pw_lua_raise_unknown_key(L, 2, luaL_checkstring(L, 1), 1);
}

void pw_open_host(lua_State *L) {
    static const luaL_Reg functions[] = {{"clock", l_clock},
                                         {"poll", l_poll},
                                         {"wait", l_wait},
                                         {"catch_signals", l_catch_signals},
                                         {"signalled", l_signalled},
                                         {"start_graphics", l_start_graphics},
                                         {"nearest_name", l_nearest_name},
                                         {"raise", l_raise},
                                         {"raise_type", l_raise_type},
                                         {"raise_unknown", l_raise_unknown},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
    lua_pushliteral(L, PW_VERSION);
    lua_setfield(L, -2, "version");
    char path[PW_PATH_SIZE];
    pw_lua_set_string(L, "executable", pw_path_of_program(path) ? path : "pickwire");
    pw_lua_set_string(L, "working_folder", pw_path_resolve(".", path) ? path : "/");

    pw_open_paths(L);
    pw_open_interrupts(L);
    pw_open_window(L);
    pw_open_input(L);
    pw_open_files(L);
    pw_open_watch(L);
    pw_open_process(L);
    pw_open_engines(L);
}
