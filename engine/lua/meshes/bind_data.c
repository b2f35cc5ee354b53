// A Mesh's methods for reading and writing its named data, on vertices and on faces alike.
#include "lua/arrays.h"
#include "lua/meshes/elements.h"
#include "lua/objects/boxes.h"
#include "lua/values.h"
#include "scene/document/meshes.h"

enum { MESH = 1, NAME, ELEMENTS, VALUE };

static const char *const kinds[PW_DOMAINS] = {"vertex data", "face data"};
static const char *const plurals[PW_DOMAINS] = {"vertices", "faces"};

static PwDomain domain_of(lua_State *L) { return (PwDomain)lua_tointeger(L, lua_upvalueindex(1)); }

const char *pw_lua_check_data_name(lua_State *L, int index, PwDomain domain) {
    const char *what = domain == PW_FACE ? "the name of the face data" : "the name of the vertex data";
    const char *name = pw_lua_check_string(L, index, what, NULL);
    if (!*name) pw_lua_raise(L, "%s must not be empty", what);
    return name;
}

void pw_lua_push_label(lua_State *L, double value) {
    lua_Integer integer;
    if (value == floor(value) && lua_numbertointeger(value, &integer))
        lua_pushinteger(L, integer);
    else
        lua_pushnumber(L, value);
}

void pw_lua_push_row(lua_State *L, const PwNumbers *numbers, uint32_t row) {
    if (numbers->width == 3) {
        pw_lua_push_vec3(L, pw_vec3(pw_numbers_get(numbers, row, 0), pw_numbers_get(numbers, row, 1),
                                    pw_numbers_get(numbers, row, 2)));
    } else if (numbers->width > 1) {
        pw_lua_give_array(L, pw_numbers_from(numbers->type, numbers->width, 1, pw_numbers_at(numbers, row, 0)));
    } else if (pw_scalar_is_whole(numbers->type)) {
        pw_lua_push_scalar(L, pw_numbers_at(numbers, row, 0), numbers->type);
    } else {
        pw_lua_push_label(L, pw_numbers_get(numbers, row, 0));
    }
}

// mesh:vertex_data(name[, i]) -> an Array, or one element's value; nil if the mesh has no such data
static int l_get(lua_State *L) {
    const PwMesh *mesh = pw_lua_check_mesh(L, MESH);
    const PwField *field = pw_mesh_field(mesh, domain_of(L), pw_lua_check_data_name(L, NAME, domain_of(L)));
    uint32_t row =
        lua_isnone(L, ELEMENTS) ? PW_NONE : pw_lua_check_element(L, ELEMENTS, &mesh->geometry->data, domain_of(L));
    if (!field)
        lua_pushnil(L);
    else if (row == PW_NONE)
        pw_lua_push_array(L, field->numbers);
    else
        pw_lua_push_row(L, field->numbers, row);
    return 1;
}

// A row for each of the mesh's elements, from that or from a row for each of its file's. Takes `numbers` over.
static PwNumbers *rows_for_mesh(lua_State *L, PwNumbers *numbers, const PwMeshData *data, const char *name) {
    PwDomain domain = domain_of(L);
    size_t given = numbers->count, width = numbers->width;
    uint32_t own = pw_mesh_data_count(data, domain), in_file = pw_mesh_data_file_count(data, domain);
    const uint32_t *places = pw_mesh_data_numbers(data, domain);
    if (given == own && width) return numbers;
    PwNumbers *rows = NULL;
    if (given == in_file && width)
        rows = places ? pw_numbers_gather(numbers, places, own)
                      : pw_numbers_from(numbers->type, own, width, numbers->values);
    pw_release(numbers);
    if (rows) return rows;
    if (!width) pw_lua_raise(L, "the rows of %s '%s' are empty", kinds[domain], name);
    if (given == in_file) pw_lua_raise(L, "not enough memory for %s '%s'", kinds[domain], name);
    if (in_file == own)
        pw_lua_raise(L, "%s '%s' has %zu rows, but the mesh has %u %s", kinds[domain], name, given, own,
                     plurals[domain]);
    pw_lua_raise(L, "%s '%s' has %zu rows, but the mesh has %u %s, and its file has %u", kinds[domain], name, given,
                 own, plurals[domain], in_file);
}

// False unless the field could take an Array's values in the memory that it has.
static bool overwrite(lua_State *L, PwMesh *mesh, const char *name, const PwNumbers *values) {
    const PwField *field = pw_mesh_field(mesh, domain_of(L), name);
    if (!field || field->numbers->count != values->count || !values->width) return false;
    pw_document_note_field(pw_lua_document(L), mesh, domain_of(L), name); // An undo step may now hold it.
    pw_mesh_note_data(mesh, domain_of(L), NULL);
    return pw_fields_overwrite(mesh->fields, domain_of(L), name, values);
}

static void set_all(lua_State *L, PwMesh *mesh, const char *name) {
    PwNumbers *numbers = NULL;
    if (lua_toboolean(L, ELEMENTS)) {
        PwNumbers view;
        bool is_array = pw_lua_view_array(L, ELEMENTS, &view);
        pw_lua_need_room(L, is_array ? pw_numbers_size(&view) : 0, "the mesh's data");
        if (is_array && overwrite(L, mesh, name, &view)) return;
        numbers = rows_for_mesh(L, pw_lua_check_numbers(L, ELEMENTS, "the values"), &mesh->geometry->data, name);
    } else if (!lua_isboolean(L, ELEMENTS)) {
        pw_lua_raise_type(L, ELEMENTS, "the values", "an Array or a list, or false to remove the data");
    }
    pw_document_set_field(pw_lua_document(L), mesh, domain_of(L), name, numbers);
}

// A new reference to the numbers of one value, as f64. With nil, they are as many zeros as the field needs.
static PwNumbers *check_value(lua_State *L, const PwField *field) {
    PwNumbers *value;
    if (lua_isnil(L, VALUE) || lua_type(L, VALUE) == LUA_TNUMBER) {
        value = pw_numbers_new(PW_F64, lua_isnil(L, VALUE) && field ? field->numbers->width : 1, 1);
        if (value) pw_numbers_set(value, 0, 0, lua_tonumber(L, VALUE) + 0.0); // -0 is 0.
    } else if (lua_istable(L, VALUE) || pw_lua_is_array(L, VALUE)) {
        PwNumbers *given = pw_lua_check_numbers(L, VALUE, "the value");
        value = pw_numbers_convert(given, PW_F64);
        pw_release(given);
    } else if (lua_isuserdata(L, VALUE)) {
        PwVec3 vector = pw_lua_check_vec3(L, VALUE, "the value");
        value = pw_numbers_from(PW_F64, 3, 1, vector.v);
    } else {
        pw_lua_raise_type(L, VALUE, "the value", "a number or a vector");
    }
    if (!value) pw_lua_raise(L, "not enough memory for the mesh's data");
    return value;
}

static void set_some(lua_State *L, PwMesh *mesh, const char *name) {
    void **owner = pw_lua_new_owner(L);
    PwDomain domain = domain_of(L);
    const PwField *field = pw_mesh_field(mesh, domain, name);
    const PwNumbers *value = *owner = check_value(L, field);
    size_t width = value->count * value->width;
    if (!width) pw_lua_raise_type(L, VALUE, "the value", "a number or a vector");
    if (field && field->numbers->width != width)
        pw_lua_raise(L, "each value of %s '%s' has %zu number%s, not %zu", kinds[domain], name, field->numbers->width,
                     field->numbers->width == 1 ? "" : "s", width);
    const PwIndices *rows = pw_lua_check_elements(L, ELEMENTS, &mesh->geometry->data, domain);
    pw_lua_need_room(L, pw_write_field_rows_needs(mesh, domain, name, rows->count, value->values, width),
                     "the mesh's edit");
    pw_document_set_rows(pw_lua_document(L), mesh, domain, name, rows, value->values, width);
}

// mesh:set_vertex_data(name, values or false), or (name, i or list, value)
static int l_set(lua_State *L) {
    PwMesh *mesh = pw_lua_check_mesh(L, MESH);
    const char *name = pw_lua_check_data_name(L, NAME, domain_of(L));
    if (lua_isnone(L, VALUE) && lua_type(L, ELEMENTS) == LUA_TNUMBER)
        pw_lua_raise_type(L, VALUE, "the value", "a number or a vector");
    (lua_isnone(L, VALUE) ? set_all : set_some)(L, mesh, name);
    return 0;
}

static int l_names(lua_State *L) {
    const PwMesh *mesh = pw_lua_check_mesh(L, MESH);
    void **owner = pw_lua_new_owner(L);
    const PwFields *fields = *owner = pw_retain(mesh->fields);
    lua_newtable(L);
    for (uint32_t i = 0, count = 0; i < pw_fields_count(fields); i++) {
        if (fields->items[i]->domain != domain_of(L)) continue;
        lua_pushstring(L, fields->items[i]->name->chars);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

void pw_open_mesh_data(lua_State *L) {
    static const luaL_Reg methods[PW_DOMAINS][4] = {
        [PW_VERTEX] = {{"vertex_data", l_get}, {"set_vertex_data", l_set}, {"vertex_data_names", l_names}},
        [PW_FACE] = {{"face_data", l_get}, {"set_face_data", l_set}, {"face_data_names", l_names}}};
    for (int domain = 0; domain < PW_DOMAINS; domain++) {
        lua_pushinteger(L, domain);
        luaL_setfuncs(L, methods[domain], 1);
    }
}
