#include "lua/meshes/array_input.h"

#include "lua/check.h"

static void check_width(lua_State *L, const PwNumbers *array, const char *what, size_t least, size_t most) {
    if (array->count && (array->width < least || array->width > most))
        pw_lua_raise(L, "%s needs %s%zu%s numbers in each row, but the Array has %zu", what,
                     most == SIZE_MAX ? "at least " : "", least,
                     most == SIZE_MAX ? ""
                     : most == 3      ? " or 3"
                                      : " or 4",
                     array->width);
}

// Raises, in the words for any other number that is out of range.
static void refuse(lua_State *L, const char *what, size_t row, char field, double value, double low, double high) {
    const char *name = lua_pushfstring(L, "the %c of %s[%I]", field, what, (lua_Integer)row + 1);
    lua_pushnumber(L, value);
    pw_lua_check_range(L, -1, name, low, high);
}

void pw_lua_convert_vectors(lua_State *L, const PwNumbers *array, const char *what, PwVec3 *out) {
    check_width(L, array, what, 2, 3);
    for (size_t row = 0; row < array->count; row++) {
        out[row].z = 0;
        for (size_t axis = 0; axis < array->width; axis++) {
            double value = out[row].v[axis] = pw_numbers_get(array, row, axis);
            if (!pw_is_reasonable(value)) refuse(L, what, row, "xyz"[axis], value, -PW_MAX_MAGNITUDE, PW_MAX_MAGNITUDE);
        }
    }
}

void pw_lua_convert_colors(lua_State *L, const PwNumbers *array, const char *what, PwRgba *out) {
    check_width(L, array, what, 3, 4);
    for (size_t row = 0; row < array->count; row++) {
        if (array->type == PW_U8) {
            out[row] = PW_RGBA_OPAQUE;
            memcpy(&out[row], pw_numbers_at(array, row, 0), array->width);
            continue;
        }
        float channels[4] = {0, 0, 0, 1};
        for (size_t i = 0; i < array->width; i++) {
            double value = pw_numbers_get(array, row, i);
            if (!pw_is_color_channel(value)) refuse(L, what, row, "rgba"[i], value, 0, 1);
            channels[i] = (float)PW_CLAMP(value, 0, 1);
        }
        out[row] = pw_color_pack((PwColor){channels[0], channels[1], channels[2], channels[3]});
    }
}

void pw_lua_convert_lists(lua_State *L, const PwNumbers *array, const char *what, uint32_t least,
                          const PwMeshData *data, PwIndexLists *lists) {
    check_width(L, array, what, least, SIZE_MAX);
    size_t total = array->count * array->width;
    if (total > (size_t)3 * PW_MAX_ELEMENTS) pw_lua_raise(L, "%s has too many corners in all", what);
    bool are_triangles = least == 3 && array->width == 3;
    lists->indices = pw_try_alloc(total, sizeof *lists->indices);
    lists->starts = are_triangles ? NULL : pw_try_alloc(array->count + 1, sizeof *lists->starts);
    if (!lists->indices || (!are_triangles && !lists->starts)) pw_lua_raise(L, "not enough memory for the mesh");
    for (size_t i = 0; lists->starts && i <= array->count; i++) lists->starts[i] = (uint32_t)(i * array->width);
    for (size_t i = 0; i < total; i++) {
        double number = pw_numbers_get(array, 0, i);
        bool is_whole = number >= 1 && number <= UINT32_MAX && number == (uint32_t)number;
        lists->indices[i] =
            is_whole ? pw_index_of(data->vertex_numbers, data->vertex_count, (uint32_t)number - 1) : PW_NONE;
        if (lists->indices[i] == PW_NONE)
            pw_lua_raise(L, "%s[%zu] names vertex %.14g, but the mesh has %u vertices, numbered from 1%s", what,
                         i / array->width + 1, number, data->vertex_count,
                         number == 0 ? " (add 1 to an Array that counts from 0)" : "");
    }
    lists->count = (uint32_t)array->count;
}
