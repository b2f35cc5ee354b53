// Replaces the closures and classes of a script's earlier runs wherever they are held, for runtime/code/update.lua.
//
// Lua cannot give a closure other code. So this walks all that the registry leads to, as the collector would, and puts
// a new closure in the place of each old one. Which code that has, and which of the old one's variables it shares, is
// in a plan that Lua makes once for each function of the source. The old closure is left as it was.
//
// A script's closure is known by its last upvalue, a marker (see runtime/code/source.lua). The walk does not enter a
// closure that has no successor, a running or waiting coroutine, or a table whose metatable has `__keeps_code`.
#include "base/paged_map.h"
#include "lua/core.h"
#include "lua/objects/boxes.h"

#define MARKER_PREFIX "__pw_marker"

// The stack: the arguments, and then the walk's own tables and keys.
enum {
    PLAN_FOR = 1,
    NEW_CELL,
    SUCCESSORS,
    OWNER,
    PLANS,        // By marker, and then by line.
    REPLACEMENTS, // A list.
    PENDING,      // A stack of values to enter, each followed by its plan or by false.
    WAITING,      // The suspended coroutines.
    KEEPS_CODE_KEY,
    MODE_KEY,
    INDEX_KEY,
};

// Where a value is held. A table may have a successor for only some of these.
typedef enum Place { IN_FIELD = 1, IN_VARIABLE = 2, AS_PROTOTYPE = 4, ANYWHERE = 7 } Place;
// What is known of a value is one number: the places in which it is replaced, then this flag, then the replacement.
enum { ENTERED = 8, REPLACEMENT_SHIFT = 4 };

// The array part of a plan. Each variable that is kept then has three entries.
enum { MAKE = 1, COUNT, FIRST_VARIABLE };
enum { OLD_UPVALUE, NEW_UPVALUE, USE, PER_VARIABLE };
// Whether the source assigns to a variable after declaring it, only reads it, or has stopped using it.
enum { ASSIGNED = 1, FIXED, SPARE };

typedef struct Traits {
    bool keeps_code, has_weak_keys, has_weak_values;
} Traits;

typedef struct Walk {
    PwShared shared;
    lua_State *L;
    PwPagedMap known;  // By a value's address.
    PwMap split_cells; // The replacement that holds the new cell, by the old cell's id.
    lua_Integer replacements, pending;
    const void *last_metatable;
    Traits last_traits;
} Walk;

static void destroy(void *walk) {
    pw_paged_map_free(&((Walk *)walk)->known);
    pw_map_free(&((Walk *)walk)->split_cells);
}

// Values that were made together lie together, which a paged map makes use of. Each takes at least four pointers.
// A userdata's address is that of its contents, which may be just before the next value, so those have keys apart.
static uint64_t *knowledge(Walk *walk, int index) {
    uint64_t key = (uintptr_t)lua_topointer(walk->L, index) / (4 * sizeof(void *));
    return pw_paged_map_at(&walk->known, key | (uint64_t)(lua_type(walk->L, index) == LUA_TUSERDATA) << 63, 0);
}

static lua_Integer get_integer(lua_State *L, int table, lua_Integer key) {
    lua_rawgeti(L, table, key);
    lua_Integer value = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return value;
}

// Pops a value, and returns its place among the replacements.
static uint64_t keep(Walk *walk) {
    lua_rawseti(walk->L, REPLACEMENTS, ++walk->replacements);
    return (uint64_t)walk->replacements;
}

// `plan` is 0 except for a closure that has just been made.
static void enter_later(Walk *walk, int index, int plan) {
    lua_pushvalue(walk->L, index);
    lua_rawseti(walk->L, PENDING, ++walk->pending);
    if (plan)
        lua_pushvalue(walk->L, plan);
    else
        lua_pushboolean(walk->L, false);
    lua_rawseti(walk->L, PENDING, ++walk->pending);
}

// Pushes the plan for a closure of an earlier run. For any other function it pushes nothing, and returns false.
static bool push_plan(lua_State *L, int closure) {
    int marker = lua_gettop(L) + 1, plans = marker + 1;
    lua_Debug info;
    lua_pushvalue(L, closure);
    lua_getinfo(L, ">Su", &info);
    const char *name = lua_getupvalue(L, closure, info.nups);
    if (!name || strncmp(name, MARKER_PREFIX, sizeof MARKER_PREFIX - 1) != 0 || !lua_istable(L, marker)) {
        lua_settop(L, marker - 1);
        return false;
    }
    lua_pushvalue(L, marker);
    if (lua_rawget(L, PLANS) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, marker);
        lua_pushvalue(L, plans);
        lua_rawset(L, PLANS);
    }
    if (lua_rawgeti(L, plans, info.lastlinedefined) == LUA_TNIL) {
        lua_pushvalue(L, PLAN_FOR);
        lua_pushvalue(L, closure);
        lua_call(L, 1, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, plans, info.lastlinedefined);
    }
    bool has_plan = lua_istable(L, -1);
    lua_copy(L, -1, marker);
    lua_settop(L, marker - 1 + has_plan);
    return has_plan;
}

// Makes the successor of a closure that is met for the first time, if it is to have one.
static void meet_function(Walk *walk, int closure) {
    lua_State *L = walk->L;
    if (!push_plan(L, closure)) {
        enter_later(walk, closure, 0);
        return;
    }
    int plan = lua_gettop(L);
    lua_pushinteger(L, get_integer(L, plan, COUNT) + 1);
    lua_rawseti(L, plan, COUNT);
    if (lua_rawgeti(L, plan, MAKE) == LUA_TFUNCTION) {
        lua_call(L, 0, 1);
        lua_Integer end = (lua_Integer)lua_rawlen(L, plan);
        for (lua_Integer at = FIRST_VARIABLE; at < end; at += PER_VARIABLE)
            lua_upvaluejoin(L, -1, (int)get_integer(L, plan, at + NEW_UPVALUE), closure,
                            (int)get_integer(L, plan, at + OLD_UPVALUE));
        if (end > FIRST_VARIABLE) enter_later(walk, -1, plan);
        uint64_t replacement = keep(walk);
        lua_pushvalue(L, closure); // If it were collected, a new value at its address would be taken for it.
        keep(walk);
        *knowledge(walk, closure) |= replacement << REPLACEMENT_SHIFT | ANYWHERE;
    }
    lua_settop(L, plan - 1);
}

static bool is_gone_for_good(lua_State *L, int index) {
    const PwHandle *handle = pw_lua_test_handle(L, index);
    return handle && !pw_document_resolve(pw_lua_document(L), handle->id);
}

// An object's user value has its handlers.
static bool is_worth_entering(lua_State *L, int userdata) {
    bool has_value = lua_getiuservalue(L, userdata, 1) > LUA_TNIL;
    lua_pop(L, 1);
    return has_value && !is_gone_for_good(L, userdata);
}

// Looks at the value at an absolute index. If it has a successor in that place, it pushes that and returns true.
static bool visit(Walk *walk, int index, Place place) {
    lua_State *L = walk->L;
    int type = lua_type(L, index);
    if (type < LUA_TTABLE || (type == LUA_TUSERDATA && !is_worth_entering(L, index))) return false;
    uint64_t *known = knowledge(walk, index);
    if (!(*known & (place | ENTERED))) {
        *known |= ENTERED;
        if (type != LUA_TFUNCTION) {
            enter_later(walk, index, 0);
            return false;
        }
        meet_function(walk, index);
        known = knowledge(walk, index);
    }
    if (!(*known & place)) return false;
    lua_rawgeti(L, REPLACEMENTS, (lua_Integer)(*known >> REPLACEMENT_SHIFT));
    return true;
}

// Reads the metatable on top of the stack.
static Traits traits_of(Walk *walk) {
    lua_State *L = walk->L;
    if (lua_topointer(L, -1) == walk->last_metatable) return walk->last_traits;
    walk->last_metatable = lua_topointer(L, -1);
    lua_pushvalue(L, KEEPS_CODE_KEY);
    bool keeps_code = lua_rawget(L, -2) != LUA_TNIL;
    lua_pushvalue(L, MODE_KEY);
    const char *mode = lua_rawget(L, -3) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    walk->last_traits = (Traits){keeps_code, strchr(mode, 'k') != NULL, strchr(mode, 'v') != NULL};
    lua_pop(L, 2);
    return walk->last_traits;
}

// Whether an entry with this weak key is likely to be garbage, whose functions the user must not be told about.
static bool is_spent_key(lua_State *L, int key) { return lua_isthread(L, key) || is_gone_for_good(L, key); }

// The list on top of the stack has each old key followed by the new one. An entry that the new one has already stays.
static void move_keys(lua_State *L, int table) {
    int list = lua_gettop(L);
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i += 2, lua_settop(L, list)) {
        lua_rawgeti(L, list, i + 1);
        if (lua_rawget(L, table) == LUA_TNIL) {
            lua_rawgeti(L, list, i + 1);
            lua_pushvalue(L, list + 1);
            lua_rawget(L, table);
            lua_rawset(L, table);
        }
        lua_pushvalue(L, list + 1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
}

static void enter_table(Walk *walk, int table) {
    lua_State *L = walk->L;
    Traits traits = {0};
    if (lua_getmetatable(L, table)) {
        traits = traits_of(walk);
        if (traits.keeps_code) return;
        if (visit(walk, lua_gettop(L), AS_PROTOTYPE)) lua_setmetatable(L, table);
    }
    lua_pushnil(L); // Becomes the list of keys to replace. No key may be added while the table is being walked.
    int moves = lua_gettop(L), key = moves + 1, value = moves + 2;
    lua_Integer move_count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
        if (traits.has_weak_keys && is_spent_key(L, key)) continue;
        int type = lua_type(L, value);
        bool is_held = type >= LUA_TTABLE && (!traits.has_weak_values || type == LUA_TFUNCTION);
        bool is_prototype = type == LUA_TTABLE && lua_rawequal(L, key, INDEX_KEY);
        if (is_held && visit(walk, value, is_prototype ? AS_PROTOTYPE : IN_FIELD)) {
            lua_pushvalue(L, key);
            lua_insert(L, -2);
            lua_rawset(L, table);
        }
        if (!visit(walk, key, IN_FIELD)) continue;
        if (!move_count) {
            lua_newtable(L);
            lua_replace(L, moves);
        }
        lua_pushvalue(L, key);
        lua_rawseti(L, moves, ++move_count);
        lua_rawseti(L, moves, ++move_count);
    }
    if (move_count) move_keys(L, table);
}

static void enter_function(Walk *walk, int closure) {
    lua_State *L = walk->L;
    int value = lua_gettop(L) + 1;
    for (int i = 1; lua_getupvalue(L, closure, i); i++, lua_settop(L, value - 1))
        if (visit(walk, value, IN_VARIABLE)) lua_setupvalue(L, closure, i);
}

// Gives the closure a cell of its own for the value on top of the stack, shared only with others that had the old cell.
static void split_cell(Walk *walk, int closure, int upvalue) {
    lua_State *L = walk->L;
    uint64_t *holder = pw_map_at(&walk->split_cells, (uintptr_t)lua_upvalueid(L, closure, upvalue), 0);
    if (!*holder) {
        lua_pushvalue(L, NEW_CELL);
        lua_insert(L, -2);
        lua_call(L, 1, 1);
        *holder = keep(walk);
    }
    lua_rawgeti(L, REPLACEMENTS, (lua_Integer)*holder);
    lua_upvaluejoin(L, closure, upvalue, -1, 1);
}

// The variables of a new closure are still shared with what keeps its old code, such as a record for undo. Where one
// holds a function, that should stay the old one there. This is possible if nothing ever assigns to the variable.
static void enter_successor(Walk *walk, int closure, int plan) {
    lua_State *L = walk->L;
    int value = lua_gettop(L) + 1;
    lua_Integer end = (lua_Integer)lua_rawlen(L, plan);
    for (lua_Integer at = FIRST_VARIABLE; at < end; at += PER_VARIABLE, lua_settop(L, value - 1)) {
        int upvalue = (int)get_integer(L, plan, at + NEW_UPVALUE);
        lua_getupvalue(L, closure, upvalue);
        lua_Integer use = get_integer(L, plan, at + USE);
        if (use == SPARE || !visit(walk, value, IN_VARIABLE)) continue;
        if (use == FIXED)
            split_cell(walk, closure, upvalue);
        else
            lua_setupvalue(L, closure, upvalue);
    }
}

static void enter_userdata(Walk *walk, int userdata) {
    lua_State *L = walk->L;
    int value = lua_gettop(L) + 1;
    for (int i = 1; lua_getiuservalue(L, userdata, i) != LUA_TNONE; i++, lua_settop(L, value - 1))
        if (visit(walk, value, IN_FIELD)) lua_setiuservalue(L, userdata, i);
}

static void enter_thread(Walk *walk, int index) {
    lua_State *L = walk->L, *thread = lua_tothread(L, index);
    lua_Debug frame;
    if (lua_status(thread) == LUA_YIELD) {
        lua_pushvalue(L, index);
        lua_rawseti(L, WAITING, (lua_Integer)lua_rawlen(L, WAITING) + 1);
    } else if (lua_status(thread) == LUA_OK && !lua_getstack(thread, 0, &frame) && lua_gettop(thread) == 1) {
        lua_pushvalue(thread, 1); // It has not started, so it holds nothing but its function.
        lua_xmove(thread, L, 1);
        if (!visit(walk, lua_gettop(L), IN_FIELD)) return;
        lua_xmove(L, thread, 1);
        lua_replace(thread, 1);
    }
}

static void add_successors(Walk *walk, const char *field, Place places) {
    lua_State *L = walk->L;
    lua_getfield(L, SUCCESSORS, field);
    for (lua_pushnil(L); lua_next(L, -2);) {
        uint64_t replacement = keep(walk), *known = knowledge(walk, -1);
        *known = replacement << REPLACEMENT_SHIFT | (*known & ANYWHERE) | places;
    }
    lua_pop(L, 1);
}

// core.replace_code(plan_for, new_cell, successors) -> the coroutines that are waiting
//
// plan_for(closure) returns false for a function of the present run. new_cell(value) returns a closure whose one
// upvalue holds the value.
static int l_replace_code(lua_State *L) {
    lua_settop(L, SUCCESSORS);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    void **owner = pw_lua_new_owner(L);
    Walk *walk = *owner = pw_shared_new(sizeof *walk, destroy);
    walk->L = L;
    for (int table = PLANS; table <= WAITING; table++) lua_newtable(L);
    lua_pushliteral(L, "__keeps_code");
    lua_pushliteral(L, "__mode");
    lua_pushliteral(L, "__index");
    add_successors(walk, "prototypes", AS_PROTOTYPE);
    add_successors(walk, "modules", IN_VARIABLE);
    add_successors(walk, "anywhere", ANYWHERE);

    int plan = INDEX_KEY + 1, value = plan + 1;
    for (visit(walk, LUA_REGISTRYINDEX, IN_FIELD); walk->pending; lua_settop(L, INDEX_KEY)) {
        bool has_plan = lua_rawgeti(L, PENDING, walk->pending--) == LUA_TTABLE;
        int type = lua_rawgeti(L, PENDING, walk->pending--);
        if (has_plan)
            enter_successor(walk, value, plan);
        else if (type == LUA_TTABLE)
            enter_table(walk, value);
        else if (type == LUA_TFUNCTION)
            enter_function(walk, value);
        else if (type == LUA_TUSERDATA)
            enter_userdata(walk, value);
        else
            enter_thread(walk, value);
    }
    lua_pushvalue(L, WAITING);
    return 1;
}

void pw_open_replace(lua_State *L) {
    lua_pushcfunction(L, l_replace_code);
    lua_setfield(L, -2, "replace_code");
}
