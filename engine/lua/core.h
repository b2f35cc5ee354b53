// The parts of the private Lua module "pickwire.core". Each adds its functions to the table on top of the stack.
#pragma once
#include <lua.h>

void pw_open_host(lua_State *L);    // Window, input queue, clock, files, watching, processes.
void pw_open_objects(lua_State *L); // Values, objects, meshes, camera, canvas, the journal.
void pw_open_models(lua_State *L);  // Model files and JSON.
void pw_open_render(lua_State *L);  // Frames and pixels.
void pw_open_pick(lua_State *L);    // Picks and ray casts.
void pw_open_outline(lua_State *L); // The structure of a script's source.
void pw_open_replace(lua_State *L); // New code for the functions of earlier runs.
