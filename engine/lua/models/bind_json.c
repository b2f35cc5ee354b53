// The C half of runtime/json.lua.
#include "lua/check.h"
#include "lua/models/encoder.h"
#include "lua/models/models.h"

#include <jansson.h>

enum { TEXT = PW_JSON_EMPTY_OBJECTS + 1, MAX_SAVED_DEPTH = 200 };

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
    lua_rawset(L, PW_JSON_EMPTY_OBJECTS);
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
    case JSON_NULL: lua_pushvalue(L, PW_JSON_NULL); break;
    default: lua_pushboolean(L, json_is_true(value));
    }
}

static int push_document(lua_State *L) {
    push_value(L, lua_touserdata(L, TEXT));
    return 1;
}

// core.decode_json(what stands for null, the set of empty objects, text) -> the value, or nil, line, column and cause
static int l_decode_json(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, TEXT, &length);
    luaL_checktype(L, PW_JSON_EMPTY_OBJECTS, LUA_TTABLE);
    json_error_t error;
    json_t *document = json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!document && (error.line < 0 || json_error_code(&error) == json_error_out_of_memory))
        pw_lua_raise(L, "not enough memory to decode %zu bytes of JSON", length);
    if (!document) {
        lua_pushnil(L);
        lua_pushinteger(L, error.line);
        lua_pushinteger(L, error.column);
        lua_pushstring(L, error.text);
        return 4;
    }
    lua_pushcfunction(L, push_document);
    lua_pushvalue(L, PW_JSON_NULL);
    lua_pushvalue(L, PW_JSON_EMPTY_OBJECTS);
    lua_pushlightuserdata(L, document);
    int status = lua_pcall(L, 3, 1, 0);
    json_decref(document);
    return status == LUA_OK ? 1 : lua_error(L);
}

// Its arguments are those of l_encode_json, with the encoder in the place of the indent.
static int run_encoder(lua_State *L) {
    PwEncoder *encoder = lua_touserdata(L, PW_JSON_SCRATCH);
    lua_createtable(L, 16, 0);
    lua_replace(L, PW_JSON_SCRATCH);
    if (encoder->put_value(encoder) && !encoder->out.exhausted) {
        lua_pushlstring(L, encoder->out.items, encoder->out.count);
        return 1;
    }
    if (!*encoder->cause) pw_encode_refuse(encoder, "cannot be written: not enough memory");
    lua_pushnil(L);
    lua_pushvalue(L, PW_JSON_SCRATCH);
    lua_pushstring(L, encoder->cause);
    return 3;
}

// core.encode_json(the four values that encoder.h lists, indent or nil, value)
// -> the text, or nil, the keys from what is refused back to the value, and the cause
static int l_encode_json(lua_State *L) {
    lua_settop(L, PW_JSON_SCRATCH + 1);
    luaL_checktype(L, PW_JSON_EMPTY_OBJECTS, LUA_TTABLE);
    bool packing = !lua_isnil(L, PW_JSON_ID_OF);
    const void *open[PW_MAX_JSON_DEPTH];
    PwEncoder encoder = {.L = L,
                         .put_value = packing ? pw_pack_value : pw_encode_value,
                         .put_table = packing ? pw_pack_table : pw_encode_object,
                         .indent = (int)luaL_optinteger(L, PW_JSON_SCRATCH, -1),
                         .max_depth = packing ? MAX_SAVED_DEPTH : PW_MAX_JSON_DEPTH,
                         .is_record = packing,
                         .open = open};
    lua_pushlightuserdata(L, &encoder);
    lua_replace(L, PW_JSON_SCRATCH);
    lua_pushcfunction(L, run_encoder);
    lua_insert(L, 1);
    int status = lua_pcall(L, PW_JSON_SCRATCH + 1, LUA_MULTRET, 0);
    free(encoder.out.items);
    free(encoder.members.items);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

void pw_open_json(lua_State *L) {
    static const luaL_Reg functions[] = {{"decode_json", l_decode_json}, {"encode_json", l_encode_json}, {0}};
    luaL_setfuncs(L, functions, 0);
}
