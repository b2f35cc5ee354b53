// Finding instances, and carrying their parts over to a clone or through a file, for runtime/kinds/.
#include "lua/fields.h"
#include "lua/objects.h"
#include "lua/objects/access.h"
#include "lua/objects/boxes.h"

static const char assembly_type = 0;

PwAssembly *pw_lua_test_assembly(lua_State *L, int index) { return pw_lua_test_box(L, index, &assembly_type); }

static bool has_own_assembly(const PwDocument *document, PwSlot slot) {
    return pw_slot_info(document, slot)->assembly && !pw_slot_info(document, slot)->part;
}

static bool is_instance(const PwDocument *document, PwSlot slot) {
    return pw_rare(pw_props(document, slot))->kind || has_own_assembly(document, slot);
}

bool pw_lua_push_instances(lua_State *L, PwSlot root) {
    const PwDocument *document = pw_lua_document(L);
    PwSlot first = root;
    while (first && !is_instance(document, first)) first = pw_scene_next(document->scene, root, first);
    if (!first) return false;
    PwObjectId id = pw_document_id(document, root);
    lua_newtable(L); // It may run a finaliser.
    PwSlots *list = &pw_lua_objects(L)->list;
    list->count = 0;
    root = pw_document_find(document, id);
    for (PwSlot slot = root; slot; slot = pw_scene_next(document->scene, root, slot))
        if (is_instance(document, slot)) pw_array_push(list, slot);
    pw_lua_fill_objects(L, list);
    return true;
}

// core.instances_in(object) -> a list, or nothing
static int l_instances_in(lua_State *L) { return pw_lua_push_instances(L, pw_lua_check_object(L, 1)); }

// core.outermost_instances() -> those in the scene that no other has made, oldest first; and the set of those
// that have no assembly of their own. A run leaves out what only the run before it declared.
static int l_outermost_instances(lua_State *L) {
    lua_settop(L, 0);
    lua_newtable(L);
    lua_newtable(L);
    const PwDocument *document = pw_lua_document(L);
    PwSlots *list = &pw_lua_objects(L)->list;
    list->count = 0;
    for (PwSlot slot = 1; slot < document->slot_infos.count; slot++) {
        const PwSlotInfo *info = pw_slot_info(document, slot);
        if (!pw_is_attached(document, slot) || (document->run && info->declaration && !info->staged)) continue;
        if (is_instance(document, slot) && pw_assembly_root(document, slot) == slot) pw_array_push(list, slot);
    }
    pw_document_sort(document, list);
    for (size_t i = 0; i < list->count; i++) {
        if (has_own_assembly(document, list->items[i]) || !pw_slot_info(document, list->items[i])->handle) continue;
        pw_lua_push_object(L, list->items[i]);
        lua_pushboolean(L, true);
        lua_rawset(L, 1);
    }
    pw_lua_fill_objects(L, list);
    lua_insert(L, 1);
    return 2;
}

// core.outermost_instance(object) -> the instance that has the object as a part, or the object; and whether that has an
// assembly of its own
static int l_outermost_instance(lua_State *L) {
    const PwDocument *document = pw_lua_document(L);
    PwSlot root = pw_assembly_root(document, pw_lua_check_object(L, 1));
    pw_lua_push_object(L, root);
    lua_pushboolean(L, has_own_assembly(document, root));
    return 2;
}

static int l_has_mesh_edits(lua_State *L) {
    lua_pushboolean(L, pw_assembly_has_mesh_edits(pw_lua_document(L), pw_lua_check_object(L, 1)));
    return 1;
}

typedef struct Records {
    PwShared shared;
    PwPartRecords list;
} Records;

static void destroy_records(void *value) {
    Records *records = value;
    for (size_t i = 0; i < records->list.count; i++) pw_release(records->list.items[i].name);
    pw_array_free(&records->list);
}

// An empty list that is freed when the C function ends, with a reference to each name.
static PwPartRecords *new_records(lua_State *L) {
    void **owner = pw_lua_new_owner(L);
    Records *records = *owner = pw_shared_new(sizeof *records, destroy_records);
    return &records->list;
}

static void push_record(lua_State *L, PwPartRecord record) {
    lua_newtable(L);
    pw_lua_push_object(L, record.slot);
    lua_setfield(L, -2, "object");
    if (record.name) {
        lua_pushlstring(L, record.name->chars, record.name->length);
        lua_setfield(L, -2, "name");
    }
    if (record.left_out) pw_lua_set_boolean(L, "left_out", true);
    if (record.parent) pw_lua_set_integer(L, "parent", record.parent);
    if (record.inner_count) pw_lua_set_integer(L, "inner", record.inner_count);
    const PwProperty *property = pw_set_take(&record.changed);
    if (!property) return;
    lua_newtable(L);
    for (int count = 1; property; property = pw_set_take(&record.changed)) {
        lua_pushstring(L, property->name);
        lua_rawseti(L, -2, count++);
    }
    lua_setfield(L, -2, "changed");
}

// core.describe_parts(instance) -> a list of {object, name, parent, inner, changed}, which is empty if they are not
// known
static int l_describe_parts(lua_State *L) {
    PwPartRecords *records = new_records(L);
    pw_assembly_describe(pw_lua_document(L), pw_lua_check_object(L, 1), records);
    for (size_t i = 0; i < records->count; i++) pw_retain(records->items[i].name);
    lua_createtable(L, (int)records->count, 0);
    for (size_t i = 0; i < records->count; i++) {
        push_record(L, records->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static uint32_t read_count(lua_State *L, int record, const char *key) {
    lua_getfield(L, record, key);
    lua_Integer count = lua_tointeger(L, -1);
    return count > 0 && count <= PW_MAX_OBJECTS ? (uint32_t)count : 0;
}

// Reads the table on top of the stack. It may come from a file, so what makes no sense is passed over.
static PwPartRecord read_record(lua_State *L) {
    int at = lua_gettop(L);
    PwPartRecord record = {.parent = read_count(L, at, "parent"), .inner_count = read_count(L, at, "inner")};
    if (lua_getfield(L, at, "changed") == LUA_TTABLE) {
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
            int row = pw_lua_find_key(L, -1);
            if (row >= 0) pw_set_add(&record.changed, (unsigned)row);
        }
    }
    lua_getfield(L, at, "left_out");
    record.left_out = lua_toboolean(L, -1);
    lua_getfield(L, at, "object");
    record.slot = pw_lua_test_object(L, -1);
    if (lua_getfield(L, at, "name") == LUA_TSTRING) record.name = pw_string_new(lua_tostring(L, -1), lua_rawlen(L, -1));
    return record;
}

// core.assume_parts(instance, records or nil) -> an assembly, for core.begin_rebuild. The records are as
// core.describe_parts gives them, the instance's first. Each object occurs once.
static int l_assume_parts(lua_State *L) {
    lua_settop(L, 2);
    PwPartRecords *records = new_records(L);
    for (lua_Integer i = 1; lua_istable(L, 2) && lua_rawgeti(L, 2, i) == LUA_TTABLE; i++, lua_settop(L, 3))
        pw_array_push(records, read_record(L));
    PwDocument *document = pw_lua_document(L);
    PwSlot root = pw_lua_check_object(L, 1);
    if (records->count && records->items[0].slot != root) pw_lua_raise(L, "the first part must be the instance");
    PwAssembly *assembly = pw_assembly_assume(document, root, records);
    if (!pw_slot_info(document, root)->rebuilds) pw_assembly_install(document, assembly);
    pw_lua_give_box(L, &assembly_type, assembly);
    return 1;
}

void pw_open_assemblies(lua_State *L) {
    static const luaL_Reg functions[] = {{"instances_in", l_instances_in},
                                         {"outermost_instances", l_outermost_instances},
                                         {"outermost_instance", l_outermost_instance},
                                         {"has_mesh_edits", l_has_mesh_edits},
                                         {"describe_parts", l_describe_parts},
                                         {"assume_parts", l_assume_parts},
                                         {NULL, NULL}};
    pw_lua_new_box_type(L, &assembly_type, "pickwire.assembly", (luaL_Reg[]){{NULL, NULL}}, 0);
    lua_pop(L, 1);
    luaL_setfuncs(L, functions, 0);
}
