// An object's methods. The library adds more to core.object_methods.
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/convert.h"
#include "lua/objects/fields.h"
#include "lua/objects/patch.h"
#include "lua/values.h"
#include "scene/document/meshes.h"

static PwSlot self(lua_State *L) {
    const PwHandle *handle = pw_lua_test_handle(L, 1);
    if (!handle) pw_lua_raise_self(L, 1, "pw.Object");
    return pw_lua_usable_slot(L, handle);
}

// Returns the object, if the operation on it has succeeded.
static int finish(lua_State *L, bool ok, const PwError *err) {
    if (!ok) pw_lua_raise(L, "%s", err->message);
    lua_settop(L, 1);
    return 1;
}

// obj:set(props) -> obj
static int l_set(lua_State *L) {
    self(L);
    if (!lua_istable(L, 2)) pw_lua_raise_type(L, 2, "the properties", "a table");
    lua_settop(L, 2);
    pw_lua_prepare_patch(L, 2);
    PwSlot slot = self(L);
    PwPatch *patch = pw_lua_read_patch(L, 2, 3);
    PwDocument *document = pw_lua_document(L);
    const PwShader *shader = patch->values.shader ? patch->values.shader : pw_props(document, slot)->shader;
    pw_lua_check_uniforms(L, patch->values.uniforms, shader);
    pw_lua_check_patch_data(L, patch, pw_props(document, slot)->mesh);
    PwPropertySet left = patch->given;
    for (const PwProperty *property; slot && (property = pw_set_take(&left));) {
        PwValue value = pw_property_get(property, &patch->values);
        if (pw_lua_has_value(L, slot, property, &value)) {
            value = pw_document_get(document, slot, property);
            pw_patch_put(patch, property, &value);
        }
    }
    PwError err;
    bool ok = !slot || pw_object_apply(document, slot, patch, &err);
    pw_lua_finish_reading(pw_lua_objects(L));
    return finish(L, ok, &err);
}

static int l_remove(lua_State *L) {
    PwError err;
    bool has_instances = pw_lua_push_instances(L, self(L));
    if (!pw_object_remove(pw_lua_document(L), self(L), &err)) pw_lua_raise(L, "%s", err.message);
    if (!has_instances) return 0;
    pw_lua_push_hook(L, "instances_removed");
    lua_insert(L, -2);
    lua_call(L, 1, 0);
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
    PwSlot slot = pw_lua_check_object(L, 1), parent = lua_isnil(L, 2) ? 0 : pw_lua_check_object(L, 2);
    PwError err;
    return finish(L, pw_object_reparent(pw_lua_document(L), slot, parent, &err), &err);
}

// obj:axes() -> x, y, z
static int l_axes(lua_State *L) {
    PwTransform world = pw_scene_world(pw_lua_scene(L), self(L));
    for (int i = 0; i < 3; i++) pw_lua_push_vec3(L, pw_transform_axis(&world, i));
    return 3;
}

// obj:set_axes(x, y, z) -> obj
static int l_set_axes(lua_State *L) {
    PwVec3 axes[3];
    for (int i = 0; i < 3; i++) axes[i] = pw_lua_check_vec3(L, 2 + i, "an axis");
    PwError err;
    return finish(L, pw_object_set_axes(pw_lua_document(L), pw_lua_check_object(L, 1), axes, &err), &err);
}

static int l_has_tag(lua_State *L) {
    PwSlot slot = self(L);
    size_t length;
    const char *name = pw_lua_check_string(L, 2, "the tag", &length);
    lua_pushboolean(L, pw_has_tag(pw_props(pw_lua_document(L), slot), name, length));
    return 1;
}

// obj:properties() -> those that are not at their defaults, as pw.add takes them
static int l_properties(lua_State *L) {
    lua_settop(L, 1);
    lua_newtable(L);
    PwPropertySet left = pw_tracked_properties();
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        PwDocument *document = pw_lua_document(L);
        PwValue value = pw_document_get(document, pw_lua_check_object(L, 1), property);
        if (!pw_value_difference(property, &value, &property->initial)) continue;
        if (property->type == PW_TYPE_MESH && pw_mesh_is_plain_builtin(value.shared))
            value.shared = pw_document_builtin(document, pw_document_mesh(value.shared)->shape);
        if (property->type == PW_TYPE_DATA)
            pw_lua_push_property(L, pw_lua_check_object(L, 1), property);
        else
            pw_lua_push_value(L, property, &value);
        lua_setfield(L, 2, property->name);
    }
    return 1;
}

void pw_open_object_methods(lua_State *L) {
    static const luaL_Reg methods[] = {{"set", l_set},
                                       {"remove", l_remove},
                                       {"bounds", l_bounds},
                                       {"to_world", l_to_world},
                                       {"to_local", l_to_local},
                                       {"has_tag", l_has_tag},
                                       {"properties", l_properties},
                                       {"reparent", l_reparent},
                                       {"axes", l_axes},
                                       {"set_axes", l_set_axes},
                                       {NULL, NULL}};
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "object_methods");
}
