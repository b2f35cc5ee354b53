// Makes a model of the objects that runtime/models/save.lua lists, and writes it.
#include "formats/interner.h"
#include "formats/model_file.h"
#include "lua/check.h"
#include "lua/context.h"
#include "lua/models/models.h"
#include "lua/objects.h"

enum { PATH = 1, OBJECTS, PARENTS, NAMES, EXTRAS, ROOTED };

typedef struct Saving {
    PwModel model;
    PwInterner geometries, images; // Their numbers are their indices in the model.
    uint32_t *nodes;               // For each listed object.
} Saving;

// Adds a shared value to one of the model's lists, once.
#define INDEX_IN(list, set, value, index)                                                                              \
    do {                                                                                                               \
        (index) = (value) ? pw_intern(set, &(value), sizeof(void *)) : PW_NONE;                                        \
        if ((index) == (list)->count) pw_array_push(list, pw_retain(value));                                           \
    } while (0)

static PwModelNode node_of(Saving *saving, const PwProps *props) {
    PwModelNode node = pw_model_node(NULL, PW_NONE);
    PwColor usual = pw_props_defaults()->color, c = props->color;
    PwGeometry *geometry = props->mesh ? props->mesh->geometry : NULL;
    node.position = props->position;
    node.rotation = props->rotation;
    node.scale = props->scale;
    node.hidden = !props->visible;
    node.in_screen = props->space == PW_SPACE_SCREEN;
    node.look = (PwLook){.color = node.look.color,
                         .alpha = (PwLookAlpha)props->alpha_mode, // The two are in the same order.
                         .alpha_cutoff = props->alpha_cutoff,
                         .colored = c.r != usual.r || c.g != usual.g || c.b != usual.b || c.a != usual.a,
                         .unlit = !props->lit,
                         .one_sided = props->cull == PW_CULL_BACK,
                         .clockwise = props->winding == PW_WINDING_CW};
    if (node.look.colored) node.look.color = c;
    INDEX_IN(&saving->model.geometries, &saving->geometries, geometry, node.geometry);
    INDEX_IN(&saving->model.images, &saving->images, props->texture, node.look.image);
    return node;
}

// The lists keep their strings alive.
static char *string_at(lua_State *L, int list, lua_Integer i) {
    const char *text = lua_rawgeti(L, list, i) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
    lua_pop(L, 1);
    return (char *)text;
}

// An object that is saved without its parent keeps its place in the world.
static bool add_object(lua_State *L, Saving *saving, lua_Integer i, PwError *err) {
    lua_rawgeti(L, OBJECTS, i);
    lua_rawgeti(L, PARENTS, i);
    PwSlot slot = pw_lua_test_object(L, -2);
    lua_Integer parent = lua_tointeger(L, -1);
    lua_pop(L, 2);
    if (!slot || parent < 0 || parent >= i) return pw_fail(err, "the scene changed while it was being saved");
    const PwProps *props = &pw_scene_object(pw_lua_scene(L), slot)->props;
    PwModelNode node = node_of(saving, props);
    node.name = string_at(L, NAMES, i);
    node.extras = string_at(L, EXTRAS, i);
    if (parent) {
        node.parent = saving->nodes[parent - 1];
        node.hidden |= saving->model.nodes.items[node.parent].hidden;
        node.in_screen |= saving->model.nodes.items[node.parent].in_screen;
    }
    PwTransform world;
    bool moved = !parent && props->parent;
    if (moved) world = pw_scene_world(pw_lua_scene(L), slot);
    bool ok = moved ? pw_model_add_placed_node(&saving->model, node, &world, err)
                    : pw_model_add_node(&saving->model, node, err);
    saving->nodes[i - 1] = (uint32_t)saving->model.nodes.count - 1;
    return ok;
}

// core.write_model(absolute path, objects, their parents' places or 0, names, extras, rooted)
// -> a message, or nil and the name of any material file
// Nothing in it raises or allocates in Lua while the model exists.
static int l_write_model(lua_State *L) {
    PwDestination destination = {.path = luaL_checkstring(L, PATH)};
    for (int i = OBJECTS; i <= EXTRAS; i++) luaL_checktype(L, i, LUA_TTABLE);
    lua_Integer count = (lua_Integer)lua_rawlen(L, OBJECTS);
    Saving saving = {.model.rooted = lua_toboolean(L, ROOTED), .nodes = pw_alloc((size_t)count, sizeof(uint32_t))};
    PwError err;
    bool ok = true;
    for (lua_Integer i = 1; ok && i <= count; i++) ok = add_object(L, &saving, i, &err);
    ok = ok && pw_model_write(&saving.model, &destination, &err);
    pw_model_free(&saving.model);
    pw_interner_free(&saving.geometries);
    pw_interner_free(&saving.images);
    free(saving.nodes);
    lua_pushstring(L, ok ? NULL : err.message);
    lua_pushstring(L, *destination.materials ? destination.materials : NULL);
    return 2;
}

void pw_open_model_writing(lua_State *L) {
    lua_pushcfunction(L, l_write_model);
    lua_setfield(L, -2, "write_model");
}
