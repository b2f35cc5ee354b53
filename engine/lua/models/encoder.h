// Lua values to JSON text. encode.c has plain JSON and the walk through tables; pack.c has the forms of saved scenes.
//
// Each function writes the value on top of the stack, and leaves it there. It returns false for what cannot be written.
#pragma once
#include "formats/write/json.h"
#include "text/encoding.h"

#include <lua.h>

#define PW_MAX_JSON_DEPTH 1000

// Where the stack has: what stands for null; the set of tables that were read from `{}`; a function that makes a plain
// copy of a table that has a metatable; and for pack.c, a function that gives the id of an object or a shared table.
enum { PW_JSON_NULL = 1, PW_JSON_EMPTY_OBJECTS, PW_JSON_COPY, PW_JSON_ID_OF, PW_JSON_SCRATCH };

typedef struct PwJsonMember {
    const char *name;
    size_t length, place; // The scratch table has its key at 2 * place + 1, and its name after that.
} PwJsonMember;

typedef struct PwEncoder PwEncoder;
typedef bool (*PwEncodeFn)(PwEncoder *encoder);

struct PwEncoder {
    lua_State *L;
    PwEncodeFn put_value, put_table; // The second is for a table with no metatable that is not a list.
    int indent;                      // -1 for no blanks at all.
    int depth, max_depth;
    bool is_record; // The outermost table holds properties, and is no level of theirs.
    PwBytes out;
    PW_ARRAY(PwJsonMember) members; // Of all the open objects.
    const void **open;              // The tables that are being written, by depth.
    char cause[160];
};

// Sets the cause, and returns false.
bool pw_encode_refuse(PwEncoder *encoder, const char *format, ...) __attribute__((format(printf, 2, 3)));
// On the way back from a refusal, notes that the key at `index` led to it. Returns false.
bool pw_encode_blame(PwEncoder *encoder, int index);

// Any value, as plain JSON. What a table holds goes through `put_value`.
bool pw_encode_value(PwEncoder *encoder);
bool pw_encode_object(PwEncoder *encoder);
// The name of a userdata's type, if it is one of the engine's; or else that of the Lua type.
const char *pw_encode_type_name(lua_State *L);

bool pw_pack_value(PwEncoder *encoder);
bool pw_pack_table(PwEncoder *encoder);
