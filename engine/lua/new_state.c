#include "lua/new_state.h"

#include "base/headroom.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef PW_USE_MIMALLOC
#include <mimalloc.h>

// Scripts make and drop small tables by the million, which mimalloc does a good deal faster than malloc.
static void *resize(void *memory, size_t size) { return memory ? mi_realloc(memory, size) : mi_malloc(size); }
static void release(void *memory) { mi_free(memory); }
#else
static void *resize(void *memory, size_t size) { return realloc(memory, size); }
static void release(void *memory) { free(memory); }
#endif

// Leaves the engine its headroom. After a refusal Lua collects its garbage and asks once more; after the second, it
// gets a step's worth to report the error with.
static bool may_grow(size_t more) {
    static size_t unchecked;
    static bool refused;
    if ((unchecked += more) < PW_HEADROOM_STEP) return true;
    bool room = pw_has_last_room(more);
    refused = !room && !refused;
    unchecked = refused ? PW_HEADROOM_STEP : 0;
    return room;
}

static void *allocate(void *unused, void *memory, size_t old_size, size_t size) {
    (void)unused;
    size_t held = memory ? old_size : 0;
    if (size) return size <= held || may_grow(size - held) ? resize(memory, size) : NULL;
    release(memory);
    return NULL;
}

// What Lua's `warn` does in any other host: nothing, until a script has sent "@on".
static void print_warning(void *unused, const char *text, int continues) {
    static bool on, continuing;
    (void)unused;
    if (!continuing && !continues && text[0] == '@')
        on = strcmp(text, "@on") == 0 || (on && strcmp(text, "@off") != 0);
    else if (on)
        (void)fprintf(stderr, "%s%s%s", continuing ? "" : "Lua warning: ", text, continues ? "" : "\n");
    continuing = continues;
}

lua_State *pw_lua_new_state(void) {
#ifdef PW_USE_MIMALLOC
    mi_option_set(mi_option_decommit_delay, 0); // An idle program makes no later call that would hand memory back.
#endif
    lua_State *L = lua_newstate(allocate, NULL);
    if (L) lua_setwarnf(L, print_warning, NULL);
    return L;
}
