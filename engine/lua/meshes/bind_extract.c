// mesh:extract, which makes a Mesh of some of another's elements.
#include "geometry/extract.h"
#include "lua/check.h"
#include "lua/meshes/elements.h"

// The index of the face or vertex whose number is entry `i` of the table at `list`.
static uint32_t check_entry(lua_State *L, int list, lua_Integer i, const PwMeshData *data, PwDomain element) {
    lua_rawgeti(L, list, i);
    uint32_t index = pw_lua_check_element(L, -1, data, element);
    lua_pop(L, 1);
    return index;
}

static void check_elements(lua_State *L, int list, size_t count, const PwMeshData *data, PwExtract kind,
                           uint32_t *indices) {
    for (lua_Integer i = 1; i <= (lua_Integer)count; i++) {
        if (kind != PW_EXTRACT_EDGES) {
            *indices++ = check_entry(L, list, i, data, kind == PW_EXTRACT_FACES ? PW_FACE : PW_VERTEX);
            continue;
        }
        if (lua_rawgeti(L, list, i) != LUA_TTABLE) pw_lua_raise_type(L, -1, "an edge", "two vertex numbers");
        for (int end = 1; end <= 2; end++) *indices++ = check_entry(L, lua_gettop(L), end, data, PW_VERTEX);
        lua_pop(L, 1);
    }
}

// mesh:extract{faces = {...}} or {edges = {{a, b}, ...}} or {vertices = {...}} -> Mesh
static int l_extract(lua_State *L) {
    static const char *const keys[] = {"faces", "edges", "vertices", NULL};
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    int first = pw_lua_unpack_options(L, 2, "mesh:extract", keys), list = 0, given = 0;
    for (int i = first; i < first + 3; i++) {
        given += !lua_isnil(L, i);
        if (!lua_isnil(L, i)) list = i;
    }
    if (given != 1) pw_lua_raise(L, "mesh:extract takes one of faces, edges and vertices");
    PwExtract kind = (PwExtract)(list - first);
    size_t count = lua_istable(L, list) ? lua_rawlen(L, list) : 0;
    if (!count || count > PW_MAX_ELEMENTS) pw_lua_raise_type(L, list, keys[kind], "a list of one or more");

    // Allocating may run a finaliser that edits the mesh, so its data is looked at only afterwards.
    uint32_t *indices = lua_newuserdatauv(L, (kind == PW_EXTRACT_EDGES ? 2 : 1) * count * sizeof *indices, 0);
    check_elements(L, list, count, &mesh->geometry->data, kind, indices);
    PwMeshData part, whole = mesh->geometry->data;
    whole.fields = mesh->fields;
    PwError err = {0};
    if (!pw_mesh_data_extract(&part, &whole, kind, indices, count, &err)) pw_lua_raise(L, "%s", err.message);
    PwGeometry *geometry = pw_geometry_new(&part);
    pw_lua_push_script_mesh(L, geometry);
    pw_release(geometry);
    return 1;
}

void pw_open_extract(lua_State *L) {
    lua_pushcfunction(L, l_extract);
    lua_setfield(L, -2, "extract");
}
