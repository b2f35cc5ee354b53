#include "lua/new_state.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef PW_USE_MIMALLOC
#include <mimalloc.h>

// Scripts make and drop small tables by the million, which mimalloc does a good deal faster than malloc.
static void *allocate(void *unused, void *memory, size_t old_size, size_t size) {
    (void)unused, (void)old_size;
    if (size) return memory ? mi_realloc(memory, size) : mi_malloc(size);
    mi_free(memory);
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
    lua_State *L = lua_newstate(allocate, NULL);
    if (L) lua_setwarnf(L, print_warning, NULL);
    return L;
}
#else
lua_State *pw_lua_new_state(void) { return luaL_newstate(); }
#endif
