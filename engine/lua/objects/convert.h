// Property values, from Lua and to it.
#pragma once
#include "lua/objects/state.h"

// The value at `index`, or the default for nil. A shared value is borrowed, and holds until the next call. Runs no
// Lua code, so a texture's path must have been through pw_lua_load_texture.
PwValue pw_lua_check_value(lua_State *L, int index, const PwProperty *property);
// An object's mesh goes through pw_document_claim_mesh first: a built-in comes out as its name.
void pw_lua_push_value(lua_State *L, const PwProperty *property, const PwValue *value);

// The properties that a table gives. Their values wait in PwLuaObjects.patch.
typedef struct PwPatch {
    uint64_t given; // A bit for each. x, y and z count as the position.
    PwParts position_parts;
} PwPatch;

// Pushes the table's texture, loaded, or nil. Call it first, since it may run Lua code.
void pw_lua_prepare_patch(lua_State *L, int index);
// Reads the table, or nil, at `index` over the defaults or, if `base` is not 0, that object's values. `texture` is
// the index of what pw_lua_prepare_patch pushed. Runs no Lua code.
PwPatch pw_lua_read_patch(lua_State *L, int index, int texture, PwSlot base);
// Lets go of the values that were read.
void pw_lua_finish_reading(PwLuaObjects *objects);

// The row of pw_properties that the key at `index` names; one of the fields below; or PW_NOT_A_KEY.
int pw_lua_find_key(lua_State *L, int index);
enum { PW_FIELD_ID = -1, PW_FIELD_REMOVED = -2, PW_FIELD_CHILDREN = -3, PW_FIELD_SOURCE = -4, PW_NOT_A_KEY = -5 };

// Changes a property as a script asks it to, or raises.
void pw_lua_assign(lua_State *L, PwSlot slot, const PwProperty *property, const PwValue *value, PwParts parts);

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
