// pw.view, pw.views and a view's methods, and what the library needs of the window.
#include "lua/objects.h"
#include "lua/objects/convert.h"
#include "lua/views/settings.h"
#include "pick/route.h"
#include "scene/document/views/framing.h"

static const char values_key = 0; // In the registry: the value of each view, by its id.

void pw_lua_push_view(lua_State *L, PwViewId id) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &values_key);
    if (lua_rawgeti(L, -1, id) == LUA_TNIL && id) {
        lua_pop(L, 1);
        pw_lua_push_settings(L, (PwSettingsHandle){&pw_view_settings, id});
        pw_lua_push_settings(L, (PwSettingsHandle){&pw_camera_settings, id});
        lua_pushvalue(L, -2);
        lua_setiuservalue(L, -2, 1);
        lua_setiuservalue(L, -2, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, id);
    }
    lua_remove(L, -2);
}

static void forget_gone_views(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &values_key);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (pw_views_find(pw_lua_views(L), (PwViewId)lua_tointeger(L, -2))) continue;
        lua_pushnil(L);
        lua_rawseti(L, -4, lua_tointeger(L, -3));
    }
    lua_pop(L, 1);
}

PwDocumentView *pw_lua_check_view(lua_State *L, int index, const char *what) {
    PwDocumentView *view = pw_lua_test_view(L, index);
    if (!view) pw_lua_raise_type(L, index, what, "a view");
    return view;
}

PwView *pw_lua_drawn_view(lua_State *L, int index, PwCompositor *compositor) {
    if (lua_isnoneornil(L, index)) return NULL;
    PwView *view = pw_compositor_view(compositor, pw_lua_check_view(L, index, "view")->id);
    if (!view) pw_lua_raise(L, "the script has not declared that view again yet");
    return view;
}

// pw.view([props]) -> View
static int l_view(lua_State *L) {
    if (lua_isnoneornil(L, 1)) lua_newtable(L);
    if (lua_isnil(L, 1)) lua_replace(L, 1);
    pw_lua_check_settings(L, 1, (PwSettingsHandle){&pw_view_settings, 0});
    if (pw_lua_views(L)->last_id % 64 == 0) forget_gone_views(L);
    lua_pushliteral(L, "name");
    lua_rawget(L, 1);
    PwString *name = pw_lua_check_value(L, lua_gettop(L), &pw_view_settings.properties[PW_VIEW_NAME]).shared;
    PwError err;
    const PwDocumentView *view = pw_views_add(pw_lua_views(L), name, !pw_lua_document(L)->undeclared, &err);
    if (!view) pw_lua_raise(L, "%s", err.message);
    PwViewId id = view->id;
    pw_lua_apply_settings(L, 1, (PwSettingsHandle){&pw_view_settings, id});
    pw_lua_push_view(L, id);
    return 1;
}

// pw.views() -> all of them, from the bottom up
static int l_views(lua_State *L) {
    const PwViews *views = pw_lua_views(L);
    lua_newtable(L);
    for (size_t i = 0, count = 0; i < views->list.count; i++) {
        if (!pw_view_is_listed(views->list.items[i])) continue;
        pw_lua_push_view(L, views->list.items[i]->id);
        lua_rawseti(L, -2, (lua_Integer)++count);
    }
    return 1;
}

// pw.view_at(x, y) -> the view that shows there, or nil
static int l_view_at(lua_State *L) {
    PwPointQuery query = {.x = pw_lua_check_number(L, 1, "x"), .y = pw_lua_check_number(L, 2, "y")};
    PwView *view = NULL;
    PwError err;
    if (!pw_route_point(pw_lua_current_compositor(L), &query, &view, &err)) pw_lua_raise(L, "%s", err.message);
    pw_lua_push_view(L, view->desc.rules.id);
    return 1;
}

static int l_remove(lua_State *L) {
    const PwSettingsHandle *handle = pw_lua_test_type(L, 1, &pw_view_settings);
    if (!handle) pw_lua_raise_self(L, 1, "pw.View");
    PwDocumentView *view = pw_views_find(pw_lua_views(L), handle->view);
    PwError err;
    if (view && !pw_views_remove(pw_lua_views(L), view, &err)) pw_lua_raise(L, "%s", err.message);
    return 0;
}

static PwViewDesc describe_self(lua_State *L) {
    PwViewDesc desc;
    pw_describe_view(pw_lua_views(L), pw_lua_check_own_view(L, &pw_view_settings, "pw.View"), &desc);
    return desc;
}

// view:rect() -> left, top, width, height in window points
static int l_rect(lua_State *L) {
    PwViewDesc desc = describe_self(L);
    const double numbers[] = {desc.canvas.left, desc.canvas.top, desc.canvas.width, desc.canvas.height};
    for (int i = 0; i < 4; i++) lua_pushnumber(L, numbers[i]);
    return 4;
}

// view:host() -> the screen object that is a window onto it, or nil
static int l_host(lua_State *L) {
    PwViewDesc desc = describe_self(L);
    if (desc.place == PW_VIEW_IN_HOST)
        pw_lua_push_object(L, desc.host);
    else
        lua_pushnil(L);
    return 1;
}

// view:shows(object) -> whether its tag and the object's view let it
static int l_shows(lua_State *L) {
    PwViewDesc desc = describe_self(L);
    PwSlot slot = pw_lua_check_object(L, 2);
    pw_scene_update(pw_lua_scene(L));
    lua_pushboolean(L, pw_view_shows(pw_lua_scene(L), &desc.rules, slot));
    return 1;
}

// core.check_camera(): raises at the line that put a camera's near and far in the wrong order, and takes that back
static int l_check_camera(lua_State *L) {
    const PwViews *views = pw_lua_views(L);
    for (size_t i = 0; i < views->list.count; i++) {
        PwCamera camera = pw_camera_values(views->list.items[i])->camera;
        if (pw_is_sound_range(camera.near, camera.far)) continue;
        PwError err;
        PwScriptLine line = pw_lua_objects(L)->range_line;
        pw_fail(&err, "%s:%u: " PW_RANGE_ERROR, pw_lua_document(L)->symbols.items[line.file]->chars, line.line,
                camera.near, camera.far);
        pw_framing_restore_range(views->list.items[i]);
        lua_pushstring(L, err.message);
        return lua_error(L);
    }
    return 0;
}

// core.set_canvas(width, height, scale): the window has this size now
static int l_set_canvas(lua_State *L) {
    PwCanvas *canvas = &pw_window_values(pw_lua_views(L))->canvas;
    double scale = lua_isnoneornil(L, 3) ? canvas->scale : pw_lua_check_range(L, 3, "the scale", 0.1, 16);
    double width = pw_lua_check_range(L, 1, "the window's width", 0, PW_MAX_CANVAS_SIDE / scale);
    canvas->height = pw_lua_check_range(L, 2, "the window's height", 0, PW_MAX_CANVAS_SIDE / scale);
    canvas->width = width;
    canvas->scale = scale;
    pw_lua_push_hook(L, "window_resized");
    lua_call(L, 0, 0);
    return 0;
}

static int l_frame_scene(lua_State *L) {
    PwViews *views = pw_lua_views(L);
    for (size_t i = 0; i < views->list.count; i++) pw_framing_frame(views, views->list.items[i]);
    return 0;
}

void pw_open_views(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"remove", l_remove}, {"rect", l_rect}, {"host", l_host}, {"shows", l_shows}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"view", l_view},
                                         {"views", l_views},
                                         {"view_at", l_view_at},
                                         {"set_canvas", l_set_canvas},
                                         {"frame_scene", l_frame_scene},
                                         {"check_camera", l_check_camera},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
    lua_newtable(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &values_key);
    pw_open_camera_type(L);
    pw_lua_new_settings_type(L, &pw_view_settings, "pw.View", methods, "camera");
    pw_lua_new_settings_type(L, &pw_window_settings, "pw.Window", (luaL_Reg[]){{NULL, NULL}}, NULL);
    pw_lua_push_settings(L, (PwSettingsHandle){&pw_window_settings, 0});
    lua_setfield(L, -2, "window");
    pw_lua_push_view(L, PW_MAIN_VIEW);
    lua_getiuservalue(L, -1, 1);
    lua_setfield(L, -3, "camera");
    lua_setfield(L, -2, "main_view");
}
