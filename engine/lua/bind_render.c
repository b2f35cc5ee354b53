// Frames, pixels and counts.
#include "geometry/simplify.h"
#include "lua/check.h"
#include "lua/context.h"
#include "lua/core.h"
#include "lua/fields.h"
#include "lua/views.h"
#include "render/screenshot.h"

static bool is_live(lua_State *L) { return lua_isboolean(L, 1) && lua_toboolean(L, 1); }

// core.draw([live]) -> whether the picture changed
static int l_draw(lua_State *L) {
    bool live = is_live(L), changed;
    PwError err;
    if (!pw_compositor_draw(pw_lua_current_compositor(L), live, &changed, &err)) pw_lua_raise(L, "%s", err.message);
    lua_pushboolean(L, changed);
    return 1;
}

// core.refine([live]) -> whether the picture changed, whether the card is still at work on it
static int l_refine(lua_State *L) {
    bool live = is_live(L), changed;
    PwCompositor *compositor = pw_lua_current_compositor(L);
    PwError err;
    if (!pw_compositor_refine(compositor, live, &changed, &err)) pw_lua_raise(L, "%s", err.message);
    lua_pushboolean(L, changed);
    lua_pushboolean(L, compositor->pacer.pending);
    return 2;
}

// core.refining() -> whether core.refine has work left
static int l_refining(lua_State *L) {
    const PwCompositor *compositor = pw_lua_engine(L)->compositor;
    lua_pushboolean(L, compositor && compositor->views.count && pw_compositor_is_refining(compositor));
    return 1;
}

// core.background_busy() -> whether meshes are still being simplified
static int l_background_busy(lua_State *L) {
    lua_pushboolean(L, pw_simplify_is_busy());
    return 1;
}

// core.pixel(x, y) -> r, g, b
static int l_pixel(lua_State *L) {
    double x = pw_lua_check_number(L, 1, "x"), y = pw_lua_check_number(L, 2, "y");
    PwCompositor *compositor = pw_lua_compositor(L);
    if (!compositor->shown) l_draw(L);
    uint8_t rgba[4];
    if (!pw_compositor_pixel(compositor, x, y, rgba)) pw_lua_raise(L, "the point %g, %g is outside the window", x, y);
    for (int i = 0; i < 3; i++) lua_pushinteger(L, rgba[i]);
    return 3;
}

// core.screenshot(absolute path, ids[, view])
static int l_screenshot(lua_State *L) {
    const char *path = pw_lua_check_string(L, 1, "the path", NULL);
    PwCompositor *compositor = pw_lua_current_compositor(L);
    PwError err;
    if (!pw_save_screenshot(compositor, pw_lua_drawn_view(L, 3, compositor), path, lua_toboolean(L, 2), &err))
        pw_lua_raise(L, "%s", err.message);
    return 0;
}

// core.stats() -> counts
static int l_stats(lua_State *L) {
    size_t objects, triangles;
    pw_scene_count(pw_lua_scene(L), &objects, &triangles);
    const PwCompositor *compositor = pw_lua_engine(L)->compositor;
    PwGlCounts counts = compositor ? compositor->counts : (PwGlCounts){0};
    lua_createtable(L, 0, 10);
    pw_lua_set_integer(L, "objects", (lua_Integer)objects);
    pw_lua_set_integer(L, "triangles", (lua_Integer)triangles);
    pw_lua_set_integer(L, "frames", (lua_Integer)(compositor ? compositor->frames : 0));
    pw_lua_set_integer(L, "triangles_drawn", (lua_Integer)(compositor ? compositor->triangles : 0));
    pw_lua_set_integer(L, "gl_calls", (lua_Integer)counts.calls);
    pw_lua_set_integer(L, "uploaded_bytes", (lua_Integer)counts.uploaded_bytes);
    pw_lua_set_integer(L, "vertices", (lua_Integer)counts.vertices);
    pw_lua_set_integer(L, "waits", (lua_Integer)counts.waits);
    pw_lua_set_string(L, "path", !compositor ? NULL : compositor->gpu.device.software ? "software" : "hardware");
    pw_lua_set_string(L, "driver", compositor ? compositor->gpu.device.name : NULL);
    return 1;
}

// core.waits() -> how often this thread has waited for the driver so far, in frames and between them
static int l_waits(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)pw_gl_counts.waits);
    return 1;
}

// core.draw_plainly(on): with no culling but by the frustum, and all afresh each time. Tests compare against this.
static int l_draw_plainly(lua_State *L) {
    pw_lua_compositor(L)->gpu.plain = pw_lua_check_boolean(L, 1, "the switch");
    pw_log_change_to_all(&pw_lua_scene(L)->placements.changes);
    return 0;
}

void pw_open_render(lua_State *L) {
    static const luaL_Reg functions[] = {{"draw", l_draw},
                                         {"refine", l_refine},
                                         {"refining", l_refining},
                                         {"background_busy", l_background_busy},
                                         {"pixel", l_pixel},
                                         {"screenshot", l_screenshot},
                                         {"stats", l_stats},
                                         {"waits", l_waits},
                                         {"draw_plainly", l_draw_plainly},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
