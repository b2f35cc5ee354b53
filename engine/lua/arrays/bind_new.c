// pw.array, pw.array.zeros and pw.array.stack.
#include "lua/arrays/array.h"

static PwScalar check_type(lua_State *L, int index, PwScalar absent) {
    const char *names[PW_SCALAR_TYPES + 1] = {0};
    for (int type = 0; type < PW_SCALAR_TYPES; type++) names[type] = pw_scalar_name(type);
    return lua_isnoneornil(L, index) ? absent : (PwScalar)pw_lua_check_choice(L, index, "type", names);
}

static uint32_t check_size(lua_State *L, int index, const char *what) {
    return (uint32_t)pw_lua_check_integer(L, index, what, 0, PW_MAX_NUMBERS);
}

static PwShape check_shape(lua_State *L, int index) {
    size_t rank;
    if (!pw_lua_is_list(L, index, &rank) || !rank || rank > PW_MAX_RANK)
        pw_lua_raise_type(L, index, "shape", "a list of 1 to 8 sizes, such as {100, 3}");
    PwShape shape = {.rank = (uint32_t)rank};
    for (size_t i = 0; i < rank; i++, lua_pop(L, 1)) {
        pw_lua_push_entry(L, index, i);
        shape.sizes[i] = check_size(L, -1, "each size of a shape");
    }
    if (!pw_shape_fits(&shape)) pw_lua_raise(L, "an Array has at most %zu numbers", PW_MAX_NUMBERS);
    return shape;
}

static PwNumbers *read_bytes(lua_State *L, int index, PwScalar type, PwShape *shape) {
    size_t length;
    const char *bytes = lua_tolstring(L, index, &length);
    size_t count = length / pw_scalar_size(type);
    if (length % pw_scalar_size(type))
        pw_lua_raise(L, "%zu bytes are not a whole number of %s, which take %u each", length, pw_scalar_name(type),
                     pw_scalar_size(type));
    if (count > PW_MAX_NUMBERS) pw_lua_raise(L, "an Array has at most %zu numbers", PW_MAX_NUMBERS);
    pw_lua_need_room(L, length, "the Array");
    *shape = (PwShape){1, {(uint32_t)count}};
    return pw_numbers_from(type, count, 1, bytes);
}

// pw.array(list, Array or bytes[, {type =, shape =}]) -> Array
static int l_new(lua_State *L) {
    static const char *const keys[] = {"type", "shape", NULL};
    lua_settop(L, 3);
    lua_remove(L, 1); // pw.array itself, which is a table that can be called.
    int options = pw_lua_unpack_options(L, 2, "the options of pw.array", keys);
    const PwLuaArray *original = pw_lua_test_array(L, 1);
    PwScalar type = check_type(L, options, original ? original->type : PW_F64);
    PwShape wanted = lua_isnil(L, options + 1) ? (PwShape){0} : check_shape(L, options + 1);
    PwShape shape = original ? original->shape : wanted;
    PwNumbers *numbers = lua_type(L, 1) == LUA_TSTRING        ? read_bytes(L, 1, type, &shape)
                         : original && type == original->type ? pw_lua_array_numbers(original)
                                                              : pw_lua_read_nested(L, 1, "the list", type, &shape);
    PwLuaArray *array = pw_lua_give_shaped(L, numbers, shape);
    if (!wanted.rank) return 1;
    if (pw_shape_total(&wanted) != pw_shape_total(&shape))
        pw_lua_raise(L, "a shape of %s needs %zu numbers, but there are %zu", pw_shape_text(&wanted).text,
                     pw_shape_total(&wanted), pw_shape_total(&shape));
    array->shape = wanted;
    return 1;
}

// pw.array.zeros(n[, width][, type]) -> Array
static int l_zeros(lua_State *L) {
    PwShape shape = {1, {check_size(L, 1, "the number of rows")}};
    bool type_is_second = lua_type(L, 2) == LUA_TSTRING;
    if (!type_is_second && !lua_isnoneornil(L, 2)) shape.sizes[shape.rank++] = check_size(L, 2, "the width");
    pw_lua_new_array(L, check_type(L, type_is_second ? 2 : 3, PW_F64), shape);
    return 1;
}

static void copy_columns(const PwLuaArray *from, PwLuaArray *to, size_t first) {
    size_t width = pw_shape_width(&from->shape), size = pw_scalar_size(to->type);
    for (size_t row = 0; row < from->shape.sizes[0]; row++) {
        char *out = pw_lua_array_at(to, row * to->shape.sizes[1] + first);
        if (from->type == to->type) memcpy(out, pw_lua_array_at(from, row * width), width * size);
        for (size_t i = 0; from->type != to->type && i < width; i++)
            pw_scalar_put(out + i * size, to->type, pw_scalar_at(pw_lua_array_at(from, row * width + i), from->type));
    }
}

// pw.array.stack(a, b, ...) -> an Array with their columns side by side
static int l_stack(lua_State *L) {
    int count = lua_gettop(L);
    if (!count) pw_lua_raise(L, "pw.array.stack needs at least one Array");
    const PwLuaArray *first = pw_lua_check_array(L, 1, "what is stacked", false);
    PwScalar type = first->type;
    size_t width = 0;
    for (int i = 1; i <= count; i++) {
        const PwLuaArray *part = pw_lua_check_array(L, i, "what is stacked", false);
        if (part->shape.rank > 2 || part->shape.sizes[0] != first->shape.sizes[0])
            pw_lua_raise(
                L, "pw.array.stack puts columns of one length side by side, but the first is %s and number %d is %s",
                pw_shape_text(&first->shape).text, i, pw_shape_text(&part->shape).text);
        type = pw_scalar_common(type, part->type);
        width += pw_shape_width(&part->shape);
    }
    if (width > PW_MAX_NUMBERS) pw_lua_raise(L, "an Array has at most %zu numbers", PW_MAX_NUMBERS);
    PwLuaArray *out = pw_lua_new_array(L, type, (PwShape){2, {first->shape.sizes[0], (uint32_t)width}});
    width = 0;
    for (int i = 1; i <= count; i++) {
        const PwLuaArray *part = pw_lua_test_array(L, i);
        copy_columns(part, out, width);
        width += pw_shape_width(&part->shape);
    }
    return 1;
}

void pw_open_new_array(lua_State *L) {
    lua_newtable(L);
    luaL_setfuncs(L, (luaL_Reg[]){{"zeros", l_zeros}, {"stack", l_stack}, {NULL, NULL}}, 0);
    lua_newtable(L);
    lua_pushcfunction(L, l_new);
    lua_setfield(L, -2, "__call");
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "array");
}
