// mesh:extract, which makes a Mesh of some of another's elements.
#include "geometry/extract.h"
#include "lua/arrays.h"
#include "lua/check.h"
#include "lua/meshes/elements.h"

// The index of the face or vertex whose number is on top of the stack, which it pops.
static uint32_t take_element(lua_State *L, const PwMeshData *data, PwDomain element) {
    uint32_t index = pw_lua_check_element(L, -1, data, element);
    lua_pop(L, 1);
    return index;
}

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

static void check_elements(lua_State *L, int list, size_t count, const PwMeshData *data, PwExtract kind,
                           uint32_t *indices) {
    for (size_t i = 0; i < (kind == PW_EXTRACT_EDGES ? 2 * count : count); i++) {
        if (kind == PW_EXTRACT_EDGES)
            push_end(L, list, i / 2, i % 2);
        else
            pw_lua_push_entry(L, list, i);
        indices[i] = take_element(L, data, kind == PW_EXTRACT_FACES ? PW_FACE : PW_VERTEX);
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
    size_t count;
    if (!pw_lua_is_list(L, list, &count) || !count || count > PW_MAX_ELEMENTS)
        pw_lua_raise_type(L, list, keys[kind], "a list of one or more");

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
