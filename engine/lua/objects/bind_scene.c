// Adding objects and finding them.
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/patch.h"
#include "scene/document/meshes.h"
#include "scene/document/names.h"
#include "scene/document/reload/script_run.h"
#include "text/text.h"

#include <string.h>

static PwScriptLine script_source(lua_State *L) {
    PwLuaObjects *objects = pw_lua_objects(L);
    lua_Debug frame;
    if (!pw_lua_script_frame(L, &frame) &&
        !(lua_getstack(L, 1, &frame) && lua_getinfo(L, "Sl", &frame) && frame.source[0] == '='))
        return (PwScriptLine){0};
    const PwString *last = objects->document->symbols.items[objects->last_file];
    if (last->length != frame.srclen - 1 || memcmp(last->chars, frame.source + 1, last->length) != 0)
        objects->last_file = pw_document_symbol(objects->document, frame.source + 1, frame.srclen - 1);
    return (PwScriptLine){objects->last_file, (uint32_t)PW_MAX(frame.currentline, 0)};
}

// Adds what has been read. The new handle is on top of the stack; the object's is when this returns.
static int finish_add(lua_State *L, PwHandle *handle, uint64_t given) {
    PwLuaObjects *objects = pw_lua_objects(L);
    PwError err;
    PwSlot slot = pw_document_add(objects->document, &objects->patch, given, script_source(L), &err);
    if (!slot) pw_lua_raise(L, "%s", err.message);
    objects->patch_in_use = false;
    pw_lua_finish_reading(objects);
    if (pw_record(objects->document, slot)->handle) {
        pw_lua_push_object(L, slot);
    } else {
        *handle = (PwHandle){slot, ++objects->last_id};
        lua_pushvalue(L, -1);
        pw_record(objects->document, slot)->handle = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    return 1;
}

// pw.add([props]) -> Object
static int l_add(lua_State *L) {
    lua_settop(L, 1);
    pw_lua_prepare_patch(L, 1);
    PwHandle *handle = pw_lua_new_handle(L);
    return finish_add(L, handle, pw_lua_read_patch(L, 1, 2, 0).given);
}

static void set_patch(lua_State *L, int key, PwValue value) {
    pw_property_set(&pw_properties[key], &pw_lua_objects(L)->patch, &value, PW_ALL_PARTS);
}

// core.copy_object(original, props or nil, data, parent or nil) -> a copy without children. `props` has the last word.
static int l_copy_object(lua_State *L) {
    lua_settop(L, 4);
    pw_lua_prepare_patch(L, 2);
    PwHandle *handle = pw_lua_new_handle(L);
    PwDocument *document = pw_lua_document(L);
    PwSlot original = pw_lua_check_object(L, 1);
    uint64_t given = pw_lua_read_patch(L, 2, 5, original).given, all = 0;
    if (!(given & 1 << PW_PROPERTY_DATA))
        set_patch(L, PW_PROPERTY_DATA, pw_lua_check_value(L, 3, &pw_properties[PW_PROPERTY_DATA]));
    if (!lua_isnil(L, 4))
        set_patch(L, PW_PROPERTY_PARENT, (PwValue){.slot = pw_lua_check_object(L, 4)});
    else if (!(given & 1 << PW_PROPERTY_PARENT))
        set_patch(L, PW_PROPERTY_PARENT, (PwValue){.slot = pw_script_run_outer_parent(document, original)});
    if (!(given & 1 << PW_PROPERTY_MESH))
        set_patch(L, PW_PROPERTY_MESH,
                  (PwValue){.shared = pw_lua_keep(
                                L, pw_document_mesh_for_clone(document, pw_props(document, original)->mesh))});
    for (int key = 0; pw_properties[key].name; key++) {
        if (pw_properties[key].passing && !(given >> key & 1)) set_patch(L, key, pw_properties[key].initial);
        if (!pw_properties[key].part_of_position) all |= (uint64_t)1 << key;
    }
    return finish_add(L, handle, all);
}

// pw.find(name) -> the oldest object of that name, or nil
static int l_find(lua_State *L) {
    size_t length;
    const char *name = pw_lua_check_string(L, 1, "the name", &length);
    pw_lua_push_object(L, pw_names_find(pw_lua_document(L), name, length));
    return 1;
}

// pw.all([tag]) -> objects, oldest first
static int l_all(lua_State *L) {
    size_t length = 0;
    const char *tag = lua_isnoneornil(L, 1) ? NULL : pw_lua_check_string(L, 1, "the tag", &length);
    lua_newtable(L);
    const PwScene *scene = pw_lua_scene(L);
    PwSlots *list = &pw_lua_objects(L)->list;
    list->count = 0;
    for (PwSlot slot = pw_scene_next(scene, 0, 0); slot;) {
        const PwProps *props = &pw_scene_object(scene, slot)->props;
        if (!props->overlay && (!tag || pw_tags_contain(props->tags, tag, length))) pw_array_push(list, slot);
        slot = props->overlay ? pw_scene_skip(scene, 0, slot) : pw_scene_next(scene, 0, slot);
    }
    pw_document_sort(pw_lua_document(L), list);
    pw_lua_fill_objects(L, list);
    return 1;
}

// pw.measure_text(text[, {font_size =, font =}]) -> width, height
static int l_measure_text(lua_State *L) {
    static const char *const keys[] = {"font_size", "font", NULL};
    PwText text = {0};
    text.chars = pw_lua_check_string(L, 1, "the text", &text.length);
    int first = pw_lua_unpack_options(L, 2, "pw.measure_text's options", keys);
    PwValue values[2];
    for (int i = 0; keys[i]; i++) {
        lua_pushstring(L, keys[i]);
        values[i] = pw_lua_check_value(L, first + i, &pw_properties[pw_lua_find_key(L, -1)]);
    }
    text.size = values[0].single;
    text.font = values[1].byte;
    float width, height;
    pw_text_measure(&text, &width, &height);
    lua_pushnumber(L, width);
    lua_pushnumber(L, height);
    return 2;
}

// core.allow_removed(on): while it is on, the properties of removed objects can be read and written
static int l_allow_removed(lua_State *L) {
    pw_lua_objects(L)->allow_removed = lua_toboolean(L, 1);
    return 0;
}

// core.pin(object, pinned): a pinned object keeps its properties when it is removed
static int l_pin(lua_State *L) {
    const PwHandle *handle = pw_lua_test_handle(L, 1);
    if (handle && handle->slot) pw_script_run_pin(pw_lua_document(L), handle->slot, lua_toboolean(L, 2));
    return 0;
}

// core.peek_data(object) -> its data, which the running action is not taken to have read
static int l_peek_data(lua_State *L) {
    pw_lua_push_opaque(L, pw_props(pw_lua_document(L), pw_lua_check_object(L, 1))->data);
    return 1;
}

void pw_open_scene(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"add", l_add}, {"copy_object", l_copy_object},   {"find", l_find},
        {"all", l_all}, {"measure_text", l_measure_text}, {"allow_removed", l_allow_removed},
        {"pin", l_pin}, {"peek_data", l_peek_data},       {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
