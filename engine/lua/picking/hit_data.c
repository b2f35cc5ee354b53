// A Hit is a plain table. Its site goes in a metatable of its own, where a script that copies or saves it never meets
// it.
#include "lua/picking/hit_data.h"

#include "lua/arrays.h"
#include "lua/check.h"
#include "lua/context.h"
#include "lua/meshes/elements.h"
#include "lua/objects.h"
#include "lua/objects/boxes.h"
#include "scene/fields/color_by.h"

static const char methods_key;

static const PwHitSite *check_site(lua_State *L) {
    if (!lua_istable(L, 1) || luaL_getmetafield(L, 1, "site") != LUA_TUSERDATA ||
        lua_rawlen(L, -1) != sizeof(PwHitSite))
        pw_lua_raise_self(L, 1, "pw.Hit");
    return lua_touserdata(L, -1);
}

// The mesh may have been replaced since the pick.
static bool lies_on(const PwHitSite *site, const PwField *field) {
    size_t count = field->numbers->count;
    if (field->domain == PW_FACE) return site->face < count;
    return site->corners[0] < count && site->corners[1] < count && site->corners[2] < count;
}

// The object's color_by can say that the name means the face data, or that floats are classes.
static const PwField *find_field(const PwProps *props, const char *name, bool *is_class) {
    const PwColorBy *color_by = pw_rare(props)->color_by;
    const PwField *shown = pw_color_by_field(color_by, props->mesh);
    if (shown && strcmp(shown->name->chars, name) != 0) shown = NULL;
    const PwField *field = shown ? shown : pw_mesh_field(props->mesh, PW_VERTEX, name);
    *is_class = field && (pw_scalar_is_whole(field->numbers->type) || (shown && color_by->has_classes));
    return field ? field : pw_mesh_field(props->mesh, PW_FACE, name);
}

static void push_interpolated(lua_State *L, const PwHitSite *site, const PwNumbers *numbers, void **owner) {
    PwNumbers *row = *owner = pw_numbers_new(PW_F64, 1, numbers->width);
    if (!row) pw_lua_raise(L, "not enough memory for the value");
    double *sums = row->values;
    for (int corner = 0; corner < 3; corner++) {
        if (site->weights[corner] == 0) continue; // So that a NaN there does not spread.
        for (size_t k = 0; k < numbers->width; k++)
            sums[k] += site->weights[corner] * pw_numbers_get(numbers, site->corners[corner], k);
    }
    pw_lua_push_row(L, row, 0);
}

// hit:data(name) -> the value there as the mesh has it now, or nil
static int l_data(lua_State *L) {
    const char *name = pw_lua_check_string(L, 2, "the name of the data", NULL);
    const PwHitSite *site = check_site(L);
    void **owner = pw_lua_new_owner(L);
    lua_pushliteral(L, "object");
    lua_rawget(L, 1);
    PwSlot slot = pw_lua_test_object(L, -1);
    const PwProps *props = slot ? &pw_scene_object(pw_lua_scene(L), slot)->props : NULL;
    bool is_class = false;
    const PwField *field = props && props->mesh ? find_field(props, name, &is_class) : NULL;
    if (!field || !lies_on(site, field))
        lua_pushnil(L);
    else if (field->domain == PW_FACE || is_class)
        pw_lua_push_row(L, field->numbers, field->domain == PW_FACE ? site->face : site->nearest);
    else
        push_interpolated(L, site, field->numbers, owner);
    return 1;
}

void pw_lua_attach_site(lua_State *L, const PwHitSite *site) {
    lua_createtable(L, 0, 2);
    *(PwHitSite *)lua_newuserdatauv(L, sizeof *site, 0) = *site;
    lua_setfield(L, -2, "site");
    lua_rawgetp(L, LUA_REGISTRYINDEX, &methods_key);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

void pw_open_hit_data(lua_State *L) {
    static const luaL_Reg methods[] = {{"data", l_data}, {0}};
    luaL_newlib(L, methods);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &methods_key);
}
