#include "lua/objects/script_lines.h"

PwScriptLine pw_lua_script_line(lua_State *L) {
    PwLuaObjects *objects = pw_lua_objects(L);
    // An instance that is made again keeps the line that placed it.
    PwSlot instance = pw_rebuild_next_root(objects->document);
    if (instance) return pw_slot_info(objects->document, instance)->source;
    lua_Debug frame;
    if (!pw_lua_script_frame(L, &frame) &&
        !(lua_getstack(L, 1, &frame) && lua_getinfo(L, "Sl", &frame) && frame.source[0] == '='))
        return (PwScriptLine){0};
    if (!pw_string_is(objects->document->symbols.items[objects->last_file], frame.source + 1, frame.srclen - 1))
        objects->last_file = pw_document_symbol(objects->document, frame.source + 1, frame.srclen - 1);
    return (PwScriptLine){objects->last_file, (uint32_t)PW_MAX(frame.currentline, 0)};
}

// Any call on the way counts, since objects are often made by a function of the script's own.
bool pw_lua_is_inserted(void *context) {
    const PwLuaObjects *objects = context;
    lua_State *L = objects->adding;
    lua_Debug frame;
    bool inserted = false;
    int top = lua_gettop(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, objects->inserted_lines);
    for (int level = 1; !inserted && level < 32 && lua_getstack(L, level, &frame); level++, lua_settop(L, top + 1)) {
        lua_getinfo(L, "Sl", &frame);
        for (lua_pushnil(L); !inserted && lua_next(L, top + 1); lua_settop(L, top + 2))
            inserted = !strcmp(lua_tostring(L, -2), frame.source) && lua_rawgeti(L, -1, frame.currentline) != LUA_TNIL;
    }
    lua_settop(L, top);
    return inserted;
}
