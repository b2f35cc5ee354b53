// What picks return. Making a Lua value can run a finaliser that changes the scene, so each result is first given in
// the numbers that scripts see, and pushed only after that, without another look at any mesh.
#pragma once
#include "pick/select.h"

#include <lua.h>

// Lists that Lua frees, whatever is raised while they are being pushed.
typedef struct PwResults {
    PwHits hits;
    PwFinds finds;
} PwResults;

void pw_open_results(lua_State *L);
PwResults *pw_lua_new_results(lua_State *L);

// Pushes nil if nothing was hit.
void pw_lua_push_hit(lua_State *L, PwHit hit);
// Both push a list, and empty `results`.
void pw_lua_push_hits(lua_State *L, PwResults *results);
void pw_lua_push_finds(lua_State *L, PwResults *results, PwElementChoice element, bool as_arrays);
