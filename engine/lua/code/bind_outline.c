// Outlines, for runtime/code/source.lua, which describes their tables.
#include "lua/code/outline.h"
#include "lua/core.h"
#include "lua/fields.h"
#include "lua/objects/boxes.h"

enum { SOURCE = 1, FUNCTIONS = 3, VARIABLES };

typedef struct OwnedOutline {
    PwShared shared;
    PwOutline outline;
} OwnedOutline;

static void destroy(void *owned) { pw_outline_free(&((OwnedOutline *)owned)->outline); }

static void set_text(lua_State *L, const char *key, PwSpan span) {
    if (!span.begin) return;
    lua_pushlstring(L, span.begin, (size_t)(span.end - span.begin));
    lua_setfield(L, -2, key);
}

// A position is the number of bytes before it.
static void set_position(lua_State *L, const char *key, const char *at) {
    if (at) pw_lua_set_integer(L, key, at - lua_tostring(L, SOURCE));
}

static void set_function(lua_State *L, const char *key, uint32_t index) {
    lua_rawgeti(L, FUNCTIONS, index);
    lua_setfield(L, -2, key);
}

// Adds the table on top of the stack to the list that another table, below it, has under `key`. Pops both.
static void append(lua_State *L, const char *key) {
    lua_getfield(L, -2, key);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 2);
}

static void add_function(lua_State *L, const PwOutlineFunction *function, uint32_t index) {
    lua_createtable(L, 0, 20);
    lua_newtable(L);
    lua_setfield(L, -2, "children");
    lua_newtable(L);
    lua_setfield(L, -2, "upvalues");
    set_position(L, "parameters_at", function->parameters.begin);
    set_position(L, "body_at", function->parameters.end + (index > 0));
    set_position(L, "end_at", function->end);
    pw_lua_set_integer(L, "line", function->line);
    pw_lua_set_integer(L, "last_line", function->last_line);
    pw_lua_set_boolean(L, "is_method", function->is_method);
    pw_lua_set_boolean(L, "has_parameters", function->has_parameters);
    pw_lua_set_boolean(L, "repeats", function->repeats);
    set_text(L, "name", function->name);
    pw_lua_set_boolean(L, "name_is_call", function->name_is_call);
    pw_lua_set_integer(L, "role", (lua_Integer)function->role);
    pw_lua_set_integer(L, "context", (lua_Integer)function->context);
    pw_lua_set_integer(L, "branch", (lua_Integer)function->branch);
    pw_lua_set_integer(L, "text", (lua_Integer)function->text);
    pw_lua_set_integer(L, "own_text", (lua_Integer)function->own_text);
    pw_lua_set_integer(L, "tokens", (lua_Integer)function->tokens);
    if (index) {
        set_function(L, "parent", function->parent);
        lua_rawgeti(L, FUNCTIONS, function->parent);
        lua_pushvalue(L, -2);
        append(L, "children");
    }
    lua_rawseti(L, FUNCTIONS, index);
}

static void add_variable(lua_State *L, const PwOutlineVariable *variable, uint32_t index) {
    lua_createtable(L, 0, 8);
    set_text(L, "name", variable->name);
    set_function(L, "owner", variable->owner);
    pw_lua_set_integer(L, "hides", variable->hides);
    pw_lua_set_boolean(L, "is_top_level", variable->is_top_level);
    pw_lua_set_boolean(L, "is_assigned", variable->is_assigned);
    set_position(L, "declared_at", variable->declared_at);
    set_position(L, "constant_at", variable->constant.begin);
    set_position(L, "constant_end", variable->constant.end);
    lua_rawseti(L, VARIABLES, (lua_Integer)index + 1);
}

// core.outline(source) -> functions, variables. The file itself is function 0. The variables have gaps, where one is
// neither top-level nor captured. The source must be text that compiles.
static int l_outline(lua_State *L) {
    size_t length;
    const char *source = luaL_checklstring(L, SOURCE, &length);
    lua_settop(L, SOURCE);
    void **owner = pw_lua_new_owner(L);
    OwnedOutline *owned = *owner = pw_shared_new(sizeof *owned, destroy);
    const PwOutline *outline = &owned->outline;
    pw_outline_read(&owned->outline, (PwSpan){source, source + length});

    lua_newtable(L);
    lua_newtable(L);
    for (uint32_t i = 0; i < outline->functions.count; i++) add_function(L, &outline->functions.items[i], i);
    for (uint32_t i = 0; i < outline->variables.count; i++) {
        const PwOutlineVariable *variable = &outline->variables.items[i];
        if (variable->is_top_level || variable->is_captured) add_variable(L, variable, i);
    }
    for (size_t i = 0; i < outline->upvalues.capacity; i++) {
        uint64_t key = outline->upvalues.entries[i].key;
        if (key == PW_NO_KEY) continue;
        lua_rawgeti(L, FUNCTIONS, (lua_Integer)(key >> 32));
        lua_rawgeti(L, VARIABLES, (lua_Integer)(uint32_t)key + 1);
        append(L, "upvalues");
    }
    return 2;
}

void pw_open_outline(lua_State *L) {
    lua_pushcfunction(L, l_outline);
    lua_setfield(L, -2, "outline");
}
