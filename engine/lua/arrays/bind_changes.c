// What undo and reloading need of Arrays: to find where two versions differ, and to write such differences.
//
// A version is kept with pw.array(a), which costs nothing until one of the two is written to. Places count numbers from
// 0, over all dimensions.
#include "lua/arrays/array.h"

enum { STRETCH = 4096 }; // Numbers that are compared at once, since most stretches have no difference.

static const PwLuaArray *check(lua_State *L, int index) {
    const PwLuaArray *array = pw_lua_test_array(L, index);
    if (!array) pw_lua_raise_type(L, index, "the argument", "an Array");
    return array;
}

// Counts the places, and lists them unless `out` is NULL.
static size_t find_places(const PwLuaArray *a, const PwLuaArray *b, uint32_t *out) {
    size_t found = 0, size = pw_scalar_size(a->type), total = pw_shape_total(&a->shape);
    const char *left = pw_lua_array_at(a, 0), *right = pw_lua_array_at(b, 0);
    for (size_t first = 0; left != right && first < total; first += STRETCH) {
        size_t end = first + STRETCH < total ? first + STRETCH : total;
        if (memcmp(left + first * size, right + first * size, (end - first) * size) == 0) continue;
        for (size_t i = first; i < end; i++) {
            if (memcmp(left + i * size, right + i * size, size) == 0) continue;
            if (out) out[found] = (uint32_t)i;
            found++;
        }
    }
    return found;
}

static PwNumbers *gather(const PwLuaArray *array, const PwNumbers *places) {
    PwNumbers flat = {.type = array->type, .width = 1, .values = pw_lua_array_at(array, 0)};
    return pw_numbers_gather(&flat, places->values, places->count);
}

// core.array_difference(a, b) -> the places where two Arrays of one type and size differ, and the numbers of each
// there; or nothing if they are the same
static int l_difference(lua_State *L) {
    const PwLuaArray *a = check(L, 1), *b = check(L, 2);
    if (a->type != b->type || !pw_shape_equal(&a->shape, &b->shape)) pw_lua_raise(L, "the Arrays are not alike");
    size_t count = find_places(a, b, NULL);
    if (!count) return 0;
    PwNumbers *places = pw_numbers_new(PW_U32, count, 1);
    if (!places) pw_lua_raise(L, "not enough memory to compare two Arrays");
    find_places(a, b, places->values);
    pw_lua_give_array(L, places);
    pw_lua_give_array(L, gather(a, places));
    pw_lua_give_array(L, gather(b, places));
    return 3;
}

// core.array_put(array, places, numbers): writes what core.array_difference has found
static int l_put(lua_State *L) {
    PwLuaArray *array = pw_lua_self_array(L);
    const PwLuaArray *places = check(L, 2), *numbers = check(L, 3);
    size_t count = pw_shape_total(&places->shape), total = pw_shape_total(&array->shape);
    if (places->type != PW_U32 || numbers->type != array->type || pw_shape_total(&numbers->shape) != count)
        pw_lua_raise(L, "the Arrays are not alike");
    pw_lua_unshare_array(L, array);
    for (size_t i = 0; i < count; i++) {
        uint32_t place = pw_u32_at(pw_lua_array_at(places, i));
        if (place >= total) pw_lua_raise(L, "there is no place %u in the Array", place);
        memmove(pw_lua_array_at(array, place), pw_lua_array_at(numbers, i), pw_scalar_size(array->type));
    }
    return 0;
}

// core.array_size(value) -> the bytes of an Array's numbers, or nil for any other value
static int l_size(lua_State *L) {
    PwNumbers view;
    if (pw_lua_view_array(L, 1, &view))
        lua_pushinteger(L, (lua_Integer)pw_numbers_size(&view));
    else
        lua_pushnil(L);
    return 1;
}

void pw_open_array_changes(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"array_difference", l_difference}, {"array_put", l_put}, {"array_size", l_size}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
