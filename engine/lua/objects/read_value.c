// Property values from Lua.
#include "lua/arrays.h"
#include "lua/meshes.h"
#include "lua/objects.h"
#include "lua/objects/assets.h"
#include "lua/objects/boxes.h"
#include "lua/objects/convert.h"
#include "lua/objects/fields.h"
#include "lua/values.h"
#include "lua/views.h"
#include "scene/document/meshes.h"

#include <string.h>

enum { MOST_TAGS = 1024, LONGEST_TEXT = 1 << 20 };

void *pw_lua_keep(lua_State *L, void *value) {
    PwLuaObjects *objects = pw_lua_objects(L);
    pw_release(objects->scratch);
    return objects->scratch = value;
}

static bool stands_for_boolean(const char *word) {
    return word[0] == 't' ? !strcmp(word, "true") : word[0] == 'f' && !strcmp(word, "false");
}

static uint8_t read_choice(lua_State *L, int index, const PwProperty *property) {
    const char *word = lua_isboolean(L, index) ? (lua_toboolean(L, index) ? "true" : "false") : NULL;
    for (uint8_t i = 0; word && property->choices[i]; i++)
        if (!strcmp(property->choices[i], word)) return i;
    int choice = pw_lua_check_choice(L, index, property->name, property->choices);
    word = property->choices[choice];
    if (stands_for_boolean(word)) pw_lua_raise(L, "%s takes %s without quotes", property->name, word);
    return (uint8_t)choice;
}

static void read_scale(lua_State *L, int index, PwVec3 *to) {
    if (lua_type(L, index) == LUA_TNUMBER)
        to->x = to->y = to->z = pw_lua_check_number(L, index, "scale");
    else
        pw_lua_read_vec3(L, index, "scale", 1, to);
}

static PwOptionalColor read_optional_color(lua_State *L, int index, const PwProperty *property) {
    if (property->type == PW_TYPE_EFFECT && lua_isboolean(L, index))
        return (PwOptionalColor){.mode = lua_toboolean(L, index) ? PW_COLOR_AUTO : PW_COLOR_OFF};
    return (PwOptionalColor){pw_lua_check_color(L, index, property->name), PW_COLOR_GIVEN};
}

static const char *check_text(lua_State *L, int index, const char *what, size_t *length) {
    const char *text = pw_lua_check_string(L, index, what, length);
    if (*length > LONGEST_TEXT) pw_lua_raise(L, "%s may have at most %d bytes, not %zu", what, LONGEST_TEXT, *length);
    pw_lua_need_room(L, *length, what);
    return text;
}

static PwString *read_string(lua_State *L, int index, const char *what) {
    size_t length;
    const char *text = check_text(L, index, what, &length);
    return pw_string_new(text, length);
}

void pw_lua_unwrap(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (luaL_getmetafield(L, index, "__contents") != LUA_TNIL) lua_replace(L, index);
}

// The length of a table that has nothing but a list in it.
static uint32_t check_list(lua_State *L, int index, const char *what, const char *expected, uint32_t most) {
    pw_lua_unwrap(L, index);
    if (!lua_istable(L, index)) pw_lua_raise_type(L, index, what, expected);
    size_t length = lua_rawlen(L, index), keys = 0;
    if (length > most) pw_lua_raise(L, "%s takes at most %u entries, not %zu", what, most, length);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) keys++;
    if (keys != length) pw_lua_raise(L, "%s must be %s, with no other keys and no gaps", what, expected);
    return (uint32_t)length;
}

static void destroy_tags(void *value) {
    PwTags *tags = value;
    for (uint32_t i = 0; i < tags->count; i++) pw_release(tags->names[i]);
}

// Whether the list at `index` has just these tags.
static bool lists_tags(lua_State *L, int index, uint32_t count, const PwTags *tags) {
    bool same = tags && tags->count == count;
    for (uint32_t i = 0; same && i < count; i++, lua_pop(L, 1)) {
        size_t length = 0;
        const char *name = lua_rawgeti(L, index, i + 1) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : NULL;
        same = name && pw_string_is(tags->names[i], name, length);
    }
    return same;
}

// Many objects have the same few lists, and share them.
static PwTags *read_tags(lua_State *L, int index) {
    uint32_t count = check_list(L, index, "tags", "a list of strings such as {\"crate\"}", MOST_TAGS);
    if (!count) return NULL;
    PwLuaObjects *objects = pw_lua_objects(L);
    for (size_t i = 0; i < PW_COUNT(objects->recent_tags); i++)
        if (lists_tags(L, index, count, objects->recent_tags[i])) return objects->recent_tags[i];
    PwTags *tags = pw_lua_keep(L, pw_shared_new(sizeof *tags + count * sizeof(PwString *), destroy_tags));
    for (uint32_t i = 1; i <= count; i++) {
        size_t length;
        lua_rawgeti(L, index, i);
        const char *name = check_text(L, -1, "a tag", &length);
        if (!pw_tags_contain(tags, name, length)) tags->names[tags->count++] = pw_string_new(name, length);
        lua_pop(L, 1);
    }
    PwTags **place = &objects->recent_tags[objects->tag_lists++ % PW_COUNT(objects->recent_tags)];
    pw_release(*place);
    return *place = pw_retain(tags);
}

static PwClip *read_clip(lua_State *L, int index) {
    static const char *const keys[] = {"point", "normal", NULL};
    uint32_t count =
        check_list(L, index, "clip", "a list of planes such as {{point = p, normal = n}}", PW_MAX_CLIP_PLANES);
    if (!count) return NULL;
    PwClip *clip = pw_lua_keep(L, pw_shared_new(sizeof *clip, NULL));
    for (int top = lua_gettop(L); clip->count < count; clip->count++, lua_settop(L, top)) {
        lua_rawgeti(L, index, clip->count + 1);
        pw_lua_unwrap(L, -1);
        int point = pw_lua_unpack_options(L, -1, "a clip plane", keys);
        clip->planes[clip->count].point = pw_lua_check_vec3(L, point, "a clip plane's point");
        clip->planes[clip->count].normal = pw_lua_check_vec3(L, point + 1, "a clip plane's normal");
    }
    return clip;
}

static PwMesh *read_mesh(lua_State *L, int index) {
    int shape = pw_lua_find_choice(L, index, pw_primitive_names);
    if (shape >= 0) return pw_document_builtin(pw_lua_document(L), shape);
    if (lua_type(L, index) == LUA_TSTRING) {
        if (!strchr(lua_tostring(L, index), '.')) pw_lua_raise_unknown(L, index, "mesh", pw_primitive_names);
        pw_lua_raise_type(L, index, "mesh", "a built-in's name or a Mesh (pw.load opens files)");
    }
    PwMesh *mesh = pw_lua_test_box(L, index, &pw_mesh_type);
    if (!mesh) pw_lua_raise_type(L, index, "mesh", "a built-in's name or a Mesh");
    return mesh;
}

static void *expect(lua_State *L, int index, const PwProperty *property, void *value, const char *expected) {
    if (!value) pw_lua_raise_type(L, index, property->name, expected);
    return value;
}

static PwFloatRect read_rect(lua_State *L, int index, const PwProperty *property) {
    bool area = property->type == PW_TYPE_AREA;
    size_t length;
    if (!pw_lua_is_list(L, index, &length) || length != (area ? 4 : 2))
        pw_lua_raise_type(L, index, property->name, area ? "{left, top, width, height}" : "{width, height}");
    float numbers[4] = {0};
    for (int first = area ? 0 : 2, i = first; i < 4; i++) {
        pw_lua_push_entry(L, index, (size_t)(i - first));
        numbers[i] =
            (float)(area ? pw_lua_check_range(L, -1, "each share of the window in an area", i < 2 ? 0 : 1e-6, 1)
                         : pw_lua_check_range(L, -1, "each side of a size", 1, PW_MAX_CANVAS_SIDE));
        lua_pop(L, 1);
    }
    return (PwFloatRect){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static PwImage *read_texture(lua_State *L, int index, const PwProperty *property) {
    const PwDocumentView *view = pw_lua_test_view(L, index);
    return view ? view->image
                : expect(L, index, property, pw_lua_test_image(L, index), "the path of an image, or a view");
}

static void *read_shared(lua_State *L, int index, const PwProperty *property) {
    switch (property->type) {
    case PW_TYPE_TAGS: return read_tags(L, index);
    case PW_TYPE_CLIP: return read_clip(L, index);
    case PW_TYPE_MESH: return read_mesh(L, index);
    case PW_TYPE_UNIFORMS: return pw_lua_read_uniforms(L, index);
    case PW_TYPE_COLOR_BY: return pw_lua_read_color_by(L, index);
    case PW_TYPE_WARP: return pw_lua_read_warp(L, index);
    case PW_TYPE_INSTANCES: return pw_lua_read_instance_table(L, index);
    case PW_TYPE_TEXTURE: return read_texture(L, index, property);
    case PW_TYPE_SHADER:
        return expect(L, index, property, pw_lua_test_shader(L, index), "what pw.shader(path) returns");
    case PW_TYPE_STRING: return pw_lua_keep(L, read_string(L, index, property->name));
    default:
        if (property->type == PW_TYPE_TOOLTIP && lua_type(L, index) != LUA_TSTRING && !lua_isfunction(L, index))
            pw_lua_raise_type(L, index, "tooltip", "a string or a function");
        return pw_lua_keep(L, pw_lua_new_opaque(L, index));
    }
}

static PwSlot read_object(lua_State *L, int index, const char *what) {
    if (!pw_lua_is_object(L, index)) pw_lua_raise_type(L, index, what, "an object");
    return pw_lua_check_object(L, index);
}

void pw_lua_read_value(lua_State *L, int index, const PwProperty *property, void *to) {
    const char *name = property->name;
    switch (property->type) {
    case PW_TYPE_BOOLEAN: *(uint8_t *)to = pw_lua_check_boolean(L, index, name); break;
    case PW_TYPE_CHOICE: *(uint8_t *)to = read_choice(L, index, property); break;
    case PW_TYPE_FLOAT: *(float *)to = (float)pw_lua_check_range(L, index, name, property->low, property->high); break;
    case PW_TYPE_DOUBLE: *(double *)to = pw_lua_check_range(L, index, name, property->low, property->high); break;
    case PW_TYPE_VECTOR: pw_lua_read_vec3(L, index, name, 0, to); break;
    case PW_TYPE_SCALE: read_scale(L, index, to); break;
    case PW_TYPE_ROTATION: *(PwVec3 *)to = pw_lua_check_rotation(L, index, name); break;
    case PW_TYPE_COLOR: *(PwColor *)to = pw_lua_check_color(L, index, name); break;
    case PW_TYPE_OPTIONAL_COLOR:
    case PW_TYPE_EFFECT: *(PwOptionalColor *)to = read_optional_color(L, index, property); break;
    case PW_TYPE_OBJECT: *(PwSlot *)to = read_object(L, index, name); break;
    case PW_TYPE_VIEW: *(PwViewId *)to = pw_lua_check_view(L, index, name)->id; break;
    case PW_TYPE_AREA:
    case PW_TYPE_SIZE: *(PwFloatRect *)to = read_rect(L, index, property); break;
    default: *(void **)to = read_shared(L, index > 0 ? index : lua_absindex(L, index), property);
    }
}
