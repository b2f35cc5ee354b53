// A script's run, for runtime/script.lua.
#include "lua/fields.h"
#include "lua/objects.h"
#include "lua/objects/assets.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/patch.h"
#include "lua/viewport.h"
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

enum { OBJECTS = 1, DECLARED, LIVE, PLACES, CHANGED };

// Pushes four lists, with an entry for each declared object that has or had data: the object, its data as declared
// now and as it is live, and its place among the declarations.
static lua_Integer list_data(lua_State *L) {
    for (int i = OBJECTS; i <= PLACES; i++) lua_newtable(L);
    const PwDocument *document = pw_lua_document(L);
    const PwDeclarations *declared = &document->run->declared;
    lua_Integer count = 0;
    for (size_t i = 0; i < declared->objects.count; i++) {
        const PwDeclaration *new = &declared->objects.items[i];
        const PwShared *data = pw_props(document, new->slot)->data,
                       *live = new->live ? pw_props(document, new->live)->data : NULL;
        const PwProps *old =
            new->live ? document->declared.objects.items[pw_record(document, new->live)->declaration - 1].declared
                      : NULL;
        if (!new->group || !(data || live || (old && old->data))) continue;
        pw_lua_push_object(L, new->slot);
        pw_lua_push_opaque(L, data);
        pw_lua_push_opaque(L, live);
        lua_pushinteger(L, (lua_Integer)i);
        count++;
        for (int list = PLACES; list >= OBJECTS; list--) lua_rawseti(L, list, count);
    }
    return count;
}

// Has Lua merge the data, and gives the staged objects the results. Returns a flag for each declaration.
static const bool *merge_data(lua_State *L) {
    lua_settop(L, 0);
    lua_Integer count = list_data(L);
    pw_lua_push_hook(L, "merge_data");
    for (int list = OBJECTS; list <= LIVE; list++) lua_pushvalue(L, list);
    lua_call(L, 3, 1); // Leaves the merged values in DECLARED.

    void **owner = pw_lua_new_owner(L);
    PwDocument *document = pw_lua_document(L);
    PwShared *flags = pw_shared_new(sizeof *flags + document->run->declared.objects.count, NULL);
    *owner = flags;
    bool *changes = (bool *)(flags + 1);
    const PwProperty *property = &pw_properties[PW_PROPERTY_DATA];
    for (lua_Integer i = 1; i <= count; i++, lua_pop(L, 3)) {
        lua_rawgeti(L, PLACES, i);
        lua_Integer place = lua_tointeger(L, -1);
        changes[place] = lua_rawgeti(L, CHANGED, i) != LUA_TNIL;
        lua_rawgeti(L, DECLARED, i);
        PwValue value = pw_lua_check_value(L, -1, property);
        pw_slot_write(document, document->run->declared.objects.items[place].slot, property, &value, PW_ALL_PARTS);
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
    pw_lua_forget_assets(L);
    call_hook(L, "scene_reset");
    return 0;
}

void pw_open_runs(lua_State *L) {
    static const luaL_Reg functions[] = {{"begin_declarations", l_begin}, {"commit_declarations", l_commit},
                                         {"abort_declarations", l_abort}, {"undeclared", l_undeclared},
                                         {"reset_scene", l_reset_scene},  {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
