// Runs Lua source in the background: on another thread, in a fresh Lua state with a headless engine of its own.
// The two states share nothing. Words go in, and a whole number or a message comes out.
#include "lua/host/host.h"
#include "platform/os/jobs.h"

#include <string.h>

#define BACKGROUND_TYPE "pw.BackgroundEngine"

typedef struct Background {
    PwJob job;
    PwProgram program;
    char **words; // Ends with NULL.
    char *source;
    atomic_bool cancelled, done;
    bool ok;
    int result;
    PwError error;
} Background;

static _Thread_local const Background *running; // A hook gets no argument to find it by.

// This looks at calls only, because a hook that counts instructions would halve the script's speed.
static void stop_if_cancelled(lua_State *L, lua_Debug *frame) {
    (void)frame;
    if (running->cancelled) luaL_error(L, "cancelled");
}

static void run(void *argument) {
    Background *background = argument;
    running = background;
    PwEngine *engine = pw_engine_new();
    PwContext *context = pw_vm_new(engine, background->program, &background->error);
    if (context) {
        lua_sethook(context->state, stop_if_cancelled, LUA_MASKCALL, 0);
        background->ok = pw_vm_run(context, background->source, (const char *const *)background->words,
                                   &background->result, &background->error);
        lua_sethook(context->state, NULL, 0, 0); // Finalisers must run.
        pw_vm_free(context);
    }
    pw_engine_free(engine);
    background->done = true;
}

static char *copy_of(const char *text) { return pw_copy(text, strlen(text) + 1, 1); }

// core.start_engine(source, word...) -> a background engine. The source gets a list of the words.
static int l_start_engine(lua_State *L) {
    int count = lua_gettop(L);
    const char *source = luaL_checkstring(L, 1);
    for (int i = 2; i <= count; i++) luaL_checkstring(L, i);
    Background *background = lua_newuserdatauv(L, sizeof *background, 0);
    *background = (Background){.job = {.run = run, .context = background},
                               .program = {.allocate = pw_lua_context(L)->program.allocate}};
    luaL_setmetatable(L, BACKGROUND_TYPE);
    background->source = copy_of(source);
    background->words = (char **)pw_alloc((size_t)count + 1, sizeof(char *));
    for (int i = 0; i < count; i++) background->words[i] = copy_of(i ? lua_tostring(L, i + 1) : "pickwire");
    if (!pw_job_start(&background->job)) pw_lua_raise(L, "the system gives no further thread");
    return 1;
}

// engine:result() -> nil while it runs; then the whole number that the source returned, or false and a message
static int l_result(lua_State *L) {
    const Background *background = luaL_checkudata(L, 1, BACKGROUND_TYPE);
    if (!background->done) {
        lua_pushnil(L);
        return 1;
    }
    if (background->ok) {
        lua_pushinteger(L, background->result);
        return 1;
    }
    lua_pushboolean(L, false);
    lua_pushstring(L, background->error.message);
    return 2;
}

// engine:close() stops the source at its next call of a function, and waits for that.
static int l_close(lua_State *L) {
    Background *background = luaL_checkudata(L, 1, BACKGROUND_TYPE);
    background->cancelled = true;
    pw_job_wait(&background->job);
    for (char **word = background->words; word && *word; word++) free(*word);
    free((void *)background->words);
    free(background->source);
    background->words = NULL;
    background->source = NULL;
    return 0;
}

void pw_open_engines(lua_State *L) {
    static const luaL_Reg methods[] = {{"result", l_result}, {"close", l_close}, {"__gc", l_close}, {0}};
    static const luaL_Reg functions[] = {{"start_engine", l_start_engine}, {0}};
    pw_lua_define_handle(L, BACKGROUND_TYPE, methods);
    luaL_setfuncs(L, functions, 0);
}
