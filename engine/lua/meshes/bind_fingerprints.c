// A Mesh's methods for knowing faces again by where their corners lie, however a file has ordered and numbered them.
#include "base/hash.h"
#include "lua/meshes/elements.h"
#include "lua/objects/boxes.h"
#include "scene/document/cells.h"

// A sum, so that it does not depend on the corner at which the face starts, nor on the way it is wound.
static uint64_t face_fingerprint(const PwMeshData *data, uint32_t face) {
    uint64_t sum = 0;
    for (uint32_t corner = pw_lists_start(&data->faces, face); corner < pw_lists_start(&data->faces, face + 1);
         corner++) {
        PwVec3 position = pw_mesh_data_vertex(data, data->faces.indices[corner]);
        uint64_t hash = 0;
        for (int axis = 0; axis < 3; axis++) hash = pw_hash(hash, pw_cell_bits(position.v[axis] + 0.0)); // -0 is 0.
        sum += hash;
    }
    return sum;
}

// mesh:fingerprint([face]) -> an integer. That of a whole mesh is a sum over its faces, each with its number, so those
// of a model's parts add up to the same however it is divided.
static int l_fingerprint(lua_State *L) {
    const PwMeshData *data = pw_lua_self_data(L);
    uint64_t fingerprint = 0;
    if (!lua_isnoneornil(L, 2))
        fingerprint = face_fingerprint(data, pw_lua_check_element(L, 2, data, PW_FACE));
    else
        for (uint32_t face = 0; face < data->faces.count; face++)
            fingerprint += pw_hash(pw_number_of(data->face_numbers, face), face_fingerprint(data, face));
    lua_pushinteger(L, (lua_Integer)fingerprint);
    return 1;
}

void pw_open_fingerprints(lua_State *L) {
    luaL_setfuncs(L, (luaL_Reg[]){{"fingerprint", l_fingerprint}, {NULL, NULL}}, 0);
}
