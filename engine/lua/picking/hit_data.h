// hit:data, the value of a mesh's named data at a hit.
#pragma once
#include "pick/hit.h"

#include <lua.h>

// Gives the hit's table, on top of the stack, that method.
void pw_lua_attach_site(lua_State *L, const PwHitSite *site);

void pw_open_hit_data(lua_State *L);
