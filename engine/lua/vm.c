#include "lua/vm.h"

#include "base/embedded.h"
#include "lua/core.h"
#include "lua/host/host.h"
#include "lua/objects/state.h"
#include "platform/events.h"
#include "platform/os/memory.h"

#include <lualib.h>
#include <string.h>

#define EMBEDDED_ROOT "scripts/"

static int open_core(lua_State *L) {
    lua_newtable(L);
    pw_open_host(L);
    pw_open_objects(L);
    pw_open_models(L);
    pw_open_render(L);
    pw_open_pick(L);
    pw_open_outline(L);
    pw_open_replace(L);
    return 1;
}

// A searcher for `require`. The chunk's name starts with '=', which tells the library's lines from a script's.
static int search_embedded(lua_State *L) {
    const char *stem = luaL_gsub(L, luaL_checkstring(L, 1), ".", "/");
    const PwEmbedded *file = pw_embedded_find(lua_pushfstring(L, EMBEDDED_ROOT "%s.lua", stem));
    if (!file) file = pw_embedded_find(lua_pushfstring(L, EMBEDDED_ROOT "%s/init.lua", stem));
    if (!file) return 0;
    const char *chunk_name = lua_pushfstring(L, "=%s", file->name + strlen(EMBEDDED_ROOT));
    if (luaL_loadbufferx(L, file->begin, (size_t)(file->end - file->begin), chunk_name, "t")) return lua_error(L);
    return 1;
}

// core.embedded_files() -> the names of all files built into the program
static int l_embedded_files(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; pw_embedded_files[i].name; i++) {
        lua_pushstring(L, pw_embedded_files[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

// core.embedded(name) -> the file's bytes, or nil
static int l_embedded(lua_State *L) {
    const PwEmbedded *file = pw_embedded_find(luaL_checkstring(L, 1));
    if (file)
        lua_pushlstring(L, file->begin, (size_t)(file->end - file->begin));
    else
        lua_pushnil(L);
    return 1;
}

// core.heap_size() -> bytes
static int l_heap_size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)pw_heap_size());
    return 1;
}

// The built-in modules come second, after package.preload, so that no file can stand in for one.
static void install_searcher(lua_State *L) {
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_getfield(L, -1, "searchers");
    for (lua_Integer i = luaL_len(L, -1); i >= 2; i--) {
        lua_rawgeti(L, -1, i);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushcfunction(L, search_embedded);
    lua_rawseti(L, -2, 2);
    lua_pop(L, 2);
}

static int open_modules(lua_State *L) {
    static const luaL_Reg functions[] = {{"search_embedded", search_embedded},
                                         {"embedded", l_embedded},
                                         {"embedded_files", l_embedded_files},
                                         {"heap_size", l_heap_size},
                                         {"new_math", luaopen_math}, // With a random generator of its own.
                                         {0}};
    luaL_openlibs(L);
    install_searcher(L);
    luaL_requiref(L, "pickwire.core", open_core, false);
    luaL_setfuncs(L, functions, 0);
    return 0;
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

// The one way from C into Lua. The function gets `argument` as a light userdata.
static bool call_protected(lua_State *L, lua_CFunction function, void *argument, PwError *err) {
    int top = lua_gettop(L);
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, argument);
    bool ok = lua_pcall(L, 1, 0, top + 1) == LUA_OK || pw_fail(err, "%s", lua_tostring(L, -1));
    lua_settop(L, top);
    return ok;
}

typedef struct Chunk {
    const char *source;
    const char *const *words;
    int result;
} Chunk;

static int run_chunk(lua_State *L) {
    Chunk *chunk = lua_touserdata(L, 1);
    if (luaL_loadbufferx(L, chunk->source, strlen(chunk->source), "=pickwire/main", "t")) return lua_error(L);
    lua_newtable(L);
    for (int i = 0; chunk->words[i]; i++) {
        lua_pushstring(L, chunk->words[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    chunk->result = (int)lua_tointeger(L, -1);
    return 0;
}

bool pw_vm_run(PwContext *context, const char *source, const char *const *words, int *result, PwError *err) {
    Chunk chunk = {.source = source, .words = words};
    if (!call_protected(context->state, run_chunk, &chunk, err)) return false;
    *result = chunk.result;
    return true;
}

// What Lua's `warn` does in any other host: nothing, until a script has sent "@on".
static void print_warning(void *argument, const char *text, int continues) {
    PwContext *context = argument;
    bool on = context->warnings_on, continuing = context->warning_continues;
    if (!continuing && !continues && text[0] == '@')
        context->warnings_on = strcmp(text, "@on") == 0 || (on && strcmp(text, "@off") != 0);
    else if (on)
        (void)fprintf(stderr, "%s%s%s", continuing ? "" : "Lua warning: ", text, continues ? "" : "\n");
    context->warning_continues = continues;
}

static bool open_state(PwContext *context, PwError *err) {
    lua_Alloc allocate = context->program.allocate;
    lua_State *L = context->state = allocate ? lua_newstate(allocate, NULL) : luaL_newstate();
    if (!L) return pw_fail(err, "not enough memory for Lua");
    *(PwContext **)lua_getextraspace(L) = context;
    lua_setwarnf(L, print_warning, context);
    return call_protected(L, open_modules, NULL, err);
}

PwContext *pw_vm_new(PwEngine *engine, PwProgram program, PwError *err) {
    PwContext *context = pw_alloc(1, sizeof *context);
    *context = (PwContext){.engine = engine, .program = program, .events = pw_alloc(1, sizeof(PwEvents))};
    if (!pw_events_init(context->events, err)) {
        free(context->events);
        free(context);
        return NULL;
    }
    if (open_state(context, err)) return context;
    pw_vm_free(context);
    return NULL;
}

void pw_vm_free(PwContext *context) {
    if (context->program.watch) context->program.watch(NULL);
    if (context->state) lua_close(context->state);
    if (context->program.catch_signals) context->program.catch_signals(NULL);
    if (context->objects) pw_lua_objects_free(context->objects);
    pw_events_free(context->events);
    free(context->events);
    free(context->interrupts);
    free(context);
}
