// Reading and assigning one property of an object.
#pragma once
#include "lua/objects/state.h"

enum { PW_FIELD_ID = -1, PW_FIELD_REMOVED = -2, PW_FIELD_CHILDREN = -3, PW_FIELD_SOURCE = -4, PW_NOT_A_KEY = -5 };

// The row of pw_properties that the key at `index` names; one of the fields above; or PW_NOT_A_KEY.
// Lua keeps one copy of each short string, so its address tells which it is.
static inline int pw_lua_find_key(lua_State *L, int index) {
    return PW_NOT_A_KEY + (int)pw_map_get(&pw_lua_objects(L)->keys, (uintptr_t)lua_topointer(L, index));
}

// The slot that a script may use the handle for, or an error. Under core.allow_removed, 0 if its properties are gone.
PwSlot pw_lua_usable_slot(lua_State *L, const PwHandle *handle);

// Pushes a property as a script reads it. The object must be at index 1.
void pw_lua_push_property(lua_State *L, PwSlot slot, const PwProperty *property);
// Changes a property as a script asks it to, or raises. It does nothing for slot 0.
void pw_lua_assign(lua_State *L, PwSlot slot, const PwProperty *property, const PwValue *value);
// Whether the value is a Lua value, and the very one that the object has. Assigning it again is no change.
bool pw_lua_has_value(lua_State *L, PwSlot slot, const PwProperty *property, const PwValue *value);
