#include "lua/context.h"

static PwCompositor *get_or_raise(lua_State *L, PwCompositor *(*get)(PwEngine *engine, PwError *err)) {
    PwError err;
    PwCompositor *compositor = get(pw_lua_engine(L), &err);
    if (!compositor) {
        lua_pushstring(L, err.message);
        lua_error(L);
    }
    return compositor;
}

PwCompositor *pw_lua_compositor(lua_State *L) { return get_or_raise(L, pw_engine_compositor); }

PwCompositor *pw_lua_current_compositor(lua_State *L) { return get_or_raise(L, pw_engine_prepare); }
