// An object's methods. The library adds more to core.object_methods.
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/convert.h"
#include "lua/objects/patch.h"
#include "lua/values.h"
#include "scene/document/meshes.h"

static PwSlot self(lua_State *L) {
    const PwHandle *handle = pw_lua_test_handle(L, 1);
    if (!handle) pw_lua_raise_self(L, 1, "pw.Object");
    return pw_lua_usable_slot(L, handle);
}

static void check_planes(lua_State *L, PwSlot slot, PwPatch patch) {
    const PwProps *own = pw_props(pw_lua_document(L), slot), *new = &pw_lua_objects(L)->patch;
    const PwClip *clip = own->clip;
    for (uint64_t left = patch.given; left; left &= left - 1)
        if (pw_properties[__builtin_ctzll(left)].type == PW_TYPE_CLIP) clip = new->clip;
    pw_lua_check_planes(L, slot, patch.given & 1 << PW_PROPERTY_PARENT ? new->parent : own->parent, clip);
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
    if (slot) check_planes(L, slot, patch);
    pw_lua_need_step_room(L);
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
    pw_lua_need_step_room(L);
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

static const char *const pose_names[] = {"position", "rotation", "scale", "shear"};

// Pushes the parts of a pose, in the order of `pose_names`. All are checked before any is assigned.
static void push_pose(lua_State *L, const PwPose *pose) {
    const PwVec3 parts[] = {pose->position, pose->rotation, pose->scale, pose->shear};
    for (size_t i = 0; i < PW_COUNT(parts); i++) {
        pw_lua_push_vec3(L, parts[i]);
        pw_lua_check_vec3(L, -1, pose_names[i]);
    }
}

// obj:reparent(parent or nil) -> obj
static int l_reparent(lua_State *L) {
    lua_settop(L, 2);
    PwSlot slot = pw_lua_check_object(L, 1), parent = lua_isnil(L, 2) ? 0 : pw_lua_check_object(L, 2);
    PwTransform world = pw_scene_world(pw_lua_scene(L), slot);
    PwPose pose;
    if (!pw_scene_pose_under(pw_lua_scene(L), slot, parent, &world, &pose))
        pw_lua_raise(L, "nothing keeps its place under a scale of 0");
    push_pose(L, &pose);
    lua_pushvalue(L, 2);
    lua_setfield(L, 1, "parent");
    for (size_t i = PW_COUNT(pose_names); i--;) lua_setfield(L, 1, pose_names[i]);
    lua_settop(L, 1);
    return 1;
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
    PwSlot slot = pw_lua_check_object(L, 1);
    PwTransform world = pw_transform_of_axes(axes, pw_scene_world(pw_lua_scene(L), slot).shift);
    PwPose pose;
    if (!pw_scene_pose_under(pw_lua_scene(L), slot, pw_props(pw_lua_document(L), slot)->parent, &world, &pose))
        pw_lua_raise(L, "an object under a scale of 0 cannot be given axes");
    push_pose(L, &pose);
    for (size_t i = PW_COUNT(pose_names); --i;) lua_setfield(L, 1, pose_names[i]); // All but the position.
    lua_settop(L, 1);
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
