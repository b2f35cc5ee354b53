// The `warp` and `instances` properties.
#include "lua/objects/fields.h"

#include "lua/arrays.h"
#include "lua/fields.h"
#include "lua/objects/convert.h"
#include "lua/values.h"

#include <stdio.h>

enum { INSTANCE_BYTES = 1024 }; // What the scene and the lists of a frame keep for each.

PwWarp *pw_lua_read_warp(lua_State *L, int index) {
    static const char *const keys[] = {"data", "scale", NULL};
    int top = lua_gettop(L), data = index;
    double scale = 1;
    pw_lua_unwrap(L, index);
    if (lua_istable(L, index)) {
        data = pw_lua_unpack_options(L, index, "warp", keys);
        if (!lua_isnil(L, data + 1)) scale = pw_lua_check_number(L, data + 1, "warp's scale");
    } else if (lua_type(L, index) != LUA_TSTRING) {
        pw_lua_raise_type(L, index, "warp",
                          "the name of the mesh's data, or a table such as {data = \"U\", scale = 10}");
    }
    PwWarp *warp = pw_lua_keep(L, pw_warp_new(pw_lua_check_string(L, data, "warp's data", NULL), scale));
    lua_settop(L, top);
    return warp;
}

void pw_lua_push_warp(lua_State *L, const PwWarp *warp) {
    lua_createtable(L, 0, 2);
    pw_lua_set_string(L, "data", warp->data->chars);
    lua_pushnumber(L, warp->scale);
    pw_lua_make_integer_if_whole(L);
    lua_setfield(L, -2, "scale");
}

void pw_lua_check_warp(lua_State *L, const PwWarp *warp, const PwMesh *mesh) {
    if (!warp || !mesh || pw_warp_field(warp, mesh)) return;
    const PwField *field = pw_mesh_field(mesh, PW_VERTEX, warp->data->chars);
    if (!field) pw_lua_raise_no_data(L, mesh, warp->data->chars, PW_VERTEX, 1);
    size_t width = field->numbers->width;
    pw_lua_raise(L, "warp needs a vector for each vertex, but '%s' has %zu number%s", warp->data->chars, width,
                 width == 1 ? "" : "s");
}

void pw_lua_check_patch_data(lua_State *L, const PwPatch *patch, const PwMesh *mesh) {
    if (!patch->values.rare) return;
    if (pw_set_has(&patch->given, PW_PROPERTY_MESH)) mesh = patch->values.mesh;
    pw_lua_check_color_by(L, patch->values.rare->color_by, mesh);
    pw_lua_check_warp(L, patch->values.rare->warp, mesh);
}

PwColor pw_lua_check_color_at(lua_State *L, int index, size_t i, const char *what) {
    PwNumbers rows;
    if (pw_lua_view_array(L, index, &rows)) {
        if (rows.width != 3 && rows.width != 4)
            pw_lua_raise(L, "%s must have 3 or 4 numbers, not %zu", what, rows.width);
        return pw_row_color(&rows, (uint32_t)i);
    }
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    PwColor color = pw_lua_check_color(L, -1, what);
    lua_pop(L, 1);
    return color;
}

// Whether the value is a single one of the column's kind, for all instances alike. Three bare numbers are a vector or a
// colour, except where a row may be one number and there are three rows.
static bool is_single(lua_State *L, int index, PwInstanceColumn column, size_t instances) {
    size_t length;
    if (column == PW_INSTANCE_POSITION || pw_lua_is_array(L, index)) return false;
    if (!pw_lua_is_list(L, index, &length)) return true;
    bool has_numbers = lua_rawgeti(L, index, 1) == LUA_TNUMBER;
    lua_pop(L, 1);
    bool rows_may_be_numbers = column == PW_INSTANCE_SCALE || column == PW_INSTANCE_ROTATION;
    return has_numbers && (!rows_may_be_numbers || (length == 3 && instances != 3));
}

static void read_colors(lua_State *L, int index, const char *what, PwNumbers **column) {
    size_t count = lua_rawlen(L, index);
    *column = pw_numbers_new(PW_F32, count, 4);
    if (!*column) pw_lua_raise(L, "not enough memory for %s", what);
    for (size_t i = 0; i < count; i++) ((PwColor *)(*column)->values)[i] = pw_lua_check_color_at(L, index, i, what);
}

static void read_rotations(lua_State *L, int index, const char *what, PwNumbers **column) {
    size_t count = lua_rawlen(L, index);
    *column = pw_numbers_new(PW_F64, count, 3);
    if (!*column) pw_lua_raise(L, "not enough memory for %s", what);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        ((PwVec3 *)(*column)->values)[i] = pw_lua_check_rotation(L, -1, what);
    }
}

// A column of one row.
static PwNumbers *read_single(lua_State *L, int index, PwInstanceColumn column, const char *what) {
    if (column == PW_INSTANCE_COLOR) {
        PwColor color = pw_lua_check_color(L, index, what);
        return pw_numbers_from(PW_F32, 1, 4, &color);
    }
    PwVec3 vector;
    if (column == PW_INSTANCE_SCALE && lua_type(L, index) == LUA_TNUMBER)
        return pw_numbers_from(PW_F64, 1, 1, &(double){pw_lua_check_number(L, index, what)});
    if (column == PW_INSTANCE_ROTATION)
        vector = pw_lua_check_rotation(L, index, what);
    else
        pw_lua_read_vec3(L, index, what, column == PW_INSTANCE_SCALE, &vector);
    return pw_numbers_from(PW_F64, 1, 3, vector.v);
}

static void read_column(lua_State *L, int index, PwInstanceColumn column, PwInstances *instances) {
    const PwNumbers *positions = instances->columns[PW_INSTANCE_POSITION];
    char what[64];
    (void)snprintf(what, sizeof what, "the %s of instances", pw_instance_column_names[column]);
    if (is_single(L, index, column, positions ? positions->count : 0))
        instances->columns[column] = read_single(L, index, column, what);
    else if (column == PW_INSTANCE_COLOR && lua_istable(L, index))
        read_colors(L, index, what, &instances->columns[column]);
    else if (column == PW_INSTANCE_ROTATION && lua_istable(L, index))
        read_rotations(L, index, what, &instances->columns[column]);
    else
        instances->columns[column] = pw_lua_check_numbers(L, index, what);
}

PwInstances *pw_lua_read_instance_table(lua_State *L, int index) {
    pw_lua_unwrap(L, index);
    int first = pw_lua_unpack_options(L, index, "instances", pw_instance_column_names);
    PwInstances *instances = pw_lua_keep(L, pw_instances_new());
    for (int column = 0; column < PW_INSTANCE_COLUMNS; column++)
        if (!lua_isnil(L, first + column)) read_column(L, first + column, column, instances);
    lua_settop(L, first - 1);
    PwError err;
    if (!pw_instances_seal(instances, &err)) pw_lua_raise(L, "%s", err.message);
    pw_lua_need_room(L, (size_t)pw_instance_count(instances) * INSTANCE_BYTES, "so many instances");
    return instances;
}

void pw_lua_push_instance_table(lua_State *L, const PwInstances *instances) {
    lua_createtable(L, 0, PW_INSTANCE_COLUMNS);
    for (int column = 0; column < PW_INSTANCE_COLUMNS; column++) {
        if (!instances->columns[column]) continue;
        pw_lua_push_array(L, instances->columns[column]);
        lua_setfield(L, -2, pw_instance_column_names[column]);
    }
}
