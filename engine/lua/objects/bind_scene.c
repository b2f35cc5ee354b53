// Finding objects, and what the library asks of the scene besides.
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/convert.h"
#include "scene/document/names.h"
#include "scene/document/reload/script_run.h"
#include "text/text.h"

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
        if (!props->overlay && (!tag || pw_has_tag(props, tag, length))) pw_array_push(list, slot);
        slot = props->overlay ? pw_scene_skip(scene, 0, slot) : pw_scene_next(scene, 0, slot);
    }
    pw_document_sort(pw_lua_document(L), list);
    pw_lua_fill_objects(L, list);
    return 1;
}

// core.count_placed_tags() -> by tag, how many objects have it without the script having declared that
static int l_count_placed_tags(lua_State *L) {
    lua_newtable(L);
    const PwDocument *document = pw_lua_document(L);
    for (PwSlot slot = 1; slot < document->slot_infos.count; slot++) {
        const PwTags *tags = pw_props(document, slot)->tags;
        uint32_t place = pw_slot_info(document, slot)->declaration;
        const PwProps *declared = place ? document->declared.objects.items[place - 1].declared : NULL;
        if (!tags || (place && !declared) || !pw_is_attached(document, slot) || !pw_document_is_listed(document, slot))
            continue;
        for (uint32_t i = 0; tags == pw_props(document, slot)->tags && i < tags->count; i++) {
            const PwString *tag = tags->names[i];
            if (declared && pw_tags_contain(declared->tags, tag->chars, tag->length)) continue;
            lua_pushlstring(L, tag->chars, tag->length);
            lua_pushvalue(L, -1);
            lua_rawget(L, -3);
            lua_pushinteger(L, lua_tointeger(L, -1) + 1);
            lua_replace(L, -2);
            lua_rawset(L, -3);
        }
    }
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
    PwSlot slot = handle ? pw_document_resolve(pw_lua_document(L), handle->id) : 0;
    if (slot) pw_script_run_pin(pw_lua_document(L), slot, lua_toboolean(L, 2));
    return 0;
}

void pw_open_scene(lua_State *L) {
    static const luaL_Reg functions[] = {{"find", l_find},
                                         {"all", l_all},
                                         {"measure_text", l_measure_text},
                                         {"allow_removed", l_allow_removed},
                                         {"pin", l_pin},
                                         {"count_placed_tags", l_count_placed_tags},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
