// The properties of pw.camera and pw.window.
#include "lua/objects/convert.h"
#include "lua/objects/script_lines.h"
#include "lua/viewport.h"

#include <string.h>

static const char camera_type = 0, window_type = 0;

enum { KEYS = 1 }; // The upvalue: a row of pw_viewport_properties, or a method, by name.

#define RANGE_ERROR "the camera's near must be less than its far, and they are %g and %g"

// core.check_camera(): raises at the line that put near and far in the wrong order, and takes that back
static int l_check_camera(lua_State *L) {
    const PwCamera *camera = &pw_lua_viewport(L)->now.camera;
    if (pw_is_sound_range(camera->near, camera->far)) return 0;
    PwError err;
    PwScriptLine line = pw_lua_objects(L)->range_line;
    pw_fail(&err, "%s:%u: " RANGE_ERROR, pw_lua_document(L)->symbols.items[line.file]->chars, line.line, camera->near,
            camera->far);
    pw_viewport_restore_range(pw_lua_viewport(L));
    lua_pushstring(L, err.message);
    return lua_error(L);
}

void pw_lua_settle_viewport(lua_State *L) { pw_viewport_settle(pw_lua_viewport(L)); }

void pw_lua_update_window(lua_State *L) {
    if (pw_lua_viewport(L)->running) return;
    pw_lua_push_hook(L, "window_changed");
    lua_call(L, 0, 0);
}

static bool is_of_window(const PwProperty *property) {
    return property->offset >= offsetof(PwViewportValues, canvas) &&
           property->offset != offsetof(PwViewportValues, controls);
}

// `key` and `index` are places on the stack. Given a `trial`, it sets only that one's numbers and choices.
static const PwProperty *assign(lua_State *L, int key, int index, PwViewportValues *trial) {
    lua_pushvalue(L, key);
    if (lua_rawget(L, lua_upvalueindex(KEYS)) != LUA_TLIGHTUSERDATA) {
        lua_pushvalue(L, lua_upvalueindex(KEYS));
        if (!lua_isnil(L, -2)) pw_lua_raise(L, "%s is a method, and cannot be assigned", lua_tostring(L, key));
        pw_lua_raise_unknown_key(L, key, "property", 1);
    }
    const PwProperty *property = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (property->read_only) pw_lua_raise(L, "%s can only be read", property->name);
    PwValue value = pw_lua_check_value(L, index, property);
    bool given = !lua_isnil(L, index);
    if (given && property->offset == offsetof(PwViewportValues, camera.up) && pw_length(value.vector) == 0)
        pw_lua_raise(L, "up must not be zero");
    bool is_size = property->type == PW_TYPE_DOUBLE && is_of_window(property);
    if (given && is_size && value.number * pw_lua_viewport(L)->now.canvas.scale > PW_MAX_CANVAS_SIDE)
        pw_lua_raise(L, "a window's %s is at most %d pixels", property->name, PW_MAX_CANVAS_SIDE);
    if (!trial && property->optional) pw_lua_objects(L)->range_line = pw_lua_script_line(L);
    if (!trial)
        pw_viewport_set(pw_lua_viewport(L), property, given ? &value : NULL);
    else if (property->type == PW_TYPE_DOUBLE || property->type == PW_TYPE_CHOICE)
        pw_property_set(property, trial, &value, PW_ALL_PARTS);
    return property;
}

// `index` holds what is assigned to near.
static void check_near(lua_State *L, int index, const PwCamera *camera) {
    if (lua_type(L, index) == LUA_TNUMBER && camera->projection == PW_PERSPECTIVE &&
        lua_tonumber(L, index) < PW_LEAST_NEAR)
        pw_lua_raise(L, "near must be positive in perspective (%g or more); make the projection orthographic first",
                     PW_LEAST_NEAR);
}

static int l_newindex(lua_State *L) {
    if (lua_type(L, 2) == LUA_TSTRING && strcmp(lua_tostring(L, 2), "near") == 0 &&
        pw_lua_test_type(L, 1, &camera_type))
        check_near(L, 3, &pw_lua_viewport(L)->now.camera);
    if (is_of_window(assign(L, 2, 3, NULL))) pw_lua_update_window(L);
    return 0;
}

// camera:set(props) and window:set(props): all or nothing
static int l_set(lua_State *L) {
    if (!lua_istable(L, 2)) pw_lua_raise_type(L, 2, "the properties", "a table");
    lua_settop(L, 2);
    PwViewportValues trial = pw_lua_viewport(L)->now;
    int ends = 0; // Of the range from near to far.
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) ends += assign(L, 3, 4, &trial)->optional;
    lua_pushliteral(L, "near");
    lua_rawget(L, 2);
    check_near(L, 3, &trial.camera);
    lua_pop(L, 1);
    if (ends == 2 && !pw_is_sound_range(trial.camera.near, trial.camera.far))
        pw_lua_raise(L, RANGE_ERROR, trial.camera.near, trial.camera.far);
    // The projection goes first, since changing it can move the camera.
    for (int pass = 0; pass < 2; pass++)
        for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1))
            if ((strcmp(lua_tostring(L, 3), "projection") != 0) == pass) assign(L, 3, 4, NULL);
    if (pw_lua_test_type(L, 1, &window_type)) pw_lua_update_window(L);
    return 0;
}

static int l_index(lua_State *L) {
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, lua_upvalueindex(KEYS));
    if (type == LUA_TFUNCTION) return 1;
    if (type == LUA_TNIL) {
        lua_pushvalue(L, lua_upvalueindex(KEYS));
        pw_lua_raise_unknown_key(L, 2, "property", 1);
    }
    const PwProperty *property = lua_touserdata(L, -1);
    pw_viewport_prepare_reading(pw_lua_viewport(L), property);
    PwValue value = pw_property_get(property, &pw_lua_viewport(L)->now);
    pw_lua_push_value(L, property, &value);
    return 1;
}

// core.set_canvas(width, height, scale): the window has this size now
static int l_set_canvas(lua_State *L) {
    double scale =
        lua_isnoneornil(L, 3) ? pw_lua_viewport(L)->now.canvas.scale : pw_lua_check_range(L, 3, "the scale", 0.1, 16);
    double width = pw_lua_check_range(L, 1, "the window's width", 0, PW_MAX_CANVAS_SIDE / scale);
    pw_viewport_resize(pw_lua_viewport(L), width,
                       pw_lua_check_range(L, 2, "the window's height", 0, PW_MAX_CANVAS_SIDE / scale), scale);
    pw_lua_push_hook(L, "window_resized");
    lua_call(L, 0, 0);
    return 0;
}

static int l_frame_scene(lua_State *L) {
    pw_viewport_frame(pw_lua_viewport(L));
    return 0;
}

static void push_face(lua_State *L, const void *type, const char *name, const PwProperty *properties) {
    lua_newtable(L);
    for (; properties->name; properties++) {
        lua_pushlightuserdata(L, (void *)properties);
        lua_setfield(L, -2, properties->name);
    }
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, (luaL_Reg[]){{"set", l_set}, {NULL, NULL}}, 1);
    if (type == &camera_type) pw_open_camera_methods(L);
    pw_lua_new_type(L, type, name, (luaL_Reg[]){{"__index", l_index}, {"__newindex", l_newindex}, {NULL, NULL}}, 1);
    lua_pop(L, 1);
    pw_lua_new_value(L, type, 1);
}

void pw_open_viewport(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"set_canvas", l_set_canvas}, {"frame_scene", l_frame_scene}, {"check_camera", l_check_camera}, {NULL, NULL}};
    push_face(L, &camera_type, "pw.Camera", pw_viewport_properties);
    pw_lua_objects(L)->camera = lua_touserdata(L, -1);
    lua_setfield(L, -2, "camera");
    push_face(L, &window_type, "pw.Window", pw_window_properties());
    lua_setfield(L, -2, "window");
    luaL_setfuncs(L, functions, 0);
}
