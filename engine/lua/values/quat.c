// pw.quat: a rotation, always of unit length.
#include "lua/arrays.h"
#include "lua/values.h"
#include "lua/values/tuple.h"

static void push_field(lua_State *L, const void *value, int field) {
    const PwQuat *q = value;
    lua_pushnumber(L, (double[]){q->x, q->y, q->z, q->w}[field]);
}

static const PwTupleType quat_type = {.kind = PW_TUPLE_QUAT,
                                      .name = "pw.quat",
                                      .fields = "xyzw",
                                      .advice = "make another with pw.quat",
                                      .push_field = push_field};

static PwVec3 axis_of(PwQuat q) { return pw_vec3(q.x, q.y, q.z); }
static PwQuat quat_of(PwVec3 axis, double w) { return (PwQuat){axis.x, axis.y, axis.z, w}; }
static double dot(PwQuat a, PwQuat b) { return pw_dot(axis_of(a), axis_of(b)) + a.w * b.w; }
static PwQuat self(lua_State *L) { return *(PwQuat *)pw_tuple_check(L, 1, &quat_type); }

static int give(lua_State *L, PwQuat q) {
    double length = sqrt(dot(q, q));
    if (!(length > 0)) pw_lua_raise(L, "a rotation cannot be made of zeros");
    *(PwQuat *)pw_tuple_new(L, &quat_type, sizeof q) = quat_of(pw_scale(axis_of(q), 1 / length), q.w / length);
    return 1;
}

PwVec3 pw_lua_check_rotation(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) == LUA_TNUMBER) return pw_vec3(0, 0, pw_lua_check_number(L, index, what));
    if (lua_istable(L, index) || pw_lua_test_vec3(L, index) || pw_lua_is_array(L, index))
        return pw_lua_check_vec3(L, index, what);
    const PwQuat *q = pw_tuple_test(L, index, &quat_type);
    if (!q) pw_lua_raise_type(L, index, what, "degrees as {x, y, z} or as a number, or a pw.quat");
    return pw_quat_to_euler(*q);
}

static PwQuat check_quat(lua_State *L, int index) {
    const PwQuat *q = pw_tuple_test(L, index, &quat_type);
    return q ? *q : pw_quat_from_euler(pw_lua_check_rotation(L, index, "the rotation"));
}

static PwVec3 check_direction(lua_State *L, int index, const char *what) {
    PwVec3 direction = pw_lua_check_vec3(L, index, what);
    if (pw_length(direction) == 0) pw_lua_raise(L, "%s must not be zero", what);
    return pw_normalize(direction);
}

static PwQuat shortest_turn(PwVec3 from, PwVec3 to) {
    PwVec3 halfway = pw_add(from, to);
    if (pw_length(halfway) > 1e-8) return quat_of(pw_cross(from, halfway), pw_dot(from, halfway));
    // Opposite directions: half a turn about any perpendicular.
    return quat_of(pw_cross(from, fabs(from.x) < 0.5 ? pw_vec3(1, 0, 0) : pw_vec3(0, 1, 0)), 0);
}

static int l_new(lua_State *L) {
    if (lua_isnone(L, 1)) return give(L, (PwQuat){0, 0, 0, 1});
    if (lua_isnone(L, 2)) return give(L, check_quat(L, 1));
    if (lua_type(L, 1) == LUA_TNUMBER)
        return give(L, (PwQuat){pw_lua_check_number(L, 1, "x"), pw_lua_check_number(L, 2, "y"),
                                pw_lua_check_number(L, 3, "z"), pw_lua_check_number(L, 4, "w")});
    if (lua_type(L, 2) != LUA_TNUMBER)
        return give(L, shortest_turn(check_direction(L, 1, "a direction"), check_direction(L, 2, "a direction")));
    double half = pw_lua_check_number(L, 2, "the angle") * PW_PI / 360;
    return give(L, quat_of(pw_scale(check_direction(L, 1, "the axis"), sin(half)), cos(half)));
}

static int l_mul(lua_State *L) {
    const PwQuat *left = pw_tuple_test(L, 1, &quat_type), *right = pw_tuple_test(L, 2, &quat_type);
    if (!left) pw_lua_raise_type(L, 1, "what stands before * and a pw.quat", "another pw.quat");
    PwVec3 axis = axis_of(*left);
    if (right) {
        PwVec3 blend = pw_add(pw_scale(axis_of(*right), left->w), pw_scale(axis, right->w));
        return give(L, quat_of(pw_add(blend, pw_cross(axis, axis_of(*right))),
                               left->w * right->w - pw_dot(axis, axis_of(*right))));
    }
    PwVec3 v = pw_lua_check_vec3(L, 2, "what a pw.quat turns"), twice = pw_scale(pw_cross(axis, v), 2);
    pw_lua_push_vec3(L, pw_add(pw_add(v, pw_scale(twice, left->w)), pw_cross(axis, twice)));
    return 1;
}

static int l_inverse(lua_State *L) {
    PwQuat q = self(L);
    return give(L, quat_of(pw_scale(axis_of(q), -1), q.w));
}

// q:euler([near]) -> degrees
static int l_euler(lua_State *L) {
    PwQuat q = self(L);
    PwVec3 like = lua_isnoneornil(L, 2) ? pw_vec3(0, 0, 0) : pw_lua_check_rotation(L, 2, "the angles to stay near");
    pw_lua_push_vec3(L, pw_quat_to_euler_near(q, like));
    return 1;
}

static int l_slerp(lua_State *L) {
    PwQuat from = self(L), to = check_quat(L, 2);
    double t = pw_lua_check_number(L, 3, "t"), cosine = dot(from, to), angle = acos(fmin(fabs(cosine), 1));
    double stay = angle > 1e-6 ? sin((1 - t) * angle) : 1 - t, go = angle > 1e-6 ? sin(t * angle) : t;
    if (cosine < 0) go = -go; // The short way round.
    return give(L,
                quat_of(pw_add(pw_scale(axis_of(from), stay), pw_scale(axis_of(to), go)), from.w * stay + to.w * go));
}

void pw_open_quat(lua_State *L) {
    static const luaL_Reg operators[] = {{"__mul", l_mul}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"inverse", l_inverse}, {"euler", l_euler}, {"slerp", l_slerp}, {NULL, NULL}};
    pw_tuple_register(L, &quat_type, operators, methods);
    lua_pushcfunction(L, l_new);
    lua_setfield(L, -2, "quat");
}
