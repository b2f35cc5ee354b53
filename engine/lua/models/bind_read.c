// Reads a model file, now or in the background, and describes it to runtime/models/, which makes the objects.
#include "base/hash.h"
#include "formats/model_file.h"
#include "geometry/cloud/cloud.h"
#include "lua/check.h"
#include "lua/fields.h"
#include "lua/meshes.h"
#include "lua/models/models.h"
#include "lua/values.h"
#include "platform/os/jobs.h"
#include "scene/document/meshes.h"

typedef struct Reading {
    char *path;
    PwReadOptions options;
    PwProgress progress;
    PwJob job;
    bool background, ok;
    atomic_bool done;
    PwModel model;     // Its geometries are let go of once they have meshes,
    uint64_t *sources; // and then found again by these.
    PwError error;
} Reading;

static const char reading_type;

static Reading *check_reading(lua_State *L) {
    Reading *reading = pw_lua_test_type(L, 1, &reading_type);
    if (!reading) pw_lua_raise_type(L, 1, "self", "a model being read");
    return reading;
}

// A source goes by what the geometry holds, so a part keeps its edits for as long as the file gives it the same mesh.
static void name_sources(void *context, size_t begin, size_t end) {
    Reading *reading = context;
    uint64_t file = pw_hash_bytes(0, reading->path, strlen(reading->path));
    for (size_t i = begin; i < end; i++)
        reading->sources[i] = pw_hash(file, pw_mesh_data_fingerprint(&reading->model.geometries.items[i]->data));
}

static void run(void *context) {
    Reading *reading = context;
    reading->ok = pw_model_read(&reading->model, reading->path, &reading->options, &reading->error);
    size_t count = reading->model.geometries.count;
    reading->sources = pw_alloc(count, sizeof *reading->sources);
    pw_parallel_for(count, count / 64 + 1, name_sources, reading);
    // Sorting a large cloud takes as long as reading it, and would otherwise hold up the first frame.
    for (size_t i = 0; reading->background && i < count && !reading->progress.cancelled; i++)
        if (pw_is_large_cloud(reading->model.geometries.items[i])) pw_cloud_of(reading->model.geometries.items[i]);
    reading->done = true;
}

// core.read_model(absolute path, ignore material colours, in the background, step of a series) -> a reading
static int l_read_model(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    bool ignore_colors = lua_toboolean(L, 2), background = lua_toboolean(L, 3);
    uint32_t step = lua_isnoneornil(L, 4) ? 0 : (uint32_t)pw_lua_check_integer(L, 4, "the step", 1, PW_NONE) - 1;
    Reading *reading = pw_lua_new_value(L, &reading_type, sizeof *reading);
    reading->path = pw_text_copy(path, strlen(path));
    reading->options =
        (PwReadOptions){.progress = &reading->progress, .ignore_material_colors = ignore_colors, .step = step};
    reading->background = background;
    reading->job = (PwJob){.run = run, .context = reading};
    if (!background || !pw_job_start(&reading->job)) run(reading);
    return 1;
}

// reading:progress() -> from 0 to 1, and whether it is done
static int l_progress(lua_State *L) {
    Reading *reading = check_reading(L);
    double done = (double)reading->progress.done, total = (double)reading->progress.total;
    lua_pushnumber(L, total > 0 ? PW_MIN(done / total, 1) : 0);
    lua_pushboolean(L, reading->done);
    return 2;
}

// reading:close() cancels it, and lets go of the model.
static int l_close(lua_State *L) {
    Reading *reading = check_reading(L);
    reading->progress.cancelled = true;
    pw_job_wait(&reading->job);
    pw_model_free(&reading->model);
    free(reading->path);
    free(reading->sources);
    reading->path = NULL;
    reading->sources = NULL;
    return 0;
}

static const PwModel *check_done(lua_State *L) {
    Reading *reading = check_reading(L);
    luaL_argcheck(L, reading->done, 1, "it is still being read");
    return &reading->model;
}

static void set_strings(lua_State *L, const char *key, const PwStrings *strings) {
    pw_lua_push_strings(L, strings);
    lua_setfield(L, -2, key);
}

static void set_vector(lua_State *L, const char *key, PwVec3 value, double usual) {
    if (value.x == usual && value.y == usual && value.z == usual) return;
    pw_lua_push_vec3(L, value);
    lua_setfield(L, -2, key);
}

static void set_material(lua_State *L, const PwModel *model, PwMaterial material) {
    static const char *const modes[] = {NULL, "opaque", "mask", "blend"};
    if (material.alpha != PW_ALPHA_AUTO) pw_lua_set_string(L, "alpha_mode", modes[material.alpha]);
    if (material.alpha == PW_ALPHA_MASK) pw_lua_set_number(L, "alpha_cutoff", material.alpha_cutoff);
    if (material.one_sided) pw_lua_set_string(L, "cull", "back");
    if (material.clockwise) pw_lua_set_string(L, "winding", "cw");
    if (material.unlit) pw_lua_set_boolean(L, "lit", false);
    if (material.colored) {
        pw_lua_push_color(L, material.color);
        lua_setfield(L, -2, "color");
    }
    if (material.image != PW_NONE) {
        pw_lua_push_image(L, model->images.items[material.image]);
        lua_setfield(L, -2, "texture");
    }
}

// reading:node(number, table) -> its parent's number or 0, and the JSON of its extras
// Empties the table and fills it with the node's properties, as pw.add takes them.
static int l_node(lua_State *L) {
    const PwModel *model = check_done(L);
    const PwModelNode *node =
        &model->nodes.items[pw_lua_check_integer(L, 2, "the node", 1, (lua_Integer)model->nodes.count) - 1];
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 3);
    for (lua_pushnil(L); lua_next(L, 3);) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
        lua_rawset(L, 3);
    }
    if (node->name) pw_lua_set_string(L, "name", node->name);
    set_vector(L, "position", node->pose.position, 0);
    set_vector(L, "rotation", node->pose.rotation, 0);
    set_vector(L, "scale", node->pose.scale, 1);
    set_vector(L, "shear", node->pose.shear, 0);
    set_material(L, model, node->material);
    lua_pushinteger(L, (uint32_t)(node->parent + 1));
    lua_pushstring(L, node->extras);
    return 2;
}

// A quick test that rules most saved scenes out.
static bool may_have_kinds(const PwModel *model) {
    for (size_t i = 0; model->saved && i < model->nodes.count; i++)
        if (model->nodes.items[i].extras && strstr(model->nodes.items[i].extras, "\"kind\"")) return true;
    return false;
}

// reading:describe() -> a pw.ModelFile, as runtime/models/cache.lua has it
static int l_describe(lua_State *L) {
    const PwModel *model = check_done(L);
    lua_newtable(L);
    pw_lua_set_string(L, "problem", check_reading(L)->ok ? NULL : check_reading(L)->error.message);
    set_strings(L, "side_files", &model->side_files);
    set_strings(L, "warnings", &model->warnings);
    pw_lua_set_integer(L, "count", (lua_Integer)model->nodes.count);
    if (model->meters_per_unit > 0) pw_lua_set_number(L, "meters_per_unit", model->meters_per_unit);
    lua_createtable(L, (int)model->times.count, 0);
    for (size_t i = 0; i < model->times.count; i++) {
        lua_pushnumber(L, model->times.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "times");
    set_vector(L, "up", model->up, 0);
    pw_lua_set_string(L, "tables", model->tables);
    pw_lua_set_boolean(L, "saved", model->saved);
    pw_lua_set_boolean(L, "may_have_kinds", may_have_kinds(model));
    pw_lua_set_boolean(L, "edited", model->edited);
    pw_lua_set_boolean(L, "rooted",
                       model->rooted || (model->nodes.count == 1 && model->nodes.items->geometry != PW_NONE));
    return 1;
}

// reading:meshes([keep the geometries]) -> a new Mesh for each node that has one, by its number;
// or nothing, if an earlier call has let go of some geometry that is no longer there unedited
static int l_meshes(lua_State *L) {
    const PwModel *model = check_done(L);
    Reading *reading = check_reading(L);
    bool keeps = lua_toboolean(L, 2);
    lua_createtable(L, (int)model->nodes.count, 0);
    size_t i = 0;
    for (; i < model->nodes.count; i++) {
        uint32_t index = model->nodes.items[i].geometry;
        if (index == PW_NONE) continue;
        PwGeometry **geometry = &model->geometries.items[index];
        if (!*geometry && !(*geometry = pw_lua_find_geometry(L, reading->sources[index]))) break;
        pw_lua_push_new_mesh(L, *geometry, reading->sources[index]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    for (size_t k = 0; !keeps && k < model->geometries.count; k++) {
        pw_release(model->geometries.items[k]);
        model->geometries.items[k] = NULL;
    }
    return i == model->nodes.count;
}

// core.step_of(mesh) -> the step of a time series that it was read as, or nil
static int l_step_of(lua_State *L) {
    uint32_t step = pw_lua_check_mesh(L, 1)->geometry->data.step;
    lua_pushinteger(L, step);
    return step != 0;
}

// pw.model_extensions() -> those of the files that pw.load reads, without their dots
static int l_model_extensions(lua_State *L) {
    lua_newtable(L);
    for (size_t i = 0; pw_model_ending(i); i++) {
        lua_pushstring(L, pw_model_ending(i) + 1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

// core.fingerprint(text) -> integer
static int l_fingerprint(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    lua_pushinteger(L, (lua_Integer)pw_hash_bytes(0, text, length));
    return 1;
}

void pw_open_model_reading(lua_State *L) {
    static const luaL_Reg methods[] = {{"progress", l_progress},
                                       {"describe", l_describe},
                                       {"meshes", l_meshes},
                                       {"node", l_node},
                                       {"close", l_close},
                                       {"__gc", l_close},
                                       {0}};
    static const luaL_Reg functions[] = {{"read_model", l_read_model},
                                         {"step_of", l_step_of},
                                         {"model_extensions", l_model_extensions},
                                         {"fingerprint", l_fingerprint},
                                         {0}};
    pw_lua_new_type(L, &reading_type, "pw.ModelReading", methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    luaL_setfuncs(L, functions, 0);
}
