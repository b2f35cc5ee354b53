// Property values, from Lua and to it.
#pragma once
#include "lua/objects/state.h"

// Writes the value at `index`, which is not nil, to a PwValue or a field of the property's type. A shared value is
// borrowed, and holds until the next call. Runs no Lua code, so a texture's path must have been through
// pw_lua_load_texture.
void pw_lua_read_value(lua_State *L, int index, const PwProperty *property, void *to);
// The same, with the default for nil.
static inline PwValue pw_lua_check_value(lua_State *L, int index, const PwProperty *property) {
    PwValue value = property->initial;
    if (!lua_isnoneornil(L, index)) pw_lua_read_value(L, index, property, &value);
    return value;
}
// An object's mesh goes through pw_document_claim_mesh first: a built-in comes out as its name.
void pw_lua_push_value(lua_State *L, const PwProperty *property, const PwValue *value);

// Puts its plain contents in the place of a live list, such as obj.tags gives.
void pw_lua_unwrap(lua_State *L, int index);
// For the number on top of the stack, so that it prints as it was written.
void pw_lua_make_integer_if_whole(lua_State *L);

PwUniforms *pw_lua_read_uniforms(lua_State *L, int index);
// Raises for a name that the shader's text does not have. Either may be NULL.
void pw_lua_check_uniforms(lua_State *L, const PwUniforms *uniforms, const PwShader *shader);
// A plain table of them.
void pw_lua_push_uniforms(lua_State *L, const PwUniforms *uniforms);
// A table that reads and writes those of the object at `index`.
void pw_lua_push_live_uniforms(lua_State *L, int index);

// Keeps a new shared value alive until the next is read, whatever is raised meanwhile. Returns it.
void *pw_lua_keep(lua_State *L, void *value);

extern const char pw_mesh_type;
