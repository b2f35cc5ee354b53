// The C half of runtime/json.lua.
#include "formats/write/number.h"
#include "lua/check.h"
#include "lua/models/models.h"

#include <jansson.h>

enum { TEXT = 1, NULL_VALUE, EMPTY_OBJECTS };

static void push_value(lua_State *L, json_t *value);

static void push_object(lua_State *L, json_t *object) {
    lua_createtable(L, 0, (int)json_object_size(object));
    bool empty = true;
    for (void *entry = json_object_iter(object); entry; entry = json_object_iter_next(object, entry)) {
        if (json_is_null(json_object_iter_value(entry))) continue;
        lua_pushlstring(L, json_object_iter_key(entry), json_object_iter_key_len(entry));
        push_value(L, json_object_iter_value(entry));
        lua_rawset(L, -3);
        empty = false;
    }
    if (!empty) return;
    lua_pushvalue(L, -1);
    lua_pushboolean(L, true);
    lua_rawset(L, EMPTY_OBJECTS);
}

static void push_array(lua_State *L, json_t *array) {
    lua_createtable(L, (int)json_array_size(array), 0);
    for (size_t i = 0; i < json_array_size(array); i++) {
        push_value(L, json_array_get(array, i));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_value(lua_State *L, json_t *value) {
    luaL_checkstack(L, 4, NULL);
    switch (json_typeof(value)) {
    case JSON_OBJECT: push_object(L, value); break;
    case JSON_ARRAY: push_array(L, value); break;
    case JSON_STRING: lua_pushlstring(L, json_string_value(value), json_string_length(value)); break;
    case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
    case JSON_NULL: lua_pushvalue(L, NULL_VALUE); break;
    default: lua_pushboolean(L, json_is_true(value));
    }
}

static int push_document(lua_State *L) {
    push_value(L, lua_touserdata(L, TEXT));
    return 1;
}

// core.decode_json(text, what stands for null, the set of empty objects) -> the value, or nil, line, column and cause
static int l_decode_json(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, TEXT, &length);
    luaL_checktype(L, EMPTY_OBJECTS, LUA_TTABLE);
    json_error_t error;
    json_t *document = json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!document) {
        lua_pushnil(L);
        lua_pushinteger(L, error.line);
        lua_pushinteger(L, error.column);
        lua_pushstring(L, error.text);
        return 4;
    }
    lua_pushcfunction(L, push_document);
    lua_pushlightuserdata(L, document);
    lua_pushvalue(L, NULL_VALUE);
    lua_pushvalue(L, EMPTY_OBJECTS);
    int status = lua_pcall(L, 3, 1, 0);
    json_decref(document);
    return status == LUA_OK ? 1 : lua_error(L);
}

// core.format_number(number) -> its shortest exact text, in any locale
static int l_format_number(lua_State *L) {
    char text[PW_NUMBER_SIZE];
    lua_pushlstring(L, text, (size_t)(pw_format_number(text, luaL_checknumber(L, 1), false) - text));
    return 1;
}

void pw_open_json(lua_State *L) {
    static const luaL_Reg functions[] = {{"decode_json", l_decode_json}, {"format_number", l_format_number}, {0}};
    luaL_setfuncs(L, functions, 0);
}
