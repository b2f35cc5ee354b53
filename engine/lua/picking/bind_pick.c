// pw.pick, pw.pick_all, pw.pick_area and pw.raycast.
#include "lua/arrays.h"
#include "lua/check.h"
#include "lua/context.h"
#include "lua/core.h"
#include "lua/objects/state.h"
#include "lua/picking/options.h"
#include "lua/picking/results.h"
#include "lua/values.h"
#include "lua/views.h"
#include "pick/ray.h"
#include "pick/route.h"

enum { MAX_LASSO_CORNERS = 100000 };

static double optional_length(lua_State *L, int index, const char *what) {
    return lua_isnil(L, index) ? 0 : pw_lua_check_range(L, index, what, 0, PW_MAX_MAGNITUDE);
}

static bool optional_flag(lua_State *L, int index, const char *what) {
    return !lua_isnil(L, index) && pw_lua_check_boolean(L, index, what);
}

// The view at `index`; or, if that is nil or 0, the one that the pick goes to.
static PwView *view_to_pick_in(lua_State *L, int index, const PwPointQuery *query) {
    PwCompositor *compositor = pw_lua_current_compositor(L);
    PwView *view = index ? pw_lua_drawn_view(L, index, compositor) : NULL;
    PwError err;
    if (!pw_route_point(compositor, query, &view, &err)) pw_lua_raise(L, "%s", err.message);
    return view;
}

// *view is the place on the stack of that option, or 0.
static PwPointQuery check_point_query(lua_State *L, int *view) {
    static const char *const keys[] = {"tag", "ignore", "radius", "reach", "element", "view", NULL};
    PwPointQuery query = {.x = pw_lua_check_number(L, 1, "x"), .y = pw_lua_check_number(L, 2, "y")};
    *view = 0;
    if (lua_isnoneornil(L, 3)) return query;
    int options = pw_lua_unpack_options(L, 3, "the options of a pick", keys);
    *view = options + 5;
    query.radius = optional_length(L, options + 2, "radius");
    query.reach = optional_length(L, options + 3, "reach");
    query.element = pw_lua_check_element_choice(L, options + 4);
    if (query.element >= PW_CHOOSE_EDGE && lua_isnil(L, options + 2))
        pw_lua_raise(L, "snapping to an element needs a radius to look within");
    query.filter = pw_lua_check_filter(L, options);
    return query;
}

static int push_pick(lua_State *L, int view, const PwPointQuery *query) {
    PwHit hit;
    PwError err;
    if (!pw_pick(view_to_pick_in(L, view, query), query, &hit, &err)) pw_lua_raise(L, "%s", err.message);
    pw_lua_push_hit(L, hit);
    return 1;
}

static int l_pick(lua_State *L) {
    int view;
    PwPointQuery query = check_point_query(L, &view);
    return push_pick(L, view, &query);
}

static const char *const lateness_names[] = {[PW_CURRENT] = "current", [PW_OLD] = "old", [PW_UNKNOWN] = "unknown"};

// core.pick_late(x, y, {reach =, view =}, ticket) -> hit, lateness
static int l_pick_late(lua_State *L) {
    PwLateQuery late = {.ticket = (uint64_t)luaL_checkinteger(L, 4)};
    int view;
    PwPointQuery given = check_point_query(L, &view);
    push_pick(L, view, &(PwPointQuery){.x = given.x, .y = given.y, .reach = given.reach, .late = &late});
    lua_pushstring(L, lateness_names[late.lateness]);
    return 2;
}

// core.view_at_late(x, y, ticket) -> view, lateness
static int l_view_at_late(lua_State *L) {
    PwLateQuery late = {.ticket = (uint64_t)luaL_checkinteger(L, 3)};
    PwPointQuery query = {.x = pw_lua_check_number(L, 1, "x"), .y = pw_lua_check_number(L, 2, "y"), .late = &late};
    pw_lua_push_view(L, view_to_pick_in(L, 0, &query)->desc.rules.id);
    lua_pushstring(L, lateness_names[late.lateness]);
    return 2;
}

static int l_pick_all(lua_State *L) {
    int view;
    PwPointQuery query = check_point_query(L, &view);
    PwResults *results = pw_lua_new_results(L);
    PwError err;
    if (!pw_pick_all(view_to_pick_in(L, view, &query), &query, &results->hits, &err))
        pw_lua_raise(L, "%s", err.message);
    pw_lua_push_hits(L, results);
    return 1;
}

// Leaves the numbers on the stack.
static PwAreaDesc check_area(lua_State *L, int index, PwAreaShape shape) {
    static const char *const names[] = {"rect", "circle", "lasso"};
    static const char *const forms[] = {"{x, y, width, height}", "{x, y, radius}", "a list of {x, y}"};
    size_t length;
    if (!pw_lua_is_list(L, index, &length) || (shape != PW_AREA_LASSO && length != (shape == PW_AREA_RECT ? 4 : 3)))
        pw_lua_raise_type(L, index, names[shape], forms[shape]);
    if (length > MAX_LASSO_CORNERS) pw_lua_raise(L, "a lasso has at most %d corners", MAX_LASSO_CORNERS);
    size_t count = shape == PW_AREA_LASSO ? 2 * length : length;
    double *numbers = lua_newuserdatauv(L, count * sizeof *numbers, 0);
    for (size_t i = 0; i < length; i++) {
        lua_geti(L, index, (lua_Integer)i + 1);
        if (shape == PW_AREA_LASSO) {
            PwVec3 corner = pw_lua_check_vec3(L, -1, "each corner of a lasso");
            numbers[2 * i] = corner.x;
            numbers[2 * i + 1] = corner.y;
        } else {
            bool radius = shape == PW_AREA_CIRCLE && i == 2;
            numbers[i] = pw_lua_check_range(L, -1, radius ? "a circle's radius" : "each number of an area",
                                            radius ? 0 : -PW_MAX_MAGNITUDE, PW_MAX_MAGNITUDE);
        }
        lua_pop(L, 1);
    }
    return (PwAreaDesc){.shape = shape, .numbers = numbers, .count = count};
}

static int l_pick_area(lua_State *L) {
    static const char *const keys[] = {"rect",    "circle", "lasso", "tag",  "ignore", "element",
                                       "through", "inside", "exact", "view", "array",  NULL};
    int options = pw_lua_unpack_options(L, 1, "the options of pw.pick_area", keys), shapes = 0;
    PwAreaQuery query = {.element = pw_lua_check_element_choice(L, options + 5),
                         .through = optional_flag(L, options + 6, "through"),
                         .inside = optional_flag(L, options + 7, "inside"),
                         .exact = optional_flag(L, options + 8, "exact")};
    for (int shape = PW_AREA_RECT; shape <= PW_AREA_LASSO; shape++) {
        if (lua_isnil(L, options + shape)) continue;
        query.area = check_area(L, options + shape, shape);
        shapes++;
    }
    if (shapes != 1) pw_lua_raise(L, "pw.pick_area needs exactly one of rect, circle and lasso");
    bool as_arrays = optional_flag(L, options + 10, "array");
    PwResults *results = pw_lua_new_results(L);
    query.filter = pw_lua_check_filter(L, options + 3);
    PwCompositor *compositor = pw_lua_current_compositor(L);
    PwView *view = pw_lua_drawn_view(L, options + 9, compositor);
    PwError err;
    if (!pw_pick_area_in_window(compositor, view, query, &results->finds, &err)) pw_lua_raise(L, "%s", err.message);
    pw_lua_push_finds(L, results, query.element, as_arrays);
    return 1;
}

static int l_raycast(lua_State *L) {
    static const char *const keys[] = {"tag", "ignore", NULL};
    PwRay ray = {pw_lua_check_vec3(L, 1, "the ray's origin"),
                 pw_normalize(pw_lua_check_vec3(L, 2, "the ray's direction"))};
    if (pw_dot(ray.direction, ray.direction) == 0) pw_lua_raise(L, "the ray's direction must not be zero");
    PwFilter filter = {0};
    if (!lua_isnoneornil(L, 3))
        filter = pw_lua_check_filter(L, pw_lua_unpack_options(L, 3, "the options of pw.raycast", keys));
    pw_lua_push_hit(L, pw_raycast(pw_lua_scene(L), ray, filter));
    return 1;
}

void pw_open_pick(lua_State *L) {
    static const luaL_Reg functions[] = {{"pick", l_pick},
                                         {"pick_late", l_pick_late},
                                         {"view_at_late", l_view_at_late},
                                         {"pick_all", l_pick_all},
                                         {"pick_area", l_pick_area},
                                         {"raycast", l_raycast},
                                         {0}};
    pw_open_results(L);
    luaL_setfuncs(L, functions, 0);
}
