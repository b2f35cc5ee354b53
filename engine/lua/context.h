// What the bindings of one Lua state work on. A pointer to it lies in the extra space of each of that state's threads.
#pragma once
#include "engine/engine.h"
#include "lua/check.h"
#include "lua/vm.h"

// The metatable of a type whose values come and go so often that looking it up by a key would show.
typedef struct PwMetatable {
    int reference; // In the registry.
    const void *address;
} PwMetatable;

typedef enum PwTupleKind { PW_TUPLE_VEC3, PW_TUPLE_QUAT, PW_TUPLE_COLOR, PW_TUPLE_KINDS } PwTupleKind;

struct PwContext {
    PwEngine *engine;
    PwProgram program;
    lua_State *state;
    struct PwEvents *events;
    struct PwLuaObjects *objects;
    struct PwInterrupts *interrupts;
    PwMetatable tuples[PW_TUPLE_KINDS], arrays;
    size_t uncounted_bytes; // Of Arrays that Lua's collector has not yet been told of.
    bool warnings_on, warning_continues;
};

static inline PwContext *pw_lua_context(lua_State *L) { return *(PwContext **)lua_getextraspace(L); }
static inline PwEngine *pw_lua_engine(lua_State *L) { return pw_lua_context(L)->engine; }
static inline PwScene *pw_lua_scene(lua_State *L) { return pw_lua_engine(L)->scene; }

// Both raise if there is no usable OpenGL. They are pw_engine_compositor and pw_engine_prepare.
PwCompositor *pw_lua_compositor(lua_State *L);
PwCompositor *pw_lua_current_compositor(lua_State *L);
