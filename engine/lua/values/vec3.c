// pw.vec3.
#include "lua/arrays.h"
#include "lua/values.h"
#include "lua/values/tuple.h"

static void push_field(lua_State *L, const void *value, int field) {
    lua_pushnumber(L, ((const PwVec3 *)value)->v[field]);
}

static const PwTupleType vec3_type = {.kind = PW_TUPLE_VEC3,
                                      .name = "pw.vec3",
                                      .fields = "xyz",
                                      .advice = "write obj.? = ... to move an object, or assign a whole vector",
                                      .push_field = push_field};

void pw_lua_push_vec3(lua_State *L, PwVec3 vector) { *(PwVec3 *)pw_tuple_new(L, &vec3_type, sizeof vector) = vector; }

const PwVec3 *pw_lua_test_vec3(lua_State *L, int index) { return pw_tuple_test(L, index, &vec3_type); }

static PwVec3 read_any_form(lua_State *L, int index, const char *what, double z) {
    const PwVec3 *vector = pw_lua_test_vec3(L, index);
    if (!vector && (lua_istable(L, index) || pw_lua_is_array(L, index))) {
        double numbers[4] = {0, 0, z};
        pw_tuple_read(L, index, &vec3_type, what, 2, numbers);
        return pw_vec3(numbers[0], numbers[1], numbers[2]);
    }
    if (!vector) pw_lua_raise_type(L, index, what, "a vector such as {1, 2, 3}");
    for (int i = 0; i < 3; i++) {
        if (pw_is_reasonable(vector->v[i])) continue;
        const char *name = lua_pushfstring(L, "the %c of %s", vec3_type.fields[i], what);
        lua_pushnumber(L, vector->v[i]);
        pw_lua_check_number(L, -1, name);
    }
    return *vector;
}

void pw_lua_read_vec3(lua_State *L, int index, const char *what, double z, PwVec3 *to) {
    if (!lua_istable(L, index) || !pw_tuple_read_three(L, index, to->v)) *to = read_any_form(L, index, what, z);
}

// Arithmetic has no limits: a result is checked when it is put to use.
static PwVec3 operand(lua_State *L, int index) {
    const PwVec3 *vector = pw_lua_test_vec3(L, index);
    return vector ? *vector : pw_lua_check_vec3(L, index, "the other operand");
}

static PwVec3 factor(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TNUMBER) return operand(L, index);
    double number = lua_tonumber(L, index);
    return pw_vec3(number, number, number);
}

static PwVec3 self(lua_State *L) { return *(PwVec3 *)pw_tuple_check(L, 1, &vec3_type); }

static int give(lua_State *L, PwVec3 vector) {
    pw_lua_push_vec3(L, vector);
    return 1;
}

static int give_number(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

static int l_add(lua_State *L) { return give(L, pw_add(operand(L, 1), operand(L, 2))); }
static int l_sub(lua_State *L) { return give(L, pw_sub(operand(L, 1), operand(L, 2))); }
static int l_unm(lua_State *L) { return give(L, pw_sub(pw_vec3(0, 0, 0), self(L))); }

static int l_mul(lua_State *L) {
    PwVec3 a = factor(L, 1), b = factor(L, 2);
    return give(L, pw_vec3(a.x * b.x, a.y * b.y, a.z * b.z));
}

static int l_div(lua_State *L) {
    PwVec3 a = factor(L, 1), b = factor(L, 2);
    return give(L, pw_vec3(a.x / b.x, a.y / b.y, a.z / b.z));
}

static int l_length(lua_State *L) { return give_number(L, pw_length(self(L))); }
static int l_distance(lua_State *L) { return give_number(L, pw_length(pw_sub(self(L), operand(L, 2)))); }
static int l_dot(lua_State *L) { return give_number(L, pw_dot(self(L), operand(L, 2))); }
static int l_cross(lua_State *L) { return give(L, pw_cross(self(L), operand(L, 2))); }
static int l_normalized(lua_State *L) { return give(L, pw_normalize(self(L))); }
static int l_lerp(lua_State *L) { return give(L, pw_mix(self(L), operand(L, 2), pw_lua_check_number(L, 3, "t"))); }

static int l_new(lua_State *L) {
    if (lua_isnone(L, 1)) return give(L, pw_vec3(0, 0, 0));
    if (lua_type(L, 1) != LUA_TNUMBER) return give(L, pw_lua_check_vec3(L, 1, "pw.vec3's argument"));
    double x = pw_lua_check_number(L, 1, "x"), y = pw_lua_check_number(L, 2, "y");
    return give(L, pw_vec3(x, y, lua_isnoneornil(L, 3) ? 0 : pw_lua_check_number(L, 3, "z")));
}

void pw_open_vec3(lua_State *L) {
    static const luaL_Reg operators[] = {{"__add", l_add}, {"__sub", l_sub}, {"__unm", l_unm},
                                         {"__mul", l_mul}, {"__div", l_div}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"length", l_length}, {"distance", l_distance}, {"dot", l_dot},
                                       {"cross", l_cross},   {"lerp", l_lerp},         {"normalized", l_normalized},
                                       {NULL, NULL}};
    pw_tuple_register(L, &vec3_type, operators, methods);
    lua_pushcfunction(L, l_new);
    lua_setfield(L, -2, "vec3");
}
