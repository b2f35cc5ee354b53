#include "lua/objects/state.h"

#include "lua/arrays.h"
#include "lua/core.h"
#include "lua/objects.h"
#include "lua/objects/assets.h"
#include "lua/objects/boxes.h"
#include "lua/objects/fields.h"
#include "lua/objects/script_lines.h"
#include "lua/values.h"

void pw_lua_release_reference(void *objects, int reference) {
    lua_State *keeper = ((PwLuaObjects *)objects)->keeper;
    if (keeper) luaL_unref(keeper, LUA_REGISTRYINDEX, reference);
}

PwHandle *pw_lua_new_handle(lua_State *L) {
    PwHandle *handle = lua_newuserdatauv(L, sizeof *handle, 1); // For its event handlers.
    *handle = (PwHandle){0};
    lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_objects(L)->object_type);
    lua_setmetatable(L, -2);
    return handle;
}

PwHandle *pw_lua_test_handle(lua_State *L, int index) {
    return pw_lua_test_metatable(L, index, pw_lua_objects(L)->object_metatable);
}

void pw_lua_raise_removed(lua_State *L, const PwHandle *handle) {
    pw_lua_raise(L, "object %llu has been removed (obj.removed tells beforehand)", (unsigned long long)handle->number);
}

void pw_lua_push_object(lua_State *L, PwSlot slot) {
    int handle = pw_slot_info(pw_lua_document(L), slot)->handle;
    if (handle)
        lua_rawgeti(L, LUA_REGISTRYINDEX, handle);
    else
        lua_pushnil(L);
}

bool pw_lua_is_object(lua_State *L, int index) { return pw_lua_test_handle(L, index); }

PwSlot pw_lua_test_object(lua_State *L, int index) {
    const PwHandle *handle = pw_lua_test_handle(L, index);
    return handle ? pw_document_find(pw_lua_document(L), handle->id) : 0;
}

PwSlot pw_lua_check_object(lua_State *L, int index) {
    const PwHandle *handle = pw_lua_test_handle(L, index);
    if (!handle) pw_lua_raise_self(L, index, "pw.Object");
    PwSlot slot = pw_document_find(pw_lua_document(L), handle->id);
    if (!slot) pw_lua_raise_removed(L, handle);
    pw_lua_preview(pw_lua_document(L), slot);
    return slot;
}

void pw_lua_fill_objects(lua_State *L, const PwSlots *slots) {
    lua_Integer count = 0;
    for (size_t i = 0; i < slots->count; i++) {
        if (!pw_slot_info(pw_lua_document(L), slots->items[i])->handle) continue;
        pw_lua_push_object(L, slots->items[i]);
        lua_rawseti(L, -2, ++count);
    }
}

void pw_lua_push_hook(lua_State *L, const char *name) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_objects(L)->hooks);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

void pw_lua_objects_free(PwLuaObjects *objects) {
    objects->keeper = NULL;
    pw_patch_clear(&objects->patch);
    pw_release(objects->scratch);
    pw_array_free(&objects->list);
    pw_map_free(&objects->keys);
    for (size_t i = 0; i < PW_COUNT(objects->recent_tags); i++) pw_release(objects->recent_tags[i]);
    pw_lua_forget_assets(objects);
    pw_document_reset(objects->document);
    objects->document->host = (PwScriptHost){0};
    free(objects);
}

void pw_open_objects(lua_State *L) {
    PwLuaObjects *objects = pw_lua_context(L)->objects = pw_alloc(1, sizeof *objects);
    objects->document = pw_lua_engine(L)->document;
    objects->document->host = (PwScriptHost){pw_lua_release_reference, pw_lua_is_inserted, objects};
    objects->patch = pw_patch_empty();
    objects->keeper = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    objects->hooks = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_setfield(L, -2, "hooks");
    lua_newtable(L);
    lua_pushvalue(L, -1);
    objects->inserted_lines = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_setfield(L, -2, "inserted_lines");

    static void (*const parts[])(lua_State *) = {
        pw_open_vec3,     pw_open_quat,       pw_open_color,        pw_open_boxes,   pw_open_object_methods,
        pw_open_object,   pw_open_add,        pw_open_scene,        pw_open_mesh,    pw_open_new_mesh,
        pw_open_assets,   pw_open_uniforms,   pw_open_views,        pw_open_steps,   pw_open_runs,
        pw_open_rebuilds, pw_open_assemblies, pw_open_descriptions, pw_open_color_by};
    for (size_t i = 0; i < PW_COUNT(parts); i++) parts[i](L);
    pw_open_arrays(L);
}
