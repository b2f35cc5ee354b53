// Running a kind's function for one instance, for runtime/kinds/build.lua.
#include "lua/objects.h"
#include "lua/objects/boxes.h"
#include "lua/objects/state.h"
#include "scene/document/slots.h"

static PwRebuild *check_rebuild(lua_State *L) {
    PwRebuild *rebuild = pw_lua_document(L)->rebuilds->current;
    if (!rebuild) pw_lua_raise(L, "the scene has been reset while a kind's function was running");
    return rebuild;
}

// core.begin_rebuild(instance or nil, repeating[, assembly]) -> the instance's data
static int l_begin(lua_State *L) {
    enum { MOST_NESTED = 100 };
    PwDocument *document = pw_lua_document(L);
    PwSlot root = lua_isnil(L, 1) ? 0 : pw_lua_check_object(L, 1);
    PwAssembly *old = lua_isnoneornil(L, 3) ? pw_slot_info(document, root)->assembly : pw_lua_test_assembly(L, 3);
    if (root && (!old || pw_assembly_slot(document, old, 0) != root)) pw_lua_raise(L, "this is not an instance");
    if (pw_slot_info(document, root)->rebuilds >= MOST_NESTED) pw_lua_raise(L, "kinds are nested too deeply");
    pw_lua_push_opaque(L, pw_props(document, root)->data);
    pw_rebuild_begin(document, old, lua_toboolean(L, 2));
    return 1;
}

// core.live_data(object) -> for an object that is being declared, the data that it has in the live scene; and, if the
// script's last run declared it, its place among those declarations
static int l_live_data(lua_State *L) {
    const PwDocument *document = pw_lua_document(L);
    PwSlot slot = pw_lua_check_object(L, 1), live = pw_script_run_live_slot(document, slot);
    const PwRebuild *rebuild = check_rebuild(L);
    size_t index = pw_slot_info(document, slot)->rebuilds ? pw_rebuild_find(rebuild, slot) : rebuild->claims.count;
    if (index < rebuild->claims.count && rebuild->claims.items[index].live) {
        pw_lua_push_opaque(L, rebuild->claims.items[index].live->data);
        return 1;
    }
    if (live == slot) return 0;
    pw_lua_push_opaque(L, pw_props(document, live)->data);
    lua_pushinteger(L, pw_slot_info(document, live)->declaration);
    return 2;
}

// Lua keeps the state of a random generator in a userdata, the one upvalue of its `random`.
typedef struct Generator {
    uint64_t words[4];
} Generator;

// Leaves the userdata on the stack. NULL if the function is not one of Lua's own.
static Generator *push_generator(lua_State *L, int index) {
    bool has_state = lua_iscfunction(L, index) && lua_getupvalue(L, index, 1);
    return has_state && lua_rawlen(L, -1) == sizeof(Generator) ? lua_touserdata(L, -1) : NULL;
}

// core.call_body(body, instance, math.random, seed): what it declares are the instance's parts. It cannot yield.
static int l_call_body(lua_State *L) {
    PwRebuild *rebuild = check_rebuild(L);
    size_t index = pw_rebuild_find(rebuild, pw_lua_check_object(L, 2));
    uint64_t seed = (uint64_t)lua_tointeger(L, 4);
    Generator unused = {0}, *found = push_generator(L, 3), *generator = found ? found : &unused, outer = *generator;
    for (size_t i = 0; i < PW_COUNT(outer.words); i++) generator->words[i] = seed = pw_hash(seed, i + 1) | 1;
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_call(L, 1, 0);
    *generator = outer;
    if (check_rebuild(L) == rebuild && index < rebuild->claims.count)
        rebuild->new->parts.items[index].inner_count = (uint32_t)(rebuild->claims.count - 1 - index);
    return 0;
}

// core.list_part_data(list) -> how many values it has put in the list, three for each part that has or had data: the
// part, its data as declared now, and its live data. Or nothing, if the rebuild must be aborted and repeated.
static int l_list_part_data(lua_State *L) {
    const PwRebuild *rebuild = check_rebuild(L);
    PwDocument *document = pw_lua_document(L);
    if (pw_rebuild_must_repeat(document)) return 0;
    lua_Integer count = 0;
    for (size_t i = 0; i < rebuild->claims.count; i++) {
        const PwClaim *claim = &rebuild->claims.items[i];
        const PwShared *new = pw_props(document, claim->slot)->data, *live = claim->live ? claim->live->data : NULL;
        if (!(new || live) || !pw_is_attached(document, claim->slot)) continue;
        pw_lua_push_object(L, claim->slot);
        pw_lua_push_opaque(L, new);
        pw_lua_push_opaque(L, live);
        for (int k = 3; k; k--) lua_rawseti(L, 1, count + k);
        count += 3;
    }
    lua_pushinteger(L, count);
    return 1;
}

// core.finish_rebuild(set of the parts whose data is declared otherwise, or nil)
static int l_finish(lua_State *L) {
    const PwRebuild *rebuild = check_rebuild(L);
    PwDocument *document = pw_lua_document(L);
    lua_settop(L, 1);
    for (size_t i = 0; i < rebuild->claims.count; i++, lua_settop(L, 1)) {
        PwClaim *claim = &rebuild->claims.items[i];
        if (!claim->live) continue;
        pw_lua_push_object(L, claim->slot);
        claim->data_changed = lua_istable(L, 1) && lua_rawget(L, 1) != LUA_TNIL;
        pw_lua_push_opaque(L, claim->live->data);
        pw_lua_push_opaque(L, pw_props(document, claim->slot)->data);
        if (!claim->live->data || !lua_rawequal(L, -1, -2)) continue;
        PwValue same = {.shared = claim->live->data}; // So that the merge sees that nothing has changed.
        pw_slot_write(document, claim->slot, &pw_properties[PW_PROPERTY_DATA], &same, PW_ALL_PARTS);
    }
    pw_rebuild_finish(document);
    return 0;
}

static int l_abort(lua_State *L) {
    if (pw_lua_document(L)->rebuilds->current) pw_rebuild_abort(pw_lua_document(L));
    return 0;
}

// core.commit_rebuilds(): a run of the script does this by itself
static int l_commit(lua_State *L) {
    PwDocument *document = pw_lua_document(L);
    if (!document->run && !document->rebuilds->current) pw_rebuilds_commit(document);
    return 0;
}

static int l_show_placed(lua_State *L) {
    if (pw_lua_document(L)->run) pw_preview_placed_objects(pw_lua_document(L));
    return 0;
}

void pw_open_rebuilds(lua_State *L) {
    static const luaL_Reg functions[] = {{"begin_rebuild", l_begin},
                                         {"live_data", l_live_data},
                                         {"call_body", l_call_body},
                                         {"list_part_data", l_list_part_data},
                                         {"finish_rebuild", l_finish},
                                         {"abort_rebuild", l_abort},
                                         {"commit_rebuilds", l_commit},
                                         {"show_placed_objects", l_show_placed},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
