// The `uniforms` property: a table of numbers, booleans, vectors, colours and lists of up to 16 numbers.
#include "lua/arrays.h"
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/convert.h"
#include "lua/values.h"
#include "render/user_shader.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_UNIFORMS = 256, MOST_NUMBERS = 16, LONGEST_NAME = 128 };

// What a live table of uniforms holds: nothing, but for its object as the user value.
static const char live_type = 0;

static void destroy(void *value) {
    PwUniforms *uniforms = value;
    for (uint32_t i = 0; i < uniforms->count; i++) pw_release(uniforms->items[i].name);
}

static PwUniforms *new_uniforms(lua_State *L, size_t room) {
    if (room > MOST_UNIFORMS) pw_lua_raise(L, "an object takes at most %d uniforms", MOST_UNIFORMS);
    return pw_lua_keep(L, pw_shared_new(sizeof(PwUniforms) + room * sizeof(struct PwUniform), destroy));
}

static const char *check_name(lua_State *L, int index) {
    const char *name = pw_lua_check_string(L, index, "a uniform's name", NULL);
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("_[].", name[length]))) length++;
    if (!length || name[length] || length > LONGEST_NAME)
        pw_lua_raise_type(L, index, "a uniform's name", "a name in GLSL");
    return name;
}

static void read_numbers(lua_State *L, int index, const char *what, struct PwUniform *uniform) {
    size_t length;
    pw_lua_is_list(L, index, &length);
    if (!length || length > MOST_NUMBERS) pw_lua_raise(L, "%s must list 1 to %d numbers", what, MOST_NUMBERS);
    for (; uniform->size < length; lua_pop(L, 1)) {
        pw_lua_push_entry(L, index, uniform->size);
        uniform->values[uniform->size++] = (float)pw_lua_check_number(L, -1, what);
    }
}

static void append(lua_State *L, PwUniforms *uniforms, int key, int index) {
    const char *name = check_name(L, key);
    char what[LONGEST_NAME + 16];
    (void)snprintf(what, sizeof what, "the uniform %s", name);
    struct PwUniform uniform = {.size = 1};
    if (lua_isboolean(L, index)) {
        uniform.values[0] = (float)lua_toboolean(L, index);
    } else if (lua_istable(L, index) || pw_lua_is_array(L, index)) {
        uniform.size = 0;
        read_numbers(L, lua_absindex(L, index), what, &uniform);
    } else if (pw_lua_test_vec3(L, index)) {
        PwVec3 v = pw_lua_check_vec3(L, index, what);
        uniform = (struct PwUniform){.size = 3, .values = {(float)v.x, (float)v.y, (float)v.z}};
    } else if (lua_type(L, index) == LUA_TSTRING || pw_lua_test_color(L, index)) {
        PwColor color = pw_lua_check_color(L, index, what);
        uniform = (struct PwUniform){.size = 4, .values = {color.r, color.g, color.b, color.a}};
    } else {
        uniform.values[0] = (float)pw_lua_check_number(L, index, what);
    }
    uniform.name = pw_string_new(name, strlen(name));
    uniforms->items[uniforms->count++] = uniform;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const struct PwUniform *)a)->name->chars, ((const struct PwUniform *)b)->name->chars);
}

// Sorted, so that equal sets compare equal.
static PwUniforms *finish(PwUniforms *uniforms) {
    qsort(uniforms->items, uniforms->count, sizeof *uniforms->items, compare_names);
    return uniforms->count ? uniforms : NULL;
}

static PwSlot owner_of(lua_State *L, int index) {
    lua_getiuservalue(L, index, 1);
    PwSlot slot = pw_lua_check_object(L, -1);
    lua_pop(L, 1);
    return slot;
}

static PwUniforms *uniforms_of(lua_State *L, int index) {
    return pw_props(pw_lua_document(L), owner_of(L, index))->uniforms;
}

PwUniforms *pw_lua_read_uniforms(lua_State *L, int index) {
    if (pw_lua_test_type(L, index, &live_type)) return uniforms_of(L, index);
    if (!lua_istable(L, index)) pw_lua_raise_type(L, index, "uniforms", "a table");
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    PwUniforms *uniforms = new_uniforms(L, count);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) append(L, uniforms, -2, -1);
    return finish(uniforms);
}

// Goes by the shader's words, not by the driver's list, which lacks any uniform that happens to be unused.
static bool mentions(const PwShader *shader, const char *name) {
    size_t length = 0, wanted = strcspn(name, ".[");
    for (const char *at = shader->source->chars; (at = pw_user_word(at + length, &length)) != NULL;)
        if (length == wanted && strncmp(at, name, length) == 0) return true;
    return false;
}

static _Noreturn void raise_unknown_uniform(lua_State *L, const PwShader *shader, const char *name) {
    lua_pushstring(L, name);
    lua_newtable(L);
    size_t length = 0;
    for (const char *at = shader->source->chars; (at = pw_user_word(at + length, &length)) != NULL;) {
        lua_pushlstring(L, at, length);
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    pw_lua_raise_unknown_key(L, lua_gettop(L) - 1, "uniform", 1);
}

void pw_lua_check_uniforms(lua_State *L, const PwUniforms *uniforms, const PwShader *shader) {
    for (uint32_t i = 0; shader && uniforms && i < uniforms->count; i++)
        if (!mentions(shader, uniforms->items[i].name->chars))
            raise_unknown_uniform(L, shader, uniforms->items[i].name->chars);
}

static void push_uniform(lua_State *L, struct PwUniform uniform) {
    if (uniform.size > 1) lua_createtable(L, (int)uniform.size, 0);
    for (uint32_t i = 0; i < uniform.size; i++) {
        pw_lua_push_float(L, uniform.values[i]);
        if (uniform.size > 1) lua_rawseti(L, -2, i + 1);
    }
}

void pw_lua_push_uniforms(lua_State *L, const PwUniforms *uniforms) {
    lua_newtable(L);
    for (uint32_t i = 0; uniforms && i < uniforms->count; i++) {
        push_uniform(L, uniforms->items[i]);
        lua_setfield(L, -2, uniforms->items[i].name->chars);
    }
}

void pw_lua_push_live_uniforms(lua_State *L, int index) {
    lua_newuserdatauv(L, 1, 1);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &live_type);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, 1);
}

static int l_index(lua_State *L) {
    const PwUniforms *uniforms = uniforms_of(L, 1);
    for (uint32_t i = 0; uniforms && lua_type(L, 2) == LUA_TSTRING && i < uniforms->count; i++) {
        if (strcmp(uniforms->items[i].name->chars, lua_tostring(L, 2)) != 0) continue;
        push_uniform(L, uniforms->items[i]);
        return 1;
    }
    return 0;
}

static int l_newindex(lua_State *L) {
    const char *name = check_name(L, 2);
    const PwUniforms *old = uniforms_of(L, 1);
    PwUniforms *uniforms = new_uniforms(L, (old ? old->count : 0) + 1);
    for (uint32_t i = 0; old && i < old->count; i++) {
        if (!strcmp(old->items[i].name->chars, name)) continue;
        uniforms->items[uniforms->count++] = old->items[i];
        pw_retain(old->items[i].name);
    }
    const PwShader *shader = pw_props(pw_lua_document(L), owner_of(L, 1))->shader;
    if (!lua_isnil(L, 3) && shader && !mentions(shader, name)) raise_unknown_uniform(L, shader, name);
    if (!lua_isnil(L, 3)) append(L, uniforms, 2, 3);
    pw_lua_assign(L, owner_of(L, 1), pw_property_of_type(PW_TYPE_UNIFORMS), &(PwValue){.shared = finish(uniforms)});
    return 0;
}

static int l_next(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    return lua_next(L, 1) ? 2 : 0;
}

static int l_pairs(lua_State *L) {
    lua_pushcfunction(L, l_next);
    PwValue value = {.shared = uniforms_of(L, 1)};
    if (value.shared)
        pw_lua_push_value(L, pw_property_of_type(PW_TYPE_UNIFORMS), &value);
    else
        lua_newtable(L);
    return 2;
}

void pw_open_uniforms(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"__index", l_index}, {"__newindex", l_newindex}, {"__pairs", l_pairs}, {NULL, NULL}};
    pw_lua_new_type(L, &live_type, "pw.Uniforms", functions, 0);
    lua_pop(L, 1);
}
