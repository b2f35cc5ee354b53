// The window. Without one, its setters do nothing and the clipboard is a string in memory.
#include "lua/host/host.h"
#include "platform/window.h"

static const char clipboard_key[] = "pickwire.clipboard";

static PwWindow *window_of(lua_State *L) { return pw_lua_engine(L)->window; }

// core.open_window(width, height) -> pictures a second, or nil and a message. It stays hidden until show_window.
static int l_open_window(lua_State *L) {
    PwError err;
    if (!pw_engine_open_window(pw_lua_engine(L), luaL_checknumber(L, 1), luaL_checknumber(L, 2), &err))
        return pw_lua_soft_fail(L, err.message);
    lua_pushnumber(L, pw_window_refresh_rate());
    return 1;
}

static int l_show_window(lua_State *L) {
    if (window_of(L)) pw_window_show(window_of(L));
    return 0;
}

// core.window_size() -> width, height, scale; or nothing, with no window
static int l_window_size(lua_State *L) {
    if (!window_of(L)) return 0;
    PwWindowSize size = pw_window_size(window_of(L));
    lua_pushnumber(L, size.width);
    lua_pushnumber(L, size.height);
    lua_pushnumber(L, size.scale);
    return 3;
}

// core.report_window_size(): puts what window_size last gave in the input queue, as a resize
static int l_report_window_size(lua_State *L) {
    if (window_of(L)) pw_window_report_size(window_of(L));
    return 0;
}

static int l_minimised(lua_State *L) {
    lua_pushboolean(L, window_of(L) && pw_window_minimised(window_of(L)));
    return 1;
}

static int l_display_lost(lua_State *L) {
    lua_pushboolean(L, pw_window_lost(window_of(L)));
    return 1;
}

// core.open_headless_soon(): for a command that will draw with no window
static int l_open_headless_soon(lua_State *L) {
    pw_engine_open_headless_soon(pw_lua_engine(L));
    return 0;
}

// core.present(changed): shows the picture, if it has changed or the window has lost it
static int l_present(lua_State *L) {
    PwWindow *window = window_of(L);
    if (!window) return 0;
    for (bool due = lua_toboolean(L, 1); (due || pw_window_exposed(window)) && !pw_window_lost(window); due = false) {
        pw_compositor_present(pw_lua_compositor(L));
        pw_window_swap(window);
    }
    if (pw_window_take_uncovered(window) && pw_compositor_distrust_pictures(pw_lua_compositor(L))) pw_window_wake();
    return 0;
}

static int l_ask_window_size(lua_State *L) {
    double width = luaL_checknumber(L, 1), height = luaL_checknumber(L, 2);
    if (window_of(L)) pw_window_ask_size(window_of(L), width, height);
    return 0;
}

static int l_set_title(lua_State *L) {
    const char *title = luaL_checkstring(L, 1);
    if (window_of(L)) pw_window_set_title(window_of(L), title);
    return 0;
}

static int l_set_cursor(lua_State *L) {
    const char *name = luaL_optstring(L, 1, "arrow");
    if (window_of(L)) pw_window_set_cursor(window_of(L), name);
    return 0;
}

static int l_clipboard(lua_State *L) {
    if (window_of(L))
        lua_pushstring(L, pw_window_clipboard(window_of(L)));
    else if (lua_getfield(L, LUA_REGISTRYINDEX, clipboard_key) == LUA_TNIL)
        lua_pushliteral(L, "");
    return 1;
}

static int l_set_clipboard(lua_State *L) {
    const char *text = luaL_checkstring(L, 1);
    if (window_of(L)) {
        pw_window_set_clipboard(window_of(L), text);
    } else {
        lua_pushstring(L, text);
        lua_setfield(L, LUA_REGISTRYINDEX, clipboard_key);
    }
    return 0;
}

void pw_open_window(lua_State *L) {
    static const luaL_Reg functions[] = {{"open_window", l_open_window},
                                         {"open_headless_soon", l_open_headless_soon},
                                         {"show_window", l_show_window},
                                         {"window_size", l_window_size},
                                         {"report_window_size", l_report_window_size},
                                         {"minimised", l_minimised},
                                         {"display_lost", l_display_lost},
                                         {"present", l_present},
                                         {"ask_window_size", l_ask_window_size},
                                         {"set_title", l_set_title},
                                         {"set_cursor", l_set_cursor},
                                         {"clipboard", l_clipboard},
                                         {"set_clipboard", l_set_clipboard},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
