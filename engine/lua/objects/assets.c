#include "lua/objects/assets.h"

#include "base/hash.h"
#include "lua/meshes.h"
#include "lua/objects/boxes.h"
#include "lua/paths.h"
#include "scene/document/slots.h"

enum { MOST_SHADER_BYTES = 1 << 20 };

static const char image_type = 0, shader_type = 0;

void pw_lua_push_image(lua_State *L, PwImage *image) { pw_lua_push_box(L, &image_type, image); }
PwImage *pw_lua_test_image(lua_State *L, int index) { return pw_lua_test_box(L, index, &image_type); }
void pw_lua_push_shader(lua_State *L, PwShader *shader) { pw_lua_push_box(L, &shader_type, shader); }
PwShader *pw_lua_test_shader(lua_State *L, int index) { return pw_lua_test_box(L, index, &shader_type); }

static void drop_assets(PwLuaObjects *objects, bool used_ones_too) {
    size_t kept = 0;
    for (PwAsset *asset = objects->assets.items; asset < objects->assets.items + objects->assets.count; asset++) {
        if (!used_ones_too && asset->value->references > 1) {
            objects->assets.items[kept++] = *asset;
        } else {
            pw_release(asset->value);
            pw_release(asset->spelling);
        }
    }
    objects->assets.count = kept;
}

void pw_lua_forget_assets(PwLuaObjects *objects) {
    drop_assets(objects, true);
    pw_array_free(&objects->assets);
}

// The newest one.
static PwAsset *find_asset(PwLuaObjects *objects, uint64_t key) {
    for (size_t i = objects->assets.count; i--;)
        if (objects->assets.items[i].key == key) return &objects->assets.items[i];
    return NULL;
}

// Takes the reference to asset.value over.
static PwAsset *add_asset(PwLuaObjects *objects, PwAsset asset) {
    drop_assets(objects, false);
    PwAsset *older = find_asset(objects, asset.key);
    if (older) older->outdated = true;
    pw_array_push(&objects->assets, asset);
    return &objects->assets.items[objects->assets.count - 1];
}

// Notes the dependency, and describes the file at `index` as it is now. Pushes its absolute path.
static PwAsset describe_file(lua_State *L, int index, PwPropertyType type) {
    const char *path = pw_lua_check_path(L, index);
    pw_lua_depend(L, path);
    pw_lua_push_hook(L, "asset_used");
    lua_pushvalue(L, -2);
    lua_call(L, 1, 0);
    return (PwAsset){.type = type, .key = pw_hash_bytes(type, path, strlen(path)), .stamp = pw_file_stamp(path)};
}

void pw_lua_load_texture(lua_State *L, int index) {
    PwLuaObjects *objects = pw_lua_objects(L);
    PwAsset now = describe_file(L, index, PW_TYPE_TEXTURE), *asset = find_asset(objects, now.key);
    if (!asset || !pw_file_stamp_equal(asset->stamp, now.stamp)) {
        PwError err;
        now.value = (PwShared *)pw_image_read(lua_tostring(L, -1), &err);
        if (!now.value) pw_lua_raise(L, "%s", err.message);
        asset = add_asset(objects, now);
    }
    pw_release(asset->spelling);
    asset->spelling = pw_string_new(lua_tostring(L, index), lua_rawlen(L, index));
    pw_lua_push_image(L, (PwImage *)asset->value);
    lua_replace(L, index);
    lua_pop(L, 1);
}

void pw_lua_push_texture(lua_State *L, PwImage *image) {
    const PwLuaObjects *objects = pw_lua_objects(L);
    for (size_t i = 0; i < objects->assets.count; i++) {
        if (objects->assets.items[i].value != &image->shared) continue;
        lua_pushstring(L, objects->assets.items[i].spelling->chars);
        return;
    }
    pw_lua_push_image(L, image);
}

static void destroy_shader(void *value) {
    PwShader *shader = value;
    pw_release(shader->path);
    pw_release(shader->source);
    pw_release(shader->gpu);
}

// A new reference, or NULL.
static PwShader *read_shader(PwCompositor *compositor, const char *path, double reach, PwError *err) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t size;
    bool fits = pw_file_stamp(path).size <= MOST_SHADER_BYTES ||
                pw_fail(err, "%s: a shader may have at most %d bytes", path, MOST_SHADER_BYTES);
    char *text = fits ? pw_file_read(path, &size, err) : NULL;
    if (!text) return NULL;
    size_t skip = strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    PwShader *shader = pw_shared_new(sizeof *shader, destroy_shader);
    shader->path = pw_string_new(path, strlen(path));
    shader->source = pw_string_new(text + skip, size - skip);
    shader->reach = reach;
    bool is_text = strlen(text) == size;
    free(text);
    if (!is_text) pw_fail(err, "%s: a shader must be UTF-8 text, and this is UTF-16 or binary", path);
    if (is_text && pw_shader_prepare(&compositor->gpu.batcher.programs, shader, err)) return shader;
    pw_release(shader);
    return NULL;
}

// pw.shader(path[, {reach = d}]) -> Shader
static int l_shader(lua_State *L) {
    pw_lua_check_string(L, 1, "the shader's path", NULL);
    lua_settop(L, 2);
    int option = pw_lua_unpack_options(L, 2, "pw.shader's options", (const char *const[]){"reach", NULL});
    double reach = lua_isnil(L, option) ? INFINITY : pw_lua_check_range(L, option, "reach", 0, PW_MAX_MAGNITUDE);
    PwAsset now = describe_file(L, 1, PW_TYPE_SHADER);
    const char *path = lua_tostring(L, -1);
    now.key = pw_hash_bytes(now.key, &reach, sizeof reach);
    PwAsset *asset = find_asset(pw_lua_objects(L), now.key);
    if (!asset || !pw_file_stamp_equal(asset->stamp, now.stamp)) {
        PwError err;
        now.value = (PwShared *)read_shader(pw_lua_compositor(L), path, reach, &err);
        if (!now.value) pw_lua_raise(L, "%s", err.message);
        asset = add_asset(pw_lua_objects(L), now);
    }
    pw_lua_push_shader(L, (PwShader *)asset->value);
    return 1;
}

static void replace_everywhere(PwDocument *document, const PwAsset *old, PwShared *new) {
    const PwProperty *property = pw_property_of_type(old->type);
    for (PwSlot slot = 1; slot < document->slot_infos.count; slot++)
        if (pw_document_get(document, slot, property).shared == old->value)
            pw_slot_write(document, slot, property, &(PwValue){.shared = new}, PW_ALL_PARTS);
}

void pw_lua_refresh_assets(lua_State *L) {
    PwLuaObjects *objects = pw_lua_objects(L);
    drop_assets(objects, false);
    for (const PwAsset *asset = objects->assets.items; asset < objects->assets.items + objects->assets.count; asset++)
        if (asset->outdated) replace_everywhere(objects->document, asset, find_asset(objects, asset->key)->value);
}

static const PwString *path_of(const PwAsset *asset) {
    return asset->type == PW_TYPE_TEXTURE ? ((const PwImage *)asset->value)->path
                                          : ((const PwShader *)asset->value)->path;
}

static bool read_again(lua_State *L, PwAsset asset, PwError *err) {
    const char *path = path_of(&asset)->chars;
    asset.stamp = pw_file_stamp(path);
    if (asset.type == PW_TYPE_TEXTURE)
        asset.value = (PwShared *)pw_image_read(path, err);
    else
        asset.value = (PwShared *)read_shader(pw_lua_compositor(L), path, ((const PwShader *)asset.value)->reach, err);
    if (!asset.value) return false;
    PwLuaObjects *objects = pw_lua_objects(L);
    pw_retain(asset.spelling);
    replace_everywhere(objects->document, find_asset(objects, asset.key), asset.value);
    add_asset(objects, asset);
    return true;
}

// Those that an object has, or will have again after an undo.
static void list_used_assets(lua_State *L) {
    const PwLuaObjects *objects = pw_lua_objects(L);
    PwMap used = {0};
    for (PwSlot slot = 1; objects->assets.count && slot < objects->document->slot_infos.count; slot++) {
        const PwProps *props = pw_props(objects->document, slot);
        if (props->texture) pw_map_at(&used, (uintptr_t)props->texture, true);
        if (props->shader) pw_map_at(&used, (uintptr_t)props->shader, true);
    }
    lua_Integer count = 0;
    for (size_t i = 0; i < objects->assets.count; i++) {
        if (!pw_map_get(&used, (uintptr_t)objects->assets.items[i].value)) continue;
        lua_pushinteger(L, (lua_Integer)objects->assets.items[i].key);
        lua_rawseti(L, 1, ++count);
    }
    pw_map_free(&used);
}

// core.used_assets() -> a key for each texture and shader that objects have from files
static int l_used_assets(lua_State *L) {
    lua_settop(L, 0);
    lua_createtable(L, (int)pw_lua_objects(L)->assets.count, 0);
    list_used_assets(L);
    return 1;
}

// core.follow_asset(key) -> its path; and, if the file has changed, true or what is wrong with it. The objects get the
// new contents.
static int l_follow_asset(lua_State *L) {
    void **owner = pw_lua_new_owner(L);
    const PwAsset *asset = find_asset(pw_lua_objects(L), (uint64_t)luaL_checkinteger(L, 1));
    if (!asset) return 0;
    PwAsset old = *asset;
    *owner = pw_retain(old.value);
    const char *path = lua_pushstring(L, path_of(&old)->chars);
    PwError err;
    bool has_changed = !pw_file_stamp_equal(old.stamp, pw_file_stamp(path));
    bool ok = !has_changed || read_again(L, old, &err);
    if (ok)
        lua_pushboolean(L, has_changed);
    else
        lua_pushstring(L, err.message);
    return 2;
}

static int l_image_index(lua_State *L) {
    const PwImage *image = pw_lua_test_image(L, 1);
    int field = pw_lua_check_choice(L, 2, "field", (const char *const[]){"width", "height", "path", NULL});
    if (field < 2)
        lua_pushinteger(L, field ? image->height : image->width);
    else
        lua_pushstring(L, image->path ? image->path->chars : NULL);
    return 1;
}

static int l_shader_index(lua_State *L) {
    const PwShader *shader = pw_lua_test_shader(L, 1);
    if (!pw_lua_check_choice(L, 2, "field", (const char *const[]){"path", "reach", NULL}))
        lua_pushstring(L, shader->path->chars);
    else if (isfinite(shader->reach))
        lua_pushnumber(L, shader->reach);
    else
        lua_pushnil(L);
    return 1;
}

void pw_open_assets(lua_State *L) {
    pw_lua_new_box_type(L, &image_type, "pw.Image", (luaL_Reg[]){{"__index", l_image_index}, {NULL, NULL}}, 0);
    pw_lua_new_box_type(L, &shader_type, "pw.Shader", (luaL_Reg[]){{"__index", l_shader_index}, {NULL, NULL}}, 0);
    lua_pop(L, 2);
    static const luaL_Reg functions[] = {
        {"shader", l_shader}, {"used_assets", l_used_assets}, {"follow_asset", l_follow_asset}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
