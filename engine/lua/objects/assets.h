// Textures and shaders. A file that has not changed is not read, decoded or compiled again.
#pragma once
#include "lua/objects/state.h"

// Replaces the path at `index` with its image, or raises.
void pw_lua_load_texture(lua_State *L, int index);
// The path, as the script wrote it, of an image that was loaded by one. Any other comes as an Image.
void pw_lua_push_texture(lua_State *L, PwImage *image);

// NULL unless the value is a shader.
PwShader *pw_lua_test_shader(lua_State *L, int index);
void pw_lua_push_shader(lua_State *L, PwShader *shader);

// After a reload: objects made at run time get the new contents of their files too, and what is unused is let go.
void pw_lua_refresh_assets(lua_State *L);
void pw_lua_forget_assets(PwLuaObjects *objects);
