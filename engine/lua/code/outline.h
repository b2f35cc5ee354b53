// The outline of a Lua source: its functions, where each stands in the structure, and the variables that each takes
// from around it. A reload compares the outlines of two versions of a file to find the same function in both.
#pragma once
#include "base/array.h"
#include "base/map.h"
#include "lua/code/lexer.h"

// The hashes are of tokens, so comments and layout never change them.
typedef struct PwOutlineFunction {
    uint32_t parent;
    PwSpan parameters;   // Between the brackets.
    const char *end;     // Where its `end` starts, or the file's last token ends.
    int line, last_line; // Of the opening bracket, and of `end`.
    bool is_method;      // It has a `self` that the parameters do not show.
    bool has_parameters; // Besides that.
    bool repeats;        // One run of the file can make it more than once.
    PwSpan name;         // The variable, key or call by which a reader would know it. May be empty.
    bool name_is_call;   // The name is the start of a call, and lacks the other arguments.
    bool is_argument;    // It is passed to a call, by itself or in a table.

    // Its place in the parent. The role is what it is assigned to, or the call that it is passed to with the strings
    // before it, as in `lamp:on("click",`. The context is what else may tell it from others of that role: the values
    // beside it, the declaration of the variable that the call starts with, and the conditions and loops around it.
    uint64_t role, context;
    uint64_t branch; // The strings in those conditions, or 0.

    uint64_t text, own_text; // With and without the functions inside it.
    size_t tokens;
} PwOutlineFunction;

// A local variable. Each assignment to a global at the top level counts as one too, which no function captures.
typedef struct PwOutlineVariable {
    PwSpan name;
    uint32_t owner;          // The function that declares it.
    uint32_t hides;          // How many variables of the same name and owner it shadows.
    bool is_top_level;       // It is outside all functions and loops, so one run of the file has just one of it.
    bool is_assigned;        // After its declaration.
    bool is_captured;        // A function other than the owner uses it.
    PwSpan constant;         // Its `<const>`, or empty.
    const char *declared_at; // The end of the statement that declares it.
    uint64_t origin;         // A hash of what that statement gives it.
} PwOutlineVariable;

typedef struct PwOutline {
    PW_ARRAY(PwOutlineFunction) functions; // In the order of their starts. The first is the file itself.
    PW_ARRAY(PwOutlineVariable) variables; // The first is the file's _ENV.
    PwMap upvalues;                        // A set of keys: a function's index << 32 | a variable's.
} PwOutline;

// `source` must be text that Lua has compiled, which also bounds its depth. The outline points into it.
void pw_outline_read(PwOutline *outline, PwSpan source);
void pw_outline_free(PwOutline *outline);
