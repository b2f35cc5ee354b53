#include "lua/check.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/spelling.h"
#include "platform/os/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 48, LONGEST_LIST = 12, MOST_KEYS = 255 };

bool pw_lua_script_frame(lua_State *L, lua_Debug *frame) {
    for (int level = 1; lua_getstack(L, level, frame); level++) {
        lua_getinfo(L, "Sl", frame);
        if (frame->source[0] == '@') return true;
    }
    return false;
}

void pw_lua_raise(lua_State *L, const char *format, ...) {
    PwError err;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(err.message, sizeof err.message, format, arguments);
    va_end(arguments);
    lua_Debug frame;
    luaL_checkstack(L, 2, NULL);
    if (pw_lua_script_frame(L, &frame))
        lua_pushfstring(L, "%s:%d: %s", frame.source + 1, frame.currentline, err.message);
    else
        lua_pushstring(L, err.message);
    lua_error(L);
    abort();
}

void pw_lua_need_room(lua_State *L, size_t size, const char *what) {
    if (!pw_has_room(size)) pw_lua_raise(L, "not enough memory for %s", what);
}

// The value as an error shows it. Pushes what it needs.
static const char *show(lua_State *L, int index) {
    index = lua_absindex(L, index);
    luaL_checkstack(L, 4, NULL);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN: return lua_toboolean(L, index) ? "true" : "false";
    case LUA_TNUMBER:
        if (isnan(lua_tonumber(L, index))) return "NaN";
        lua_pushvalue(L, index);
        return lua_tostring(L, -1);
    case LUA_TSTRING: {
        size_t length;
        const char *text = lua_tolstring(L, index, &length);
        text = lua_pushlstring(L, text, PW_MIN(length, (size_t)LONGEST_NAME));
        return lua_pushfstring(L, "'%s%s'", text, length > LONGEST_NAME ? "..." : "");
    }
    default:
        if (luaL_getmetafield(L, index, "__name") == LUA_TSTRING)
            return lua_pushfstring(L, "a %s", lua_tostring(L, -1));
        return lua_pushfstring(L, "a %s", luaL_typename(L, index));
    }
}

void pw_lua_raise_type(lua_State *L, int index, const char *what, const char *expected) {
    pw_lua_raise(L, "%s must be %s, not %s", what, expected, show(L, index));
}

void pw_lua_raise_unknown(lua_State *L, int index, const char *kind, const char *const names[]) {
    const char *nearest = lua_type(L, index) == LUA_TSTRING ? pw_nearest_name(lua_tostring(L, index), names) : NULL;
    const char *shown = show(L, index);
    size_t count = 0;
    while (names[count]) count++;
    luaL_Buffer hint;
    luaL_buffinit(L, &hint);
    if (nearest) {
        lua_pushfstring(L, "; did you mean '%s'?", nearest);
        luaL_addvalue(&hint);
    }
    for (size_t i = 0; count > 1 && count <= LONGEST_LIST && i < count; i++) {
        lua_pushfstring(L, "%s%s%s", i ? ", " : " (one of ", names[i], i + 1 == count ? ")" : "");
        luaL_addvalue(&hint);
    }
    luaL_pushresult(&hint);
    pw_lua_raise(L, "unknown %s %s%s", kind, shown, lua_tostring(L, -1));
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

void pw_lua_raise_unknown_key(lua_State *L, int index, const char *kind, int tables) {
    const char *names[MOST_KEYS + 1];
    size_t count = 0;
    for (int table = lua_gettop(L); tables--; table--)
        for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
            if (count < MOST_KEYS && lua_type(L, -2) == LUA_TSTRING) names[count++] = lua_tostring(L, -2);
    qsort((void *)names, count, sizeof *names, compare_names);
    names[count] = NULL;
    pw_lua_raise_unknown(L, index, kind, names);
}

void pw_lua_raise_self(lua_State *L, int index, const char *type) {
    pw_lua_raise(L, "expected a %s, not %s (methods are called with a colon)", type, show(L, index));
}

double pw_lua_check_range(lua_State *L, int index, const char *what, double low, double high) {
    if (lua_type(L, index) != LUA_TNUMBER) pw_lua_raise_type(L, index, what, "a number");
    double value = lua_tonumber(L, index);
    PwError err;
    if (!pw_check_range(what, value, low, high, &err)) pw_lua_raise(L, "%s", err.message);
    return value;
}

double pw_lua_check_number(lua_State *L, int index, const char *what) {
    return pw_lua_check_range(L, index, what, -PW_MAX_MAGNITUDE, PW_MAX_MAGNITUDE);
}

lua_Integer pw_lua_check_integer(lua_State *L, int index, const char *what, lua_Integer low, lua_Integer high) {
    int whole = 0;
    lua_Integer value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole) pw_lua_raise_type(L, index, what, "a whole number");
    if (value < low || value > high) pw_lua_raise(L, "%s must be from %lld to %lld, not %lld", what, low, high, value);
    return value;
}

bool pw_lua_check_boolean(lua_State *L, int index, const char *what) {
    if (!lua_isboolean(L, index)) pw_lua_raise_type(L, index, what, "true or false");
    return lua_toboolean(L, index);
}

const char *pw_lua_check_string(lua_State *L, int index, const char *what, size_t *length) {
    if (lua_type(L, index) != LUA_TSTRING) pw_lua_raise_type(L, index, what, "a string");
    size_t size;
    const char *text = lua_tolstring(L, index, &size);
    if (length)
        *length = size;
    else if (strlen(text) != size)
        pw_lua_raise(L, "%s must not contain a zero byte", what);
    return text;
}

// Names are short, and most differ at once, so this beats a call to the C library.
static bool is_name(const char *name, const char *text, size_t length) {
    size_t same = 0;
    while (name[same] && name[same] == text[same]) same++;
    return same == length && !name[same];
}

int pw_lua_find_choice(lua_State *L, int index, const char *const names[]) {
    if (lua_type(L, index) != LUA_TSTRING) return -1;
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    for (int i = 0; names[i]; i++)
        if (is_name(names[i], text, length)) return i;
    return -1;
}

int pw_lua_check_choice(lua_State *L, int index, const char *what, const char *const names[]) {
    int choice = pw_lua_find_choice(L, index, names);
    if (choice < 0) pw_lua_raise_unknown(L, index, what, names);
    return choice;
}

int pw_lua_unpack_options(lua_State *L, int index, const char *what, const char *const keys[]) {
    bool given = !lua_isnoneornil(L, index);
    if (given && !lua_istable(L, index)) pw_lua_raise_type(L, index, what, "a table");
    index = lua_absindex(L, index);
    int first = lua_gettop(L) + 1, count = 0;
    while (keys[count]) count++;
    luaL_checkstack(L, count + LUA_MINSTACK, NULL);
    lua_settop(L, first + count - 1);
    if (!given) return first;
    for (lua_pushnil(L); lua_next(L, index);) {
        int key = pw_lua_find_choice(L, -2, keys);
        if (key < 0) pw_lua_raise_unknown(L, -2, "option", keys);
        lua_replace(L, first + key);
    }
    return first;
}

void *pw_lua_test_type(lua_State *L, int index, const void *type) {
    void *value = lua_touserdata(L, index);
    if (!value || !lua_getmetatable(L, index)) return NULL;
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    bool same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return same ? value : NULL;
}

void pw_lua_new_type(lua_State *L, const void *type, const char *name, const luaL_Reg *functions, int upvalues) {
    lua_newtable(L);
    lua_insert(L, -1 - upvalues);
    luaL_setfuncs(L, functions, upvalues);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type);
}

void *pw_lua_new_value(lua_State *L, const void *type, size_t size) {
    void *value = memset(lua_newuserdatauv(L, size, 0), 0, size);
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_setmetatable(L, -2);
    return value;
}
