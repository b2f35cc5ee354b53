// mesh:extract, which makes a Mesh of some of another's elements.
#include "geometry/extract.h"
#include "lua/arrays.h"
#include "lua/check.h"
#include "lua/meshes/elements.h"

// Pushes one of the two vertex numbers of the edge at `i`.
static void push_end(lua_State *L, int list, size_t i, size_t end) {
    PwNumbers array;
    size_t length;
    if (pw_lua_view_array(L, list, &array)) {
        if (array.width != 2) pw_lua_raise(L, "an Array of edges needs two vertex numbers in each row");
        pw_lua_push_scalar(L, pw_numbers_at(&array, i, end), array.type);
        return;
    }
    pw_lua_push_entry(L, list, i);
    if (!pw_lua_is_list(L, -1, &length) || length < 2) pw_lua_raise_type(L, -1, "an edge", "two vertex numbers");
    pw_lua_push_entry(L, -1, end);
    lua_remove(L, -2);
}

// Pushes the room that it returns.
static const uint32_t *check_edges(lua_State *L, int list, size_t count, const PwMesh *mesh) {
    // Allocating may run a finaliser that edits the mesh, so its data is looked at only afterwards.
    uint32_t *ends = lua_newuserdatauv(L, 2 * count * sizeof *ends, 0);
    for (size_t i = 0; i < 2 * count; i++, lua_pop(L, 1)) {
        push_end(L, list, i / 2, i % 2);
        ends[i] = pw_lua_check_element(L, -1, &mesh->geometry->data, PW_VERTEX);
    }
    return ends;
}

// mesh:extract{faces = {...}} or {edges = {{a, b}, ...}} or {vertices = {...}}, each perhaps with colors = true -> Mesh
static int l_extract(lua_State *L) {
    static const char *const keys[] = {"faces", "edges", "vertices", "colors", NULL};
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    int first = pw_lua_unpack_options(L, 2, "mesh:extract", keys), list = 0, given = 0;
    for (int i = first; i < first + 3; i++) {
        given += !lua_isnil(L, i);
        if (!lua_isnil(L, i)) list = i;
    }
    if (given != 1) pw_lua_raise(L, "mesh:extract takes one of faces, edges and vertices");
    PwExtract kind = (PwExtract)(list - first);
    size_t count;
    if (!pw_lua_is_list(L, list, &count) || !count || count > PW_MAX_ELEMENTS)
        pw_lua_raise_type(L, list, keys[kind], "a list of one or more");

    bool has_colors = !lua_isnil(L, first + 3) && pw_lua_check_boolean(L, first + 3, "colors");
    const PwIndices *chosen =
        kind == PW_EXTRACT_EDGES
            ? NULL
            : pw_lua_check_elements(L, list, &mesh->geometry->data, kind == PW_EXTRACT_FACES ? PW_FACE : PW_VERTEX);
    const uint32_t *indices = chosen ? chosen->items : check_edges(L, list, count, mesh);
    if (chosen) count = chosen->count;
    PwMeshData part, whole = mesh->geometry->data;
    whole.fields = mesh->fields;
    if (!has_colors || whole.colors_by_corner) whole.colors = NULL;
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
