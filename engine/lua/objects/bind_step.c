// Steps, for runtime/history.lua.
#include "lua/objects/state.h"
#include "scene/document/journal.h"

static const char step_type = 0;

static PwStep *check_step(lua_State *L, int index) {
    PwStep **step = (PwStep **)pw_lua_test_type(L, index, &step_type);
    if (!step || !*step) pw_lua_raise(L, "the undo history is not available any more");
    return *step;
}

// core.new_step() -> an empty step
static int l_new_step(lua_State *L) {
    PwStep **step = (PwStep **)pw_lua_new_value(L, &step_type, sizeof(PwStep *));
    *step = pw_step_new(pw_lua_document(L));
    return 1;
}

// core.record_into(step or nil)
static int l_record_into(lua_State *L) {
    pw_lua_document(L)->recording = lua_isnoneornil(L, 1) ? NULL : check_step(L, 1);
    return 0;
}

static int l_free(lua_State *L) {
    PwStep **step = (PwStep **)lua_touserdata(L, 1);
    pw_step_free(*step);
    *step = NULL;
    return 0;
}

static int l_absorb(lua_State *L) {
    pw_step_absorb(check_step(L, 1), check_step(L, 2));
    return 0;
}

// step:finish() -> about how many bytes it keeps in use, and the bytes of each large value besides, by a number
static int l_finish(lua_State *L) {
    lua_newtable(L);
    pw_step_finish(check_step(L, 1));
    PwStepCost cost = pw_step_cost(check_step(L, 1));
    for (const PwMapEntry *entry = cost.large.entries; cost.large.count; entry++) {
        if (entry->key == PW_NO_KEY) continue;
        lua_pushinteger(L, (lua_Integer)entry->value);
        lua_rawseti(L, -2, (lua_Integer)entry->key);
        cost.large.count--;
    }
    pw_map_free(&cost.large);
    lua_pushinteger(L, (lua_Integer)cost.bytes);
    lua_insert(L, -2);
    return 2;
}

static int l_is_empty(lua_State *L) {
    lua_pushboolean(L, pw_step_is_empty(check_step(L, 1)));
    return 1;
}

// step:play(forwards)
static int l_play(lua_State *L) {
    pw_step_play(check_step(L, 1), lua_toboolean(L, 2));
    return 0;
}

static int l_objects(lua_State *L) {
    lua_newtable(L);
    PwSlots *list = &pw_lua_objects(L)->list, objects = pw_step_objects(check_step(L, 1));
    pw_array_free(list);
    *list = objects;
    pw_lua_fill_objects(L, list);
    return 1;
}

void pw_open_steps(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"free", l_free}, {"absorb", l_absorb},   {"finish", l_finish}, {"is_empty", l_is_empty},
        {"play", l_play}, {"objects", l_objects}, {NULL, NULL}};
    pw_lua_new_type(L, &step_type, "pickwire.step", (luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}}, 0);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    luaL_setfuncs(L, (luaL_Reg[]){{"new_step", l_new_step}, {"record_into", l_record_into}, {NULL, NULL}}, 0);
}
