// Lua values as JSON can hold them without loss, for saved scenes. What JSON has no form for becomes an object with one
// member whose name starts with "$", which runtime/models/unpack.lua reads. Add to these forms, and change none.
#include "lua/arrays/array.h"
#include "lua/models/encoder.h"

#include <math.h>

#define EXACT (1LL << 53) // Other programs read JSON's numbers as doubles.

static bool is_plain_text(lua_State *L, int index) {
    size_t length;
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    return text && strlen(text) == length && pw_is_utf8(text, length);
}

static bool put_form(PwEncoder *encoder, const char *form, const char *text) {
    pw_put_text(&encoder->out, "{");
    pw_json_string(&encoder->out, form, text);
    pw_put_text(&encoder->out, "}");
    return true;
}

static bool pack_number(PwEncoder *encoder) {
    char text[PW_NUMBER_SIZE + 1];
    if (lua_isinteger(encoder->L, -1)) {
        lua_Integer integer = lua_tointeger(encoder->L, -1);
        if (integer >= -EXACT && integer <= EXACT) return pw_encode_value(encoder);
        snprintf(text, sizeof text, LUA_INTEGER_FMT, integer);
        return put_form(encoder, "$integer", text);
    }
    double number = lua_tonumber(encoder->L, -1);
    if (!isfinite(number)) return put_form(encoder, "$float", isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
    if (number != floor(number)) return pw_encode_value(encoder);
    *pw_format_number(text, number, false) = 0;
    return put_form(encoder, "$float", number == 0 && signbit(number) ? "-0.0" : text);
}

static void put_hex(PwBytes *out, const char *bytes, size_t length) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < length; i++) pw_put(out, (char[]){digits[(uint8_t)bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
}

static bool pack_bytes(PwEncoder *encoder) {
    pw_put_text(&encoder->out, "{\"$bytes\":\"");
    put_hex(&encoder->out, lua_tostring(encoder->L, -1), lua_rawlen(encoder->L, -1));
    pw_put_text(&encoder->out, "\"}");
    return true;
}

static bool pack_array(PwEncoder *encoder, const PwLuaArray *array) {
    PwBytes *out = &encoder->out;
    pw_put_text(out, "{\"$array\":{");
    pw_json_string(out, "type", pw_scalar_name(array->type));
    for (uint32_t i = 0; i < array->shape.rank; i++) pw_put_count(out, i ? "," : ",\"shape\":[", array->shape.sizes[i]);
    pw_put_text(out, "],\"bytes\":\"");
    put_hex(out, pw_lua_array_at(array, 0), pw_shape_total(&array->shape) * pw_scalar_size(array->type));
    pw_put_text(out, "\"}}");
    return true;
}

// Of an object, or of a table that is saved once for all that share it. 0 if it has none.
static lua_Integer id_of_value(lua_State *L) {
    lua_pushvalue(L, PW_JSON_ID_OF);
    lua_pushvalue(L, -2);
    lua_call(L, 1, 1);
    lua_Integer id = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return id;
}

static bool put_reference(PwEncoder *encoder, const char *opening, lua_Integer id) {
    pw_put_count(&encoder->out, opening, (uint64_t)id);
    pw_put_text(&encoder->out, "}");
    return true;
}

static bool pack_object(PwEncoder *encoder) {
    lua_Integer id = id_of_value(encoder->L);
    return id ? put_reference(encoder, "{\"$object\":", id)
              : pw_encode_refuse(encoder, "is an object that is not being saved");
}

static bool pack_table_or_reference(PwEncoder *encoder) {
    lua_Integer id = encoder->depth ? id_of_value(encoder->L) : 0; // The outermost is what is being defined.
    return id ? put_reference(encoder, "{\"$table\":", id) : pw_encode_value(encoder);
}

static bool pack_userdata(PwEncoder *encoder) {
    const char *name = pw_encode_type_name(encoder->L);
    if (strcmp(name, "pw.Object") == 0) return pack_object(encoder);
    const PwLuaArray *array = pw_lua_test_array(encoder->L, -1);
    if (array) return pack_array(encoder, array);
    pw_put_text(&encoder->out, "{\"$");
    pw_put_text(&encoder->out, strchr(name, '.') ? strchr(name, '.') + 1 : name); // All but the tuples are refused.
    pw_put_text(&encoder->out, "\":");
    if (!pw_encode_value(encoder)) return false;
    pw_put_text(&encoder->out, "}");
    return true;
}

bool pw_pack_value(PwEncoder *encoder) {
    switch (lua_type(encoder->L, -1)) {
    case LUA_TNUMBER: return pack_number(encoder);
    case LUA_TSTRING: return is_plain_text(encoder->L, -1) ? pw_encode_value(encoder) : pack_bytes(encoder);
    case LUA_TUSERDATA: return pack_userdata(encoder);
    case LUA_TTABLE: return pack_table_or_reference(encoder);
    default: return pw_encode_value(encoder);
    }
}

static bool has_plain_keys(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (is_plain_text(L, -2) && *lua_tostring(L, -2) != '$') continue;
        lua_pop(L, 2);
        return false;
    }
    return true;
}

bool pw_pack_table(PwEncoder *encoder) {
    lua_State *L = encoder->L;
    if (has_plain_keys(L)) return pw_encode_object(encoder);
    int table = lua_gettop(L);
    pw_put_text(&encoder->out, "{\"$pairs\":[");
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        pw_json_raw(&encoder->out, NULL, "[");
        lua_pushvalue(L, -2);
        if (!pw_pack_value(encoder)) return pw_encode_blame(encoder, table + 1);
        lua_pop(L, 1);
        pw_put_text(&encoder->out, ",");
        if (!pw_pack_value(encoder)) return pw_encode_blame(encoder, table + 1);
        pw_put_text(&encoder->out, "]");
    }
    pw_put_text(&encoder->out, "]}");
    return true;
}
