// pw.mesh.new and the built-ins with options.
#include "lua/meshes/mesh_input.h"

#include "lua/arrays.h"
#include "lua/meshes.h"
#include "lua/meshes/array_input.h"
#include "lua/meshes/elements.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/values.h"
#include "scene/document/meshes.h"

#include <stdio.h>
#include <string.h>

enum { VERTICES, FACES, LINES, NORMALS, UVS, COLORS };
static const char *const keys[] = {"vertices", "faces", "lines", "normals", "uvs", "colors", NULL};

// Owns everything that has been read so far.
typedef struct Reading {
    PwShared shared;
    PwMeshData data;
    PwVec3 *vectors;
    PwGeometry *geometry;
} Reading;

static void destroy_reading(void *value) {
    Reading *reading = value;
    pw_mesh_data_free(&reading->data);
    free(reading->vectors);
    pw_release(reading->geometry);
}

static Reading *begin_reading(lua_State *L) {
    void **owner = pw_lua_new_owner(L);
    return *owner = pw_shared_new(sizeof(Reading), destroy_reading);
}

static void *allocate(lua_State *L, size_t count, size_t size) {
    void *memory = pw_try_alloc(count, size);
    if (!memory) pw_lua_raise(L, "not enough memory for the mesh");
    return memory;
}

static uint32_t list_length(lua_State *L, int index, const char *what) {
    size_t length;
    if (!pw_lua_is_list(L, index, &length)) pw_lua_raise_type(L, index, what, "a list");
    if (length > PW_MAX_ELEMENTS) pw_lua_raise(L, "%s may have at most %u entries", what, PW_MAX_ELEMENTS);
    return (uint32_t)length;
}

// An entry's name for errors, such as "vertices[12]", counted up without formatting each time.
typedef struct Label {
    char text[32];
    char *first, *last; // Digits.
} Label;

static void start_label(Label *label, const char *list) {
    int length = snprintf(label->text, sizeof label->text, "%s[0]", list);
    label->first = label->last = label->text + length - 2;
}

static const char *next_label(Label *label) {
    char *digit = label->last;
    while (digit >= label->first && *digit == '9') *digit-- = '0';
    if (digit >= label->first) {
        ++*digit;
    } else {
        *label->first = '1';
        memcpy(++label->last, "0]", 3);
    }
    return label->text;
}

// Fills reading->vectors.
static uint32_t read_vectors(lua_State *L, int index, const char *what, Reading *reading) {
    uint32_t count = list_length(L, index, what);
    free(reading->vectors);
    reading->vectors = NULL;
    reading->vectors = allocate(L, count, sizeof *reading->vectors);
    PwNumbers array;
    if (pw_lua_view_array(L, index, &array)) {
        pw_lua_convert_vectors(L, &array, what, reading->vectors);
        return count;
    }
    Label label;
    start_label(&label, what);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        reading->vectors[i] = pw_lua_check_vec3(L, -1, next_label(&label));
    }
    return count;
}

static uint32_t read_vertex_number(lua_State *L, const PwMeshData *data, const char *what) {
    lua_Integer number = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    uint32_t vertex = number >= 1 && number <= UINT32_MAX
                          ? pw_index_of(data->vertex_numbers, data->vertex_count, (uint32_t)number - 1)
                          : PW_NONE;
    if (vertex != PW_NONE) return vertex;
    pw_lua_raise(L, "%s names vertex %s, but the mesh has %u vertices, numbered from 1", what,
                 lua_type(L, -1) == LUA_TNUMBER ? lua_tostring(L, -1) : luaL_typename(L, -1), data->vertex_count);
}

static void read_lists(lua_State *L, int index, int key, PwMeshData *data) {
    PwIndexLists *lists = key == FACES ? &data->faces : &data->lines;
    uint32_t count = list_length(L, index, keys[key]), least = key == FACES ? 3 : 2;
    free(lists->starts);
    free(lists->indices);
    *lists = (PwIndexLists){0};
    PwNumbers array;
    if (pw_lua_view_array(L, index, &array)) {
        pw_lua_convert_lists(L, &array, keys[key], least, data, lists);
        return;
    }
    uint32_t *starts = lists->starts = allocate(L, (size_t)count + 1, sizeof *starts);
    Label label;
    start_label(&label, keys[key]);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        uint32_t size = list_length(L, -1, next_label(&label));
        if (size < least) pw_lua_raise(L, "%s must list at least %u vertices, not %u", label.text, least, size);
        if (size > 3 * PW_MAX_ELEMENTS - starts[i]) pw_lua_raise(L, "%s has too many corners in all", keys[key]);
        starts[i + 1] = starts[i] + size;
    }
    lists->indices = allocate(L, starts[count], sizeof *lists->indices);
    lists->count = count;
    start_label(&label, keys[key]);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        next_label(&label);
        for (uint32_t corner = starts[i]; corner < starts[i + 1]; corner++, lua_pop(L, 1)) {
            pw_lua_push_entry(L, -1, corner - starts[i]);
            lists->indices[corner] = read_vertex_number(L, data, label.text);
        }
    }
    if (key != FACES || starts[count] != 3 * count) return;
    free(lists->starts);
    lists->starts = NULL;
}

// Whether so many values are one for each face corner rather than for each vertex.
static bool is_by_corner(lua_State *L, const PwMeshData *data, int key, uint32_t count) {
    uint32_t corners = pw_lists_total(&data->faces);
    if (count != data->vertex_count && (count != corners || !corners))
        pw_lua_raise(L, "%s has %u entries, but the mesh has %u vertices and %u face corners", keys[key], count,
                     data->vertex_count, corners);
    return count != data->vertex_count;
}

static void read_colors(lua_State *L, int index, uint32_t count, PwRgba *out) {
    PwNumbers array;
    if (pw_lua_view_array(L, index, &array)) {
        pw_lua_convert_colors(L, &array, keys[COLORS], out);
        return;
    }
    Label label;
    start_label(&label, keys[COLORS]);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        out[i] = pw_color_pack(pw_lua_check_color(L, -1, next_label(&label)));
    }
}

static void read_attribute(lua_State *L, int index, int key, Reading *reading) {
    PwMeshData *data = &reading->data;
    uint32_t count = list_length(L, index, keys[key]);
    bool by_corner = is_by_corner(L, data, key, count);
    if (key == COLORS) {
        data->colors = allocate(L, count, sizeof *data->colors);
        data->colors_by_corner = by_corner;
        read_colors(L, index, count, data->colors);
        return;
    }
    read_vectors(L, index, keys[key], reading);
    size_t width = key == UVS ? 2 : 3;
    float *numbers = allocate(L, count, width * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        PwVec3 vector = key == UVS ? reading->vectors[i] : pw_normalize(reading->vectors[i]);
        for (size_t axis = 0; axis < width; axis++) numbers[i * width + axis] = (float)vector.v[axis];
    }
    if (key == UVS)
        data->uvs = (float(*)[2])numbers, data->uvs_by_corner = by_corner;
    else
        data->normals = (float(*)[3])numbers, data->normals_by_corner = by_corner;
}

#define DROP(field) (free(field), (field) = NULL)

static void read_vertices(lua_State *L, int index, Reading *reading) {
    PwMeshData *data = &reading->data;
    uint32_t count = list_length(L, index, "vertices");
    DROP(data->positions);
    DROP(data->exact);
    DROP(data->normals); // They were those of another shape.
    if (count != data->vertex_count) {
        DROP(data->vertex_numbers);
        data->file_counts[PW_VERTEX] = 0;
        if (!data->uvs_by_corner) DROP(data->uvs);
        if (!data->colors_by_corner) DROP(data->colors);
    }
    PwError err;
    PwNumbers array;
    if (pw_lua_view_array(L, index, &array) && array.type == PW_F32 && array.width == 3) {
        // A large cloud of floats is spared the detour through doubles.
        PwVertices *floats = pw_vertices_new(PW_F32, count, 3, array.values, &err);
        if (!floats) pw_lua_raise(L, "%s", err.message);
        pw_mesh_data_swap_vertices(data, &floats->data);
        data->vertex_count = count;
        pw_release(floats);
        return;
    }
    read_vectors(L, index, "vertices", reading);
    PwVec3 *vertices = reading->vectors;
    reading->vectors = NULL;
    if (!pw_mesh_data_take_vertices(data, vertices, count, &err)) pw_lua_raise(L, "%s", err.message);
}

static void read_faces(lua_State *L, int index, PwMeshData *data) {
    uint32_t old_count = data->faces.count;
    read_lists(L, index, FACES, data);
    if (data->normals_by_corner) DROP(data->normals);
    if (data->uvs_by_corner) DROP(data->uvs);
    if (data->colors_by_corner) DROP(data->colors);
    if (data->faces.count == old_count) return;
    DROP(data->face_colors);
    DROP(data->face_numbers);
    data->file_counts[PW_FACE] = 0;
}

PwGeometry *pw_lua_read_geometry(lua_State *L, int index, const PwMesh *base) {
    if (!lua_istable(L, index)) pw_lua_raise_type(L, index, "the mesh's description", "a table");
    Reading *reading = begin_reading(L);
    PwMeshData *data = &reading->data;
    int first = pw_lua_unpack_options(L, index, "the mesh's description", keys);
    if (base) pw_lua_need_room(L, pw_mesh_data_size(&base->geometry->data) * PW_DERIVED_BYTES, "the mesh");
    if (base) *data = pw_mesh_data_copy(&base->geometry->data);
    pw_fields_assign(&data->fields, NULL); // They stay with the mesh.
    if (!base || !lua_isnil(L, first + VERTICES)) read_vertices(L, first + VERTICES, reading);
    if (!lua_isnil(L, first + FACES)) read_faces(L, first + FACES, data);
    if (!lua_isnil(L, first + LINES)) read_lists(L, first + LINES, LINES, data);
    if (!lua_isnil(L, first + NORMALS)) DROP(data->normals);
    if (!lua_isnil(L, first + UVS)) DROP(data->uvs);
    if (!lua_isnil(L, first + COLORS)) DROP(data->colors);
    for (int key = NORMALS; key <= COLORS; key++)
        if (lua_toboolean(L, first + key)) read_attribute(L, first + key, key, reading);
    PwError err;
    if (!pw_mesh_data_check(data, &err)) pw_lua_raise(L, "%s", err.message);
    return reading->geometry = pw_geometry_new(data);
}

PwVertices *pw_lua_read_moved_vertices(lua_State *L, int index, const PwMesh *mesh) {
    if (!lua_istable(L, index)) return NULL;
    void **owner = pw_lua_new_owner(L);
    Reading *reading = begin_reading(L);
    int first = pw_lua_unpack_options(L, index, "the mesh's description", keys);
    for (int key = FACES; key <= COLORS; key++)
        if (!lua_isnil(L, first + key)) return NULL;
    uint32_t count = mesh->geometry->data.vertex_count;
    size_t length;
    if (!pw_lua_is_list(L, first + VERTICES, &length) || length != count) return NULL;
    pw_lua_need_edit_room(L, mesh, 0, count * (2 * sizeof(PwVec3) + sizeof(float[3])));
    PwNumbers given = {.type = PW_F64, .width = 3};
    if (!pw_lua_view_array(L, first + VERTICES, &given)) {
        read_vectors(L, first + VERTICES, "vertices", reading);
        given.values = reading->vectors;
    }
    if (given.width != 2 && given.width != 3) return NULL;
    PwError err;
    if (!(*owner = pw_vertices_new(given.type, count, given.width, given.values, &err)))
        pw_lua_raise(L, "%s", err.message);
    return *owner;
}

// Lets Lua's collector know of the memory behind a mesh.
static void account_for(lua_State *L, const PwGeometry *geometry) {
    enum { ELEMENTS_IN_A_KILOBYTE = 32 };
    uint32_t elements = geometry->data.vertex_count + geometry->triangle_count + geometry->segment_count;
    if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, (int)(1 + elements / ELEMENTS_IN_A_KILOBYTE));
}

void pw_lua_push_script_mesh(lua_State *L, PwGeometry *geometry) {
    PwDocument *document = pw_lua_document(L);
    account_for(L, geometry);
    uint64_t source = pw_document_is_declaring(document) ? pw_mesh_data_fingerprint(&geometry->data) : 0;
    pw_lua_give_box(L, &pw_mesh_type, pw_document_new_mesh(document, geometry, PW_MESH_SCRIPT, source));
}

static int give_mesh(lua_State *L, PwGeometry *geometry) {
    pw_lua_push_script_mesh(L, geometry);
    return 1;
}

// pw.mesh.new(description) -> Mesh
static int l_new(lua_State *L) { return give_mesh(L, pw_lua_read_geometry(L, 1, NULL)); }

// pw.mesh.sphere([options]) -> Mesh, and the like
static int l_primitive(lua_State *L) {
    static const char *const options[] = {"segments", "rings", "thickness", NULL};
    int first = pw_lua_unpack_options(L, 1, "the shape's options", options);
    PwPrimitiveDesc desc = {0};
    if (!lua_isnil(L, first)) desc.segments = (uint32_t)pw_lua_check_integer(L, first, "segments", 1, INT32_MAX);
    if (!lua_isnil(L, first + 1)) desc.rings = (uint32_t)pw_lua_check_integer(L, first + 1, "rings", 1, INT32_MAX);
    if (!lua_isnil(L, first + 2)) desc.thickness = pw_lua_check_range(L, first + 2, "thickness", 1e-6, 0.5);
    Reading *reading = begin_reading(L);
    PwError err;
    if (!pw_primitive_build(&reading->data, (PwPrimitive)lua_tointeger(L, lua_upvalueindex(1)), &desc, &err) ||
        !pw_mesh_data_check(&reading->data, &err))
        pw_lua_raise(L, "%s", err.message);
    return give_mesh(L, reading->geometry = pw_geometry_new(&reading->data));
}

void pw_open_new_mesh(lua_State *L) {
    lua_newtable(L);
    lua_pushcfunction(L, l_new);
    lua_setfield(L, -2, "new");
    for (int shape = 0; shape < PW_PRIMITIVE_COUNT; shape++) {
        lua_pushinteger(L, shape);
        lua_pushcclosure(L, l_primitive, 1);
        lua_setfield(L, -2, pw_primitive_names[shape]);
    }
    lua_setfield(L, -2, "mesh");
}
