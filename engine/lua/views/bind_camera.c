// The methods of a camera.
#include "lua/objects.h"
#include "lua/values.h"
#include "lua/views/settings.h"
#include "scene/clearance.h"
#include "scene/document/views/framing.h"

static PwDocumentView *check_self(lua_State *L) { return pw_lua_check_own_view(L, &pw_camera_settings, "pw.Camera"); }

// The view whose camera a method uses. What is worked out from the camera must stay true, so it is framed for good.
static PwViewDesc use_camera(lua_State *L) {
    PwDocumentView *view = check_self(L);
    pw_framing_settle(pw_lua_views(L), view);
    pw_camera_values(view)->has_been_used = true;
    PwViewDesc desc;
    pw_describe_view(pw_lua_views(L), view, &desc);
    return desc;
}

static PwBox bounds_of(lua_State *L, int index) {
    if (!pw_lua_is_object(L, index)) pw_lua_raise_type(L, index, "what to fit", "an object or a list of objects");
    PwSlot slot = pw_lua_check_object(L, index);
    PwBox box = pw_scene_bounds(pw_lua_scene(L), slot);
    return pw_box_is_empty(box) ? pw_box_add(box, pw_scene_world(pw_lua_scene(L), slot).shift) : box;
}

// camera:fit([object or list])
static int l_fit(lua_State *L) {
    PwViewDesc view;
    pw_describe_view(pw_lua_views(L), check_self(L), &view);
    PwBox box = pw_box_empty();
    if (lua_isnoneornil(L, 2))
        box = pw_view_bounds(pw_lua_scene(L), &view.rules);
    else if (!lua_istable(L, 2))
        box = bounds_of(L, 2);
    for (lua_Integer i = 1; lua_istable(L, 2) && lua_rawgeti(L, 2, i) != LUA_TNIL; i++, lua_pop(L, 1))
        box = pw_box_union(box, bounds_of(L, -1));
    pw_framing_fit(pw_lua_views(L), check_self(L), box);
    return 0;
}

// camera:project(point) -> x, y
static int l_project(lua_State *L) {
    PwViewDesc view = use_camera(L);
    PwVec3 seen = pw_camera_project(&view.camera, &view.canvas, pw_lua_check_vec3(L, 2, "the point"));
    lua_pushnumber(L, seen.x);
    lua_pushnumber(L, seen.y);
    return 2;
}

// camera:depth(point) -> how far in front of the camera it is
static int l_depth(lua_State *L) {
    PwViewDesc view = use_camera(L);
    lua_pushnumber(L, pw_camera_project(&view.camera, &view.canvas, pw_lua_check_vec3(L, 2, "the point")).z);
    return 1;
}

// camera:depth_range() -> the least and the greatest depth of the scene, or nothing if it is empty
static int l_depth_range(lua_State *L) {
    PwViewDesc view = use_camera(L);
    double near, far;
    if (!pw_scene_depth_range(pw_lua_scene(L), &view.rules, &view.camera, &near, &far)) return 0;
    lua_pushnumber(L, near);
    lua_pushnumber(L, far);
    return 2;
}

// camera:back_off()
static int l_back_off(lua_State *L) {
    use_camera(L);
    pw_framing_back_off(pw_lua_views(L), check_self(L));
    return 0;
}

static PwRay check_ray(lua_State *L) {
    PwViewDesc view = use_camera(L);
    double x = pw_lua_check_number(L, 2, "x"), y = pw_lua_check_number(L, 3, "y");
    return pw_camera_ray(&view.camera, &view.canvas, x, y);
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
    const PwCamera *camera = &pw_camera_values(check_self(L))->camera;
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

void pw_open_camera_type(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"fit", l_fit},           {"project", l_project}, {"depth", l_depth},         {"depth_range", l_depth_range},
        {"back_off", l_back_off}, {"ray", l_ray},         {"unproject", l_unproject}, {NULL, NULL}};
    pw_lua_new_settings_type(L, &pw_camera_settings, "pw.Camera", methods, "view");
}
