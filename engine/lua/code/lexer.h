// Splits Lua source into tokens, by section 3.1 of the Lua 5.4 manual. It is meant for source that Lua has compiled,
// so it reports no errors. On any other text it still stays within bounds and comes to an end.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef enum PwTokenKind {
    PW_TOKEN_NONE, // The end of the source.
    PW_TOKEN_WORD, // A name or a keyword.
    PW_TOKEN_NUMBER,
    PW_TOKEN_STRING,
    PW_TOKEN_SYMBOL,
} PwTokenKind;

// A stretch of the source.
typedef struct PwSpan {
    const char *begin, *end;
} PwSpan;

typedef struct PwToken {
    PwTokenKind kind;
    PwSpan text;
    int line; // The one on which it ends, counted as Lua counts.
} PwToken;

typedef struct PwLexer {
    const char *at, *end;
    int line; // Start with 1.
} PwLexer;

// Skips white space and comments.
PwToken pw_next_token(PwLexer *lexer);
