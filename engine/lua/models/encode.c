#include "lua/models/encoder.h"

#include "lua/arrays.h"

#include <lauxlib.h>
#include <math.h>
#include <stdarg.h>

#define MAX_TEXT (1U << 30) // A few tables that each hold the last one twice would otherwise never end.

bool pw_encode_refuse(PwEncoder *encoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(encoder->cause, sizeof encoder->cause, format, arguments);
    va_end(arguments);
    lua_newtable(encoder->L); // From here on, the scratch table gathers the way back from the value.
    lua_replace(encoder->L, PW_JSON_SCRATCH);
    return false;
}

bool pw_encode_blame(PwEncoder *encoder, int index) {
    lua_pushvalue(encoder->L, index);
    lua_rawseti(encoder->L, PW_JSON_SCRATCH, (lua_Integer)lua_rawlen(encoder->L, PW_JSON_SCRATCH) + 1);
    return false;
}

const char *pw_encode_type_name(lua_State *L) {
    int type = lua_isuserdata(L, -1) ? luaL_getmetafield(L, -1, "__metatable") : LUA_TNIL;
    const char *name = type == LUA_TSTRING ? lua_tostring(L, -1) : NULL; // The metatable keeps it alive.
    if (type != LUA_TNIL) lua_pop(L, 1);
    return name ? name : luaL_typename(L, -1);
}

static bool put_string(PwEncoder *encoder, const char *text, size_t length) {
    pw_put_quoted(&encoder->out, text, length);
    return pw_is_utf8(text, length) || pw_encode_refuse(encoder, "holds text that is not UTF-8");
}

static bool put_number(PwEncoder *encoder) {
    PwBytes *out = &encoder->out;
    if (lua_isinteger(encoder->L, -1)) {
        lua_Integer integer = lua_tointeger(encoder->L, -1);
        pw_put_count(out, integer < 0 ? "-" : "", integer < 0 ? -(uint64_t)integer : (uint64_t)integer);
        return true;
    }
    double number = lua_tonumber(encoder->L, -1);
    if (!isfinite(number)) return pw_encode_refuse(encoder, "is not a finite number");
    char text[PW_NUMBER_SIZE + 1];
    *pw_format_number(text, fabs(number), false) = 0;
    if (signbit(number)) pw_put_text(out, "-");
    pw_put_text(out, text);
    if (number == floor(number) && !strchr(text, 'e')) pw_put_text(out, ".0");
    return true;
}

static void break_line(PwEncoder *encoder, int depth) {
    if (encoder->indent < 0) return;
    pw_put_text(&encoder->out, "\n");
    for (int i = 0; i < depth * encoder->indent; i++) pw_put_text(&encoder->out, " ");
}

// Numbers stay on one line.
static bool put_list(PwEncoder *encoder, lua_Integer count, PwEncodeFn put) {
    lua_State *L = encoder->L;
    int list = lua_gettop(L);
    bool broken = false;
    pw_put_text(&encoder->out, "[");
    for (lua_Integer i = 1; i <= count; i++) {
        int type = lua_geti(L, -1, i);
        if (i == 1) broken = type != LUA_TNUMBER;
        if (i > 1) pw_put(&encoder->out, ", ", broken || encoder->indent < 0 ? 1 : 2);
        if (broken) break_line(encoder, encoder->depth);
        if (!put(encoder)) {
            lua_settop(L, list);
            lua_pushinteger(L, i);
            return pw_encode_blame(encoder, -1);
        }
        lua_pop(L, 1);
    }
    if (broken) break_line(encoder, encoder->depth - 1);
    pw_put_text(&encoder->out, "]");
    return true;
}

static int compare_members(const void *left, const void *right) {
    const PwJsonMember *a = left, *b = right;
    int order = memcmp(a->name, b->name, PW_MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

// The scratch table keeps the names alive, whatever a finaliser or a metamethod does to the table meanwhile.
static bool list_members(PwEncoder *encoder) {
    lua_State *L = encoder->L;
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pop(L, 1);
        if (lua_type(L, -1) != LUA_TSTRING && !lua_isinteger(L, -1))
            return pw_encode_refuse(encoder, "has a %s as a key", lua_isnumber(L, -1) ? "float" : luaL_typename(L, -1));
        if (!pw_array_try_reserve(&encoder->members, encoder->members.count + 1))
            return pw_encode_refuse(encoder, "cannot be written: not enough memory");
        PwJsonMember member = {.place = encoder->members.count};
        for (int i = 1; i <= 2; i++) {
            lua_pushvalue(L, -1);
            if (i == 2) member.name = lua_tolstring(L, -1, &member.length);
            lua_rawseti(L, PW_JSON_SCRATCH, 2 * (lua_Integer)member.place + i);
        }
        encoder->members.items[encoder->members.count++] = member;
    }
    return true;
}

static bool put_member(PwEncoder *encoder, int table, const PwJsonMember *member) {
    lua_State *L = encoder->L;
    lua_rawgeti(L, PW_JSON_SCRATCH, 2 * (lua_Integer)member->place + 1);
    break_line(encoder, encoder->depth);
    bool ok = put_string(encoder, member->name, member->length);
    pw_put(&encoder->out, ": ", encoder->indent < 0 ? 1 : 2);
    lua_pushvalue(L, -1);
    lua_rawget(L, table);
    if (!ok || !encoder->put_value(encoder)) return pw_encode_blame(encoder, table + 1);
    lua_pop(L, 2);
    return true;
}

bool pw_encode_object(PwEncoder *encoder) {
    size_t first = encoder->members.count;
    int table = lua_gettop(encoder->L);
    if (!list_members(encoder)) return false;
    size_t end = encoder->members.count;
    if (end > first) qsort(encoder->members.items + first, end - first, sizeof(PwJsonMember), compare_members);
    pw_put_text(&encoder->out, "{");
    for (size_t i = first; i < end; i++) {
        const PwJsonMember *member = &encoder->members.items[i];
        if (i > first && !compare_members(member - 1, member))
            return pw_encode_refuse(encoder, "has the key %s both as a number and as text", member->name);
        if (i > first) pw_put_text(&encoder->out, ",");
        if (!put_member(encoder, table, member)) return false;
    }
    if (end > first) break_line(encoder, encoder->depth - 1);
    pw_put_text(&encoder->out, "}");
    encoder->members.count = first;
    return true;
}

// How many entries the table has, or -1 unless their keys are 1 to that number.
static lua_Integer list_length(lua_State *L) {
    lua_Integer length = (lua_Integer)lua_rawlen(L, -1), count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1), count++) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (key >= 1 && key <= length) continue;
        lua_pop(L, 2);
        return -1;
    }
    return count == length ? count : -1;
}

static bool was_read_as_object(lua_State *L, int table) {
    lua_pushvalue(L, table);
    bool found = lua_rawget(L, PW_JSON_EMPTY_OBJECTS) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

static bool put_table(PwEncoder *encoder) {
    lua_State *L = encoder->L;
    int table = lua_gettop(L);
    const void *address = lua_topointer(L, table);
    for (int i = 0; i < encoder->depth; i++)
        if (encoder->open[i] == address) return pw_encode_refuse(encoder, "contains itself");
    if (encoder->depth - encoder->is_record == encoder->max_depth)
        return pw_encode_refuse(encoder, "is nested over %d deep", encoder->max_depth);
    luaL_checkstack(L, 12, NULL);
    if (lua_getmetatable(L, table)) {
        lua_copy(L, PW_JSON_COPY, -1);
        lua_pushvalue(L, table);
        lua_call(L, 1, 1);
    }
    lua_Integer length = list_length(L);
    encoder->open[encoder->depth++] = address;
    bool is_list = length > 0 || (length == 0 && !was_read_as_object(L, table));
    if (!(is_list ? put_list(encoder, length, encoder->put_value) : encoder->put_table(encoder))) return false;
    encoder->depth--;
    lua_settop(L, table);
    return true;
}

static bool put_other(PwEncoder *encoder) {
    const char *name = pw_encode_type_name(encoder->L);
    if (strcmp(name, "pw.vec3") != 0 && strcmp(name, "pw.color") != 0 && strcmp(name, "pw.quat") != 0 &&
        !pw_lua_is_array(encoder->L, -1))
        return pw_encode_refuse(encoder, "is a %s, which JSON cannot hold", name);
    luaL_checkstack(encoder->L, 4, NULL);
    encoder->depth++;
    if (!put_list(encoder, luaL_len(encoder->L, -1), pw_encode_value)) return false;
    encoder->depth--;
    return true;
}

bool pw_encode_value(PwEncoder *encoder) {
    lua_State *L = encoder->L;
    if (encoder->out.exhausted) return pw_encode_refuse(encoder, "cannot be written: not enough memory");
    if (encoder->out.count > MAX_TEXT) return pw_encode_refuse(encoder, "comes after more than 1 GB of JSON");
    size_t length;
    switch (lua_rawequal(L, -1, PW_JSON_NULL) ? LUA_TNIL : lua_type(L, -1)) {
    case LUA_TNIL: pw_put_text(&encoder->out, "null"); return true;
    case LUA_TBOOLEAN: pw_put_text(&encoder->out, lua_toboolean(L, -1) ? "true" : "false"); return true;
    case LUA_TNUMBER: return put_number(encoder);
    case LUA_TTABLE: return put_table(encoder);
    case LUA_TSTRING: lua_tolstring(L, -1, &length); return put_string(encoder, lua_tostring(L, -1), length);
    default: return put_other(encoder);
    }
}
