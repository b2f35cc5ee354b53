#include "lua/host/interrupt.h"

#include "lua/context.h"
#include "platform/watchdog.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NESTING = 256 }; // Lua itself stops at 200.

static const char judge_key[] = "pickwire.interrupt.judge";
static const char killed_key[] = "pickwire.interrupt.killed";

// A hook belongs to one coroutine, so the coroutine functions are wrapped to know which one runs.
typedef struct PwInterrupts {
    _Atomic(lua_State *) threads[MAX_NESTING]; // The main thread, then each one that the one before has resumed.
    atomic_int top;
    lua_CFunction resume, close; // The standard library's.
    char reason[128];            // Not empty while a script is being stopped.
} PwInterrupts;

static PwInterrupts *state_of(lua_State *L) { return pw_lua_context(L)->interrupts; }

static void hook(lua_State *L, lua_Debug *frame);

static void arm(lua_State *L) { lua_sethook(L, hook, LUA_MASKCOUNT, 1); }

void pw_vm_nudge(PwContext *context) {
    const PwInterrupts *state = context->interrupts;
    lua_State *L = state->threads[state->top];
    if (!lua_gethook(L)) arm(L); // Lua allows this in a signal handler. A debugger's or a profiler's hook stays.
}

static bool is_script(lua_State *L, lua_Debug *frame) {
    static const char library[] = "=pickwire/";
    lua_getinfo(L, "Sl", frame);
    return *frame->what != 'C' && strncmp(frame->source, library, sizeof library - 1) != 0;
}

static bool script_is_running(const PwInterrupts *state) {
    lua_Debug frame;
    for (int i = state->top; i >= 0; i--)
        for (int level = 0; lua_getstack(state->threads[i], level, &frame); level++)
            if (is_script(state->threads[i], &frame)) return true;
    return false;
}

static void ask_judge(lua_State *L) {
    PwInterrupts *state = state_of(L);
    pw_watchdog_answer();
    lua_getfield(L, LUA_REGISTRYINDEX, judge_key);
    lua_pushboolean(L, script_is_running(state));
    if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_isstring(L, -1))
        snprintf(state->reason, sizeof state->reason, "%s", lua_tostring(L, -1));
    lua_pop(L, 1);
}

static void hook(lua_State *L, lua_Debug *frame) {
    PwInterrupts *state = state_of(L);
    if (!*state->reason) ask_judge(L);
    if (*state->reason && is_script(L, frame)) {
        lua_pushfstring(L, "%s:%d: %s", frame->short_src, frame->currentline, state->reason);
        lua_error(L);
    }
    if (*state->reason && !script_is_running(state)) *state->reason = 0;
    if (!*state->reason) lua_sethook(L, NULL, 0, 0);
}

// Calls a standard function that runs the coroutine at index 1.
static int run_tracked(lua_State *L, lua_CFunction run) {
    PwInterrupts *state = state_of(L);
    int outer = state->top;
    lua_State *coroutine = lua_tothread(L, 1);
    if (outer + 1 == MAX_NESTING) return luaL_error(L, "too many nested coroutines");
    state->threads[outer + 1] = coroutine;
    state->top = outer + 1;
    if (*state->reason) arm(coroutine);
    int results = run(L);
    state->top = outer;
    if (*state->reason) arm(L);
    return results;
}

static bool has_failed(lua_State *coroutine) { return lua_status(coroutine) > LUA_YIELD; }

static int l_resume(lua_State *L) {
    PwInterrupts *state = state_of(L);
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_State *coroutine = lua_tothread(L, 1);
    int results = run_tracked(L, state->resume);
    if (*state->reason && has_failed(coroutine) && lua_checkstack(L, 3)) {
        lua_getfield(L, LUA_REGISTRYINDEX, killed_key);
        lua_pushvalue(L, 1);
        lua_pushvalue(L, -3);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }
    return results;
}

static int l_close(lua_State *L) {
    PwInterrupts *state = state_of(L);
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_settop(L, 1);
    for (int i = 0; i <= state->top; i++)
        if (state->threads[i] == lua_tothread(L, 1)) return state->close(L); // It is running, so this raises.
    // A coroutine that died in the hook takes no more hooks: nothing could stop its __close handlers.
    lua_getfield(L, LUA_REGISTRYINDEX, killed_key);
    lua_pushboolean(L, false);
    lua_pushvalue(L, 1);
    if (lua_rawget(L, 2) != LUA_TNIL) return 2;
    lua_settop(L, 1);
    return run_tracked(L, state->close);
}

static int call_wrapped(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    int results = l_resume(L);
    if (lua_toboolean(L, -results)) return results - 1;
    if (has_failed(lua_tothread(L, 1))) l_close(L); // Leaves the final error on top.
    if (lua_type(L, -1) == LUA_TSTRING && !*state_of(L)->reason) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

static int l_wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, call_wrapped, 1);
    return 1;
}

static lua_CFunction replace(lua_State *L, const char *name, lua_CFunction with) {
    lua_getfield(L, -1, name);
    lua_CFunction old = lua_tocfunction(L, -1);
    lua_pushcfunction(L, with);
    lua_setfield(L, -3, name);
    lua_pop(L, 1);
    return old;
}

// core.allow_interrupts(judge): while the program is busy, judge(script_is_running) is called ten times a second.
// If it returns a string, the script is stopped with that message.
static int l_allow_interrupts(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, judge_key);
    PwContext *context = pw_lua_context(L);
    if (context->program.watch) context->program.watch(context);
    return 0;
}

// core.interrupting() -> true while a script is being stopped
static int l_interrupting(lua_State *L) {
    lua_pushboolean(L, *state_of(L)->reason);
    return 1;
}

void pw_open_interrupts(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"allow_interrupts", l_allow_interrupts}, {"interrupting", l_interrupting}, {0}};
    luaL_setfuncs(L, functions, 0);
    PwInterrupts *state = pw_lua_context(L)->interrupts = pw_alloc(1, sizeof *state);
    state->threads[0] = L;

    lua_getglobal(L, LUA_COLIBNAME);
    state->resume = replace(L, "resume", l_resume);
    state->close = replace(L, "close", l_close);
    replace(L, "wrap", l_wrap);
    lua_pop(L, 1);

    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_setfield(L, LUA_REGISTRYINDEX, killed_key);
}
