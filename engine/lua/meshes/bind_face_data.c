// A Mesh's methods for the numbers that its faces carry, and for regions of faces.
#include "geometry/region.h"
#include "lua/meshes/elements.h"
#include "lua/objects/boxes.h"
#include "scene/document/meshes.h"

#include <string.h>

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
    const PwField *column = pw_mesh_field(pw_lua_check_mesh(L, 1), PW_FACE, check_column_name(L));
    uint32_t face = pw_lua_check_element(L, 3, pw_lua_self_data(L), PW_FACE);
    if (column)
        push_label(L, pw_numbers_get(column->numbers, face, 0));
    else
        lua_pushnil(L);
    return 1;
}

static int l_set_face_data(lua_State *L) {
    PwDocument *document = pw_lua_document(L);
    PwMesh *mesh = pw_lua_check_mesh(L, 1);
    const char *name = check_column_name(L);
    double value = lua_isnil(L, 4) ? 0 : pw_lua_check_number(L, 4, "the value") + 0.0;
    const PwIndices *faces = pw_lua_check_faces(L, 3, &mesh->geometry->data);
    pw_lua_need_edit_room(L, mesh, faces->count,
                          pw_mesh_field(mesh, PW_FACE, name) ? 0 : mesh->geometry->data.faces.count * sizeof value);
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

// Reads (mesh, name). The geometry is held from the stack, so a finaliser that edits the mesh leaves both as they are.
static PwGeometry *hold_column(lua_State *L, const PwField **column) {
    const PwMesh *mesh = pw_lua_check_mesh(L, 1);
    const char *name = check_column_name(L);
    lua_settop(L, 2);
    PwGeometry *geometry = *pw_lua_new_owner(L) = pw_retain(mesh->geometry);
    *column = pw_fields_find(geometry->data.fields, PW_FACE, name);
    return geometry;
}

// mesh:faces_by_data(name) -> for each value but 0, the list of the faces that have it
static int l_faces_by_data(lua_State *L) {
    const PwField *column;
    PwGeometry *geometry = hold_column(L, &column);
    lua_newtable(L);
    for (uint32_t face = 0; column && face < geometry->data.faces.count; face++) {
        if (pw_numbers_get(column->numbers, face, 0) == 0 || isnan(pw_numbers_get(column->numbers, face, 0))) continue;
        push_entry(L, pw_numbers_get(column->numbers, face, 0));
        lua_pushinteger(L, pw_script_number(&geometry->data, PW_FACE, face));
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        lua_pop(L, 1);
    }
    return 1;
}

// mesh:tally(name) -> for each value but 0, {faces =, area =}
static int l_tally(lua_State *L) {
    const PwField *column;
    PwGeometry *geometry = hold_column(L, &column);
    lua_newtable(L);
    for (uint32_t first = 0, end; column && first < geometry->data.faces.count; first = end) {
        double value = pw_numbers_get(column->numbers, first, 0), area = 0;
        for (end = first + 1; end < geometry->data.faces.count && pw_numbers_get(column->numbers, end, 0) == value;)
            end++;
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
    uint32_t first = pw_lua_check_element(L, 2, &mesh->geometry->data, PW_FACE);
    const PwField *column = name ? pw_mesh_field(mesh, PW_FACE, name) : NULL;
    limits.values = column ? column->numbers : NULL;
    PwIndices *faces = &pw_lua_objects(L)->list;
    pw_flood_faces(mesh->geometry, first, &limits, faces);
    return pw_lua_fill_numbers(L, &mesh->geometry->data, PW_FACE, faces->items, faces->count);
}

static int l_face_data_names(lua_State *L) {
    const PwFields *fields = *pw_lua_new_owner(L) = pw_retain(pw_lua_self_data(L)->fields);
    lua_newtable(L);
    for (uint32_t i = 0, count = 0; i < pw_fields_count(fields); i++) {
        if (fields->items[i]->domain != PW_FACE) continue;
        lua_pushstring(L, fields->items[i]->name->chars);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

void pw_open_face_data(lua_State *L) {
    static const luaL_Reg methods[] = {{"face_data", l_face_data},
                                       {"set_face_data", l_set_face_data},
                                       {"faces_by_data", l_faces_by_data},
                                       {"face_data_names", l_face_data_names},
                                       {"tally", l_tally},
                                       {"flood", l_flood},
                                       {NULL, NULL}};
    luaL_setfuncs(L, methods, 0);
}
