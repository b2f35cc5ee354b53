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
    if (objects->patch_in_use) pw_props_release(&objects->patch);
    objects->patch_in_use = false;
    pw_release(objects->scratch);
    objects->scratch = NULL;
}

static _Noreturn void raise_bad_key(lua_State *L, int key) {
    if (key != PW_NOT_A_KEY) pw_lua_raise(L, "an object's %s can only be read", lua_tostring(L, -2));
    const char *names[PW_MAX_PROPERTIES];
    for (int i = 0; !i || names[i - 1]; i++) names[i] = pw_properties[i].name;
    pw_lua_raise_unknown(L, -2, "property", names);
}

static void read_field(lua_State *L, int index, const PwProperty *property, PwProps *props) {
    if (pw_property_is_shared(property)) {
        PwValue value;
        pw_lua_read_value(L, index, property, &value);
        pw_property_set(property, props, &value, PW_ALL_PARTS);
    } else {
        pw_lua_read_value(L, index, property, (char *)props + property->offset);
    }
}

PwPatch pw_lua_read_patch(lua_State *L, int index, int texture, PwSlot base) {
    PwLuaObjects *objects = pw_lua_objects(L);
    pw_lua_finish_reading(objects);
    objects->patch_in_use = true;
    if (base) objects->patch = pw_props_copy(pw_props(objects->document, base));
    PwPatch patch = {0};
    if (lua_isnil(L, index)) return patch;
    PwValue axes = {.vector = {{0}}};
    int value = lua_gettop(L) + 2;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        int key = pw_lua_find_key(L, value - 1);
        if (key < 0) raise_bad_key(L, key);
        const PwProperty *property = &pw_properties[key];
        if (property->part_of_position) {
            pw_lua_read_value(L, value, property, &axes.vector.v[property->part_of_position / 2]);
            patch.position_parts |= property->part_of_position;
        } else {
            read_field(L, property->type == PW_TYPE_TEXTURE ? texture : value, property, &objects->patch);
            patch.given |= (uint64_t)1 << key;
        }
    }
    if (objects->patch.uniforms && (!base || objects->patch.uniforms != pw_props(objects->document, base)->uniforms))
        pw_lua_check_uniforms(L, objects->patch.uniforms, objects->patch.shader);
    // x, y and z win over a position in the same table.
    if (patch.position_parts)
        pw_property_set(&pw_properties[PW_PROPERTY_POSITION], &objects->patch, &axes, patch.position_parts);
    if (patch.given & 1 << PW_PROPERTY_POSITION) patch.position_parts = PW_ALL_PARTS;
    if (patch.position_parts) patch.given |= 1 << PW_PROPERTY_POSITION;
    return patch;
}
