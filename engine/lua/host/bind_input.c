// The one input queue. The window, the test driver and recordings all feed it tables, which leave it in order.
#include "lua/fields.h"
#include "lua/host/host.h"
#include "platform/keys.h"
#include "platform/window.h"

#include <string.h>

static const char queue_key[] = "pickwire.input";

// The queue's user value is a table that holds the events from `first` up to, but not including, `end`.
typedef struct Queue {
    lua_Integer first, end;
} Queue;

static void set_paths(lua_State *L, const char *paths) {
    lua_newtable(L);
    for (int i = 1; *paths; i++, paths += strlen(paths) + 1) {
        lua_pushstring(L, paths);
        lua_rawseti(L, -2, i);
    }
    lua_setfield(L, -2, "paths");
}

static void set_details(lua_State *L, const PwInput *input) {
    switch (input->type) {
    case PW_INPUT_PRESS:
    case PW_INPUT_RELEASE: pw_lua_set_string(L, "button", input->button); break;
    case PW_INPUT_WHEEL:
        pw_lua_set_number(L, "dx", input->dx);
        pw_lua_set_number(L, "dy", input->dy);
        break;
    case PW_INPUT_KEY_DOWN:
    case PW_INPUT_KEY_UP:
        pw_lua_set_string(L, "key", input->key.name);
        if (input->key.symbol[0]) pw_lua_set_string(L, "symbol", input->key.symbol);
        if (input->key.physical[0]) pw_lua_set_string(L, "physical", input->key.physical);
        pw_lua_set_boolean(L, "repeated", input->key.repeated);
        break;
    case PW_INPUT_TEXT:
        lua_pushfstring(L, "%U", (long)input->character);
        lua_setfield(L, -2, "text");
        break;
    case PW_INPUT_RESIZE:
        pw_lua_set_number(L, "width", input->size.width);
        pw_lua_set_number(L, "height", input->size.height);
        pw_lua_set_number(L, "scale", input->size.scale);
        break;
    case PW_INPUT_FILE_DROP: set_paths(L, input->paths); break;
    default: break;
    }
}

static void push_event(lua_State *L, const PwInput *input) {
    static const struct {
        const char *name;
        bool has_place;
    } types[] = {
        [PW_INPUT_MOVE] = {"move", true},      [PW_INPUT_EXIT] = {"exit", false},
        [PW_INPUT_PRESS] = {"press", true},    [PW_INPUT_RELEASE] = {"release", true},
        [PW_INPUT_WHEEL] = {"wheel", true},    [PW_INPUT_KEY_DOWN] = {"key_down", false},
        [PW_INPUT_KEY_UP] = {"key_up", false}, [PW_INPUT_TEXT] = {"text", false},
        [PW_INPUT_RESIZE] = {"resize", false}, [PW_INPUT_FILE_DROP] = {"file_drop", true},
        [PW_INPUT_CLOSE] = {"close", false},   [PW_INPUT_BLUR] = {"blur", false},
    };
    lua_createtable(L, 0, 8);
    pw_lua_set_string(L, "type", types[input->type].name);
    pw_lua_set_boolean(L, "ctrl", input->ctrl);
    pw_lua_set_boolean(L, "shift", input->shift);
    pw_lua_set_boolean(L, "alt", input->alt);
    pw_lua_set_boolean(L, "super", input->super);
    pw_lua_set_number(L, "time", input->time);
    if (types[input->type].has_place) {
        pw_lua_set_number(L, "x", input->x);
        pw_lua_set_number(L, "y", input->y);
    }
    set_details(L, input);
}

// Pushes the table of events, with all that the window has collected at its end.
static Queue *push_queue(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, queue_key);
    Queue *queue = lua_touserdata(L, -1);
    lua_getiuservalue(L, -1, 1);
    if (queue->first == queue->end) *queue = (Queue){1, 1};
    PwWindow *window = pw_lua_engine(L)->window;
    if (!window) return queue;
    PwInputs *inputs = pw_window_inputs(window);
    for (size_t i = 0; i < inputs->count; i++) {
        push_event(L, &inputs->items[i]);
        lua_rawseti(L, -2, queue->end++);
    }
    for (; inputs->count; inputs->count--) free(inputs->items[inputs->count - 1].paths);
    return queue;
}

bool pw_lua_has_input(lua_State *L) {
    const Queue *queue = push_queue(L);
    lua_pop(L, 2);
    return queue->first < queue->end;
}

// core.poll_input() -> the oldest event, or nil
static int l_poll_input(lua_State *L) {
    Queue *queue = push_queue(L);
    if (lua_rawgeti(L, -1, queue->first) == LUA_TNIL) return 1;
    lua_pushnil(L);
    lua_rawseti(L, -3, queue->first++);
    return 1;
}

// core.push_input(event)
static int l_push_input(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    Queue *queue = push_queue(L);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -2, queue->end++);
    return 0;
}

static void set_key_names(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0; pw_named_key(i); i++) {
        lua_pushstring(L, pw_named_key(i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "key_names");
}

void pw_open_input(lua_State *L) {
    static const luaL_Reg functions[] = {{"poll_input", l_poll_input}, {"push_input", l_push_input}, {0}};
    luaL_setfuncs(L, functions, 0);
    set_key_names(L);
    *(Queue *)lua_newuserdatauv(L, sizeof(Queue), 1) = (Queue){1, 1};
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, queue_key);
}
