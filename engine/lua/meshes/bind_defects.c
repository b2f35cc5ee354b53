// mesh:defects()
#include "geometry/defects.h"
#include "lua/check.h"
#include "lua/meshes/elements.h"

static const char defects_type;

static int l_free(lua_State *L) {
    pw_defects_free(lua_touserdata(L, 1));
    return 0;
}

static void renumber(PwIndices *indices, const uint32_t *numbers) {
    for (size_t i = 0; i < indices->count; i++) indices->items[i] = pw_number_of(numbers, indices->items[i]) + 1;
}

static void push_list(lua_State *L, const uint32_t *numbers, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, numbers[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void set_edges(lua_State *L, const char *key, const PwIndices *ends) {
    lua_createtable(L, (int)(ends->count / 2), 0);
    for (size_t i = 0; i < ends->count / 2; i++) {
        push_list(L, ends->items + 2 * i, 2);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, key);
}

// mesh:defects() -> {borders = {{a, b}, ...}, non_manifold = {{a, b}, ...}, flipped = {face, ...}}
static int l_defects(lua_State *L) {
    lua_settop(L, 1);
    PwDefects *defects = pw_lua_new_value(L, &defects_type, sizeof *defects);
    lua_toclose(L, -1);
    const PwGeometry *geometry = pw_lua_check_mesh(L, 1)->geometry;
    *defects = pw_find_defects(geometry);
    renumber(&defects->borders, geometry->data.vertex_numbers);
    renumber(&defects->non_manifold, geometry->data.vertex_numbers);
    lua_createtable(L, 0, 3);
    set_edges(L, "borders", &defects->borders);
    set_edges(L, "non_manifold", &defects->non_manifold);
    lua_newtable(L);
    pw_lua_fill_faces(L, &geometry->data, &defects->flipped);
    lua_setfield(L, -2, "flipped");
    return 1;
}

void pw_open_defects(lua_State *L) {
    pw_lua_new_type(L, &defects_type, "pw.Defects", (const luaL_Reg[]){{"__close", l_free}, {0}}, 0);
    lua_pop(L, 1);
    lua_pushcfunction(L, l_defects);
    lua_setfield(L, -2, "defects");
}
