#include "lua/objects/access.h"

#include "lua/arrays.h"
#include "lua/objects.h"
#include "lua/objects/assets.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/fields.h"
#include "scene/document/meshes.h"

static const char object_type = 0;

PwSlot pw_lua_usable_slot(lua_State *L, const PwHandle *handle) {
    const PwLuaObjects *objects = pw_lua_objects(L);
    PwSlot slot = pw_document_resolve(objects->document, handle->id);
    if (!(slot && pw_is_attached(objects->document, slot)) && !objects->allow_removed) pw_lua_raise_removed(L, handle);
    pw_lua_preview(objects->document, slot);
    return slot;
}

static _Noreturn void raise_unknown(lua_State *L, const char *kind, bool methods_too) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_objects(L)->property_keys);
    if (methods_too) lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_objects(L)->methods);
    pw_lua_raise_unknown_key(L, 2, kind, 1 + methods_too);
}

static void push_children(lua_State *L, const PwHandle *handle) {
    lua_newtable(L);
    PwSlot slot = pw_lua_usable_slot(L, handle);
    PwSlots *list = &pw_lua_objects(L)->list;
    list->count = 0;
    if (slot) pw_document_list_children(pw_lua_document(L), slot, list);
    pw_lua_fill_objects(L, list);
}

static void push_field(lua_State *L, const PwHandle *handle, int field) {
    if (field == PW_FIELD_ID) {
        lua_pushinteger(L, (lua_Integer)handle->number);
    } else if (field == PW_FIELD_REMOVED) {
        lua_pushboolean(L, !pw_document_find(pw_lua_document(L), handle->id));
    } else if (field == PW_FIELD_CHILDREN) {
        push_children(L, handle);
    } else {
        const PwDocument *document = pw_lua_document(L);
        PwScriptLine source = pw_slot_info(document, pw_lua_usable_slot(L, handle))->source;
        lua_pushfstring(L, "%s:%d", document->symbols.items[source.file]->chars, (int)source.line);
    }
}

// Pushes a list that stands for the one on top of the stack, and passes its edits on to the object.
static void make_live(lua_State *L, const PwProperty *property) {
    pw_lua_push_hook(L, "live_list");
    lua_pushvalue(L, 1);
    lua_pushstring(L, property->name);
    lua_pushvalue(L, -4);
    lua_call(L, 3, 1);
}

void pw_lua_push_property(lua_State *L, PwSlot slot, const PwProperty *property) {
    PwDocument *document = pw_lua_document(L);
    if (property->type == PW_TYPE_UNIFORMS) {
        pw_lua_push_live_uniforms(L, 1);
        return;
    }
    if (property->type == PW_TYPE_MESH && slot) pw_document_claim_mesh(document, slot);
    PwValue value = slot ? pw_document_get(document, slot, property) : property->initial;
    pw_lua_push_value(L, property, &value);
    bool is_live_table =
        property->type == PW_TYPE_TAGS || property->type == PW_TYPE_CLIP || pw_type_is_spec(property->type);
    if (is_live_table && lua_istable(L, -1)) make_live(L, property);
    if (property->type != PW_TYPE_DATA || !(lua_istable(L, -1) || pw_lua_is_array(L, -1))) return;
    if (pw_slot_info(document, slot)->rebuilds) return; // It is being declared.
    if (pw_slot_info(document, slot)->staged && document->rebuilds->current && lua_istable(L, -1)) {
        pw_lua_push_hook(L, "preview_data");
        lua_pushvalue(L, 1);
        lua_pushvalue(L, -3);
        lua_call(L, 2, 0);
    }
    // What the script does to this table may have to be taken back, by undo or when a run fails.
    bool is_live = document->run && !pw_slot_info(document, slot)->staged;
    if (!is_live && (!document->recording || pw_document_is_transient(document, slot))) return;
    pw_lua_push_hook(L, "data_read");
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, is_live);
    lua_call(L, 3, 0);
}

static int l_index(lua_State *L) {
    const PwHandle *handle = lua_touserdata(L, 1);
    int key = pw_lua_find_key(L, 2);
    if (key >= 0) {
        pw_lua_push_property(L, pw_lua_usable_slot(L, handle), &pw_properties[key]);
    } else if (key != PW_NOT_A_KEY) {
        push_field(L, handle, key);
    } else {
        lua_pushvalue(L, 2);
        if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) raise_unknown(L, "property", true);
    }
    return 1;
}

bool pw_lua_has_value(lua_State *L, PwSlot slot, const PwProperty *property, const PwValue *value) {
    if (property->type != PW_TYPE_TOOLTIP && property->type != PW_TYPE_DATA) return false;
    pw_lua_push_opaque(L, pw_document_get(pw_lua_document(L), slot, property).shared);
    pw_lua_push_opaque(L, value->shared);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return same;
}

void pw_lua_assign(lua_State *L, PwSlot slot, const PwProperty *property, const PwValue *value) {
    PwError err;
    if (!slot || pw_lua_has_value(L, slot, property, value)) return;
    if (!pw_object_set(pw_lua_document(L), slot, property, value, &err)) pw_lua_raise(L, "%s", err.message);
}

static int l_newindex(lua_State *L) {
    const PwHandle *handle = lua_touserdata(L, 1);
    int key = pw_lua_find_key(L, 2);
    if (key == PW_NOT_A_KEY) raise_unknown(L, "property", false);
    if (key < 0) pw_lua_raise(L, "an object's %s can only be read", lua_tostring(L, 2));
    const PwProperty *property = &pw_properties[key];
    if (property->type == PW_TYPE_TEXTURE && lua_type(L, 3) == LUA_TSTRING) pw_lua_load_texture(L, 3);
    PwSlot slot = pw_lua_usable_slot(L, handle);
    PwValue value = pw_lua_check_value(L, 3, property);
    if (property->type == PW_TYPE_UNIFORMS && slot)
        pw_lua_check_uniforms(L, value.shared, pw_props(pw_lua_document(L), slot)->shader);
    if (property->type == PW_TYPE_COLOR_BY)
        pw_lua_check_color_by(L, value.shared, pw_props(pw_lua_document(L), slot)->mesh);
    if (property->type == PW_TYPE_WARP) pw_lua_check_warp(L, value.shared, pw_props(pw_lua_document(L), slot)->mesh);
    pw_lua_assign(L, slot, property, &value);
    if (pw_property_is_shared(property)) pw_lua_keep(L, NULL);
    return 0;
}

static int l_tostring(lua_State *L) {
    const PwHandle *handle = lua_touserdata(L, 1);
    PwSlot slot = pw_document_find(pw_lua_document(L), handle->id);
    const PwString *name = slot ? pw_props(pw_lua_document(L), slot)->name : NULL;
    if (name)
        lua_pushfstring(L, "object %I '%s'", (lua_Integer)handle->number, name->chars);
    else
        lua_pushfstring(L, "object %I%s", (lua_Integer)handle->number, slot ? "" : " (removed)");
    return 1;
}

// Pushes a table of the keys, which keeps their strings where they are.
static void list_keys(lua_State *L, PwMap *keys) {
    static const char *const fields[] = {"id", "removed", "children", "source"};
    lua_newtable(L);
    for (int i = -(int)PW_COUNT(fields); i < 0 || pw_properties[i].name; i++) {
        lua_pushstring(L, i < 0 ? fields[-1 - i] : pw_properties[i].name);
        pw_map_at(keys, (uintptr_t)lua_topointer(L, -1), (uint64_t)(i - PW_NOT_A_KEY));
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
}

void pw_open_object(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"__index", l_index}, {"__newindex", l_newindex}, {"__tostring", l_tostring}, {NULL, NULL}};
    PwLuaObjects *objects = pw_lua_objects(L);
    lua_pushliteral(L, "texture");
    objects->texture_key = luaL_ref(L, LUA_REGISTRYINDEX);
    list_keys(L, &objects->keys);
    objects->property_keys = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_getfield(L, -1, "object_methods");
    lua_pushvalue(L, -1);
    objects->methods = luaL_ref(L, LUA_REGISTRYINDEX);
    pw_lua_new_type(L, &object_type, "pw.Object", functions, 1);
    objects->object_metatable = lua_topointer(L, -1);
    objects->object_type = luaL_ref(L, LUA_REGISTRYINDEX);
}
