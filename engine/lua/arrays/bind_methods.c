// An Array's methods.
#include "base/memory.h"
#include "lua/arrays/blocks.h"

// a:range() -> the least and the greatest number, or nothing if there is none but NaN
static int l_range(lua_State *L) {
    const PwLuaArray *array = pw_lua_self_array(L);
    if (pw_scalar_is_whole(array->type)) {
        int64_t block[PW_BLOCK], low = INT64_MAX, high = INT64_MIN;
        for (size_t first = 0, count; (count = pw_load_wholes(array, first, block)) > 0; first += count)
            for (size_t i = 0; i < count; i++) low = PW_MIN(block[i], low), high = PW_MAX(block[i], high);
        lua_pushinteger(L, low);
        lua_pushinteger(L, high);
    } else {
        double block[PW_BLOCK], low = INFINITY, high = -INFINITY;
        for (size_t first = 0, count; (count = pw_load_doubles(array, first, block)) > 0; first += count)
            for (size_t i = 0; i < count; i++) low = PW_MIN(block[i], low), high = PW_MAX(block[i], high);
        lua_pushnumber(L, low);
        lua_pushnumber(L, high);
    }
    if (lua_compare(L, -2, -1, LUA_OPLE)) return 2;
    lua_pushnil(L);
    return 1;
}

// a:sum() -> the sum of all numbers but NaN
static int l_sum(lua_State *L) {
    const PwLuaArray *array = pw_lua_self_array(L);
    if (pw_scalar_is_whole(array->type)) {
        int64_t block[PW_BLOCK];
        uint64_t sum = 0;
        for (size_t first = 0, count; (count = pw_load_wholes(array, first, block)) > 0; first += count)
            for (size_t i = 0; i < count; i++) sum += (uint64_t)block[i];
        lua_pushinteger(L, (lua_Integer)sum);
        return 1;
    }
    double block[PW_BLOCK], sum = 0;
    for (size_t first = 0, count; (count = pw_load_doubles(array, first, block)) > 0; first += count) {
        double part = 0; // Adding up by blocks keeps the rounding error of a long sum small.
        for (size_t i = 0; i < count; i++) part += isnan(block[i]) ? 0 : block[i];
        sum += part;
    }
    lua_pushnumber(L, sum);
    return 1;
}

// As in string.sub, -1 is the last row.
static lua_Integer check_end(lua_State *L, int index, const char *what, lua_Integer rows) {
    lua_Integer row = pw_lua_check_integer(L, index, what, LUA_MININTEGER, LUA_MAXINTEGER);
    return row < 0 ? row + rows + 1 : row;
}

// a:slice(first[, last]) -> a window on those rows
static int l_slice(lua_State *L) {
    PwShape shape = pw_lua_self_array(L)->shape;
    lua_Integer rows = shape.sizes[0], first = check_end(L, 2, "the first row", rows);
    lua_Integer last = lua_isnoneornil(L, 3) ? rows : check_end(L, 3, "the last row", rows);
    if (first < 1 || last > rows || last < first - 1)
        pw_lua_raise(L, "there are no rows %lld to %lld in an Array of %lld", first, last, rows);
    shape.sizes[0] = (uint32_t)(last - first + 1);
    pw_lua_push_window(L, 1, (size_t)(first - 1) * pw_shape_width(&shape), shape);
    return 1;
}

// a:column(k) -> a new Array of entry k of each row
static int l_column(lua_State *L) {
    const PwLuaArray *array = pw_lua_self_array(L);
    bool is_flat = array->shape.rank == 1;
    size_t columns = is_flat ? 1 : array->shape.sizes[1];
    size_t column = (size_t)pw_lua_check_integer(L, 2, "the column", 1, (lua_Integer)columns) - 1;
    PwShape shape = is_flat ? array->shape : pw_shape_of_row(&array->shape);
    shape.sizes[0] = array->shape.sizes[0];
    const PwLuaArray *out = pw_lua_new_array(L, array->type, shape);
    size_t width = pw_shape_width(&shape), size = width * pw_scalar_size(array->type);
    for (size_t row = 0; row < shape.sizes[0]; row++)
        memcpy(pw_lua_array_at(out, row * width), pw_lua_array_at(array, (row * columns + column) * width), size);
    return 1;
}

// a:take(numbers) -> a new Array of those rows
static int l_take(lua_State *L) {
    const PwLuaArray *array = pw_lua_self_array(L), *rows = pw_lua_check_array(L, 2, "the row numbers", true);
    if (pw_shape_width(&rows->shape) != 1)
        pw_lua_raise(L, "the row numbers must be a flat list, not one of %s", pw_shape_text(&rows->shape).text);
    PwShape shape = array->shape;
    shape.sizes[0] = rows->shape.sizes[0];
    const PwLuaArray *out = pw_lua_new_array(L, array->type, shape);
    size_t width = pw_shape_width(&shape), size = width * pw_scalar_size(array->type);
    for (size_t i = 0; i < shape.sizes[0]; i++) {
        lua_Integer row = pw_whole_at(pw_lua_array_at(rows, i), rows->type);
        if (row < 1 || row > array->shape.sizes[0])
            pw_lua_raise(L, "there is no row %lld in an Array of %u, which are numbered from 1", row,
                         array->shape.sizes[0]);
        memcpy(pw_lua_array_at(out, i * width), pw_lua_array_at(array, (size_t)(row - 1) * width), size);
    }
    return 1;
}

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

// Counts the rows whose relation to the Lua number at `index` is among `wanted`, and lists them unless `out` is NULL.
static uint32_t find_rows(lua_State *L, const PwLuaArray *array, unsigned wanted, int index, uint32_t *out) {
    // An f32 that was stored as 0.1 is meant to equal 0.1.
    double block[PW_BLOCK], value = array->type == PW_F32 ? (float)lua_tonumber(L, index) : lua_tonumber(L, index);
    bool is_exact = array->type == PW_I64 && lua_isinteger(L, index);
    int64_t whole = lua_tointeger(L, index);
    uint32_t found = 0;
    for (size_t first = 0, count; (count = pw_load_doubles(array, first, block)) > 0; first += count) {
        for (size_t i = 0; i < count; i++) {
            unsigned relation = (block[i] < value) * LESS | (block[i] > value) * GREATER | (block[i] == value) * EQUAL;
            if (!relation) relation = isnan(block[i]) && isnan(value) ? EQUAL : UNORDERED;
            if (is_exact && relation == EQUAL) {
                int64_t own = pw_whole_at(pw_lua_array_at(array, first + i), PW_I64);
                relation = own < whole ? LESS : own > whole ? GREATER : EQUAL;
            }
            if (out && relation & wanted) out[found] = (uint32_t)(first + i + 1);
            found += (relation & wanted) != 0;
        }
    }
    return found;
}

// a:where(op, value) -> the numbers of the rows that match
static int l_where(lua_State *L) {
    static const char *const names[] = {"==", "~=", "<", "<=", ">", ">=", NULL};
    static const unsigned relations[] = {EQUAL, ~(unsigned)EQUAL, LESS, LESS | EQUAL, GREATER, GREATER | EQUAL};
    const PwLuaArray *array = pw_lua_self_array(L);
    unsigned wanted = relations[pw_lua_check_choice(L, 2, "comparison", names)];
    if (lua_type(L, 3) != LUA_TNUMBER) pw_lua_raise_type(L, 3, "the value to compare with", "a number");
    if (pw_shape_width(&array->shape) != 1)
        pw_lua_raise(L, "where needs one number in each row, but the Array is %s: choose one with a:column(k)",
                     pw_shape_text(&array->shape).text);
    PwNumbers *rows = pw_numbers_new(PW_U32, find_rows(L, array, wanted, 3, NULL), 1);
    if (rows) find_rows(L, array, wanted, 3, rows->values);
    pw_lua_give_array(L, rows);
    return 1;
}

// Adds to the count of a number in the table on top of the stack.
static void add_count(lua_State *L, lua_Integer number, lua_Integer count) {
    lua_rawgeti(L, -1, number);
    lua_pushinteger(L, lua_tointeger(L, -1) + count);
    lua_rawseti(L, -3, number);
    lua_pop(L, 1);
}

// a:counts() -> how often each whole number occurs, by the number
static int l_counts(lua_State *L) {
    enum { SMALL = 256 }; // Classes nearly always lie below this, and are counted without Lua's table.
    pw_lua_self_array(L);
    const PwLuaArray *array = pw_lua_check_array(L, 1, "what is counted", true);
    int64_t block[PW_BLOCK], small[SMALL] = {0};
    lua_newtable(L);
    for (size_t first = 0, count; (count = pw_load_wholes(array, first, block)) > 0; first += count) {
        for (size_t i = 0; i < count; i++) {
            if ((uint64_t)block[i] < SMALL)
                small[block[i]]++;
            else
                add_count(L, block[i], 1);
        }
    }
    for (int number = 0; number < SMALL; number++)
        if (small[number]) add_count(L, number, small[number]);
    return 1;
}

// a:bytes() -> the numbers as they lie in memory
static int l_bytes(lua_State *L) {
    const PwLuaArray *array = pw_lua_self_array(L);
    lua_pushlstring(L, pw_lua_array_at(array, 0), pw_shape_total(&array->shape) * pw_scalar_size(array->type));
    return 1;
}

static void push_list(lua_State *L, const PwLuaArray *array, uint32_t depth, size_t *next) {
    uint32_t count = array->shape.sizes[depth];
    lua_createtable(L, (int)PW_MIN(count, INT32_MAX), 0);
    for (uint32_t i = 0; i < count; i++) {
        if (depth + 1 < array->shape.rank)
            push_list(L, array, depth + 1, next);
        else
            pw_lua_push_scalar(L, pw_lua_array_at(array, (*next)++), array->type);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

// a:list() -> plain Lua lists
static int l_list(lua_State *L) {
    push_list(L, pw_lua_self_array(L), 0, &(size_t){0});
    return 1;
}

void pw_open_array_methods(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"range", l_range}, {"sum", l_sum},     {"slice", l_slice}, {"column", l_column}, {"take", l_take},
        {"where", l_where}, {"bytes", l_bytes}, {"list", l_list},   {"counts", l_counts}, {NULL, NULL}};
    luaL_setfuncs(L, methods, 0);
}
