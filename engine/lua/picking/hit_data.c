// A Hit is a plain table. Its site goes in a metatable of its own, where a script that copies or saves it never meets
// it.
#include "lua/picking/hit_data.h"

#include "lua/arrays.h"
#include "lua/check.h"
#include "lua/context.h"
#include "lua/meshes/elements.h"
#include "lua/objects.h"
#include "lua/objects/boxes.h"

static const char methods_key;

static const PwHitSite *check_site(lua_State *L) {
    if (!lua_istable(L, 1) || luaL_getmetafield(L, 1, "site") != LUA_TUSERDATA ||
        lua_rawlen(L, -1) != sizeof(PwHitSite))
        pw_lua_raise_self(L, 1, "pw.Hit");
    return lua_touserdata(L, -1);
}

// The mesh may have been replaced since the pick.
static bool lies_on(const PwHitSite *site, const PwNumbers *numbers) {
    return site->corners[0] < numbers->count && site->corners[1] < numbers->count && site->corners[2] < numbers->count;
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
    const PwMesh *mesh = slot ? pw_scene_object(pw_lua_scene(L), slot)->props.mesh : NULL;
    const PwField *on_vertices = mesh ? pw_mesh_field(mesh, PW_VERTEX, name) : NULL,
                  *on_faces = mesh ? pw_mesh_field(mesh, PW_FACE, name) : NULL;
    if (on_vertices && lies_on(site, on_vertices->numbers) && pw_scalar_is_whole(on_vertices->numbers->type))
        pw_lua_push_row(L, on_vertices->numbers, site->nearest);
    else if (on_vertices && lies_on(site, on_vertices->numbers))
        push_interpolated(L, site, on_vertices->numbers, owner);
    else if (on_faces && site->face < on_faces->numbers->count)
        pw_lua_push_row(L, on_faces->numbers, site->face);
    else
        lua_pushnil(L);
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
