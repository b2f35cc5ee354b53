#include "lua/objects/boxes.h"

#include "base/hash.h"
#include "lua/arrays.h"
#include "lua/values.h"

static const char boxes_key = 0, owner_type = 0;

static int l_release(lua_State *L) {
    void **box = lua_touserdata(L, 1);
    pw_release(*box);
    *box = NULL;
    return 0;
}

void pw_lua_new_box_type(lua_State *L, const void *type, const char *name, const luaL_Reg *functions, int upvalues) {
    pw_lua_new_type(L, type, name, functions, upvalues);
    lua_pushcfunction(L, l_release);
    lua_setfield(L, -2, "__gc");
}

void pw_lua_give_box(lua_State *L, const void *type, void *value) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &boxes_key);
    if (lua_rawgetp(L, -1, value) != LUA_TNIL || !value) {
        pw_release(value);
    } else {
        lua_pop(L, 1);
        *(void **)pw_lua_new_value(L, type, sizeof value) = value;
        lua_pushvalue(L, -1);
        lua_rawsetp(L, -3, value);
    }
    lua_remove(L, -2);
}

void pw_lua_push_box(lua_State *L, const void *type, void *value) { pw_lua_give_box(L, type, pw_retain(value)); }

void *pw_lua_test_box(lua_State *L, int index, const void *type) {
    void **box = pw_lua_test_type(L, index, type);
    if (box && !*box) pw_lua_raise(L, "a finaliser cannot use a value that has been collected");
    return box ? *box : NULL;
}

void **pw_lua_new_owner(lua_State *L) {
    void **owner = (void **)pw_lua_new_value(L, &owner_type, sizeof(void *));
    lua_toclose(L, -1);
    return owner;
}

typedef struct LuaValue {
    PwOpaque opaque;
    PwLuaObjects *objects;
    int reference;
} LuaValue;

static void destroy_value(void *value) {
    pw_lua_release_reference(((LuaValue *)value)->objects, ((LuaValue *)value)->reference);
}

// Looks only so far into tables, for many objects' data may lead to one large model. It has to tell siblings apart,
// no more.
static uint64_t fingerprint(lua_State *L, int index, int depth) {
    enum { MOST_ENTRIES = 32 };
    size_t length = 0;
    const PwHandle *handle = NULL;
    double number = 0;
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN: return 1 + (uint64_t)lua_toboolean(L, index);
    case LUA_TNUMBER: number = lua_tonumber(L, index); return pw_hash_bytes(LUA_TNUMBER, &number, sizeof number);
    case LUA_TSTRING: {
        const char *text = lua_tolstring(L, index, &length);
        return pw_hash_bytes(LUA_TSTRING, text, length);
    }
    case LUA_TUSERDATA:
        if ((handle = pw_lua_test_handle(L, index))) return pw_hash(LUA_TUSERDATA, handle->number);
        if (!pw_lua_test_vec3(L, index) && !pw_lua_test_color(L, index)) return 3;
        return pw_hash_bytes(LUA_TUSERDATA, lua_touserdata(L, index), lua_rawlen(L, index));
    case LUA_TTABLE: break;
    default: return 3;
    }
    if (!depth) return 0;
    uint64_t sum = 0; // A sum, because the order of keys is not always the same.
    index = lua_absindex(L, index);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        sum += pw_hash(fingerprint(L, -2, 0), fingerprint(L, -1, depth - 1));
        if (++length <= MOST_ENTRIES) continue;
        lua_pop(L, 2);
        return 0;
    }
    return sum;
}

static size_t size_of(lua_State *L, int index) {
    enum { LIST_ITEM_BYTES = 16 };
    int type = lua_type(L, index);
    PwNumbers array;
    if (pw_lua_view_array(L, index, &array)) return pw_numbers_size(&array);
    return type == LUA_TSTRING ? lua_rawlen(L, index) : type == LUA_TTABLE ? lua_rawlen(L, index) * LIST_ITEM_BYTES : 0;
}

PwOpaque *pw_lua_new_opaque(lua_State *L, int index) {
    PwLuaObjects *objects = pw_lua_objects(L);
    luaL_checkstack(L, 12, NULL);
    uint64_t print = fingerprint(L, index, pw_document_is_declaring(objects->document) ? 2 : 0);
    lua_pushvalue(L, index);
    int reference = luaL_ref(L, LUA_REGISTRYINDEX);
    LuaValue *value = pw_shared_new(sizeof *value, destroy_value);
    value->opaque.fingerprint = print;
    value->opaque.size = size_of(L, index);
    value->objects = objects;
    value->reference = reference;
    return &value->opaque;
}

void pw_lua_push_opaque(lua_State *L, const PwShared *opaque) {
    if (opaque)
        lua_rawgeti(L, LUA_REGISTRYINDEX, ((const LuaValue *)opaque)->reference);
    else
        lua_pushnil(L);
}

void pw_open_boxes(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &boxes_key);
    pw_lua_new_box_type(L, &owner_type, "pickwire.owner", (luaL_Reg[]){{"__close", l_release}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
}
