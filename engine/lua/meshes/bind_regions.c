// A Mesh's methods for regions of faces: those that have one label, and those that a flood reaches.
#include "geometry/region.h"
#include "lua/meshes/elements.h"
#include "lua/objects/boxes.h"

// Pushes the table that the one on top of the stack holds for `value`, which is made if there is none.
static void push_entry(lua_State *L, double value) {
    pw_lua_push_label(L, value);
    if (lua_rawget(L, -2) != LUA_TNIL) return;
    lua_pop(L, 1);
    lua_newtable(L);
    pw_lua_push_label(L, value);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
}

// Reads (mesh, name). Both are held from the stack, so a finaliser that edits the mesh leaves them as they are.
static PwGeometry *hold_labels(lua_State *L, const PwNumbers **labels) {
    const PwMesh *mesh = pw_lua_check_mesh(L, 1);
    const char *name = pw_lua_check_data_name(L, 2, PW_FACE);
    lua_settop(L, 2);
    void **geometry = pw_lua_new_owner(L), **numbers = pw_lua_new_owner(L);
    const PwField *field = pw_mesh_field(mesh, PW_FACE, name);
    if (field && field->numbers->width != 1) pw_lua_raise(L, "face data '%s' holds vectors, not numbers", name);
    *labels = *numbers = field ? pw_retain(field->numbers) : NULL;
    return *geometry = pw_retain(mesh->geometry);
}

// The outer faces of one volume cell share a number, and count as one.
static bool repeats_number(const PwMeshData *data, uint32_t face) {
    return face && data->face_numbers && data->face_numbers[face] == data->face_numbers[face - 1];
}

// mesh:faces_by_data(name) -> for each value but 0, the list of the faces that have it
static int l_faces_by_data(lua_State *L) {
    const PwNumbers *labels;
    PwGeometry *geometry = hold_labels(L, &labels);
    lua_newtable(L);
    for (uint32_t face = 0; labels && face < geometry->data.faces.count; face++) {
        double value = pw_numbers_get(labels, face, 0);
        if (value == 0 || isnan(value) || repeats_number(&geometry->data, face)) continue;
        push_entry(L, value);
        lua_pushinteger(L, pw_script_number(&geometry->data, PW_FACE, face));
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        lua_pop(L, 1);
    }
    return 1;
}

// mesh:tally(name) -> for each value but 0, {faces =, area =}
static int l_tally(lua_State *L) {
    const PwNumbers *labels;
    PwGeometry *geometry = hold_labels(L, &labels);
    lua_newtable(L);
    for (uint32_t first = 0, end; labels && first < geometry->data.faces.count; first = end) {
        double value = pw_numbers_get(labels, first, 0), area = 0;
        for (end = first + 1; end < geometry->data.faces.count && pw_numbers_get(labels, end, 0) == value;) end++;
        if (value == 0 || isnan(value)) continue;
        uint32_t count = 0;
        for (uint32_t face = first; face < end; face++) {
            area += pw_face_area(geometry, face);
            count += !repeats_number(&geometry->data, face);
        }
        push_entry(L, value);
        lua_getfield(L, -1, "faces");
        lua_getfield(L, -2, "area");
        lua_pushnumber(L, lua_tonumber(L, -1) + area);
        lua_setfield(L, -4, "area");
        lua_pushinteger(L, lua_tointeger(L, -2) + count);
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
    return pw_lua_fill_faces(L, &mesh->geometry->data, faces);
}

void pw_open_regions(lua_State *L) {
    static const luaL_Reg methods[] = {{"faces_by_data", l_faces_by_data}, {"tally", l_tally}, {"flood", l_flood}, {0}};
    luaL_setfuncs(L, methods, 0);
}
