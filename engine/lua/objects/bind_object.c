// An object's properties and methods.
#include "lua/objects.h"
#include "lua/objects/assets.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/values.h"
#include "scene/document/meshes.h"
#include "scene/document/reload/script_run.h"

static const char object_type = 0;

// Under core.allow_removed, 0 for an object whose properties are gone.
static PwSlot usable_slot(lua_State *L, const PwHandle *handle) {
    const PwLuaObjects *objects = pw_lua_objects(L);
    if (!pw_lua_is_alive(objects, handle) && !objects->allow_removed) pw_lua_raise_removed(L, handle);
    return handle->slot;
}

static PwSlot self(lua_State *L) {
    const PwHandle *handle = pw_lua_test_handle(L, 1);
    if (!handle) pw_lua_raise_self(L, 1, "pw.Object");
    return usable_slot(L, handle);
}

static _Noreturn void raise_unknown(lua_State *L, const char *kind, bool methods_too) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_objects(L)->property_keys);
    if (methods_too) lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_objects(L)->methods);
    pw_lua_raise_unknown_key(L, 2, kind, 1 + methods_too);
}

static void push_children(lua_State *L, const PwHandle *handle) {
    lua_newtable(L);
    PwSlot slot = usable_slot(L, handle);
    PwDocument *document = pw_lua_document(L);
    PwSlots *list = &pw_lua_objects(L)->list;
    list->count = 0;
    bool in_tool = false; // An overlay hides from the scene's objects, not from its own kind.
    for (PwSlot above = slot; above; above = pw_script_run_outer_parent(document, above))
        in_tool |= pw_props(document, above)->overlay;
    PwSlot child = slot ? pw_scene_object(document->scene, slot)->first_child : 0;
    for (; child; child = pw_scene_object(document->scene, child)->next)
        if (in_tool || !pw_props(document, child)->overlay) pw_array_push(list, child);
    pw_document_sort(document, list);
    pw_lua_fill_objects(L, list);
}

static void push_field(lua_State *L, const PwHandle *handle, int field) {
    if (field == PW_FIELD_ID) {
        lua_pushinteger(L, (lua_Integer)handle->id);
    } else if (field == PW_FIELD_REMOVED) {
        lua_pushboolean(L, !pw_lua_is_alive(pw_lua_objects(L), handle));
    } else if (field == PW_FIELD_CHILDREN) {
        push_children(L, handle);
    } else {
        const PwDocument *document = pw_lua_document(L);
        PwScriptLine source = pw_record(document, usable_slot(L, handle))->source;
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

static void push_property(lua_State *L, PwSlot slot, const PwProperty *property) {
    PwDocument *document = pw_lua_document(L);
    if (property->type == PW_TYPE_UNIFORMS) {
        pw_lua_push_live_uniforms(L, 1);
        return;
    }
    if (property->type == PW_TYPE_MESH && slot) pw_document_claim_mesh(document, slot);
    PwValue value = slot ? pw_document_get(document, slot, property) : property->initial;
    pw_lua_push_value(L, property, &value);
    if ((property->type == PW_TYPE_TAGS || property->type == PW_TYPE_CLIP) && lua_istable(L, -1))
        make_live(L, property);
    if (property->type != PW_TYPE_DATA || !lua_istable(L, -1)) return;
    // What the script does to this table may have to be taken back, by undo or when a run fails.
    bool is_live = document->run && !pw_record(document, slot)->staged;
    if (!is_live && (!document->recording || pw_document_is_passing(document, slot))) return;
    pw_lua_push_hook(L, "data_read");
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, is_live);
    lua_call(L, 3, 0);
}

static int l_index(lua_State *L) {
    const PwHandle *handle = lua_touserdata(L, 1);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNUMBER) {
        lua_Integer key = lua_tointeger(L, -1);
        if (key < 0)
            push_field(L, handle, (int)key);
        else
            push_property(L, usable_slot(L, handle), &pw_properties[key]);
        return 1;
    }
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(2)) == LUA_TNIL) raise_unknown(L, "property", true);
    return 1;
}

// Undo and redo must bring back the very mesh that later steps have edited, so it is never a shared built-in.
static void assign_mesh(PwDocument *document, PwSlot slot, PwMesh *mesh) {
    const PwDocumentMesh *new = pw_document_mesh(mesh), *old = pw_document_mesh(pw_props(document, slot)->mesh);
    bool named = new &&new->origin == PW_MESH_BUILTIN;
    if (named && old && pw_mesh_is_plain_builtin(old->mesh) && old->shape == new->shape &&
        (old == new || old->owner == pw_script_run_live_slot(document, slot)))
        return;
    if (document->recording) pw_document_claim_mesh(document, slot);
    PwValue value = {.shared = named && document->recording ? pw_document_own_builtin(document, slot, new->shape)
                                                            : pw_retain(mesh)};
    PwError err;
    pw_document_set(document, slot, &pw_properties[PW_PROPERTY_MESH], &value, PW_ALL_PARTS, &err);
    pw_release(value.shared);
}

static bool same_lua_value(lua_State *L, const PwShared *a, const PwShared *b) {
    pw_lua_push_opaque(L, a);
    pw_lua_push_opaque(L, b);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return same;
}

void pw_lua_assign(lua_State *L, PwSlot slot, const PwProperty *property, const PwValue *value, PwParts parts) {
    PwDocument *document = pw_lua_document(L);
    PwError err;
    if (!slot) return;
    if (property->type >= PW_TYPE_TOOLTIP &&
        same_lua_value(L, pw_document_get(document, slot, property).shared, value->shared))
        return;
    if (property->type == PW_TYPE_MESH)
        assign_mesh(document, slot, value->shared);
    else if (!pw_document_set(document, slot, property, value, parts, &err))
        pw_lua_raise(L, "%s", err.message);
}

static int l_newindex(lua_State *L) {
    const PwHandle *handle = lua_touserdata(L, 1);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNUMBER) raise_unknown(L, "property", false);
    lua_Integer key = lua_tointeger(L, -1);
    if (key < 0) pw_lua_raise(L, "an object's %s can only be read", lua_tostring(L, 2));
    const PwProperty *property = &pw_properties[key];
    if (property->type == PW_TYPE_TEXTURE && lua_type(L, 3) == LUA_TSTRING) pw_lua_load_texture(L, 3);
    PwSlot slot = usable_slot(L, handle);
    PwValue value = pw_lua_check_value(L, 3, property);
    if (property->type == PW_TYPE_UNIFORMS && slot)
        pw_lua_check_uniforms(L, value.shared, pw_props(pw_lua_document(L), slot)->shader);
    if (property->part_of_position) {
        value.vector = pw_vec3(value.number, value.number, value.number);
        pw_lua_assign(L, slot, &pw_properties[PW_PROPERTY_POSITION], &value, property->part_of_position);
    } else {
        pw_lua_assign(L, slot, property, &value, PW_ALL_PARTS);
        if (pw_property_is_shared(property)) pw_lua_keep(L, NULL);
    }
    return 0;
}

// obj:set(props) -> obj
static int l_set(lua_State *L) {
    self(L);
    if (!lua_istable(L, 2)) pw_lua_raise_type(L, 2, "the properties", "a table");
    lua_settop(L, 2);
    pw_lua_prepare_patch(L, 2);
    PwSlot slot = self(L);
    PwPatch patch = pw_lua_read_patch(L, 2, 3, 0);
    PwLuaObjects *objects = pw_lua_objects(L);
    if (slot && !objects->patch.shader)
        pw_lua_check_uniforms(L, objects->patch.uniforms, pw_props(objects->document, slot)->shader);
    // The parent goes first: it is the only one that can still be refused.
    uint64_t parent = patch.given & 1 << PW_PROPERTY_PARENT;
    for (uint64_t left = patch.given; left; parent = 0) {
        int key = __builtin_ctzll(parent ? parent : left);
        left &= ~((uint64_t)1 << key);
        PwValue value = pw_property_get(&pw_properties[key], &objects->patch);
        pw_lua_assign(L, slot, &pw_properties[key], &value,
                      key == PW_PROPERTY_POSITION ? patch.position_parts : PW_ALL_PARTS);
    }
    pw_lua_finish_reading(objects);
    lua_settop(L, 1);
    return 1;
}

static int l_remove(lua_State *L) {
    PwSlot slot = self(L);
    if (slot && pw_is_attached(pw_lua_document(L), slot)) pw_document_remove(pw_lua_document(L), slot);
    return 0;
}

// obj:bounds() -> min, max. An object with nothing to show is the point where it stands.
static int l_bounds(lua_State *L) {
    PwSlot slot = pw_lua_check_object(L, 1);
    PwBox box = pw_scene_bounds(pw_lua_scene(L), slot);
    if (pw_box_is_empty(box)) box.min = box.max = pw_scene_world(pw_lua_scene(L), slot).shift;
    pw_lua_push_vec3(L, box.min);
    pw_lua_push_vec3(L, box.max);
    return 2;
}

static int l_to_world(lua_State *L) {
    PwTransform world = pw_scene_world(pw_lua_scene(L), self(L));
    pw_lua_push_vec3(L, pw_transform_point(&world, pw_lua_check_vec3(L, 2, "the point")));
    return 1;
}

static int l_to_local(lua_State *L) {
    PwTransform world = pw_scene_world(pw_lua_scene(L), self(L)), inverse;
    PwVec3 offset = pw_sub(pw_lua_check_vec3(L, 2, "the point"), world.shift);
    if (!pw_transform_invert(&world, &inverse)) pw_lua_raise(L, "an object with a scale of 0 has no local coordinates");
    pw_lua_push_vec3(L, pw_transform_vector(&inverse, offset));
    return 1;
}

// obj:reparent(parent or nil) -> obj
static int l_reparent(lua_State *L) {
    lua_settop(L, 2);
    PwTransform placed = pw_scene_world(pw_lua_scene(L), pw_lua_check_object(L, 1));
    if (!lua_isnil(L, 2)) {
        PwTransform parent = pw_scene_world(pw_lua_scene(L), pw_lua_check_object(L, 2)), inverse;
        if (!pw_transform_invert(&parent, &inverse)) pw_lua_raise(L, "nothing keeps its place under a scale of 0");
        placed.shift = pw_sub(placed.shift, parent.shift); // Exact for neighbours far from the origin.
        inverse.shift = pw_vec3(0, 0, 0);
        placed = pw_transform_compose(&inverse, &placed);
    }
    static const char *const names[] = {"position", "rotation", "scale"};
    PwVec3 values[3];
    pw_transform_split(&placed, &values[0], &values[1], &values[2]);
    lua_setfield(L, 1, "parent");
    for (int i = 0; i < 3; i++) {
        pw_lua_push_vec3(L, values[i]);
        lua_setfield(L, 1, names[i]);
    }
    return 1;
}

static int l_has_tag(lua_State *L) {
    const PwTags *tags = pw_props(pw_lua_document(L), self(L))->tags;
    size_t length;
    const char *name = pw_lua_check_string(L, 2, "the tag", &length);
    lua_pushboolean(L, pw_tags_contain(tags, name, length));
    return 1;
}

// obj:properties() -> those that are not at their defaults, as pw.add takes them
static int l_properties(lua_State *L) {
    lua_settop(L, 1);
    lua_newtable(L);
    for (const PwProperty *property = pw_properties; property->name; property++) {
        PwDocument *document = pw_lua_document(L);
        PwValue value = pw_document_get(document, pw_lua_check_object(L, 1), property);
        if (property->part_of_position || property->passing ||
            !pw_value_difference(property, &value, &property->initial))
            continue;
        if (property->type == PW_TYPE_MESH && pw_mesh_is_plain_builtin(value.shared))
            value.shared = pw_document_builtin(document, pw_document_mesh(value.shared)->shape);
        if (property->type == PW_TYPE_DATA)
            push_property(L, pw_lua_check_object(L, 1), property);
        else
            pw_lua_push_value(L, property, &value);
        lua_setfield(L, 2, property->name);
    }
    return 1;
}

static int l_tostring(lua_State *L) {
    const PwHandle *handle = lua_touserdata(L, 1);
    bool alive = pw_lua_is_alive(pw_lua_objects(L), handle);
    const PwString *name = alive ? pw_props(pw_lua_document(L), handle->slot)->name : NULL;
    if (name)
        lua_pushfstring(L, "object %I '%s'", (lua_Integer)handle->id, name->chars);
    else
        lua_pushfstring(L, "object %I%s", (lua_Integer)handle->id, alive ? "" : " (removed)");
    return 1;
}

static void push_keys(lua_State *L) {
    static const char *const fields[] = {"id", "removed", "children", "source"};
    lua_newtable(L);
    for (int i = -(int)PW_COUNT(fields); i < 0 || pw_properties[i].name; i++) {
        lua_pushinteger(L, i);
        lua_setfield(L, -2, i < 0 ? fields[-1 - i] : pw_properties[i].name);
    }
}

static int reference(lua_State *L) {
    lua_pushvalue(L, -1);
    return luaL_ref(L, LUA_REGISTRYINDEX);
}

void pw_open_object(lua_State *L) {
    static const luaL_Reg methods[] = {{"set", l_set},
                                       {"remove", l_remove},
                                       {"bounds", l_bounds},
                                       {"to_world", l_to_world},
                                       {"to_local", l_to_local},
                                       {"has_tag", l_has_tag},
                                       {"properties", l_properties},
                                       {"reparent", l_reparent},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"__index", l_index}, {"__newindex", l_newindex}, {"__tostring", l_tostring}, {NULL, NULL}};
    PwLuaObjects *objects = pw_lua_objects(L);
    lua_pushliteral(L, "texture");
    objects->texture_key = luaL_ref(L, LUA_REGISTRYINDEX);
    push_keys(L);
    objects->property_keys = reference(L);
    luaL_newlib(L, methods);
    objects->methods = reference(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "object_methods");
    pw_lua_new_type(L, &object_type, "pw.Object", functions, 2);
    objects->object_metatable = lua_topointer(L, -1);
    objects->object_type = luaL_ref(L, LUA_REGISTRYINDEX);
}
