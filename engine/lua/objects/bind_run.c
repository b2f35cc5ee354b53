// A script's run, for app/script.lua.
#include "lua/fields.h"
#include "lua/objects.h"
#include "lua/objects/assets.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/patch.h"
#include "lua/views.h"
#include "scene/document/reload/script_run.h"
#include "scene/document/slots.h"

static void call_hook(lua_State *L, const char *name) {
    pw_lua_push_hook(L, name);
    lua_call(L, 0, 0);
}

static int l_begin(lua_State *L) {
    PwDocument *document = pw_lua_document(L);
    PwError err;
    if (document->run) pw_lua_raise(L, "a script is loading already");
    if (document->rebuilds->current) pw_lua_raise(L, "a kind's function cannot load a script");
    if (!pw_script_run_begin(document, &err)) pw_lua_raise(L, "%s", err.message);
    call_hook(L, "run_began");
    return 0;
}

static int l_abort(lua_State *L) {
    if (!pw_lua_document(L)->run) return 0;
    pw_script_run_abort(pw_lua_document(L));
    call_hook(L, "run_aborted");
    return 0;
}

enum { DECLARED = 1, LIVE, EARLIER, CHANGED, MERGED };

static bool involves_data(const PwDocument *document, const PwDeclaration *new) {
    if (!new->group || pw_props(document, new->slot)->data) return new->group;
    if (!new->live) return false;
    const PwProps *old = document->declared.objects.items[pw_slot_info(document, new->live)->declaration - 1].declared;
    return pw_props(document, new->live)->data || (old && old->data);
}

// Pushes three tables, with entries at the place of each declaration that has or had data: the data as declared now
// and as it is live, and the object's place in the last run or 0. Returns the last such place.
static lua_Integer list_data(lua_State *L) {
    const PwDocument *document = pw_lua_document(L);
    const PwDeclarations *declared = &document->run->declared;
    size_t count = declared->objects.count;
    while (count && !involves_data(document, &declared->objects.items[count - 1])) count--;
    for (int list = DECLARED; list <= EARLIER; list++) lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        const PwDeclaration *new = &declared->objects.items[i];
        if (!involves_data(document, new)) continue;
        pw_lua_push_opaque(L, pw_props(document, new->slot)->data);
        pw_lua_push_opaque(L, new->live ? pw_props(document, new->live)->data : NULL);
        lua_pushinteger(L, new->live ? pw_slot_info(document, new->live)->declaration : 0);
        for (int list = EARLIER; list >= DECLARED; list--) lua_rawseti(L, list, (lua_Integer)i + 1);
    }
    return (lua_Integer)count;
}

// Has Lua merge the data, and gives the staged objects the results. Returns a flag for each declaration.
static const bool *merge_data(lua_State *L) {
    lua_settop(L, 0);
    lua_Integer count = list_data(L);
    pw_lua_push_hook(L, "merge_data");
    lua_pushinteger(L, count);
    for (int list = DECLARED; list <= EARLIER; list++) lua_pushvalue(L, list);
    lua_call(L, 4, 2);

    void **owner = pw_lua_new_owner(L);
    PwDocument *document = pw_lua_document(L);
    PwShared *flags = pw_shared_new(sizeof *flags + document->run->declared.objects.count, NULL);
    *owner = flags;
    bool *changes = (bool *)(flags + 1);
    const PwProperty *property = &pw_properties[PW_PROPERTY_DATA];
    for (lua_Integer i = 0, top = lua_gettop(L); i < count; i++, lua_settop(L, (int)top)) {
        changes[i] = lua_rawgeti(L, CHANGED, i + 1) != LUA_TNIL;
        if (lua_rawgeti(L, MERGED, i + 1) == LUA_TNIL) continue;
        lua_rawgeti(L, -1, 1);
        PwValue value = pw_lua_check_value(L, -1, property);
        pw_slot_write(document, document->run->declared.objects.items[i].slot, property, &value, PW_ALL_PARTS);
    }
    pw_lua_keep(L, NULL);
    return changes;
}

// core.commit_declarations() -> {added, changed, removed}, or nil if the run must be aborted and repeated
static int l_commit(lua_State *L) {
    PwDocument *document = pw_lua_document(L);
    if (!document->run) pw_lua_raise(L, "no script is loading");
    if (pw_script_run_must_repeat(document)) return 0;
    PwMergeCounts counts = pw_script_run_commit(document, merge_data(L));
    pw_lua_refresh_assets(L);
    call_hook(L, "run_committed");
    pw_lua_update_window(L);
    lua_newtable(L);
    pw_lua_set_integer(L, "added", (lua_Integer)counts.added);
    pw_lua_set_integer(L, "changed", (lua_Integer)counts.changed);
    pw_lua_set_integer(L, "removed", (lua_Integer)counts.removed);
    return 1;
}

// core.undeclared(on): while it is on, what is added does not belong to the run
static int l_undeclared(lua_State *L) {
    pw_lua_document(L)->undeclared = lua_toboolean(L, 1);
    return 0;
}

static int l_reset_scene(lua_State *L) {
    PwLuaObjects *objects = pw_lua_objects(L);
    pw_lua_finish_reading(objects);
    pw_document_reset(objects->document);
    objects->allow_removed = false;
    pw_lua_forget_assets(objects);
    call_hook(L, "scene_reset");
    return 0;
}

void pw_open_runs(lua_State *L) {
    static const luaL_Reg functions[] = {{"begin_declarations", l_begin}, {"commit_declarations", l_commit},
                                         {"abort_declarations", l_abort}, {"undeclared", l_undeclared},
                                         {"reset_scene", l_reset_scene},  {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
