// Adding objects, new and cloned.
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/patch.h"
#include "lua/objects/script_lines.h"
#include "scene/document/meshes.h"
#include "scene/document/reload/script_run.h"

// Adds what has been read. The new handle is on top of the stack; the object's is when this returns.
static int finish_add(lua_State *L, PwHandle *handle, uint64_t given, PwScriptLine source) {
    PwLuaObjects *objects = pw_lua_objects(L);
    PwError err;
    if (objects->patch.clip) pw_lua_check_planes(L, 0, objects->patch.parent, objects->patch.clip);
    pw_lua_need_step_room(L);
    objects->adding = L;
    PwSlot slot = pw_document_add(objects->document, &objects->patch, given, source, &err);
    if (!slot) pw_lua_raise(L, "%s", err.message);
    objects->patch_in_use = false;
    pw_lua_finish_reading(objects);
    if (pw_slot_info(objects->document, slot)->handle) {
        pw_lua_push_object(L, slot);
    } else {
        *handle = (PwHandle){slot, ++objects->last_id};
        lua_pushvalue(L, -1);
        pw_slot_info(objects->document, slot)->handle = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    return 1;
}

// pw.add([props]) -> Object
static int l_add(lua_State *L) {
    lua_settop(L, 1);
    pw_lua_prepare_patch(L, 1);
    PwHandle *handle = pw_lua_new_handle(L);
    return finish_add(L, handle, pw_lua_read_patch(L, 1, 2, 0).given, pw_lua_script_line(L));
}

enum { ORIGINAL = 1, PROPS, COPIES, COPY_DATA, TEXTURE, FAMILY, PARENTS };

// Pushes two lists: the original and its descendants, a generation at a time; and the place of each one's parent.
static lua_Integer list_family(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    PwSlot original = pw_lua_check_object(L, ORIGINAL);
    PwSlots *family = &pw_lua_objects(L)->list;
    family->count = 0;
    pw_array_push(family, original);
    for (size_t i = 0, known = 1; i < family->count; i++) {
        pw_document_list_children(pw_lua_document(L), family->items[i], family);
        pw_lua_push_object(L, family->items[i]);
        lua_rawseti(L, FAMILY, (lua_Integer)i + 1);
        while (known < family->count) {
            lua_pushinteger(L, (lua_Integer)i + 1);
            lua_rawseti(L, PARENTS, (lua_Integer)++known);
        }
    }
    return (lua_Integer)family->count;
}

static PwSlot member_of(lua_State *L, int list, lua_Integer place) {
    lua_rawgeti(L, list, place);
    PwSlot slot = pw_lua_check_object(L, -1);
    lua_pop(L, 1);
    return slot;
}

// Pushes the data for a member's copy.
static void copy_data(lua_State *L, lua_Integer place) {
    pw_lua_push_opaque(L, pw_props(pw_lua_document(L), member_of(L, FAMILY, place))->data);
    if (!lua_istable(L, -1)) return;
    lua_pushvalue(L, COPY_DATA);
    lua_insert(L, -2);
    lua_call(L, 1, 1);
}

static void set_patch(lua_State *L, int key, PwValue value) {
    pw_property_set(&pw_properties[key], &pw_lua_objects(L)->patch, &value, PW_ALL_PARTS);
}

static PwSlot parent_of_copy(lua_State *L, lua_Integer place, PwSlot original) {
    if (place == 1) return pw_script_run_outer_parent(pw_lua_document(L), original);
    lua_rawgeti(L, PARENTS, place);
    return member_of(L, COPIES, lua_tointeger(L, -1));
}

// Pushes the copy of one member, on top of what that took. The script's properties are for the first.
static void copy_member(lua_State *L, lua_Integer place, uint64_t passing, PwScriptLine source) {
    lua_pushnil(L);
    int no_props = lua_gettop(L), data = no_props + 1;
    copy_data(L, place);
    PwHandle *handle = pw_lua_new_handle(L); // The last that can run Lua code.
    PwDocument *document = pw_lua_document(L);
    PwSlot original = member_of(L, FAMILY, place);
    uint64_t given = pw_lua_read_patch(L, place == 1 ? PROPS : no_props, TEXTURE, original).given;
    if (!(given & 1 << PW_PROPERTY_DATA) && pw_props(document, original)->data)
        set_patch(L, PW_PROPERTY_DATA, pw_lua_check_value(L, data, &pw_properties[PW_PROPERTY_DATA]));
    if (!(given & 1 << PW_PROPERTY_PARENT)) pw_lua_objects(L)->patch.parent = parent_of_copy(L, place, original);
    if (!(given & 1 << PW_PROPERTY_MESH)) {
        PwMesh *mesh = pw_document_mesh_for_clone(document, pw_props(document, original)->mesh);
        set_patch(L, PW_PROPERTY_MESH, (PwValue){.shared = pw_lua_keep(L, mesh)});
    }
    for (uint64_t left = passing & ~given; left; left &= left - 1)
        set_patch(L, __builtin_ctzll(left), pw_properties[__builtin_ctzll(left)].initial);
    lua_settop(L, data + 1);
    finish_add(L, handle, pw_lasting_properties() | passing, source);
}

// core.copy_family(original, props or nil, copies, copy_data): fills the list `copies`, the original's own copy first
static int l_copy_family(lua_State *L) {
    lua_settop(L, COPY_DATA);
    pw_lua_prepare_patch(L, PROPS);
    lua_Integer count = list_family(L); // All of it first, since the clone may be put inside it.
    PwScriptLine source = pw_lua_script_line(L);
    uint64_t passing = 0;
    for (int key = 0; pw_properties[key].name; key++) passing |= (uint64_t)pw_properties[key].passing << key;
    for (lua_Integer place = 1; place <= count; place++, lua_settop(L, PARENTS)) {
        copy_member(L, place, passing, source);
        lua_rawseti(L, COPIES, place);
    }
    return 0;
}

void pw_open_add(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"add", l_add}, {"copy_family", l_copy_family}, {NULL, NULL}}, 0);
}
