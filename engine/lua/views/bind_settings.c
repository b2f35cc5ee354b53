// Reading and assigning the properties of the window, of a view and of a camera.
#include "lua/fields.h"
#include "lua/objects/convert.h"
#include "lua/objects/script_lines.h"
#include "lua/views/settings.h"
#include "scene/document/views/framing.h"

#include <string.h>

enum { MEMBERS = 1 }; // The upvalue: a property or a method, by name.

// Room for a struct of any type, to try values out in.
typedef union Trial {
    PwWindowValues window;
    PwViewValues view;
    PwCameraValues camera;
} Trial;

void pw_lua_update_window(lua_State *L) {
    if (pw_lua_views(L)->running) return;
    pw_lua_push_hook(L, "window_changed");
    lua_call(L, 0, 0);
}

static PwDocumentView *view_of(lua_State *L, PwSettingsHandle handle) {
    PwDocumentView *view = pw_views_find(pw_lua_views(L), handle.view);
    if (!view || pw_view_values(view)->removed)
        pw_lua_raise(L, "the view has been removed (view.removed tells beforehand)");
    return view;
}

PwDocumentView *pw_lua_test_view(lua_State *L, int index) {
    const PwSettingsHandle *handle = pw_lua_test_type(L, index, &pw_view_settings);
    return handle ? view_of(L, *handle) : NULL;
}

PwDocumentView *pw_lua_check_own_view(lua_State *L, const PwSettingsType *type, const char *name) {
    const PwSettingsHandle *handle = pw_lua_test_type(L, 1, type);
    if (!handle) pw_lua_raise_self(L, 1, name);
    return view_of(L, *handle);
}

static PwSettings *settings_of(lua_State *L, PwSettingsHandle handle) {
    if (!handle.view) return &pw_lua_views(L)->window;
    return handle.type == &pw_view_settings ? &view_of(L, handle)->settings : &view_of(L, handle)->camera;
}

static bool is_key(lua_State *L, int index, const char *name) {
    return lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), name) == 0;
}

// The property that the value at `key` names, which must be one that can be assigned.
static const PwProperty *property_of(lua_State *L, int key, const PwSettingsType *type) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, type->properties);
    lua_pushvalue(L, key);
    int found = lua_rawget(L, -2);
    const PwProperty *property = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (found == LUA_TFUNCTION) pw_lua_raise(L, "%s is a method, and cannot be assigned", lua_tostring(L, key));
    if (found == LUA_TNIL) pw_lua_raise_unknown_key(L, key, "property", 1);
    if (!property || property->read_only) pw_lua_raise(L, "%s can only be read", lua_tostring(L, key));
    lua_pop(L, 1);
    return property;
}

// In these two, the key is at `key` on the stack and its value follows.
static const PwProperty *try_out(lua_State *L, int key, const PwSettingsType *type, Trial *trial) {
    const PwProperty *property = property_of(L, key, type);
    PwValue value = pw_lua_check_value(L, key + 1, property);
    if (!pw_property_is_shared(property)) pw_property_set(property, trial, &value, PW_ALL_PARTS);
    return property;
}

static void assign(lua_State *L, int key, PwSettingsHandle handle, const PwProperty *property) {
    PwValue value = pw_lua_check_value(L, key + 1, property), *given = lua_isnil(L, key + 1) ? NULL : &value;
    if (property->optional) pw_lua_objects(L)->range_line = pw_lua_script_line(L);
    if (handle.type == &pw_camera_settings)
        pw_framing_set(pw_lua_views(L), view_of(L, handle), property, given);
    else
        pw_settings_set(settings_of(L, handle), property, given);
}

static void check_rule(lua_State *L, const PwSettingsType *type, const Trial *trial, const PwProperty *property) {
    PwError err;
    if (type->check && !type->check(trial, property, &err)) pw_lua_raise(L, "%s", err.message);
}

// A view's `camera` takes a table of that camera's properties.
static bool is_camera_of_view(lua_State *L, int key, const PwSettingsType *type) {
    return type == &pw_view_settings && is_key(L, key, "camera");
}

static void check_table(lua_State *L, int index, const PwSettingsType *type, const void *owner) {
    if (!lua_istable(L, index))
        pw_lua_raise_type(L, index, type == &pw_camera_settings ? "a camera's properties" : "the properties",
                          "a table");
    Trial trial;
    memcpy(&trial, owner, type->size);
    int key = lua_gettop(L) + 1, ends = 0; // Of the range from near to far.
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        if (!is_camera_of_view(L, key, type)) ends += try_out(L, key, type, &trial)->optional;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        if (!is_camera_of_view(L, key, type)) check_rule(L, type, &trial, property_of(L, key, type));
    const PwCamera *camera = &trial.camera.camera;
    if (ends == 2 && !pw_is_sound_range(camera->near, camera->far))
        pw_lua_raise(L, PW_RANGE_ERROR, camera->near, camera->far);
}

static void apply_table(lua_State *L, int index, PwSettingsHandle handle) {
    int key = lua_gettop(L) + 1;
    for (int pass = 0; pass < 2; pass++) // The projection goes first, since changing it can move the camera.
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
            if (is_key(L, key, "projection") != pass && !is_camera_of_view(L, key, handle.type))
                assign(L, key, handle, property_of(L, key, handle.type));
}

// Pushes the `camera` of a view's table. False, with nothing pushed, if there is none.
static bool push_camera_table(lua_State *L, int index, const PwSettingsType *type) {
    if (type != &pw_view_settings) return false;
    lua_pushliteral(L, "camera");
    if (lua_rawget(L, index) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

void pw_lua_check_settings(lua_State *L, int index, PwSettingsHandle handle) {
    bool exists = handle.view || handle.type == &pw_window_settings;
    check_table(L, index, handle.type, exists ? settings_of(L, handle)->now : handle.type->defaults);
    if (!push_camera_table(L, index, handle.type)) return;
    check_table(L, lua_gettop(L), &pw_camera_settings,
                exists ? view_of(L, handle)->camera.now : pw_camera_settings.defaults);
    lua_pop(L, 1);
}

void pw_lua_apply_settings(lua_State *L, int index, PwSettingsHandle handle) {
    apply_table(L, index, handle);
    if (!handle.view) pw_lua_update_window(L);
    if (!push_camera_table(L, index, handle.type)) return;
    apply_table(L, lua_gettop(L), (PwSettingsHandle){&pw_camera_settings, handle.view});
    lua_pop(L, 1);
}

static int set_all(lua_State *L, PwSettingsHandle handle) {
    lua_settop(L, 2);
    pw_lua_check_settings(L, 2, handle);
    pw_lua_apply_settings(L, 2, handle);
    return 0;
}

// value:set(props): all or nothing. The upvalues are the type and its name.
static int l_set(lua_State *L) {
    const PwSettingsHandle *handle = pw_lua_test_type(L, 1, lua_touserdata(L, lua_upvalueindex(1)));
    if (!handle) pw_lua_raise_self(L, 1, lua_tostring(L, lua_upvalueindex(2)));
    return set_all(L, *handle);
}

static int l_newindex(lua_State *L) {
    PwSettingsHandle handle = *(const PwSettingsHandle *)lua_touserdata(L, 1);
    if (is_camera_of_view(L, 2, handle.type)) {
        lua_remove(L, 2);
        return set_all(L, (PwSettingsHandle){&pw_camera_settings, handle.view});
    }
    Trial trial;
    memcpy(&trial, settings_of(L, handle)->now, handle.type->size);
    const PwProperty *property = try_out(L, 2, handle.type, &trial);
    if (!lua_isnil(L, 3)) check_rule(L, handle.type, &trial, property);
    assign(L, 2, handle, property);
    if (!handle.view) pw_lua_update_window(L);
    return 0;
}

static int l_index(lua_State *L) {
    PwSettingsHandle handle = *(const PwSettingsHandle *)lua_touserdata(L, 1);
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, lua_upvalueindex(MEMBERS));
    if (type == LUA_TFUNCTION) return 1;
    if (type == LUA_TBOOLEAN) return lua_getiuservalue(L, 1, 1) != LUA_TNONE; // view.camera, or camera.view.
    if (type == LUA_TNIL) {
        lua_pushvalue(L, lua_upvalueindex(MEMBERS));
        pw_lua_raise_unknown_key(L, 2, "property", 1);
    }
    const PwProperty *property = lua_touserdata(L, -1);
    if (property == &pw_view_settings.properties[PW_VIEW_REMOVED]) {
        const PwDocumentView *view = pw_views_find(pw_lua_views(L), handle.view);
        lua_pushboolean(L, !view || pw_view_values(view)->removed);
        return 1;
    }
    if (handle.type == &pw_camera_settings) pw_framing_prepare_reading(pw_lua_views(L), view_of(L, handle), property);
    PwValue value = pw_property_get(property, settings_of(L, handle)->now);
    pw_lua_push_value(L, property, &value);
    return 1;
}

void pw_lua_new_settings_type(lua_State *L, const PwSettingsType *type, const char *name, const luaL_Reg *methods,
                              const char *partner) {
    lua_newtable(L);
    for (const PwProperty *property = type->properties; property->name; property++) {
        lua_pushlightuserdata(L, (void *)property);
        lua_setfield(L, -2, property->name);
    }
    if (partner) pw_lua_set_boolean(L, partner, true);
    luaL_setfuncs(L, methods, 0);
    lua_pushlightuserdata(L, (void *)type);
    lua_pushstring(L, name);
    lua_pushcclosure(L, l_set, 2);
    lua_setfield(L, -2, "set");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, type->properties);
    pw_lua_new_type(L, type, name, (luaL_Reg[]){{"__index", l_index}, {"__newindex", l_newindex}, {NULL, NULL}}, 1);
    lua_pop(L, 1);
}

void pw_lua_push_settings(lua_State *L, PwSettingsHandle handle) {
    *(PwSettingsHandle *)lua_newuserdatauv(L, sizeof handle, 1) = handle;
    lua_rawgetp(L, LUA_REGISTRYINDEX, handle.type);
    lua_setmetatable(L, -2);
}
