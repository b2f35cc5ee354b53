// The Array type: its stores and windows, indexing, and printing.
#include "lua/arrays/array.h"

#include "base/memory.h"
#include "formats/write/number.h"

enum { METHODS = 1, SHOWN_NUMBERS = 6, COLLECT_AFTER = 8 << 20 };

static const char array_type = 0, store_type = 0;

// Lua's collector sees only the few bytes of a store, so it is told of the memory behind them. That is done in large
// lots, because each may cost a whole collection.
static void account_for(lua_State *L, size_t bytes) {
    size_t *uncounted = &pw_lua_context(L)->uncounted_bytes;
    if ((*uncounted += bytes) < COLLECT_AFTER) return;
    int kilobytes = (int)PW_MIN(*uncounted >> 10, INT32_MAX);
    *uncounted = 0;
    if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, kilobytes);
}

static PwLuaArray *usable(lua_State *L, PwLuaArray *array) {
    if (array && !*array->store) pw_lua_raise(L, "a finaliser cannot use an Array that has been collected");
    return array;
}

PwLuaArray *pw_lua_test_array(lua_State *L, int index) {
    return usable(L, pw_lua_test_metatable(L, index, pw_lua_context(L)->arrays.address));
}

bool pw_lua_is_array(lua_State *L, int index) { return pw_lua_test_array(L, index); }

PwLuaArray *pw_lua_self_array(lua_State *L) {
    PwLuaArray *array = pw_lua_test_array(L, 1);
    if (!array) pw_lua_raise_self(L, 1, "pw.Array");
    return array;
}

// Replaces the store on top of the stack with a window on it.
static PwLuaArray *open_window(lua_State *L, PwLuaArray window) {
    PwLuaArray *array = lua_newuserdatauv(L, sizeof *array, 1);
    *array = window;
    lua_rawgeti(L, LUA_REGISTRYINDEX, pw_lua_context(L)->arrays.reference);
    lua_setmetatable(L, -2);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, 1);
    return array;
}

PwLuaArray *pw_lua_give_shaped(lua_State *L, PwNumbers *numbers, PwShape shape) {
    if (!numbers) pw_lua_raise(L, "not enough memory for an Array of %s", pw_shape_text(&shape).text);
    PwNumbers **store = (PwNumbers **)pw_lua_new_value(L, &store_type, sizeof(PwNumbers *));
    *store = numbers;
    PwLuaArray *array = open_window(L, (PwLuaArray){.store = store, .type = numbers->type, .shape = shape});
    account_for(L, pw_numbers_size(numbers));
    return array;
}

void pw_lua_give_array(lua_State *L, PwNumbers *numbers) {
    if (!numbers) pw_lua_raise(L, "not enough memory for an Array");
    PwShape shape = {numbers->width == 1 ? 1 : 2, {(uint32_t)numbers->count, (uint32_t)numbers->width}};
    pw_lua_give_shaped(L, numbers, shape);
}

PwLuaArray *pw_lua_new_array(lua_State *L, PwScalar type, PwShape shape) {
    if (!pw_shape_fits(&shape))
        pw_lua_raise(L, "an Array has at most %zu numbers, not %s", PW_MAX_NUMBERS, pw_shape_text(&shape).text);
    pw_lua_need_room(L, pw_shape_total(&shape) * pw_scalar_size(type), "the Array");
    return pw_lua_give_shaped(L, pw_numbers_new(type, shape.sizes[0], pw_shape_width(&shape)), shape);
}

void pw_lua_push_window(lua_State *L, int index, size_t offset, PwShape shape) {
    PwLuaArray window = *(PwLuaArray *)lua_touserdata(L, index);
    window.offset += offset;
    window.shape = shape;
    lua_getiuservalue(L, index, 1);
    open_window(L, window);
}

static PwNumbers view_of(const PwLuaArray *array) {
    return (PwNumbers){.type = array->type,
                       .count = array->shape.sizes[0],
                       .width = pw_shape_width(&array->shape),
                       .values = pw_lua_array_at(array, 0)};
}

bool pw_lua_view_array(lua_State *L, int index, PwNumbers *view) {
    const PwLuaArray *array = pw_lua_test_array(L, index);
    if (array) *view = view_of(array);
    return array;
}

PwNumbers *pw_lua_array_numbers(const PwLuaArray *array) {
    PwNumbers view = view_of(array), *all = *array->store;
    return view.count == all->count && view.width == all->width ? pw_retain(all) : pw_numbers_convert(&view, view.type);
}

void pw_lua_unshare_array(lua_State *L, PwLuaArray *array) {
    if ((*array->store)->shared.references == 1) return;
    account_for(L, pw_numbers_size(*array->store));
    if (!pw_numbers_unshare(array->store)) pw_lua_raise(L, "not enough memory to change the Array");
}

void pw_lua_push_scalar(lua_State *L, const void *bytes, PwScalar type) {
    if (pw_scalar_is_whole(type))
        lua_pushinteger(L, pw_whole_at(bytes, type));
    else
        lua_pushnumber(L, pw_scalar_at(bytes, type));
}

static int index_by_name(lua_State *L, const PwLuaArray *array) {
    static const char *const fields[] = {"shape", "type", NULL};
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(METHODS)) != LUA_TNIL) return 1;
    int field = pw_lua_find_choice(L, 2, fields);
    if (field == 1) {
        lua_pushstring(L, pw_scalar_name(array->type));
        return 1;
    }
    lua_newtable(L);
    for (uint32_t i = 0; field == 0 && i < array->shape.rank; i++) {
        lua_pushinteger(L, array->shape.sizes[i]);
        lua_rawseti(L, -2, i + 1);
    }
    if (field == 0) return 1;
    for (int i = 0; fields[i]; i++) {
        lua_pushboolean(L, true);
        lua_setfield(L, -2, fields[i]);
    }
    lua_pushvalue(L, lua_upvalueindex(METHODS));
    pw_lua_raise_unknown_key(L, 2, "field", 2);
}

static void push_row(lua_State *L, const PwLuaArray *array, size_t row) {
    if (array->shape.rank == 1)
        pw_lua_push_scalar(L, pw_lua_array_at(array, row), array->type);
    else
        pw_lua_push_window(L, 1, row * pw_shape_width(&array->shape), pw_shape_of_row(&array->shape));
}

// As in a list, there is nil past either end. That is what stops ipairs.
static int l_index(lua_State *L) {
    const PwLuaArray *array = usable(L, lua_touserdata(L, 1));
    lua_Unsigned row = (lua_Unsigned)lua_tointeger(L, 2) - 1;
    if (row >= array->shape.sizes[0]) return lua_type(L, 2) == LUA_TNUMBER ? 0 : index_by_name(L, array);
    if (array->type == PW_F64 && array->shape.rank == 1) // A table's column, which scripts go through row by row.
        lua_pushnumber(L, ((const double *)(*array->store)->values)[array->offset + row]);
    else
        push_row(L, array, row);
    return 1;
}

// One number fills the row.
static void assign_row(lua_State *L, PwLuaArray *array, size_t row) {
    size_t width = pw_shape_width(&array->shape);
    if (lua_type(L, 3) == LUA_TNUMBER || array->shape.rank == 1) {
        for (size_t i = row * width; i < (row + 1) * width; i++)
            if (!pw_lua_put_scalar(L, 3, pw_lua_array_at(array, i), array->type))
                pw_lua_raise_scalar(L, 3, "an entry of this Array", array->type);
        return;
    }
    PwShape given, wanted = pw_shape_of_row(&array->shape);
    PwNumbers *numbers = pw_lua_read_nested(L, 3, "the row", array->type, &given);
    bool fits = pw_shape_equal(&given, &wanted);
    if (fits) memcpy(pw_lua_array_at(array, row * width), numbers->values, pw_numbers_size(numbers));
    pw_release(numbers);
    if (!fits)
        pw_lua_raise(L, "a row of this Array has %s numbers, not %s", pw_shape_text(&wanted).text,
                     pw_shape_text(&given).text);
}

static int l_newindex(lua_State *L) {
    PwLuaArray *array = usable(L, lua_touserdata(L, 1));
    if (lua_type(L, 2) == LUA_TSTRING)
        pw_lua_raise(L, "only an Array's rows can be assigned; pw.array(a, {type =, shape =}) makes another");
    lua_Integer row = pw_lua_check_integer(L, 2, "the index into this Array", 1, array->shape.sizes[0]);
    pw_lua_unshare_array(L, array);
    assign_row(L, array, (size_t)row - 1);
    return 0;
}

static int l_len(lua_State *L) {
    lua_pushinteger(L, pw_lua_self_array(L)->shape.sizes[0]);
    return 1;
}

static int l_next(lua_State *L) {
    const PwLuaArray *array = pw_lua_self_array(L);
    lua_Unsigned row = (lua_Unsigned)lua_tointeger(L, 2);
    if (row >= array->shape.sizes[0]) return 0;
    lua_pushinteger(L, (lua_Integer)row + 1);
    push_row(L, array, row);
    return 2;
}

static int l_pairs(lua_State *L) {
    lua_pushcfunction(L, l_next);
    lua_pushvalue(L, 1);
    return 2;
}

static int l_tostring(lua_State *L) {
    const PwLuaArray *array = pw_lua_self_array(L);
    size_t total = pw_shape_total(&array->shape);
    luaL_checkstack(L, 2 * SHOWN_NUMBERS + 2, NULL);
    lua_pushfstring(L, "pw.Array(%s %s", pw_shape_text(&array->shape).text, pw_scalar_name(array->type));
    for (size_t i = 0; i < PW_MIN(total, (size_t)SHOWN_NUMBERS); i++) {
        lua_pushstring(L, i ? ", " : ": ");
        char text[PW_NUMBER_SIZE];
        double value = pw_scalar_at(pw_lua_array_at(array, i), array->type);
        if (array->type == PW_I64)
            pw_lua_push_scalar(L, pw_lua_array_at(array, i), array->type);
        else
            lua_pushlstring(L, text, (size_t)(pw_format_number(text, value, array->type == PW_F32) - text));
    }
    lua_pushstring(L, total > SHOWN_NUMBERS ? ", ...)" : ")");
    lua_concat(L, lua_gettop(L) - 1);
    return 1;
}

static int l_collect_store(lua_State *L) {
    PwNumbers **store = (PwNumbers **)lua_touserdata(L, 1);
    pw_release(*store);
    *store = NULL;
    return 0;
}

void pw_open_arrays(lua_State *L) {
    static const luaL_Reg metamethods[] = {{"__index", l_index}, {"__newindex", l_newindex}, {"__len", l_len},
                                           {"__pairs", l_pairs}, {"__tostring", l_tostring}, {NULL, NULL}};
    pw_lua_new_type(L, &store_type, "pickwire.store", (luaL_Reg[]){{"__gc", l_collect_store}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
    lua_newtable(L);
    pw_open_array_methods(L);
    pw_lua_new_type(L, &array_type, "pw.Array", metamethods, 1);
    pw_open_array_operators(L);
    PwMetatable *metatable = &pw_lua_context(L)->arrays;
    metatable->address = lua_topointer(L, -1);
    metatable->reference = luaL_ref(L, LUA_REGISTRYINDEX);
    pw_open_new_array(L);
    pw_open_array_changes(L);
    pw_open_array_files(L);
}
