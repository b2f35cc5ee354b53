#include "lua/objects/patch.h"

#include "lua/objects/access.h"
#include "lua/objects/assets.h"
#include "lua/objects/convert.h"

void pw_lua_prepare_patch(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TNIL) {
        lua_pushnil(L);
        return;
    }
    if (type != LUA_TTABLE) pw_lua_raise_type(L, index, "the properties", "a table");
    lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_objects(L)->texture_key);
    if (lua_rawget(L, index) == LUA_TSTRING) pw_lua_load_texture(L, lua_gettop(L));
}

void pw_lua_finish_reading(PwLuaObjects *objects) {
    pw_patch_clear(&objects->patch);
    pw_release(objects->scratch);
    objects->scratch = NULL;
}

static _Noreturn void raise_bad_key(lua_State *L, int key) {
    if (key != PW_NOT_A_KEY) pw_lua_raise(L, "an object's %s can only be read", lua_tostring(L, -2));
    const char *names[PW_MAX_PROPERTIES];
    for (int i = 0; !i || names[i - 1]; i++) names[i] = pw_properties[i].name;
    pw_lua_raise_unknown(L, -2, "property", names);
}

PwPatch *pw_lua_read_patch(lua_State *L, int index, int texture) {
    PwLuaObjects *objects = pw_lua_objects(L);
    pw_lua_finish_reading(objects);
    if (lua_isnil(L, index)) return &objects->patch;
    int at = lua_gettop(L) + 2;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        int key = pw_lua_find_key(L, at - 1);
        if (key < 0) raise_bad_key(L, key);
        const PwProperty *property = &pw_properties[key];
        PwValue value;
        pw_lua_read_value(L, property->type == PW_TYPE_TEXTURE ? texture : at, property, &value);
        pw_patch_put(&objects->patch, property, &value);
    }
    return &objects->patch;
}
