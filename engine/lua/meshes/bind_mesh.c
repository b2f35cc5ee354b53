// A Mesh's fields, and its methods for shape and colour.
#include "base/sort.h"
#include "geometry/topology.h"
#include "lua/arrays.h"
#include "lua/meshes/elements.h"
#include "lua/meshes/mesh_input.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/values.h"
#include "scene/document/meshes.h"

const char pw_mesh_type = 0;

PwMesh *pw_lua_check_mesh(lua_State *L, int index) {
    PwMesh *mesh = pw_lua_test_box(L, index, &pw_mesh_type);
    if (!mesh) pw_lua_raise_self(L, index, "pw.Mesh");
    return mesh;
}

void pw_lua_push_new_mesh(lua_State *L, PwGeometry *geometry, uint64_t source) {
    pw_lua_give_box(L, &pw_mesh_type, pw_document_new_mesh(pw_lua_document(L), geometry, PW_MESH_FILE, source));
}

PwGeometry *pw_lua_find_geometry(lua_State *L, uint64_t source) {
    return pw_document_find_geometry(pw_lua_document(L), source);
}

static void push_result_table(lua_State *L, int arguments) {
    lua_settop(L, arguments);
    lua_createtable(L, 4, 0);
}

static int l_vertex(lua_State *L) {
    const PwMeshData *data = pw_lua_self_data(L);
    pw_lua_push_vec3(L, pw_mesh_data_vertex(data, pw_lua_check_element(L, 2, data, PW_VERTEX)));
    return 1;
}

// Reads (mesh, face[, k]). The outer faces of a volume cell share its number, and `k` chooses among them. PW_NONE if
// there are fewer.
static uint32_t check_face(lua_State *L) {
    const PwMeshData *data = pw_lua_self_data(L);
    uint32_t face = pw_lua_check_element(L, 2, data, PW_FACE);
    if (lua_isnoneornil(L, 3)) return face;
    lua_Integer later = face + pw_lua_check_integer(L, 3, "which of the number's faces", 1, PW_MAX_ELEMENTS) - 1;
    bool is_there = later < data->faces.count &&
                    pw_number_of(data->face_numbers, (uint32_t)later) == pw_number_of(data->face_numbers, face);
    return is_there ? (uint32_t)later : PW_NONE;
}

static int l_face(lua_State *L) {
    push_result_table(L, 3);
    const PwMeshData *data = pw_lua_self_data(L);
    uint32_t face = check_face(L);
    if (face == PW_NONE) return lua_pushnil(L), 1;
    return pw_lua_fill_numbers(L, data, PW_VERTEX, &data->faces.indices[pw_lists_start(&data->faces, face)],
                               pw_lists_size(&data->faces, face));
}

static int l_line(lua_State *L) {
    push_result_table(L, 2);
    const PwMeshData *data = pw_lua_self_data(L);
    uint32_t line = (uint32_t)pw_lua_check_integer(L, 2, "a line's number", 1, data->lines.count) - 1;
    return pw_lua_fill_numbers(L, data, PW_VERTEX, &data->lines.indices[pw_lists_start(&data->lines, line)],
                               pw_lists_size(&data->lines, line));
}

// mesh:vertex_numbers([{array =}])
static int list_all(lua_State *L, PwDomain element) {
    static const char *const keys[] = {"array", NULL};
    const PwMesh *mesh = pw_lua_check_mesh(L, 1);
    lua_settop(L, 2);
    int array = pw_lua_unpack_options(L, 2, element == PW_FACE ? "mesh:face_numbers" : "mesh:vertex_numbers", keys);
    if (!lua_isnil(L, array) && pw_lua_check_boolean(L, array, "array")) {
        uint32_t count = pw_mesh_data_count(&mesh->geometry->data, element);
        pw_lua_need_room(L, count * sizeof count, "the numbers");
        const uint32_t *own = pw_mesh_data_numbers(&mesh->geometry->data, element);
        PwNumbers *numbers = pw_numbers_new(PW_U32, count, 1);
        for (uint32_t i = 0; numbers && i < count; i++) ((uint32_t *)numbers->values)[i] = pw_number_of(own, i) + 1;
        pw_lua_give_array(L, numbers);
        return 1;
    }
    lua_createtable(L, (int)pw_mesh_data_count(pw_lua_self_data(L), element), 0);
    return pw_lua_fill_numbers(L, pw_lua_self_data(L), element, NULL, pw_mesh_data_count(pw_lua_self_data(L), element));
}

static int l_vertex_numbers(lua_State *L) { return list_all(L, PW_VERTEX); }
static int l_face_numbers(lua_State *L) { return list_all(L, PW_FACE); }

static int l_faces_around(lua_State *L) {
    push_result_table(L, 2);
    PwGeometry *geometry = pw_lua_check_mesh(L, 1)->geometry;
    PwIndices *faces = &pw_lua_objects(L)->list;
    pw_faces_around(geometry, pw_lua_check_element(L, 2, &geometry->data, PW_VERTEX), faces);
    return pw_lua_fill_faces(L, &geometry->data, faces);
}

// Those of all the faces that have the number.
static int l_neighbours(lua_State *L) {
    push_result_table(L, 2);
    PwGeometry *geometry = pw_lua_check_mesh(L, 1)->geometry;
    const PwMeshData *data = &geometry->data;
    uint32_t first = pw_lua_check_element(L, 2, data, PW_FACE), number = pw_number_of(data->face_numbers, first);
    PwIndices *faces = &pw_lua_objects(L)->list, around = {0};
    faces->count = 0;
    for (uint32_t face = first; face < data->faces.count && pw_number_of(data->face_numbers, face) == number; face++) {
        pw_face_neighbours(geometry, face, &around);
        for (size_t i = 0; i < around.count; i++)
            if (pw_number_of(data->face_numbers, around.items[i]) != number) pw_array_push(faces, around.items[i]);
    }
    free(around.items);
    if (faces->count) qsort(faces->items, faces->count, sizeof *faces->items, pw_compare_uint32);
    return pw_lua_fill_faces(L, data, faces);
}

static int l_face_normal(lua_State *L) {
    const PwGeometry *geometry = pw_lua_check_mesh(L, 1)->geometry;
    float normal[3];
    uint32_t face = check_face(L);
    if (face == PW_NONE) return lua_pushnil(L), 1;
    pw_geometry_face_normal(geometry, face, normal);
    pw_lua_push_vec3(L, pw_normalize(pw_vec3_of(normal)));
    return 1;
}

static int l_set_vertex(lua_State *L) {
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    uint32_t vertex = pw_lua_check_element(L, 2, &mesh->geometry->data, PW_VERTEX);
    pw_lua_need_edit_room(L, mesh, 3, 0);
    pw_document_set_vertex(pw_lua_document(L), mesh, vertex, pw_lua_check_vec3(L, 3, "the position"));
    return 0;
}

static int l_set(lua_State *L) {
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    PwVertices *vertices = pw_lua_read_moved_vertices(L, 2, mesh);
    if (vertices)
        pw_document_swap_vertices(pw_lua_document(L), mesh, vertices);
    else
        pw_document_replace_geometry(pw_lua_document(L), mesh, pw_lua_read_geometry(L, 2, mesh));
    lua_pushvalue(L, 1);
    return 1;
}

static int l_face_color(lua_State *L) {
    const PwMeshData *data = pw_lua_self_data(L);
    uint32_t face = pw_lua_check_element(L, 2, data, PW_FACE);
    PwRgba color = data->face_colors ? data->face_colors[face] : 0;
    if (color)
        pw_lua_push_color(L, pw_color_unpack(color));
    else
        lua_pushnil(L);
    return 1;
}

static int l_set_face_color(lua_State *L) {
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    // 0 means none, so transparent black is stored as the next best thing.
    PwRgba color = lua_isnoneornil(L, 3) ? 0 : PW_MAX(pw_color_pack(pw_lua_check_color(L, 3, "the face's colour")), 1U);
    const PwIndices *faces = pw_lua_check_elements(L, 2, &mesh->geometry->data, PW_FACE);
    pw_lua_need_edit_room(L, mesh, faces->count, 0);
    for (size_t i = 0; i < faces->count; i++)
        pw_document_set_cell(pw_lua_document(L), mesh, pw_cell(PW_CELL_FACE_COLOR, 0, faces->items[i]), color);
    return 0;
}

static const char *const fields[] = {"vertex_count", "face_count", "triangle_count",
                                     "line_count",   "version",    "data_version"};

static int l_index(lua_State *L) {
    const PwGeometry *geometry = pw_lua_check_mesh(L, 1)->geometry;
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(2)) != LUA_TNIL) return 1;
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_pushvalue(L, lua_upvalueindex(2));
        pw_lua_raise_unknown_key(L, 2, "field", 2);
    }
    lua_Integer counts[] = {geometry->data.vertex_count,
                            geometry->data.faces.count,
                            geometry->triangle_count,
                            geometry->data.lines.count,
                            pw_document_mesh(pw_lua_check_mesh(L, 1))->version,
                            (lua_Integer)pw_fields_version(pw_lua_check_mesh(L, 1)->fields)};
    lua_pushinteger(L, counts[lua_tointeger(L, -1)]);
    return 1;
}

static int l_newindex(lua_State *L) { pw_lua_raise(L, "a mesh's fields can only be read: use mesh:set{...}"); }

static int l_tostring(lua_State *L) {
    lua_pushfstring(L, "mesh of %d vertices and %d faces", (int)pw_lua_self_data(L)->vertex_count,
                    (int)pw_lua_self_data(L)->faces.count);
    return 1;
}

void pw_open_mesh(lua_State *L) {
    static const luaL_Reg methods[] = {{"vertex", l_vertex},
                                       {"face", l_face},
                                       {"line", l_line},
                                       {"vertex_numbers", l_vertex_numbers},
                                       {"face_numbers", l_face_numbers},
                                       {"faces_around", l_faces_around},
                                       {"neighbours", l_neighbours},
                                       {"face_normal", l_face_normal},
                                       {"set_vertex", l_set_vertex},
                                       {"set", l_set},
                                       {"face_color", l_face_color},
                                       {"set_face_color", l_set_face_color},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"__index", l_index}, {"__newindex", l_newindex}, {"__tostring", l_tostring}, {NULL, NULL}};
    lua_newtable(L);
    for (size_t i = 0; i < PW_COUNT(fields); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_setfield(L, -2, fields[i]);
    }
    luaL_newlib(L, methods);
    pw_open_mesh_data(L);
    pw_open_regions(L);
    pw_open_fingerprints(L);
    pw_open_extract(L);
    pw_open_defects(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "mesh_methods");
    pw_lua_new_box_type(L, &pw_mesh_type, "pw.Mesh", functions, 2);
    lua_pop(L, 1);
}
