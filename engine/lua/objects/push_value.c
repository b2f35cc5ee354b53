// Property values to Lua.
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

static void push_choice(lua_State *L, const char *word) {
    if (word && (!strcmp(word, "true") || !strcmp(word, "false")))
        lua_pushboolean(L, word[0] == 't');
    else
        lua_pushstring(L, word);
}

static void push_optional_color(lua_State *L, const PwProperty *property, PwOptionalColor optional) {
    if (optional.mode == PW_COLOR_GIVEN)
        pw_lua_push_color(L, optional.color);
    else if (property->type == PW_TYPE_EFFECT)
        lua_pushboolean(L, optional.mode == PW_COLOR_AUTO);
    else
        lua_pushnil(L);
}

static void push_tags(lua_State *L, const PwTags *tags) {
    lua_createtable(L, tags ? (int)tags->count : 0, 0);
    for (uint32_t i = 0; tags && i < tags->count; i++) {
        lua_pushlstring(L, tags->names[i]->chars, tags->names[i]->length);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_clip(lua_State *L, const PwClip *clip) {
    lua_createtable(L, (int)clip->count, 0);
    for (uint32_t i = 0; i < clip->count; i++) {
        lua_createtable(L, 0, 2);
        pw_lua_push_vec3(L, clip->planes[i].point);
        lua_setfield(L, -2, "point");
        pw_lua_push_vec3(L, clip->planes[i].normal);
        lua_setfield(L, -2, "normal");
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_shared(lua_State *L, PwPropertyType type, void *value) {
    switch (type) {
    case PW_TYPE_STRING: lua_pushlstring(L, ((PwString *)value)->chars, ((PwString *)value)->length); break;
    case PW_TYPE_TAGS: push_tags(L, value); break;
    case PW_TYPE_CLIP: push_clip(L, value); break;
    case PW_TYPE_UNIFORMS: pw_lua_push_uniforms(L, value); break;
    case PW_TYPE_COLOR_BY: pw_lua_push_color_by(L, value); break;
    case PW_TYPE_WARP: pw_lua_push_warp(L, value); break;
    case PW_TYPE_INSTANCES: pw_lua_push_instance_table(L, value); break;
    case PW_TYPE_TEXTURE:
        if (((PwImage *)value)->view)
            pw_lua_push_view(L, ((PwImage *)value)->view);
        else
            pw_lua_push_texture(L, value);
        break;
    case PW_TYPE_SHADER: pw_lua_push_shader(L, value); break;
    case PW_TYPE_MESH:
        if (pw_document_mesh(value)->origin == PW_MESH_BUILTIN)
            lua_pushstring(L, pw_primitive_names[pw_document_mesh(value)->shape]);
        else
            pw_lua_push_box(L, &pw_mesh_type, value);
        break;
    default: pw_lua_push_opaque(L, value);
    }
}

void pw_lua_make_integer_if_whole(lua_State *L) {
    int whole;
    lua_Integer integer = lua_tointegerx(L, -1, &whole);
    if (!whole) return;
    lua_pop(L, 1);
    lua_pushinteger(L, integer);
}

static void push_rect(lua_State *L, PwFloatRect rect, int first) {
    if (rect.width <= 0) {
        lua_pushnil(L);
        return;
    }
    const float numbers[] = {rect.left, rect.top, rect.width, rect.height};
    lua_createtable(L, 4 - first, 0);
    for (int i = first; i < 4; i++) {
        pw_lua_push_float(L, numbers[i]);
        pw_lua_make_integer_if_whole(L);
        lua_rawseti(L, -2, i - first + 1);
    }
}

void pw_lua_push_value(lua_State *L, const PwProperty *property, const PwValue *value) {
    switch (property->type) {
    case PW_TYPE_BOOLEAN: lua_pushboolean(L, value->byte); break;
    case PW_TYPE_CHOICE: push_choice(L, property->choices[value->byte]); break;
    case PW_TYPE_FLOAT:
        pw_lua_push_float(L, value->single);
        pw_lua_make_integer_if_whole(L);
        break;
    case PW_TYPE_DOUBLE:
        if (property->optional && value->number == 0)
            lua_pushnil(L);
        else
            lua_pushnumber(L, value->number);
        if (!property->part_of_position) pw_lua_make_integer_if_whole(L);
        break;
    case PW_TYPE_VECTOR:
    case PW_TYPE_SCALE:
    case PW_TYPE_ROTATION: pw_lua_push_vec3(L, value->vector); break;
    case PW_TYPE_COLOR: pw_lua_push_color(L, value->color); break;
    case PW_TYPE_OPTIONAL_COLOR:
    case PW_TYPE_EFFECT: push_optional_color(L, property, value->optional); break;
    case PW_TYPE_OBJECT: pw_lua_push_object(L, value->slot); break;
    case PW_TYPE_VIEW: pw_lua_push_view(L, value->view); break;
    case PW_TYPE_AREA:
    case PW_TYPE_SIZE: push_rect(L, value->rect, property->type == PW_TYPE_AREA ? 0 : 2); break;
    default:
        if (!value->shared && property->type != PW_TYPE_TAGS) {
            lua_pushnil(L);
            break;
        }
        pw_retain(value->shared); // A finaliser could replace it while it is being read.
        push_shared(L, property->type, value->shared);
        pw_release(value->shared);
    }
}
