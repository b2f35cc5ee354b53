#include "lua/values/tuple.h"

#include "lua/arrays.h"

#include <stdio.h>
#include <string.h>

enum { TYPE = 1, METHODS };

static const PwTupleType *own_type(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(TYPE)); }

// The field that the key at `index` names or numbers, or -1.
static int find_field(lua_State *L, int index, const PwTupleType *type) {
    if (lua_type(L, index) == LUA_TNUMBER) {
        lua_Integer number = lua_tointeger(L, index);
        return number >= 1 && (size_t)number <= strlen(type->fields) ? (int)number - 1 : -1;
    }
    size_t length = 0;
    const char *key = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    for (int field = 0; length == 1 && type->fields[field]; field++)
        if (type->fields[field] == key[0]) return field;
    return -1;
}

void *pw_tuple_check(lua_State *L, int index, const PwTupleType *type) {
    void *value = pw_tuple_test(L, index, type);
    if (!value) pw_lua_raise_self(L, index, type->name);
    return value;
}

bool pw_tuple_read_three(lua_State *L, int index, double numbers[3]) {
    int back = index < 0; // A place counted from the top moves with each push.
    bool plain = true;
    for (int i = 0; i < 3; i++) {
        plain &= lua_rawgeti(L, index - back * i, i + 1) == LUA_TNUMBER;
        numbers[i] = lua_tonumber(L, -1);
        plain &= pw_is_reasonable(numbers[i]);
    }
    bool more = false;
    if (plain) {
        lua_pushinteger(L, 3);
        more = lua_next(L, index - back * 4);
    }
    lua_pop(L, more ? 5 : 3);
    return plain && !more;
}

// Takes the number on top of the stack, and returns the field's bit.
static unsigned read_field(lua_State *L, const PwTupleType *type, const char *what, int field, double numbers[4]) {
    if (field < 0) pw_lua_raise(L, "%s takes a list of at most %zu numbers", what, strlen(type->fields));
    numbers[field] = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || !pw_is_reasonable(numbers[field])) {
        char name[128];
        (void)snprintf(name, sizeof name, "the %c of %s", type->fields[field], what);
        pw_lua_check_number(L, -1, name);
    }
    lua_pop(L, 1);
    return 1U << field;
}

int pw_tuple_read(lua_State *L, int index, const PwTupleType *type, const char *what, int least, double numbers[4]) {
    index = lua_absindex(L, index);
    unsigned seen = 0;
    int count = 0;
    PwNumbers array;
    if (pw_lua_view_array(L, index, &array)) {
        for (; (size_t)count < array.count; count++) {
            pw_lua_push_entry(L, index, (size_t)count);
            seen |= read_field(L, type, what, type->fields[count] ? count : -1, numbers);
        }
    } else {
        for (lua_pushnil(L); lua_next(L, index); count++)
            seen |= read_field(L, type, what, find_field(L, -2, type), numbers);
    }
    for (int field = 0; field < count || field < least; field++)
        if (!(seen >> field & 1)) pw_lua_raise(L, "%s lacks its %c", what, type->fields[field]);
    return count;
}

static int l_index(lua_State *L) {
    const PwTupleType *type = own_type(L);
    int field = find_field(L, 2, type);
    if (field >= 0) {
        type->push_field(L, lua_touserdata(L, 1), field);
        return 1;
    }
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(METHODS)) != LUA_TNIL || lua_type(L, 2) == LUA_TNUMBER) return 1;
    lua_newtable(L);
    for (const char *letter = type->fields; *letter; letter++) {
        lua_pushlstring(L, letter, 1);
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    lua_pushvalue(L, lua_upvalueindex(METHODS));
    pw_lua_raise_unknown_key(L, 2, "field", 2);
}

static int l_newindex(lua_State *L) {
    const PwTupleType *type = own_type(L);
    int field = find_field(L, 2, type);
    char letter[] = {type->fields[field < 0 ? 0 : field], 0};
    pw_lua_raise(L, "a %s cannot be changed: %s", type->name, luaL_gsub(L, type->advice, "?", letter));
}

static int l_len(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)strlen(own_type(L)->fields));
    return 1;
}

static int l_unpack(lua_State *L) {
    const PwTupleType *type = own_type(L);
    const void *value = pw_tuple_check(L, 1, type);
    int count = 0;
    while (type->fields[count]) type->push_field(L, value, count++);
    return count;
}

static double number_of(lua_State *L, const PwTupleType *type, const void *value, int field) {
    type->push_field(L, value, field);
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static int l_eq(lua_State *L) {
    const PwTupleType *type = own_type(L);
    const void *a = pw_tuple_test(L, 1, type), *b = pw_tuple_test(L, 2, type);
    bool equal = a && b;
    for (int i = 0; equal && type->fields[i]; i++) equal = number_of(L, type, a, i) == number_of(L, type, b, i);
    lua_pushboolean(L, equal);
    return 1;
}

static int l_tostring(lua_State *L) {
    const PwTupleType *type = own_type(L);
    char text[160];
    int length = snprintf(text, sizeof text, "%s(", type->name);
    for (int i = 0; type->fields[i]; i++) {
        double number = number_of(L, type, lua_touserdata(L, 1), i) + 0.0; // Never "-0".
        length += snprintf(text + length, sizeof text - length, "%.14g%s", number, type->fields[i + 1] ? ", " : ")");
    }
    lua_pushstring(L, text);
    return 1;
}

static int l_concat(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    luaL_tolstring(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

void pw_tuple_register(lua_State *L, const PwTupleType *type, const luaL_Reg *operators, const luaL_Reg *methods) {
    static const luaL_Reg common[] = {{"__index", l_index}, {"__newindex", l_newindex}, {"__len", l_len},
                                      {"__eq", l_eq},       {"__tostring", l_tostring}, {"__concat", l_concat},
                                      {NULL, NULL}};
    lua_pushlightuserdata(L, (void *)type);
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, l_unpack, 1);
    lua_setfield(L, -2, "unpack");
    pw_lua_new_type(L, type, type->name, common, 2);
    luaL_setfuncs(L, operators, 0);
    PwMetatable *metatable = &pw_lua_context(L)->tuples[type->kind];
    metatable->address = lua_topointer(L, -1);
    metatable->reference = luaL_ref(L, LUA_REGISTRYINDEX);
}
