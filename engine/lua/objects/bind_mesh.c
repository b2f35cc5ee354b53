// A Mesh's fields and methods. Scripts count vertices and faces from 1, in the file's own numbers.
#include "geometry/region.h"
#include "lua/meshes.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/mesh_input.h"
#include "lua/values.h"
#include "scene/document/meshes.h"

#include <string.h>

const char pw_mesh_type = 0;

typedef enum Element { VERTEX, FACE } Element;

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

// Any Lua allocation can run a finaliser that gives the mesh another geometry. So results are made room for first,
// and the data is looked at only afterwards.
static const PwMeshData *data_of(lua_State *L) { return &pw_lua_check_mesh(L, 1)->geometry->data; }

static uint32_t count_of(const PwMeshData *data, Element element) {
    return element == FACE ? data->faces.count : data->vertex_count;
}
static const uint32_t *numbers_of(const PwMeshData *data, Element element) {
    return element == FACE ? data->face_numbers : data->vertex_numbers;
}
static lua_Integer number_of(const PwMeshData *data, Element element, uint32_t i) {
    return (lua_Integer)pw_number_of(numbers_of(data, element), i) + 1;
}

static uint32_t check_element(lua_State *L, int index, const PwMeshData *data, Element element) {
    const char *name = element == FACE ? "face" : "vertex";
    lua_Integer number = pw_lua_check_integer(L, index, element == FACE ? "a face's number" : "a vertex's number",
                                              LUA_MININTEGER, LUA_MAXINTEGER);
    uint32_t count = count_of(data, element);
    uint32_t found = number >= 1 && number <= UINT32_MAX
                         ? pw_index_of(numbers_of(data, element), count, (uint32_t)number - 1)
                         : PW_NONE;
    if (found != PW_NONE) return found;
    if (!count) pw_lua_raise(L, "there is no %s %lld: the mesh has none", name, number);
    pw_lua_raise(L, "there is no %s %lld in this mesh, whose %u are numbered from %lld to %lld", name, number, count,
                 number_of(data, element, 0), number_of(data, element, count - 1));
}

// One face or a list of them. All are checked before any is changed.
static const PwSlots *check_faces(lua_State *L, int index, const PwMeshData *data) {
    PwSlots *faces = &pw_lua_objects(L)->list;
    faces->count = 0;
    if (!lua_istable(L, index)) {
        uint32_t face = check_element(L, index, data, FACE);
        pw_array_push(faces, face);
        return faces;
    }
    for (lua_Unsigned i = 1, count = lua_rawlen(L, index); i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)i);
        uint32_t face = check_element(L, -1, data, FACE);
        pw_array_push(faces, face);
    }
    return faces;
}

// Appends to the table on top of the stack. `indices` is NULL for the first `count`.
static int fill(lua_State *L, const PwMeshData *data, Element element, const uint32_t *indices, size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lua_pushinteger(L, number_of(data, element, indices ? indices[i] : i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void push_result_table(lua_State *L, int arguments) {
    lua_settop(L, arguments);
    lua_createtable(L, 4, 0);
}

static int l_vertex(lua_State *L) {
    const PwMeshData *data = data_of(L);
    pw_lua_push_vec3(L, pw_mesh_data_vertex(data, check_element(L, 2, data, VERTEX)));
    return 1;
}

static int l_face(lua_State *L) {
    push_result_table(L, 2);
    const PwMeshData *data = data_of(L);
    uint32_t face = check_element(L, 2, data, FACE);
    return fill(L, data, VERTEX, &data->faces.indices[pw_lists_start(&data->faces, face)],
                pw_lists_size(&data->faces, face));
}

static int l_line(lua_State *L) {
    push_result_table(L, 2);
    const PwMeshData *data = data_of(L);
    uint32_t line = (uint32_t)pw_lua_check_integer(L, 2, "a line's number", 1, data->lines.count) - 1;
    return fill(L, data, VERTEX, &data->lines.indices[pw_lists_start(&data->lines, line)],
                pw_lists_size(&data->lines, line));
}

static int list_all(lua_State *L, Element element) {
    lua_createtable(L, (int)count_of(data_of(L), element), 0);
    return fill(L, data_of(L), element, NULL, count_of(data_of(L), element));
}

static int l_vertex_numbers(lua_State *L) { return list_all(L, VERTEX); }
static int l_face_numbers(lua_State *L) { return list_all(L, FACE); }

static int list_touching(lua_State *L, Element element, void (*find)(PwGeometry *, uint32_t, PwIndices *)) {
    push_result_table(L, 2);
    PwGeometry *geometry = pw_lua_check_mesh(L, 1)->geometry;
    uint32_t index = check_element(L, 2, &geometry->data, element);
    PwSlots *list = &pw_lua_objects(L)->list;
    PwIndices faces = {list->items, 0, list->capacity};
    find(geometry, index, &faces);
    *list = (PwSlots){faces.items, faces.count, faces.capacity};
    return fill(L, &geometry->data, FACE, faces.items, faces.count);
}

static int l_faces_around(lua_State *L) { return list_touching(L, VERTEX, pw_faces_around); }
static int l_neighbours(lua_State *L) { return list_touching(L, FACE, pw_face_neighbours); }

static int l_face_normal(lua_State *L) {
    const PwGeometry *geometry = pw_lua_check_mesh(L, 1)->geometry;
    float normal[3];
    pw_geometry_face_normal(geometry, check_element(L, 2, &geometry->data, FACE), normal);
    pw_lua_push_vec3(L, pw_normalize(pw_vec3_of(normal)));
    return 1;
}

// Asks for the memory of an edit: its cells in the undo history, and a copy of a geometry that others share.
static void need_room(lua_State *L, const PwMesh *mesh, size_t cells, size_t more) {
    enum { CELL_BYTES = 160 };
    if (mesh->geometry->shared.references > 1) more += pw_mesh_data_size(&mesh->geometry->data) * 2 * PW_DERIVED_BYTES;
    pw_lua_need_room(L, cells * CELL_BYTES + more, "the mesh's edit");
}

static int l_set_vertex(lua_State *L) {
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    uint32_t vertex = check_element(L, 2, &mesh->geometry->data, VERTEX);
    need_room(L, mesh, 3, 0);
    pw_document_set_vertex(pw_lua_document(L), mesh, vertex, pw_lua_check_vec3(L, 3, "the position"));
    return 0;
}

static int l_set(lua_State *L) {
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    PwGeometry *geometry = pw_lua_read_geometry(L, 2, mesh);
    pw_document_replace_geometry(pw_lua_document(L), mesh, geometry);
    lua_pushvalue(L, 1);
    return 1;
}

static int l_face_color(lua_State *L) {
    const PwMeshData *data = data_of(L);
    uint32_t face = check_element(L, 2, data, FACE);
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
    const PwSlots *faces = check_faces(L, 2, &mesh->geometry->data);
    need_room(L, mesh, faces->count, 0);
    for (size_t i = 0; i < faces->count; i++)
        pw_document_set_cell(pw_lua_document(L), mesh, pw_cell(PW_CELL_FACE_COLOR, 0, faces->items[i]), color);
    return 0;
}

static const char *check_column_name(lua_State *L) {
    const char *name = pw_lua_check_string(L, 2, "the name of the face data", NULL);
    if (!*name) pw_lua_raise(L, "the name of the face data must not be empty");
    return name;
}

static void push_label(lua_State *L, double value) {
    lua_Integer integer;
    if (value == floor(value) && lua_numbertointeger(value, &integer))
        lua_pushinteger(L, integer);
    else
        lua_pushnumber(L, value);
}

// mesh:face_data(name, face) -> a number, or nil if no face has such data
static int l_face_data(lua_State *L) {
    const PwFaceData *column = pw_mesh_face_data(pw_lua_check_mesh(L, 1), check_column_name(L));
    uint32_t face = check_element(L, 3, data_of(L), FACE);
    if (column)
        push_label(L, column->values[face]);
    else
        lua_pushnil(L);
    return 1;
}

static int l_set_face_data(lua_State *L) {
    PwDocument *document = pw_lua_document(L);
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    const char *name = check_column_name(L);
    double value = lua_isnil(L, 4) ? 0 : pw_lua_check_number(L, 4, "the value") + 0.0;
    const PwSlots *faces = check_faces(L, 3, &mesh->geometry->data);
    need_room(L, mesh, faces->count,
              pw_mesh_face_data(mesh, name) ? 0 : mesh->geometry->data.faces.count * sizeof value);
    uint32_t column = pw_document_symbol(document, name, strlen(name));
    if (faces->count) pw_document_set_cell(document, mesh, pw_cell(PW_CELL_COLUMN, column, 0), true);
    for (size_t i = 0; i < faces->count; i++)
        pw_document_set_cell(document, mesh, pw_cell(PW_CELL_FACE_DATA, column, faces->items[i]), pw_cell_bits(value));
    return 0;
}

// Pushes the table that the one on top of the stack holds for `value`, which is made if there is none.
static void push_entry(lua_State *L, double value) {
    push_label(L, value);
    if (lua_rawget(L, -2) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    push_label(L, value);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
}

// mesh:faces_by_data(name) -> for each value but 0, the list of the faces that have it
static int l_faces_by_data(lua_State *L) {
    const PwMesh *mesh = pw_lua_check_mesh(L, 1);
    const char *name = check_column_name(L);
    lua_settop(L, 2);
    PwGeometry *geometry = *pw_lua_new_owner(L) = pw_retain(mesh->geometry);
    const PwFaceData *column = pw_mesh_face_data(&(PwMesh){.geometry = geometry}, name);
    lua_newtable(L);
    for (uint32_t face = 0; column && face < geometry->data.faces.count; face++) {
        if (column->values[face] == 0 || isnan(column->values[face])) continue;
        push_entry(L, column->values[face]);
        lua_pushinteger(L, number_of(&geometry->data, FACE, face));
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        lua_pop(L, 1);
    }
    return 1;
}

// mesh:tally(name) -> for each value but 0, {faces =, area =}
static int l_tally(lua_State *L) {
    const PwMesh *mesh = pw_lua_check_mesh(L, 1);
    const char *name = check_column_name(L);
    lua_settop(L, 2);
    PwGeometry *geometry = *pw_lua_new_owner(L) = pw_retain(mesh->geometry);
    const PwFaceData *column = pw_mesh_face_data(&(PwMesh){.geometry = geometry}, name);
    lua_newtable(L);
    for (uint32_t first = 0, end; column && first < geometry->data.faces.count; first = end) {
        double value = column->values[first], area = 0;
        for (end = first + 1; end < geometry->data.faces.count && column->values[end] == value;) end++;
        if (value == 0 || isnan(value)) continue;
        for (uint32_t face = first; face < end; face++) area += pw_face_area(geometry, face);
        push_entry(L, value);
        lua_getfield(L, -1, "faces");
        lua_getfield(L, -2, "area");
        lua_pushnumber(L, lua_tonumber(L, -1) + area);
        lua_setfield(L, -4, "area");
        lua_pushinteger(L, lua_tointeger(L, -2) + (end - first));
        lua_setfield(L, -4, "faces");
        lua_pop(L, 3);
    }
    return 1;
}

static double check_angle(lua_State *L, int index, const char *what) {
    double degrees = lua_isnil(L, index) ? 180 : pw_lua_check_number(L, index, what);
    if (degrees < 0 || degrees > 180) pw_lua_raise(L, "%s must be from 0 to 180 degrees, not %g", what, degrees);
    return degrees;
}

// mesh:flood(face[, {crease =, spread =, same =}]) -> faces
static int l_flood(lua_State *L) {
    static const char *const keys[] = {"crease", "spread", "same", NULL};
    lua_settop(L, 3);
    int options = pw_lua_unpack_options(L, 3, "mesh:flood", keys);
    PwFloodLimits limits = {.crease = check_angle(L, options, "crease"),
                            .spread = check_angle(L, options + 1, "spread")};
    const char *name = lua_isnil(L, options + 2) ? NULL : pw_lua_check_string(L, options + 2, "same", NULL);
    lua_newtable(L);
    const PwMesh *mesh = pw_lua_check_mesh(L, 1);
    uint32_t first = check_element(L, 2, &mesh->geometry->data, FACE);
    const PwFaceData *column = name ? pw_mesh_face_data(mesh, name) : NULL;
    limits.values = column ? column->values : NULL;
    PwSlots *list = &pw_lua_objects(L)->list;
    PwIndices faces = {list->items, 0, list->capacity};
    pw_flood_faces(mesh->geometry, first, &limits, &faces);
    *list = (PwSlots){faces.items, faces.count, faces.capacity};
    return fill(L, &mesh->geometry->data, FACE, faces.items, faces.count);
}

static int l_face_data_names(lua_State *L) {
    lua_createtable(L, (int)data_of(L)->face_data_count, 0);
    for (uint32_t i = 0; i < data_of(L)->face_data_count; i++) {
        lua_pushstring(L, data_of(L)->face_data[i].name);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static const char *const fields[] = {"vertex_count", "face_count", "triangle_count", "line_count", "version"};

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
    uint32_t counts[] = {geometry->data.vertex_count, geometry->data.faces.count, geometry->triangle_count,
                         geometry->data.lines.count, pw_document_mesh(pw_lua_check_mesh(L, 1))->version};
    lua_pushinteger(L, counts[lua_tointeger(L, -1)]);
    return 1;
}

static int l_newindex(lua_State *L) { pw_lua_raise(L, "a mesh's fields can only be read: use mesh:set{...}"); }

static int l_tostring(lua_State *L) {
    lua_pushfstring(L, "mesh of %d vertices and %d faces", (int)data_of(L)->vertex_count, (int)data_of(L)->faces.count);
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
                                       {"face_data", l_face_data},
                                       {"set_face_data", l_set_face_data},
                                       {"faces_by_data", l_faces_by_data},
                                       {"face_data_names", l_face_data_names},
                                       {"tally", l_tally},
                                       {"flood", l_flood},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"__index", l_index}, {"__newindex", l_newindex}, {"__tostring", l_tostring}, {NULL, NULL}};
    lua_newtable(L);
    for (size_t i = 0; i < PW_COUNT(fields); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_setfield(L, -2, fields[i]);
    }
    luaL_newlib(L, methods);
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, "mesh_methods");
    pw_lua_new_box_type(L, &pw_mesh_type, "pw.Mesh", functions, 2);
    lua_pop(L, 1);
}
