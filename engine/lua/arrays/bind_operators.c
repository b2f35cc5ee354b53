// Arithmetic on Arrays, and ==.
#include "base/memory.h"
#include "lua/arrays/blocks.h"

// Number `i` of the result uses the operand's number i / repeat % period. So a number, a row that goes with every row,
// a column with one number for each row, and an Array of the result's own shape are all one case.
typedef struct Operand {
    const PwLuaArray *array; // NULL for a number.
    int index;
    size_t repeat, period;
} Operand;

static Operand check_operand(lua_State *L, int index) {
    Operand operand = {.index = index, .repeat = 1, .period = 1};
    if (lua_type(L, index) == LUA_TNUMBER) return operand;
    operand.array = pw_lua_check_array(L, index, "the other operand", false);
    operand.period = pw_shape_total(&operand.array->shape);
    return operand;
}

// Whether the operand can be spread over a result of this shape.
static bool spread(Operand *operand, const PwShape *shape) {
    if (!operand->array) return true;
    const PwShape *own = &operand->array->shape;
    for (PwShape part = *shape; part.rank; part = pw_shape_of_row(&part))
        if (pw_shape_equal(&part, own)) return true;
    if (own->sizes[0] != shape->sizes[0] || pw_shape_width(own) != 1) return false;
    operand->repeat = pw_shape_width(shape);
    return true;
}

static PwShape result_shape(lua_State *L, Operand *a, Operand *b) {
    if (a->array && spread(b, &a->array->shape)) return a->array->shape;
    if (b->array && spread(a, &b->array->shape)) return b->array->shape;
    if (!a->array || !b->array) pw_lua_raise_self(L, 1, "pw.Array");
    pw_lua_raise(L, "Arrays of %s and of %s do not go together", pw_shape_text(&a->array->shape).text,
                 pw_shape_text(&b->array->shape).text);
}

static bool is_whole(lua_State *L, const Operand *operand) {
    return operand->array ? pw_scalar_is_whole(operand->array->type) : lua_isinteger(L, operand->index);
}

static bool keeps_floats(const Operand *operand) { return !operand->array || operand->array->type == PW_F32; }

// Whole numbers widen to 64 bits, so that 200 + 100 in u8 is not 44.
static PwScalar result_type(lua_State *L, const Operand *a, const Operand *b, int operation) {
    if (operation <= LUA_OPMUL && is_whole(L, a) && is_whole(L, b)) return PW_I64;
    return keeps_floats(a) && keeps_floats(b) ? PW_F32 : PW_F64;
}

typedef union Block {
    double reals[PW_BLOCK];
    int64_t wholes[PW_BLOCK];
} Block;

static void load(lua_State *L, const Operand *operand, size_t first, size_t count, bool whole, Block *out) {
    const PwLuaArray *array = operand->array;
    if (!array) {
        if (whole) out->wholes[0] = lua_tointeger(L, operand->index);
        if (!whole) out->reals[0] = lua_tonumber(L, operand->index);
        for (size_t i = 1; !first && i < count; i++) out->wholes[i] = out->wholes[0];
    } else if (operand->repeat == 1 && first + count <= operand->period) {
        (void)(whole ? pw_load_wholes(array, first, out->wholes) : pw_load_doubles(array, first, out->reals));
    } else {
        for (size_t i = 0; i < count; i++) {
            const char *at = pw_lua_array_at(array, (first + i) / operand->repeat % operand->period);
            if (whole) out->wholes[i] = pw_whole_at(at, array->type);
            if (!whole) out->reals[i] = pw_scalar_at(at, array->type);
        }
    }
}

#define FOR_EACH(expression)                                                                                           \
    for (size_t i = 0; i < count; i++) out[i] = (expression);                                                          \
    break

// Like Lua's own integers, they wrap around.
static void combine_wholes(int operation, const uint64_t *a, const uint64_t *b, size_t count, uint64_t *out) {
    switch (operation) {
    case LUA_OPADD: FOR_EACH(a[i] + b[i]);
    case LUA_OPSUB: FOR_EACH(a[i] - b[i]);
    default: FOR_EACH(a[i] * b[i]);
    }
}

static void combine_reals(int operation, const double *a, const double *b, size_t count, double *out) {
    switch (operation) {
    case LUA_OPADD: FOR_EACH(a[i] + b[i]);
    case LUA_OPSUB: FOR_EACH(a[i] - b[i]);
    case LUA_OPMUL: FOR_EACH(a[i] * b[i]);
    case LUA_OPDIV: FOR_EACH(a[i] / b[i]);
    default: FOR_EACH(b[i] == 2 ? a[i] * a[i] : b[i] == 0.5 ? sqrt(a[i]) : pow(a[i], b[i]));
    }
}

static int calculate(lua_State *L, int operation) {
    Operand a = check_operand(L, 1), b = check_operand(L, 2);
    PwShape shape = result_shape(L, &a, &b);
    PwScalar type = result_type(L, &a, &b, operation);
    const PwLuaArray *result = pw_lua_new_array(L, type, shape);
    Block left, right, both;
    for (size_t first = 0, total = pw_shape_total(&shape); first < total; first += PW_BLOCK) {
        size_t count = PW_MIN(total - first, (size_t)PW_BLOCK);
        void *out = pw_lua_array_at(result, first);
        load(L, &a, first, count, type == PW_I64, &left);
        load(L, &b, first, count, type == PW_I64, &right);
        if (type == PW_I64)
            combine_wholes(operation, (uint64_t *)left.wholes, (uint64_t *)right.wholes, count, out);
        else
            combine_reals(operation, left.reals, right.reals, count, type == PW_F64 ? out : both.reals);
        for (size_t i = 0; type == PW_F32 && i < count; i++) ((float *)out)[i] = (float)both.reals[i];
    }
    return 1;
}

static int l_add(lua_State *L) { return calculate(L, LUA_OPADD); }
static int l_sub(lua_State *L) { return calculate(L, LUA_OPSUB); }
static int l_mul(lua_State *L) { return calculate(L, LUA_OPMUL); }
static int l_div(lua_State *L) { return calculate(L, LUA_OPDIV); }
static int l_pow(lua_State *L) { return calculate(L, LUA_OPPOW); }

static int l_unm(lua_State *L) {
    lua_settop(L, 1);
    lua_pushinteger(L, -1);
    return l_mul(L);
}

// The same shape and the same numbers, in whatever type. Here NaN is equal to NaN.
static bool are_equal(const PwLuaArray *a, const PwLuaArray *b) {
    if (!pw_shape_equal(&a->shape, &b->shape)) return false;
    if (a->type == b->type && pw_lua_array_at(a, 0) == pw_lua_array_at(b, 0)) return true; // As for a fresh copy.
    bool whole = pw_scalar_is_whole(a->type) && pw_scalar_is_whole(b->type), equal = true;
    Block left, right;
    for (size_t first = 0, count = PW_BLOCK; equal && count; first += count) {
        count = whole ? pw_load_wholes(a, first, left.wholes) : pw_load_doubles(a, first, left.reals);
        (void)(whole ? pw_load_wholes(b, first, right.wholes) : pw_load_doubles(b, first, right.reals));
        for (size_t i = 0; i < count; i++)
            equal &= whole ? left.wholes[i] == right.wholes[i]
                           : left.reals[i] == right.reals[i] || (isnan(left.reals[i]) && isnan(right.reals[i]));
    }
    return equal;
}

static int l_eq(lua_State *L) {
    const PwLuaArray *a = pw_lua_test_array(L, 1), *b = pw_lua_test_array(L, 2);
    lua_pushboolean(L, a && b && are_equal(a, b));
    return 1;
}

void pw_open_array_operators(lua_State *L) {
    static const luaL_Reg operators[] = {{"__add", l_add}, {"__sub", l_sub}, {"__mul", l_mul}, {"__div", l_div},
                                         {"__pow", l_pow}, {"__unm", l_unm}, {"__eq", l_eq},   {NULL, NULL}};
    luaL_setfuncs(L, operators, 0);
}
