#include "lua/picking/results.h"

#include "lua/arrays.h"
#include "lua/check.h"
#include "lua/context.h"
#include "lua/fields.h"
#include "lua/objects.h"
#include "lua/picking/hit_data.h"
#include "lua/values.h"
#include "lua/views.h"

static const char results_type;

static void clear(PwResults *results) {
    pw_array_free(&results->hits);
    pw_finds_free(&results->finds);
}

static int l_collect(lua_State *L) {
    clear(lua_touserdata(L, 1));
    return 0;
}

void pw_open_results(lua_State *L) {
    pw_lua_new_type(L, &results_type, "pw.Results", (const luaL_Reg[]){{"__gc", l_collect}, {0}}, 0);
    lua_pop(L, 1);
    pw_open_hit_data(L);
}

PwResults *pw_lua_new_results(lua_State *L) { return pw_lua_new_value(L, &results_type, sizeof(PwResults)); }

static const PwMeshData *data_of(lua_State *L, PwSlot slot) {
    return &pw_scene_object(pw_lua_scene(L), slot)->props.mesh->geometry->data;
}

// From an index to the file's own number, counted from 1; 0 for none.
static void renumber(lua_State *L, PwSlot slot, bool face, uint32_t *index) {
    if (*index != PW_NONE)
        *index = pw_number_of(face ? data_of(L, slot)->face_numbers : data_of(L, slot)->vertex_numbers, *index);
    ++*index;
}

static void renumber_hit(lua_State *L, PwHit *hit) {
    renumber(L, hit->slot, true, &hit->face);
    renumber(L, hit->slot, false, &hit->vertex);
    for (int i = 0; i < 2; i++) renumber(L, hit->slot, false, &hit->edge[i]);
}

static void push_pair(lua_State *L, uint32_t first, uint32_t second) {
    lua_createtable(L, 2, 0);
    lua_pushinteger(L, first);
    lua_rawseti(L, -2, 1);
    lua_pushinteger(L, second);
    lua_rawseti(L, -2, 2);
}

static void set_vector(lua_State *L, const char *name, PwVec3 vector) {
    pw_lua_push_vec3(L, vector);
    lua_setfield(L, -2, name);
}

static void set_element(lua_State *L, const char *name, uint32_t number) {
    if (!number) return;
    lua_pushinteger(L, number);
    lua_setfield(L, -2, name);
}

static void push_renumbered(lua_State *L, const PwHit *hit) {
    uint32_t instance = pw_instance_of(pw_lua_scene(L), hit->slot);
    pw_lua_push_object(L, pw_owner_of(pw_lua_scene(L), hit->slot));
    lua_createtable(L, 0, 11);
    lua_insert(L, -2);
    lua_setfield(L, -2, "object");
    pw_lua_push_view(L, hit->view);
    lua_setfield(L, -2, "view");
    set_element(L, "instance", instance + 1);
    set_element(L, "face", hit->face);
    set_element(L, "vertex", hit->vertex);
    set_vector(L, "position", hit->position);
    set_vector(L, "normal", hit->normal);
    if (hit->face) set_vector(L, "barycentric", hit->barycentric);
    if (hit->has_uv) set_vector(L, "uv", pw_vec3(hit->uv[0], hit->uv[1], 0));
    pw_lua_set_boolean(L, "front", hit->front);
    pw_lua_set_number(L, "distance", hit->distance);
    pw_lua_attach_site(L, &hit->site);
    if (!hit->edge[0]) return;
    push_pair(L, hit->edge[0], hit->edge[1]);
    lua_setfield(L, -2, "edge");
}

void pw_lua_push_hit(lua_State *L, PwHit hit) {
    if (!hit.slot) {
        lua_pushnil(L);
        return;
    }
    renumber_hit(L, &hit);
    push_renumbered(L, &hit);
}

void pw_lua_push_hits(lua_State *L, PwResults *results) {
    for (size_t i = 0; i < results->hits.count; i++) renumber_hit(L, &results->hits.items[i]);
    lua_createtable(L, (int)results->hits.count, 0);
    for (size_t i = 0; i < results->hits.count; i++) {
        push_renumbered(L, &results->hits.items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    clear(results);
}

static void push_array(lua_State *L, const PwFound *finds, size_t count, bool edges) {
    PwNumbers *numbers = pw_numbers_new(PW_U32, count, edges ? 2 : 1);
    uint32_t *next = numbers ? numbers->values : NULL;
    for (size_t i = 0; next && i < count; i++) {
        *next++ = finds[i].first;
        if (edges) *next++ = finds[i].second;
    }
    pw_lua_give_array(L, numbers);
}

static void push_list(lua_State *L, const PwFound *finds, size_t count, bool edges) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        if (edges)
            push_pair(L, finds[i].first, finds[i].second);
        else
            lua_pushinteger(L, finds[i].first);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

// The vertices that one find stands for, if it is a large cloud's.
static PwNumbers *list_of(const PwFinds *finds, PwFound found) {
    return found.first == PW_NONE ? finds->lists.items[found.second] : NULL;
}

static void renumber_list(lua_State *L, PwSlot slot, const PwNumbers *list) {
    const uint32_t *numbers = data_of(L, slot)->vertex_numbers;
    uint32_t *vertices = list->values;
    for (size_t i = 0, count = list->count; i < count; i++) vertices[i] = pw_number_of(numbers, vertices[i]) + 1;
}

static void push_vertex_list(lua_State *L, PwNumbers *list, bool as_array) {
    if (as_array) {
        pw_lua_push_array(L, list);
        return;
    }
    lua_createtable(L, (int)list->count, 0);
    for (size_t i = 0; i < list->count; i++) {
        lua_pushinteger(L, ((const uint32_t *)list->values)[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

// Pushes {object = , elements = } for finds that are all of one object.
static void push_elements(lua_State *L, const PwFound *finds, size_t count, PwNumbers *list, bool edges,
                          bool as_array) {
    pw_lua_push_object(L, finds->slot);
    lua_createtable(L, 0, 2);
    lua_insert(L, -2);
    lua_setfield(L, -2, "object");
    if (list)
        push_vertex_list(L, list, as_array);
    else
        (as_array ? push_array : push_list)(L, finds, count, edges);
    lua_setfield(L, -2, "elements");
}

// The outer faces of a volume cell follow each other, and have one number. Returns how many finds are left.
static size_t drop_repeats(PwFound *finds, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || finds[i].slot != finds[kept - 1].slot || finds[i].first != finds[kept - 1].first)
            finds[kept++] = finds[i];
    return kept;
}

void pw_lua_push_finds(lua_State *L, PwResults *results, PwElementChoice element, bool as_arrays) {
    PwFound *finds = results->finds.items;
    size_t count = results->finds.count;
    for (size_t i = 0; element != PW_CHOOSE_OBJECT && i < count; i++) {
        const PwNumbers *list = list_of(&results->finds, finds[i]);
        if (list)
            renumber_list(L, finds[i].slot, list);
        else if (element == PW_CHOOSE_INSTANCE)
            finds[i].first++;
        else
            renumber(L, finds[i].slot, element == PW_CHOOSE_FACE, &finds[i].first);
        if (element == PW_CHOOSE_EDGE) renumber(L, finds[i].slot, false, &finds[i].second);
    }
    if (element == PW_CHOOSE_FACE) count = drop_repeats(finds, count);
    lua_createtable(L, element == PW_CHOOSE_OBJECT ? (int)count : 0, 0);
    lua_Integer length = 0;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && finds[end].slot == finds[begin].slot) end++;
        if (element == PW_CHOOSE_OBJECT)
            pw_lua_push_object(L, finds[begin].slot);
        else
            push_elements(L, &finds[begin], end - begin, list_of(&results->finds, finds[begin]),
                          element == PW_CHOOSE_EDGE, as_arrays);
        lua_rawseti(L, -2, ++length);
    }
    clear(results);
}
