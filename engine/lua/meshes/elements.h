// What a Mesh's methods share. Scripts count vertices and faces from 1, in the file's own numbers.
//
// Any Lua allocation can run a finaliser that gives the mesh another geometry. So a method makes room for its results
// first, and looks at the data only afterwards.
#pragma once
#include "base/array.h"
#include "lua/meshes.h"

lua_Integer pw_script_number(const PwMeshData *data, PwDomain element, uint32_t i);
// The index of the element whose number is at `index`.
uint32_t pw_lua_check_element(lua_State *L, int index, const PwMeshData *data, PwDomain element);
// One element, or a list or an Array of them, so that all are checked before any is changed. A volume cell's number
// stands for all its faces. The list holds until Lua code runs.
const PwIndices *pw_lua_check_elements(lua_State *L, int index, const PwMeshData *data, PwDomain element);
// Fills the table on top of the stack, and returns 1. `indices` is NULL for the first `count`.
int pw_lua_fill_numbers(lua_State *L, const PwMeshData *data, PwDomain element, const uint32_t *indices, size_t count);
// The same for ascending faces, with a number that several have given once. It uses the list up.
int pw_lua_fill_faces(lua_State *L, const PwMeshData *data, PwIndices *faces);
// Asks for the memory of an edit: its cells in the undo history, and a copy of a geometry that others share.
void pw_lua_need_edit_room(lua_State *L, const PwMesh *mesh, size_t cells, size_t more);

const char *pw_lua_check_data_name(lua_State *L, int index, PwDomain domain);
// As an integer if it is whole.
void pw_lua_push_label(lua_State *L, double value);
// One row of a field: a number, a vector for three, or else an Array. It is read before anything is allocated.
void pw_lua_push_row(lua_State *L, const PwNumbers *numbers, uint32_t row);

static inline const PwMeshData *pw_lua_self_data(lua_State *L) { return &pw_lua_check_mesh(L, 1)->geometry->data; }

// Each adds its methods to the table on top of the stack.
void pw_open_mesh_data(lua_State *L);
void pw_open_regions(lua_State *L);
void pw_open_fingerprints(lua_State *L);
void pw_open_extract(lua_State *L);
void pw_open_defects(lua_State *L);
