#include "lua/new_state.h"

#include "lua/heap.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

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
    lua_State *L = lua_newstate(pw_lua_allocate, NULL);
    if (L) lua_setwarnf(L, print_warning, NULL);
    return L;
}
