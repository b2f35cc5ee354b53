// The `color_by` property, the scale that it comes to, and colour maps by themselves.
#include "lua/arrays.h"
#include "lua/fields.h"
#include "lua/objects.h"
#include "lua/objects/convert.h"
#include "lua/objects/fields.h"
#include "lua/values.h"

#include <float.h>

static const char *const domain_names[] = {"vertex", "face", NULL};

static PwRgba check_opaque(lua_State *L, PwColor color, const char *what) {
    if (color.a < 1)
        pw_lua_raise(L, "%s must be opaque; the alpha of the object's own color makes it translucent", what);
    return pw_color_pack(color);
}

static void read_map(lua_State *L, int index, PwColorMap *map) {
    if (lua_type(L, index) == LUA_TSTRING) {
        if (!pw_color_map_named(pw_lua_check_string(L, index, "the map", NULL), map))
            pw_lua_raise_unknown(L, index, "colour map", pw_color_map_names);
        return;
    }
    size_t count;
    pw_lua_unwrap(L, index);
    if (!pw_lua_is_list(L, index, &count)) pw_lua_raise_type(L, index, "the map", "a map's name or a list of colours");
    if (count < 2 || count > PW_MAX_MAP_COLORS)
        pw_lua_raise(L, "a map has from 2 to %d colours, not %zu", PW_MAX_MAP_COLORS, count);
    const char *what = "each colour of a map";
    for (map->count = 0; map->count < count; map->count++)
        map->colors[map->count] = check_opaque(L, pw_lua_check_color_at(L, index, map->count, what), what);
}

// Data may be of any size, so these are not held to the range of coordinates.
static void read_values(lua_State *L, int index, const char *what, size_t count, double *values) {
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        pw_lua_push_entry(L, index, i);
        values[i] = lua_tonumber(L, -1);
        if (lua_type(L, -1) != LUA_TNUMBER || !(fabs(values[i]) <= DBL_MAX / 2))
            pw_lua_raise_type(L, -1, what, "a finite number");
    }
}

static void read_range(lua_State *L, int index, PwColorBy *by) {
    size_t length;
    pw_lua_unwrap(L, index);
    if (!pw_lua_is_list(L, index, &length) || length != 2)
        pw_lua_raise_type(L, index, "color_by's range", "{low, high}");
    read_values(L, index, "each end of color_by's range", 2, by->range);
    by->has_range = true;
}

static uint32_t read_component(lua_State *L, int index) {
    static const char *const names[] = {"magnitude", "x", "y", "z", "w", NULL};
    const char *what = "color_by's component";
    return (uint32_t)(lua_type(L, index) == LUA_TSTRING ? pw_lua_check_choice(L, index, what, names)
                                                        : pw_lua_check_integer(L, index, what, 1, INT32_MAX));
}

static void read_contours(lua_State *L, int index, PwColorBy *by) {
    size_t length;
    pw_lua_unwrap(L, index);
    if (!pw_lua_is_list(L, index, &length)) {
        by->contour_steps = (uint32_t)pw_lua_check_integer(L, index, "color_by's contours", 0, PW_MAX_BANDS);
        return;
    }
    if (length > PW_MAX_CONTOUR_LEVELS)
        pw_lua_raise(L, "color_by's contours lists at most %d values, not %zu", PW_MAX_CONTOUR_LEVELS, length);
    read_values(L, index, "each of color_by's contours", length, by->levels);
    by->level_count = (uint32_t)length;
}

static size_t count_classes(lua_State *L, int index) {
    size_t count = 0;
    if (lua_isnil(L, index)) return count;
    pw_lua_unwrap(L, index);
    if (!lua_istable(L, index)) pw_lua_raise_type(L, index, "color_by's colors", "a table such as {[2] = \"brown\"}");
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    if (count > PW_MAX_MAP_COLORS)
        pw_lua_raise(L, "color_by's colors has at most %d classes, not %zu", PW_MAX_MAP_COLORS, count);
    return count;
}

static void read_classes(lua_State *L, int index, PwColorBy *by) {
    by->has_classes = true;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (!lua_isinteger(L, -2)) pw_lua_raise_type(L, -2, "each key of color_by's colors", "a whole number");
        PwRgba color = check_opaque(L, pw_lua_check_color(L, -1, "a class's colour"), "a class's colour");
        by->classes[by->class_count++] = (PwColorClass){lua_tonumber(L, -2), color};
    }
}

static PwString *read_name(lua_State *L, int index, const char *what) {
    const char *name = pw_lua_check_string(L, index, what, NULL);
    return pw_string_new(name, strlen(name));
}

static bool is_given(lua_State *L, int index) { return lua_toboolean(L, index); }

static PwColorBy *read_options(lua_State *L, int index) {
    enum { DATA, ON, MAP, RANGE, COMPONENT, LOG, BANDS, CONTOURS, COLORS };
    static const char *const keys[] = {"data", "on",    "map",      "range",  "component",
                                       "log",  "bands", "contours", "colors", NULL};
    int at = pw_lua_unpack_options(L, index, "color_by", keys);
    PwColorBy *by = pw_lua_keep(L, pw_color_by_new(count_classes(L, at + COLORS)));
    by->data = read_name(L, at + DATA, "color_by's data");
    by->has_domain = is_given(L, at + ON);
    if (by->has_domain) by->domain = (PwDomain)pw_lua_check_choice(L, at + ON, "color_by's on", domain_names);
    if (is_given(L, at + MAP)) read_map(L, at + MAP, &by->map);
    if (lua_type(L, at + MAP) == LUA_TSTRING) by->map_name = read_name(L, at + MAP, "the map");
    by->map_is_list = is_given(L, at + MAP) && !by->map_name;
    if (is_given(L, at + RANGE)) read_range(L, at + RANGE, by);
    if (is_given(L, at + COMPONENT)) by->component = read_component(L, at + COMPONENT);
    by->log = is_given(L, at + LOG) && pw_lua_check_boolean(L, at + LOG, "color_by's log");
    if (is_given(L, at + BANDS))
        by->bands = (uint32_t)pw_lua_check_integer(L, at + BANDS, "color_by's bands", 0, PW_MAX_BANDS);
    if (is_given(L, at + CONTOURS)) read_contours(L, at + CONTOURS, by);
    if (is_given(L, at + COLORS)) read_classes(L, at + COLORS, by);
    lua_settop(L, at - 1);
    return by;
}

PwColorBy *pw_lua_read_color_by(lua_State *L, int index) {
    PwColorBy *by;
    pw_lua_unwrap(L, index);
    if (lua_istable(L, index)) {
        by = read_options(L, index);
    } else if (lua_type(L, index) == LUA_TSTRING) {
        by = pw_lua_keep(L, pw_color_by_new(0));
        by->data = read_name(L, index, "color_by");
        by->is_bare_name = true;
    } else {
        pw_lua_raise_type(L, index, "color_by", "the name of the mesh's data, or a table such as {data = \"T\"}");
    }
    PwError err;
    if (!pw_color_by_seal(by, &err)) pw_lua_raise(L, "%s", err.message);
    return by;
}

_Noreturn void pw_lua_raise_no_data(lua_State *L, const PwMesh *mesh, const char *name, PwDomain first, int domains) {
    lua_pushstring(L, name);
    lua_newtable(L);
    for (uint32_t i = 0; i < pw_fields_count(mesh->fields); i++) {
        const PwField *field = mesh->fields->items[i];
        if (field->domain >= first && field->domain < first + domains) pw_lua_set_boolean(L, field->name->chars, true);
    }
    const char *kind = domains > 1 ? "mesh data" : first == PW_FACE ? "face data" : "vertex data";
    pw_lua_raise_unknown_key(L, lua_gettop(L) - 1, kind, 1);
}

void pw_lua_check_color_by(lua_State *L, const PwColorBy *by, const PwMesh *mesh) {
    if (!by || !mesh) return;
    const PwField *field = pw_color_by_find(by, mesh);
    if (!field) pw_lua_raise_no_data(L, mesh, by->data->chars, by->domain, by->has_domain ? 1 : PW_DOMAINS);
    if (by->component > field->numbers->width)
        pw_lua_raise(L, "color_by asks for component %u of '%s', which has %zu", by->component, by->data->chars,
                     field->numbers->width);
}

static void push_values(lua_State *L, const double *values, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, values[i]);
        pw_lua_make_integer_if_whole(L);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_colors(lua_State *L, const PwRgba *colors, uint32_t count) {
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        pw_lua_push_color(L, pw_color_unpack(colors[i]));
        lua_rawseti(L, -2, i + 1);
    }
}

// Pushes a table of the options that read the same as they were given and as they are drawn.
static void push_common_options(lua_State *L, const PwColorBy *by) {
    lua_newtable(L);
    pw_lua_set_string(L, "data", by->data->chars);
    if (by->component) pw_lua_set_integer(L, "component", by->component);
    if (by->bands) pw_lua_set_integer(L, "bands", by->bands);
    if (by->map_is_list)
        push_colors(L, by->map.colors, by->map.count);
    else
        lua_pushstring(L, by->map_name ? by->map_name->chars : NULL);
    lua_setfield(L, -2, "map");
    if (by->level_count) {
        push_values(L, by->levels, by->level_count);
        lua_setfield(L, -2, "contours");
    }
    if (!by->has_classes) return;
    lua_newtable(L);
    for (uint32_t i = 0; i < by->class_count; i++) {
        lua_pushnumber(L, by->classes[i].value);
        pw_lua_push_color(L, pw_color_unpack(by->classes[i].color));
        lua_rawset(L, -3);
    }
    lua_setfield(L, -2, "colors");
}

void pw_lua_push_color_by(lua_State *L, const PwColorBy *by) {
    if (by->is_bare_name) {
        lua_pushstring(L, by->data->chars);
        return;
    }
    push_common_options(L, by);
    if (by->has_domain) pw_lua_set_string(L, "on", domain_names[by->domain]);
    if (by->log) pw_lua_set_boolean(L, "log", true);
    if (by->contour_steps) pw_lua_set_integer(L, "contours", by->contour_steps);
    if (!by->has_range) return;
    push_values(L, by->range, 2);
    lua_setfield(L, -2, "range");
}

// obj:color_scale() -> its color_by with nothing left open, or nil
static int l_color_scale(lua_State *L) {
    if (!pw_lua_is_object(L, 1)) pw_lua_raise_self(L, 1, "pw.Object");
    const PwProps *props = pw_props(pw_lua_document(L), pw_lua_check_object(L, 1));
    PwColorScale scale;
    lua_pushnil(L);
    if (!pw_color_scale(pw_rare(props)->color_by, props->mesh, &scale)) return 1;
    PwDomain domain = scale.field->domain;
    const PwColorBy *by = pw_retain(scale.color_by); // A finaliser could replace it while it is being read.
    push_common_options(L, by);
    pw_lua_set_string(L, "on", domain_names[domain]);
    pw_lua_set_boolean(L, "log", by->log);
    if (!by->map_is_list && !by->map_name) pw_lua_set_string(L, "map", pw_color_map_names[0]);
    push_values(L, scale.range, 2);
    lua_setfield(L, -2, "range");
    if (by->contour_steps) {
        double levels[PW_MAX_BANDS];
        uint32_t steps = pw_contour_steps(by);
        for (uint32_t i = 1; i < steps; i++) levels[i - 1] = pw_color_scale_value(&scale, (double)i / steps);
        push_values(L, levels, steps - 1);
        lua_setfield(L, -2, "contours");
    }
    pw_release(scale.color_by);
    return 1;
}

// pw.color_map(map, count) -> a list of colours
static int l_color_map(lua_State *L) {
    PwColorMap map;
    PwRgba colors[PW_MAX_MAP_COLORS];
    lua_settop(L, 2);
    read_map(L, 1, &map);
    uint32_t count = (uint32_t)pw_lua_check_integer(L, 2, "the number of colours", 1, PW_MAX_MAP_COLORS);
    pw_color_map_resample(&map, count, colors);
    push_colors(L, colors, count);
    return 1;
}

// pw.color_maps() -> a list of names
static int l_color_maps(lua_State *L) {
    lua_newtable(L);
    for (int i = 0; pw_color_map_names[i]; i++) {
        lua_pushstring(L, pw_color_map_names[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void pw_open_color_by(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"color_map", l_color_map}, {"color_maps", l_color_maps}, {NULL, NULL}}, 0);
    lua_getfield(L, -1, "object_methods");
    luaL_setfuncs(L, (luaL_Reg[]){{"color_scale", l_color_scale}, {NULL, NULL}}, 0);
    lua_pop(L, 1);
}
