// What the bindings of the document share.
#pragma once
#include "lua/check.h"
#include "lua/context.h"
#include "platform/os/file.h"
#include "scene/document/kinds/rebuild.h"
#include "scene/document/operations.h"
#include "scene/document/reload/preview.h"

// The Lua value of an object.
typedef struct PwHandle {
    PwObjectId id;
    uint64_t number; // What scripts read as obj.id.
} PwHandle;

// A texture or a shader that was read from a file.
typedef struct PwAsset {
    PwShared *value;
    PwPropertyType type;
    uint64_t key; // A fingerprint of the type, the path and the options.
    PwFileStamp stamp;
    PwString *spelling; // The path as the script last wrote it.
    bool outdated;      // The file has been read again since.
} PwAsset;

typedef struct PwLuaObjects {
    PwDocument *document; // The engine's.
    lua_State *keeper;    // A stack for work that no Lua call is waiting on. NULL once the state is closed.
    lua_State *adding;    // The one whose object is being added.
    // Values read from Lua wait here until they are used, so that an error in between leaks nothing.
    PwPatch patch;
    PwShared *scratch;
    PwSlots list; // Likewise, on the way to Lua.
    PW_ARRAY(PwAsset) assets;
    PwTags *recent_tags[4]; // Each is a reference.
    size_t tag_lists;       // How many have been made.

    uint64_t last_number;
    uint32_t last_file;      // The symbol of the script that last added an object.
    PwScriptLine range_line; // The one that last set the camera's near or far.
    bool allow_removed;
    PwMap keys;                   // access.h
    const void *object_metatable; // Its address, for quick comparison.
    // References in the registry.
    int object_type, property_keys, methods, texture_key, hooks;
    int inserted_lines; // core.inserted_lines: a set of line numbers by the name of a chunk.
} PwLuaObjects;

static inline PwLuaObjects *pw_lua_objects(lua_State *L) { return pw_lua_context(L)->objects; }
static inline PwDocument *pw_lua_document(lua_State *L) { return pw_lua_objects(L)->document; }
static inline PwViews *pw_lua_views(lua_State *L) { return &pw_lua_document(L)->views; }

// Call it after the state is closed. It empties the document, whose objects may hold values of that state.
void pw_lua_objects_free(PwLuaObjects *objects);
// Lets go of a reference in the registry, unless that has gone with the state.
void pw_lua_release_reference(void *objects, int reference);

// Pushes a function that the library has put in core.hooks.
void pw_lua_push_hook(lua_State *L, const char *name);
// Fills the table on top of the stack. Make it before listing the slots: that can run a finaliser, and this cannot.
void pw_lua_fill_objects(lua_State *L, const PwSlots *slots);
// Pushes a handle for no object yet.
PwHandle *pw_lua_new_handle(lua_State *L);
// NULL unless the value is an object.
PwHandle *pw_lua_test_handle(lua_State *L, int index);
_Noreturn void pw_lua_raise_removed(lua_State *L, const PwHandle *handle);

// Pushes a list of the instances of kinds and the followed models among an object and its descendants, parents first.
// If there are none, it pushes nothing and returns false.
bool pw_lua_push_instances(lua_State *L, PwSlot root);
// NULL unless the value is what core.assume_parts returns.
PwAssembly *pw_lua_test_assembly(lua_State *L, int index);
// Call when a script uses an object: a kind's function sees other objects as they are live (reload/preview.h).
static inline void pw_lua_preview(PwDocument *document, PwSlot slot) {
    if (document->run && document->rebuilds->current) pw_preview_object(document, slot);
}

// Each adds to the table on top of the stack.
void pw_open_object_methods(lua_State *L);
void pw_open_object(lua_State *L);
void pw_open_add(lua_State *L);
void pw_open_scene(lua_State *L);
void pw_open_mesh(lua_State *L);
void pw_open_new_mesh(lua_State *L);
void pw_open_assets(lua_State *L);
void pw_open_uniforms(lua_State *L);
void pw_open_views(lua_State *L);
void pw_open_steps(lua_State *L);
void pw_open_runs(lua_State *L);
void pw_open_rebuilds(lua_State *L);
void pw_open_assemblies(lua_State *L);
void pw_open_descriptions(lua_State *L);
