// Makes a model of the objects that runtime/models/save.lua lists, and writes it.
#include "formats/interner.h"
#include "formats/model_file.h"
#include "lua/check.h"
#include "lua/context.h"
#include "lua/models/encoder.h"
#include "lua/models/models.h"
#include "lua/objects.h"
#include "lua/objects/convert.h"
#include "scene/document/meshes.h"
#include "scene/fields/instances.h"
#include "scene/placement.h"

enum { PATH = 1, OBJECTS, PLACES, EXTRAS, IS_SCENE, ROOTED, TABLES };

typedef struct Instanced {
    const PwProps *props;
    uint32_t node;
} Instanced;

typedef struct Saving {
    PwModel model;
    PwInterner geometries, images; // Their numbers are their indices in the model.
    PW_ARRAY(Instanced) instanced;
    bool uses_views;
} Saving;

static bool is_plain_name(const PwString *name) {
    return name && strlen(name->chars) == name->length && pw_is_utf8(name->chars, name->length);
}

static const PwProps *check_props(lua_State *L) {
    return &pw_scene_object(pw_lua_scene(L), pw_lua_check_object(L, 1))->props;
}

// core.saved_properties(object) -> those for its extras that are not at their defaults, or nil; its Mesh, if it has its
// own
static int l_saved_properties(lua_State *L) {
    const PwProps *props = check_props(L);
    PwPropertySet left = pw_tracked_properties();
    if (is_plain_name(props->name)) pw_set_remove(&left, PW_PROPERTY_NAME);
    lua_settop(L, 1);
    lua_pushnil(L);
    for (const PwProperty *property; (property = pw_set_take(&left));) {
        if (property->not_in_extras) continue;
        PwValue value = pw_property_get(property, props);
        if (!pw_value_difference(property, &value, &property->initial)) continue;
        pw_lua_push_value(L, property, &value);
        if (lua_isnil(L, 2)) {
            lua_createtable(L, 0, 2);
            lua_replace(L, 2);
        }
        lua_setfield(L, 2, property->name);
        props = check_props(L); // A finaliser may have run.
    }
    if (!props->mesh || pw_document_mesh(props->mesh)->origin == PW_MESH_BUILTIN) return 1;
    pw_lua_push_value(L, &pw_properties[PW_PROPERTY_MESH], &(PwValue){.shared = props->mesh});
    return 2;
}

// Adds the mesh's geometry, with its named data as that is now, to the model once.
static uint32_t index_of_mesh(Saving *saving, const PwMesh *mesh) {
    const void *key[] = {mesh->geometry, pw_fields_count(mesh->fields) ? mesh->fields : NULL};
    uint32_t index = pw_intern(&saving->geometries, (const void *)key, sizeof key);
    if (index == saving->model.geometries.count)
        pw_array_push(&saving->model.geometries, mesh->fields == mesh->geometry->data.fields
                                                     ? pw_retain(mesh->geometry)
                                                     : pw_geometry_with_fields(mesh->geometry, mesh->fields));
    return index;
}

static uint32_t index_of_image(Saving *saving, PwImage *image) {
    if (!image) return PW_NONE;
    uint32_t index = pw_intern(&saving->images, (const void *)&image, sizeof(void *));
    if (index == saving->model.images.count) pw_array_push(&saving->model.images, pw_retain(image));
    return index;
}

static PwModelNode node_of(Saving *saving, const PwProps *props) {
    PwModelNode node = pw_model_node(NULL, PW_NONE);
    PwColor usual = pw_props_defaults()->color, c = props->color;
    node.pose = props->pose;
    node.hidden = !props->visible;
    node.in_screen = props->space == PW_SPACE_SCREEN;
    node.fixed_size = props->fixed_size;
    node.crease_angle = props->crease_angle;
    if (props->text) node.label = (PwModelLabel){pw_label_of(props), pw_rare(props)->align};
    node.material = (PwMaterial){.color = node.material.color,
                                 .alpha = (PwAlphaMode)props->alpha_mode,
                                 .alpha_cutoff = props->alpha_cutoff,
                                 .colored = c.r != usual.r || c.g != usual.g || c.b != usual.b || c.a != usual.a,
                                 .unlit = !props->lit,
                                 .one_sided = props->cull == PW_CULL_BACK,
                                 .clockwise = props->winding == PW_WINDING_CW};
    if (node.material.colored) node.material.color = c;
    if (props->mesh) node.geometry = index_of_mesh(saving, props->mesh);
    PwImage *image = props->texture && !props->texture->view ? props->texture : NULL;
    saving->uses_views |= props->view || image != props->texture;
    node.material.image = index_of_image(saving, image);
    return node;
}

// An object that is saved without its parent keeps its place in the world.
static bool add_object(lua_State *L, Saving *saving, lua_Integer i, PwError *err) {
    lua_rawgeti(L, OBJECTS, i);
    PwSlot slot = pw_lua_test_object(L, -1);
    const PwProps *props = &pw_scene_object(pw_lua_scene(L), slot)->props;
    pw_lua_push_object(L, props->parent);
    lua_rawget(L, PLACES);
    lua_Integer parent = lua_tointeger(L, -1);
    const char *extras =
        lua_rawgeti(L, EXTRAS, i) == LUA_TSTRING ? lua_tostring(L, -1) : NULL; // The list keeps it alive.
    lua_pop(L, 3);
    if (!slot || parent < 0 || parent >= i) return pw_fail(err, "the scene changed while it was being saved");
    PwModelNode node = node_of(saving, props);
    if (props->name && (!lua_toboolean(L, IS_SCENE) || is_plain_name(props->name))) node.name = props->name->chars;
    node.extras = (char *)extras;
    if (parent) {
        node.parent = (uint32_t)parent - 1;
        node.hidden |= saving->model.nodes.items[node.parent].hidden;
        node.in_screen |= saving->model.nodes.items[node.parent].in_screen;
    }
    if (!parent && props->parent) {
        PwTransform world = pw_scene_world(pw_lua_scene(L), slot);
        node.pose = pw_pose_of(&world);
    }
    if (pw_rare(props)->instances && props->mesh && !lua_toboolean(L, IS_SCENE)) {
        pw_array_push(&saving->instanced, (Instanced){props, (uint32_t)saving->model.nodes.count});
        node.geometry = PW_NONE;
    }
    return pw_model_add_node(&saving->model, node, err);
}

// A format that holds only shapes gets each instance as a child of its object.
static bool add_instances(Saving *saving, Instanced owner, PwError *err) {
    const PwInstances *instances = pw_rare(owner.props)->instances;
    PwProps props = *owner.props;
    props.text = NULL;
    for (uint32_t row = 0; row < pw_instance_count(instances); row++) {
        PwTransform transform;
        if (!pw_instance_transform(instances, row, &transform)) continue;
        props.pose = pw_pose_of(&transform);
        props.color = pw_instance_color(instances, row, owner.props->color);
        PwModelNode node = node_of(saving, &props);
        node.parent = owner.node;
        node.hidden = saving->model.nodes.items[owner.node].hidden;
        node.in_screen = saving->model.nodes.items[owner.node].in_screen;
        if (!pw_model_add_node(&saving->model, node, err)) return false;
    }
    return true;
}

static int push_warnings(lua_State *L) {
    pw_lua_push_strings(L, lua_touserdata(L, 1));
    return 1;
}

// core.write_model(absolute path, objects, their places in that list, extras, whether it is a saved scene, rooted,
// the JSON of the tables that objects share)
// -> the warnings; a message if it failed; the name of any material file
// Nothing in it raises or allocates in Lua while the model exists.
static int l_write_model(lua_State *L) {
    PwDestination destination = {.path = luaL_checkstring(L, PATH)};
    for (int i = OBJECTS; i <= EXTRAS; i++) luaL_checktype(L, i, LUA_TTABLE);
    lua_Integer count = (lua_Integer)lua_rawlen(L, OBJECTS);
    const char *tables = luaL_optstring(L, TABLES, NULL);
    Saving saving = {.model.rooted = lua_toboolean(L, ROOTED)};
    if (tables) saving.model.tables = pw_text_copy(tables, strlen(tables));
    PwError err;
    bool ok = true;
    for (lua_Integer i = 1; ok && i <= count; i++) ok = add_object(L, &saving, i, &err);
    for (size_t i = 0; ok && i < saving.instanced.count; i++)
        ok = add_instances(&saving, saving.instanced.items[i], &err);
    pw_array_free(&saving.instanced);
    ok = ok && pw_model_write(&saving.model, &destination, &err);
    if (ok && saving.uses_views)
        pw_destination_warn(
            &destination,
            "a file holds no views, so objects are saved without their `view`, and without a view as their texture");
    pw_model_free(&saving.model);
    pw_interner_free(&saving.geometries);
    pw_interner_free(&saving.images);
    lua_pushcfunction(L, push_warnings);
    lua_pushlightuserdata(L, &destination.warnings);
    int status = lua_pcall(L, 1, 1, 0);
    pw_strings_free(&destination.warnings);
    if (status != LUA_OK) return lua_error(L);
    lua_pushstring(L, ok ? NULL : err.message);
    lua_pushstring(L, *destination.materials ? destination.materials : NULL);
    return 3;
}

void pw_open_model_writing(lua_State *L) {
    static const luaL_Reg functions[] = {{"saved_properties", l_saved_properties}, {"write_model", l_write_model}, {0}};
    luaL_setfuncs(L, functions, 0);
}
