// The property tables as Lua data, for property editors, saving, editor stubs and the reference.
#include "lua/fields.h"
#include "lua/objects/convert.h"

static const char *const type_names[] = {
    [PW_TYPE_BOOLEAN] = "boolean",   [PW_TYPE_CHOICE] = "choice",      [PW_TYPE_FLOAT] = "number",
    [PW_TYPE_DOUBLE] = "number",     [PW_TYPE_VECTOR] = "vector",      [PW_TYPE_SCALE] = "scale",
    [PW_TYPE_ROTATION] = "rotation", [PW_TYPE_COLOR] = "color",        [PW_TYPE_OPTIONAL_COLOR] = "color",
    [PW_TYPE_EFFECT] = "effect",     [PW_TYPE_OBJECT] = "object",      [PW_TYPE_VIEW] = "view",
    [PW_TYPE_AREA] = "area",         [PW_TYPE_SIZE] = "size",          [PW_TYPE_STRING] = "string",
    [PW_TYPE_TAGS] = "tags",         [PW_TYPE_MESH] = "mesh",          [PW_TYPE_TEXTURE] = "texture",
    [PW_TYPE_SHADER] = "shader",     [PW_TYPE_UNIFORMS] = "uniforms",  [PW_TYPE_CLIP] = "clip",
    [PW_TYPE_TOOLTIP] = "tooltip",   [PW_TYPE_DATA] = "any",           [PW_TYPE_COLOR_BY] = "color_by",
    [PW_TYPE_WARP] = "warp",         [PW_TYPE_INSTANCES] = "instances"};

static void push_description(lua_State *L, const PwProperty *property, const void *defaults) {
    lua_newtable(L);
    pw_lua_set_string(L, "name", property->name);
    pw_lua_set_string(L, "type", type_names[property->type]);
    pw_lua_set_string(L, "doc", property->doc);
    pw_lua_set_boolean(L, "inherited", property->inherited);
    pw_lua_set_boolean(L, "read_only", property->read_only);
    pw_lua_set_boolean(L, "saved", !property->untracked && !property->part_of_position);
    pw_lua_set_boolean(L, "for_parts", property->for_parts);
    pw_lua_set_boolean(L, "from_files", !property->not_from_files);
    PwValue value = pw_property_get(property, defaults);
    pw_lua_push_value(L, property, &value);
    lua_setfield(L, -2, "default");
    if (property->low < property->high) {
        pw_lua_set_number(L, "min", property->low);
        pw_lua_set_number(L, "max", property->high);
    }
    if (!property->choices) return;
    lua_newtable(L);
    for (value.byte = 0; property->choices[value.byte]; value.byte++) {
        pw_lua_push_value(L, property, &value);
        lua_rawseti(L, -2, value.byte + 1);
    }
    lua_setfield(L, -2, "choices");
}

// pw.properties(["object" | "camera" | "window" | "view"]) -> a list of descriptions
static int l_properties(lua_State *L) {
    static const char *const owners[] = {"object", "camera", "window", "view", NULL};
    const PwSettingsType objects = {.properties = pw_properties, .defaults = pw_props_defaults()};
    const PwSettingsType *types[] = {&objects, &pw_camera_settings, &pw_window_settings, &pw_view_settings};
    int owner = lua_isnoneornil(L, 1) ? 0 : pw_lua_check_choice(L, 1, "kind", owners);
    lua_newtable(L);
    for (int i = 0; types[owner]->properties[i].name; i++) {
        push_description(L, &types[owner]->properties[i], types[owner]->defaults);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void pw_open_descriptions(lua_State *L) {
    lua_pushcfunction(L, l_properties);
    lua_setfield(L, -2, "properties");
}
