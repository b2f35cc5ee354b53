#include "lua/meshes/elements.h"

#include "lua/objects/state.h"

uint32_t pw_numbered_count(const PwMeshData *data, PwDomain element) {
    return element == PW_FACE ? data->faces.count : data->vertex_count;
}

static const uint32_t *numbers_of(const PwMeshData *data, PwDomain element) {
    return element == PW_FACE ? data->face_numbers : data->vertex_numbers;
}

lua_Integer pw_script_number(const PwMeshData *data, PwDomain element, uint32_t i) {
    return (lua_Integer)pw_number_of(numbers_of(data, element), i) + 1;
}

uint32_t pw_lua_check_element(lua_State *L, int index, const PwMeshData *data, PwDomain element) {
    const char *name = element == PW_FACE ? "face" : "vertex";
    lua_Integer number = pw_lua_check_integer(L, index, element == PW_FACE ? "a face's number" : "a vertex's number",
                                              LUA_MININTEGER, LUA_MAXINTEGER);
    uint32_t count = pw_numbered_count(data, element);
    uint32_t found = number >= 1 && number <= UINT32_MAX
                         ? pw_index_of(numbers_of(data, element), count, (uint32_t)number - 1)
                         : PW_NONE;
    if (found != PW_NONE) return found;
    if (!count) pw_lua_raise(L, "there is no %s %lld: the mesh has none", name, number);
    pw_lua_raise(L, "there is no %s %lld in this mesh, whose %u are numbered from %lld to %lld", name, number, count,
                 pw_script_number(data, element, 0), pw_script_number(data, element, count - 1));
}

const PwIndices *pw_lua_check_faces(lua_State *L, int index, const PwMeshData *data) {
    PwIndices *faces = &pw_lua_objects(L)->list;
    faces->count = 0;
    if (!lua_istable(L, index)) {
        uint32_t face = pw_lua_check_element(L, index, data, PW_FACE);
        pw_array_push(faces, face);
        return faces;
    }
    for (lua_Unsigned i = 1, count = lua_rawlen(L, index); i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)i);
        uint32_t face = pw_lua_check_element(L, -1, data, PW_FACE);
        pw_array_push(faces, face);
    }
    return faces;
}

int pw_lua_fill_numbers(lua_State *L, const PwMeshData *data, PwDomain element, const uint32_t *indices, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lua_pushinteger(L, pw_script_number(data, element, indices ? indices[i] : i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void pw_lua_need_edit_room(lua_State *L, const PwMesh *mesh, size_t cells, size_t more) {
    enum { CELL_BYTES = 160 };
    if (mesh->geometry->shared.references > 1) more += pw_mesh_data_size(&mesh->geometry->data) * 2 * PW_DERIVED_BYTES;
    pw_lua_need_room(L, cells * CELL_BYTES + more, "the mesh's edit");
}
