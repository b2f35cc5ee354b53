// Numbers from Lua's own values: lists, lists of lists, and the vectors, colours and Arrays among them.
#include "lua/arrays/array.h"
#include "lua/values.h"

#include <stdio.h>

bool pw_lua_put_scalar(lua_State *L, int index, void *bytes, PwScalar type) {
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    int is_whole = 0;
    int64_t whole = type == PW_I64 ? lua_tointegerx(L, index, &is_whole) : 0;
    double value = lua_tonumber(L, index);
    if (is_whole)
        memcpy(bytes, &whole, sizeof whole);
    else if (pw_scalar_is_whole(type) && !pw_scalar_holds(type, value))
        return false;
    else
        pw_scalar_put(bytes, type, value);
    return true;
}

void pw_lua_raise_scalar(lua_State *L, int index, const char *what, PwScalar type) {
    char expected[96] = "a number";
    if (type == PW_I64)
        (void)snprintf(expected, sizeof expected, "a whole number");
    else if (pw_scalar_is_whole(type))
        (void)snprintf(expected, sizeof expected, "a whole number from %.0f to %.0f, as the type is %s",
                       pw_scalar_nearest(type, -INFINITY), pw_scalar_full(type), pw_scalar_name(type));
    pw_lua_raise_type(L, index, what, expected);
}

// How many numbers a vector or a colour has, or 0 for any other value.
static uint32_t read_tuple(lua_State *L, int index, double numbers[4]) {
    const PwVec3 *vector = pw_lua_test_vec3(L, index);
    const PwColor *color = vector ? NULL : pw_lua_test_color(L, index);
    if (vector) memcpy(numbers, vector->v, sizeof vector->v);
    if (color) memcpy(numbers, (double[]){color->r, color->g, color->b, color->a}, 4 * sizeof *numbers);
    return vector ? 3 : color ? 4 : 0;
}

// The shape that the first entries promise.
static PwShape guess_shape(lua_State *L, int index, const char *what) {
    PwShape shape = {0};
    int top = lua_gettop(L);
    for (lua_pushvalue(L, index); lua_istable(L, -1) && shape.rank < PW_MAX_RANK; lua_rawgeti(L, -1, 1))
        shape.sizes[shape.rank++] = (uint32_t)lua_rawlen(L, -1);
    const PwLuaArray *array = pw_lua_test_array(L, -1);
    uint32_t fields = read_tuple(L, -1, (double[4]){0});
    PwShape inner = array ? array->shape : (PwShape){fields || lua_istable(L, -1), {fields}};
    lua_settop(L, top);
    if (shape.rank + inner.rank > PW_MAX_RANK) pw_lua_raise(L, "%s has more than %d dimensions", what, PW_MAX_RANK);
    for (uint32_t i = 0; i < inner.rank; i++) shape.sizes[shape.rank++] = inner.sizes[i];
    if (!shape.rank) pw_lua_raise_type(L, index, what, "an Array or a list of numbers");
    if (!pw_shape_fits(&shape)) pw_lua_raise(L, "%s has more than %zu numbers", what, PW_MAX_NUMBERS);
    return shape;
}

typedef struct Reading {
    lua_State *L;
    const char *what;
    PwNumbers *numbers;
    char *next; // Where the next number goes.
    PwShape shape;
    uint32_t place[PW_MAX_RANK]; // Of the entry that is being read.
} Reading;

// Gives up the numbers, and names the entry at `depth`, such as "vertices[12][3]".
static const char *abandon(Reading *reading, uint32_t depth) {
    pw_release(reading->numbers);
    lua_pushstring(reading->L, reading->what);
    for (uint32_t i = 0; i < depth; i++) lua_pushfstring(reading->L, "[%I]", (lua_Integer)reading->place[i] + 1);
    lua_concat(reading->L, (int)depth + 1);
    return lua_tostring(reading->L, -1);
}

// Takes the value on top of the stack.
static void take_number(Reading *reading, uint32_t depth) {
    PwScalar type = reading->numbers->type;
    if (!pw_lua_put_scalar(reading->L, -1, reading->next, type)) {
        int value = lua_gettop(reading->L);
        pw_lua_raise_scalar(reading->L, value, abandon(reading, depth), type);
    }
    reading->next += pw_scalar_size(type);
    lua_pop(reading->L, 1);
}

static void check_shape(Reading *reading, uint32_t depth, const PwShape *found, uint32_t rank) {
    PwShape wanted = {.rank = rank};
    memcpy(wanted.sizes, reading->shape.sizes + depth, rank * sizeof *wanted.sizes);
    if (!pw_shape_equal(found, &wanted))
        pw_lua_raise(reading->L, "%s has %s entries, but the first has %s", abandon(reading, depth),
                     pw_shape_text(found).text, pw_shape_text(&wanted).text);
}

static void read_array(Reading *reading, uint32_t depth, const PwLuaArray *array) {
    check_shape(reading, depth, &array->shape, reading->shape.rank - depth);
    size_t total = pw_shape_total(&array->shape), size = total * pw_scalar_size(array->type);
    if (array->type == reading->numbers->type) {
        memcpy(reading->next, pw_lua_array_at(array, 0), size);
        reading->next += size;
        return;
    }
    for (size_t i = 0; i < total; i++) {
        for (size_t rest = i, d = reading->shape.rank; d-- > depth; rest /= reading->shape.sizes[d])
            reading->place[d] = (uint32_t)(rest % reading->shape.sizes[d]);
        pw_lua_push_scalar(reading->L, pw_lua_array_at(array, i), array->type);
        take_number(reading, reading->shape.rank);
    }
}

// Reads the value on top of the stack, and pops it.
static void read_entry(Reading *reading, uint32_t depth) {
    lua_State *L = reading->L;
    if (depth == reading->shape.rank) {
        take_number(reading, depth);
        return;
    }
    int value = lua_gettop(L);
    double fields[4];
    bool is_table = lua_istable(L, value);
    const PwLuaArray *array = is_table ? NULL : pw_lua_test_array(L, value);
    uint32_t count = is_table ? (uint32_t)lua_rawlen(L, value) : read_tuple(L, value, fields);
    if (array) {
        read_array(reading, depth, array);
    } else {
        if (!is_table && !count) pw_lua_raise_type(L, value, abandon(reading, depth), "a list, like the first");
        check_shape(reading, depth, &(PwShape){1, {count}}, 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        reading->place[depth] = i;
        if (is_table)
            lua_rawgeti(L, value, (lua_Integer)i + 1);
        else
            lua_pushnumber(L, fields[i]);
        read_entry(reading, depth + 1);
    }
    lua_pop(L, 1);
}

// A table with names for keys would otherwise pass for an empty list.
static void refuse_record(lua_State *L, int index, const char *what) {
    int top = lua_gettop(L);
    for (lua_pushvalue(L, index); lua_istable(L, -1) && lua_rawlen(L, -1);) lua_rawgeti(L, -1, 1);
    lua_pushnil(L);
    if (lua_istable(L, -2) && lua_next(L, -2)) pw_lua_raise(L, "%s must be made of lists, with no other keys", what);
    lua_settop(L, top);
}

PwNumbers *pw_lua_read_nested(lua_State *L, int index, const char *what, PwScalar type, PwShape *shape) {
    index = lua_absindex(L, index);
    luaL_checkstack(L, 3 * PW_MAX_RANK, NULL);
    *shape = guess_shape(L, index, what);
    refuse_record(L, index, what);
    pw_lua_need_room(L, pw_shape_total(shape) * pw_scalar_size(type), what);
    PwNumbers *numbers = pw_numbers_new(type, shape->sizes[0], pw_shape_width(shape));
    if (!numbers) pw_lua_raise(L, "not enough memory for %s", what);
    lua_pushvalue(L, index);
    read_entry(&(Reading){.L = L, .what = what, .numbers = numbers, .next = numbers->values, .shape = *shape}, 0);
    return numbers;
}

PwNumbers *pw_lua_check_numbers(lua_State *L, int index, const char *what) {
    const PwLuaArray *array = pw_lua_test_array(L, index);
    PwNumbers *numbers =
        array ? pw_lua_array_numbers(array) : pw_lua_read_nested(L, index, what, PW_F64, &(PwShape){0});
    if (!numbers) pw_lua_raise(L, "not enough memory for %s", what);
    return numbers;
}

PwLuaArray *pw_lua_check_array(lua_State *L, int index, const char *what, bool whole) {
    PwLuaArray *array = pw_lua_test_array(L, index);
    if (array && (!whole || pw_scalar_is_whole(array->type))) return array;
    PwShape shape;
    PwNumbers *numbers = pw_lua_read_nested(L, index, what, whole ? PW_I64 : PW_F64, &shape);
    array = pw_lua_give_shaped(L, numbers, shape);
    lua_replace(L, index);
    return array;
}

bool pw_lua_is_list(lua_State *L, int index, size_t *length) {
    bool is_table = lua_istable(L, index);
    const PwLuaArray *array = is_table ? NULL : pw_lua_test_array(L, index);
    *length = is_table ? lua_rawlen(L, index) : array ? array->shape.sizes[0] : 0;
    return is_table || array;
}

void pw_lua_push_entry(lua_State *L, int index, size_t i) {
    if (lua_istable(L, index)) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        return;
    }
    const PwLuaArray *array = lua_touserdata(L, index);
    if (pw_shape_width(&array->shape) != 1)
        pw_lua_raise(L, "expected an Array of single numbers, not one of %s", pw_shape_text(&array->shape).text);
    pw_lua_push_scalar(L, pw_lua_array_at(array, i), array->type);
}
