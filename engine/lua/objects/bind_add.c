// Adding objects, new and cloned.
#include "lua/arrays.h"
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/fields.h"
#include "lua/objects/patch.h"
#include "lua/objects/script_lines.h"

// Gives a new object its Lua value: the unused handle on top of the stack, unless a reload has found the one that the
// object had before. Either way, that value is on top when this returns.
static void finish_add(lua_State *L, PwHandle *handle, PwSlot slot, const PwError *err) {
    PwLuaObjects *objects = pw_lua_objects(L);
    if (!slot) pw_lua_raise(L, "%s", err->message);
    pw_lua_keep(L, NULL);
    if (pw_slot_info(objects->document, slot)->handle) {
        pw_lua_push_object(L, slot);
    } else {
        *handle = (PwHandle){pw_document_id(objects->document, slot), ++objects->last_number};
        lua_pushvalue(L, -1);
        pw_slot_info(objects->document, slot)->handle = luaL_ref(L, LUA_REGISTRYINDEX);
    }
}

static int add(lua_State *L, bool checks_data) {
    lua_settop(L, 1);
    pw_lua_prepare_patch(L, 1);
    PwHandle *handle = pw_lua_new_handle(L);
    PwPatch *patch = pw_lua_read_patch(L, 1, 2);
    if (patch->values.uniforms) pw_lua_check_uniforms(L, patch->values.uniforms, patch->values.shader);
    if (checks_data) pw_lua_check_patch_data(L, patch, NULL);
    PwError err;
    pw_lua_objects(L)->adding = L;
    finish_add(L, handle, pw_object_add(pw_lua_document(L), patch, pw_lua_script_line(L), &err), &err);
    return 1;
}

// pw.add([props]) -> Object
static int l_add(lua_State *L) { return add(L, true); }
// core.add_part(props) -> Object: the same for a part of a model, which may lack the data that other parts show
static int l_add_part(lua_State *L) { return add(L, false); }

enum { ORIGINAL = 1, PROPS, COPIES, COPY_DATA, TEXTURE, FAMILY, NO_PROPS, DATA };

static const PwProps *original_of(lua_State *L, const PwFamily *family, size_t index) {
    PwError err;
    PwSlot slot = pw_family_original(pw_lua_document(L), family, index, &err);
    if (!slot) pw_lua_raise(L, "%s", err.message);
    return pw_props(pw_lua_document(L), slot);
}

// Leaves the copy of one member on top of the stack. The script's properties are for the first member.
static void copy_member(lua_State *L, PwFamily *family, size_t index, PwScriptLine source) {
    lua_pushnil(L);
    pw_lua_push_opaque(L, original_of(L, family, index)->data);
    if (lua_istable(L, DATA) || pw_lua_is_array(L, DATA)) {
        lua_pushvalue(L, COPY_DATA);
        lua_insert(L, DATA);
        lua_call(L, 1, 1);
    }
    PwHandle *handle = pw_lua_new_handle(L); // The last call here that can run Lua code.
    const PwProps *original = original_of(L, family, index);
    PwPatch *patch = pw_lua_read_patch(L, index ? NO_PROPS : PROPS, TEXTURE);
    if (patch->values.uniforms != original->uniforms)
        pw_lua_check_uniforms(L, patch->values.uniforms,
                              patch->values.shader ? patch->values.shader : original->shader);
    pw_lua_check_patch_data(L, patch, original->mesh);
    if (!patch->values.data && original->data) {
        PwValue data = pw_lua_check_value(L, DATA, &pw_properties[PW_PROPERTY_DATA]);
        pw_patch_put(patch, &pw_properties[PW_PROPERTY_DATA], &data);
    }
    PwError err;
    pw_lua_objects(L)->adding = L;
    finish_add(L, handle, pw_family_clone(pw_lua_document(L), family, index, patch, source, &err), &err);
}

// core.copy_family(original, props or nil, copies, copy_data): puts the original's own copy in copies[1] as soon as
// that exists, so that the caller can remove it if a descendant fails
static int l_copy_family(lua_State *L) {
    lua_settop(L, COPY_DATA);
    pw_lua_prepare_patch(L, PROPS);
    void **owner = pw_lua_new_owner(L);
    PwFamily *family = *owner = pw_family_new(pw_lua_document(L), pw_lua_check_object(L, ORIGINAL));
    PwScriptLine source = pw_lua_script_line(L);
    for (size_t i = 0; i < family->members.count; i++, lua_settop(L, FAMILY)) {
        copy_member(L, family, i, source);
        if (!i) lua_rawseti(L, COPIES, 1);
    }
    return 0;
}

void pw_open_add(lua_State *L) {
    luaL_setfuncs(
        L, (luaL_Reg[]){{"add", l_add}, {"add_part", l_add_part}, {"copy_family", l_copy_family}, {NULL, NULL}}, 0);
}
