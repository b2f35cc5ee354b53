// pw.camera and pw.window.
#include "lua/objects.h"
#include "lua/objects/convert.h"
#include "lua/values.h"
#include "lua/viewport.h"

#include <string.h>

static const char camera_type = 0, window_type = 0;

enum { KEYS = 1 }; // The upvalue: a row of pw_viewport_properties, or a method, by name.

static PwViewport *viewport_of(lua_State *L) { return &pw_lua_document(L)->viewport; }

#define RANGE_ERROR "the camera's near must be less than its far, and they are %g and %g"

// core.check_camera(): raises at the line that put near and far in the wrong order, and takes that back
static int l_check_camera(lua_State *L) {
    const PwCamera *camera = &viewport_of(L)->now.camera;
    if (pw_is_sound_range(camera->near, camera->far)) return 0;
    PwError err;
    PwScriptLine line = pw_lua_objects(L)->range_line;
    pw_fail(&err, "%s:%u: " RANGE_ERROR, pw_lua_document(L)->symbols.items[line.file]->chars, line.line, camera->near,
            camera->far);
    pw_viewport_restore_range(viewport_of(L));
    lua_pushstring(L, err.message);
    return lua_error(L);
}

void pw_lua_settle_viewport(lua_State *L) { pw_viewport_settle(viewport_of(L)); }

void pw_lua_update_window(lua_State *L) {
    if (viewport_of(L)->running) return;
    pw_lua_push_hook(L, "window_changed");
    lua_call(L, 0, 0);
}

static bool is_of_window(const PwProperty *property) {
    return property->offset >= offsetof(PwViewportValues, canvas) &&
           property->offset != offsetof(PwViewportValues, controls);
}

// `key` and `index` are places on the stack. Given a `trial`, it sets only that one's numbers.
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
    if (given && is_size && value.number * viewport_of(L)->now.canvas.scale > PW_MAX_CANVAS_SIDE)
        pw_lua_raise(L, "a window's %s is at most %d pixels", property->name, PW_MAX_CANVAS_SIDE);
    if (!trial && property->optional) pw_lua_objects(L)->range_line = pw_lua_script_line(L);
    if (!trial)
        pw_viewport_set(viewport_of(L), property, given ? &value : NULL);
    else if (property->type == PW_TYPE_DOUBLE)
        pw_property_set(property, trial, &value, PW_ALL_PARTS);
    return property;
}

static int l_newindex(lua_State *L) {
    if (is_of_window(assign(L, 2, 3, NULL))) pw_lua_update_window(L);
    return 0;
}

// camera:set(props) and window:set(props): all or nothing
static int l_set(lua_State *L) {
    if (!lua_istable(L, 2)) pw_lua_raise_type(L, 2, "the properties", "a table");
    lua_settop(L, 2);
    PwViewportValues trial = viewport_of(L)->now;
    int ends = 0; // Of the range from near to far.
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) ends += assign(L, 3, 4, &trial)->optional;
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
    pw_viewport_prepare_reading(viewport_of(L), property);
    PwValue value = pw_property_get(property, &viewport_of(L)->now);
    pw_lua_push_value(L, property, &value);
    return 1;
}

static void check_self(lua_State *L) {
    if (lua_touserdata(L, 1) != pw_lua_objects(L)->camera) pw_lua_raise_self(L, 1, "pw.Camera");
}

// The scene whose camera a method uses. What is worked out from the camera must stay true, so it is framed for good.
static const PwScene *use_camera(lua_State *L) {
    check_self(L);
    pw_viewport_settle(viewport_of(L));
    viewport_of(L)->now.framing_due = false;
    return pw_lua_scene(L);
}

static PwBox bounds_of(lua_State *L, int index) {
    if (!pw_lua_is_object(L, index)) pw_lua_raise_type(L, index, "what to fit", "an object or a list of objects");
    PwSlot slot = pw_lua_check_object(L, index);
    PwBox box = pw_scene_bounds(pw_lua_scene(L), slot);
    return pw_box_is_empty(box) ? pw_box_add(box, pw_scene_world(pw_lua_scene(L), slot).shift) : box;
}

// camera:fit([object or list])
static int l_fit(lua_State *L) {
    check_self(L);
    PwBox box = pw_box_empty();
    if (lua_isnoneornil(L, 2))
        box = pw_scene_bounds(pw_lua_scene(L), 0);
    else if (!lua_istable(L, 2))
        box = bounds_of(L, 2);
    for (lua_Integer i = 1; lua_istable(L, 2) && lua_rawgeti(L, 2, i) != LUA_TNIL; i++, lua_pop(L, 1))
        box = pw_box_union(box, bounds_of(L, -1));
    pw_viewport_fit(viewport_of(L), box);
    return 0;
}

// camera:project(point) -> x, y
static int l_project(lua_State *L) {
    const PwScene *scene = use_camera(L);
    PwVec3 seen = pw_camera_project(&scene->camera, &scene->canvas, pw_lua_check_vec3(L, 2, "the point"));
    lua_pushnumber(L, seen.x);
    lua_pushnumber(L, seen.y);
    return 2;
}

// camera:depth(point) -> how far in front of the camera it is
static int l_depth(lua_State *L) {
    const PwScene *scene = use_camera(L);
    lua_pushnumber(L, pw_camera_project(&scene->camera, &scene->canvas, pw_lua_check_vec3(L, 2, "the point")).z);
    return 1;
}

static PwRay check_ray(lua_State *L) {
    const PwScene *scene = use_camera(L);
    double x = pw_lua_check_number(L, 2, "x"), y = pw_lua_check_number(L, 3, "y");
    return pw_camera_ray(&scene->camera, &scene->canvas, x, y);
}

// camera:ray(x, y) -> origin, direction
static int l_ray(lua_State *L) {
    PwRay ray = check_ray(L);
    pw_lua_push_vec3(L, ray.origin);
    pw_lua_push_vec3(L, ray.direction);
    return 2;
}

// A point of the plane, and its normal.
static PwRay check_plane(lua_State *L, int index, const PwCamera *camera) {
    PwRay plane = {pw_vec3(0, 0, 0), pw_vec3(0, 0, 0)};
    if (lua_isnoneornil(L, index)) return (PwRay){camera->target, pw_camera_rotation(camera).rows[2]};
    if (lua_type(L, index) == LUA_TSTRING) {
        plane.direction.v[pw_lua_check_choice(L, index, "plane", (const char *const[]){"yz", "xz", "xy", NULL})] = 1;
        return plane;
    }
    int point = pw_lua_unpack_options(L, index, "the plane", (const char *const[]){"point", "normal", NULL});
    if (!lua_isnil(L, point)) plane.origin = pw_lua_check_vec3(L, point, "the plane's point");
    plane.direction = pw_normalize(pw_lua_check_vec3(L, point + 1, "the plane's normal"));
    if (pw_length(plane.direction) == 0) pw_lua_raise(L, "the plane's normal must not be zero");
    return plane;
}

// camera:unproject(x, y[, plane]) -> the point, or nil if the plane does not show there
static int l_unproject(lua_State *L) {
    PwRay ray = check_ray(L);
    const PwCamera *camera = &pw_lua_scene(L)->camera;
    PwRay plane = check_plane(L, 4, camera);
    double along = pw_dot(pw_sub(plane.origin, ray.origin), plane.direction) / pw_dot(ray.direction, plane.direction);
    if (!pw_is_reasonable(along) || (along < 0 && camera->projection == PW_PERSPECTIVE)) {
        lua_pushnil(L);
        return 1;
    }
    PwVec3 point = pw_add(ray.origin, pw_scale(ray.direction, along));
    for (int axis = 0; axis < 3; axis++) // Exactly on a plane such as "xy".
        if (fabs(plane.direction.v[axis]) == 1) point.v[axis] = plane.origin.v[axis];
    pw_lua_push_vec3(L, point);
    return 1;
}

// core.set_canvas(width, height, scale): the window has this size now
static int l_set_canvas(lua_State *L) {
    double scale =
        lua_isnoneornil(L, 3) ? viewport_of(L)->now.canvas.scale : pw_lua_check_range(L, 3, "the scale", 0.1, 16);
    double width = pw_lua_check_range(L, 1, "the window's width", 0, PW_MAX_CANVAS_SIDE / scale);
    pw_viewport_resize(viewport_of(L), width,
                       pw_lua_check_range(L, 2, "the window's height", 0, PW_MAX_CANVAS_SIDE / scale), scale);
    pw_lua_push_hook(L, "window_resized");
    lua_call(L, 0, 0);
    return 0;
}

static int l_frame_scene(lua_State *L) {
    pw_viewport_frame(viewport_of(L));
    return 0;
}

static void push_face(lua_State *L, const void *type, const char *name, const PwProperty *properties,
                      const luaL_Reg *methods) {
    lua_newtable(L);
    for (; properties->name; properties++) {
        lua_pushlightuserdata(L, (void *)properties);
        lua_setfield(L, -2, properties->name);
    }
    lua_pushvalue(L, -1);
    luaL_setfuncs(L, methods, 1);
    pw_lua_new_type(L, type, name, (luaL_Reg[]){{"__index", l_index}, {"__newindex", l_newindex}, {NULL, NULL}}, 1);
    lua_pop(L, 1);
    pw_lua_new_value(L, type, 1);
}

void pw_open_viewport(lua_State *L) {
    static const luaL_Reg methods[] = {{"set", l_set},     {"fit", l_fit}, {"project", l_project},
                                       {"depth", l_depth}, {"ray", l_ray}, {"unproject", l_unproject},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"set_canvas", l_set_canvas}, {"frame_scene", l_frame_scene}, {"check_camera", l_check_camera}, {NULL, NULL}};
    push_face(L, &camera_type, "pw.Camera", pw_viewport_properties, methods);
    pw_lua_objects(L)->camera = lua_touserdata(L, -1);
    lua_setfield(L, -2, "camera");
    push_face(L, &window_type, "pw.Window", pw_window_properties(), (luaL_Reg[]){{"set", l_set}, {NULL, NULL}});
    lua_setfield(L, -2, "window");
    luaL_setfuncs(L, functions, 0);
}
