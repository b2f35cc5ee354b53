#include "lua/core.h"
#include "lua/models/models.h"

void pw_lua_push_strings(lua_State *L, const PwStrings *strings) {
    lua_createtable(L, (int)strings->count, 0);
    for (size_t i = 0; i < strings->count; i++) {
        lua_pushstring(L, strings->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void pw_open_models(lua_State *L) {
    pw_open_model_reading(L);
    pw_open_model_writing(L);
    pw_open_json(L);
}
