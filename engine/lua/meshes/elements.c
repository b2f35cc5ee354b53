#include "lua/meshes/elements.h"

#include "lua/arrays.h"
#include "lua/objects/state.h"

lua_Integer pw_script_number(const PwMeshData *data, PwDomain element, uint32_t i) {
    return (lua_Integer)pw_number_of(pw_mesh_data_numbers(data, element), i) + 1;
}

uint32_t pw_lua_check_element(lua_State *L, int index, const PwMeshData *data, PwDomain element) {
    const char *name = element == PW_FACE ? "face" : "vertex";
    lua_Integer number = pw_lua_check_integer(L, index, element == PW_FACE ? "a face's number" : "a vertex's number",
                                              LUA_MININTEGER, LUA_MAXINTEGER);
    uint32_t count = pw_mesh_data_count(data, element);
    uint32_t found = number >= 1 && number <= UINT32_MAX
                         ? pw_index_of(pw_mesh_data_numbers(data, element), count, (uint32_t)number - 1)
                         : PW_NONE;
    if (found != PW_NONE) return found;
    if (!count) pw_lua_raise(L, "there is no %s %lld: the mesh has none", name, number);
    pw_lua_raise(L, "there is no %s %lld in this mesh, whose %u are numbered from %lld to %lld", name, number, count,
                 pw_script_number(data, element, 0), pw_script_number(data, element, count - 1));
}

static void add_element(PwIndices *list, const PwMeshData *data, PwDomain element, uint32_t first) {
    const uint32_t *numbers = pw_mesh_data_numbers(data, element);
    uint32_t count = pw_mesh_data_count(data, element), i = first;
    do pw_array_push(list, i);
    while (numbers && ++i < count && numbers[i] == numbers[first]);
}

// An area's selection can be millions of numbers, which mostly ascend.
static void add_array(lua_State *L, PwIndices *list, const PwMeshData *data, PwDomain element, const PwNumbers *given) {
    const uint32_t *numbers = pw_mesh_data_numbers(data, element);
    uint32_t count = pw_mesh_data_count(data, element), found = PW_NONE;
    if (given->type == PW_U32 && !numbers) {
        const uint32_t *in = given->values;
        uint32_t *out = list->items, highest = 0;
        for (size_t i = 0; i < given->count; i++) {
            out[i] = in[i] - 1;
            highest = PW_MAX(highest, in[i] - 1);
        }
        list->count = highest < count ? given->count : 0;
    }
    for (size_t i = list->count; i < given->count; i++) {
        double index = pw_numbers_get(given, i, 0) - 1;
        if (numbers && found + 1 < count && numbers[found + 1] == index && (!list->count || numbers[found] != index))
            found++;
        else
            found = pw_scalar_holds(PW_U32, index) ? pw_index_of(numbers, count, (uint32_t)index) : PW_NONE;
        if (found == PW_NONE) {
            pw_lua_push_label(L, index + 1);
            found = pw_lua_check_element(L, -1, data, element); // It words the error.
        }
        add_element(list, data, element, found);
    }
}

const PwIndices *pw_lua_check_elements(lua_State *L, int index, const PwMeshData *data, PwDomain element) {
    PwIndices *list = &pw_lua_objects(L)->list;
    list->count = 0;
    PwNumbers given;
    if (pw_lua_view_array(L, index, &given)) {
        if (given.width != 1) pw_lua_raise(L, "an Array of element numbers must have one column, not %zu", given.width);
        if (!pw_array_try_reserve(list, given.count)) pw_lua_raise(L, "not enough memory for the mesh's edit");
        add_array(L, list, data, element, &given);
    } else if (!lua_istable(L, index)) {
        add_element(list, data, element, pw_lua_check_element(L, index, data, element));
    } else {
        for (lua_Unsigned i = 1, count = lua_rawlen(L, index); i <= count; i++, lua_pop(L, 1)) {
            lua_rawgeti(L, index, (lua_Integer)i);
            add_element(list, data, element, pw_lua_check_element(L, -1, data, element));
        }
    }
    return list;
}

int pw_lua_fill_faces(lua_State *L, const PwMeshData *data, PwIndices *faces) {
    size_t kept = 0;
    for (size_t i = 0; i < faces->count; i++)
        if (!kept || pw_number_of(data->face_numbers, faces->items[i]) !=
                         pw_number_of(data->face_numbers, faces->items[kept - 1]))
            faces->items[kept++] = faces->items[i];
    return pw_lua_fill_numbers(L, data, PW_FACE, faces->items, kept);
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
