#include "lua/code/lexer.h"

#include <string.h>

// The character so far ahead, or 0 past the end.
static char peek(const PwLexer *lexer, size_t ahead) {
    return ahead < (size_t)(lexer->end - lexer->at) ? lexer->at[ahead] : '\0';
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_newline(char c) { return c == '\n' || c == '\r'; }
static bool is_in_word(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (unsigned char)c >= 0x80;
}

// Moves on by one character. Both "\r\n" and "\n\r" count as one.
static void step(PwLexer *lexer) {
    if (lexer->at == lexer->end) return;
    char c = *lexer->at++;
    if (!is_newline(c)) return;
    lexer->line++;
    if (is_newline(peek(lexer, 0)) && peek(lexer, 0) != c) lexer->at++;
}

// The length of a long bracket such as "[==[" that starts here, or 0.
static size_t long_bracket(const PwLexer *lexer, char bracket) {
    if (peek(lexer, 0) != bracket) return 0;
    size_t length = 1;
    while (peek(lexer, length) == '=') length++;
    return peek(lexer, length) == bracket ? length + 1 : 0;
}

static bool skip_long_string(PwLexer *lexer) {
    size_t length = long_bracket(lexer, '[');
    if (!length) return false;
    lexer->at += length;
    while (lexer->at < lexer->end && long_bracket(lexer, ']') != length) step(lexer);
    if (lexer->at < lexer->end) lexer->at += length;
    return true;
}

static void skip_quoted_string(PwLexer *lexer) {
    char quote = *lexer->at++;
    while (lexer->at < lexer->end && *lexer->at != quote) {
        if (*lexer->at == '\\') step(lexer);
        step(lexer);
    }
    step(lexer);
}

static void skip_number(PwLexer *lexer) {
    char exponent = peek(lexer, 0) == '0' && (peek(lexer, 1) | ' ') == 'x' ? 'p' : 'e';
    for (char c = peek(lexer, 0); is_in_word(c) || c == '.'; c = peek(lexer, 0)) {
        bool has_sign = (c | ' ') == exponent && (peek(lexer, 1) == '+' || peek(lexer, 1) == '-');
        lexer->at += has_sign ? 2 : 1;
    }
}

static size_t symbol_length(const PwLexer *lexer) {
    char first = peek(lexer, 0), second = peek(lexer, 1);
    if (first == '.' && second == '.') return peek(lexer, 2) == '.' ? 3 : 2;
    if (second == '=') return strchr("=~<>", first) ? 2 : 1;
    return second && second == first && strchr("<>/:", first) ? 2 : 1;
}

static void skip_space(PwLexer *lexer) {
    while (lexer->at < lexer->end) {
        if (*lexer->at == '-' && peek(lexer, 1) == '-') {
            lexer->at += 2;
            if (skip_long_string(lexer)) continue;
            while (lexer->at < lexer->end && !is_newline(*lexer->at)) lexer->at++;
        } else if ((unsigned char)*lexer->at <= ' ') {
            step(lexer);
        } else {
            return;
        }
    }
}

static PwTokenKind skip_token(PwLexer *lexer) {
    if (lexer->at == lexer->end) return PW_TOKEN_NONE;
    char c = *lexer->at;
    if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1)))) {
        skip_number(lexer);
        return PW_TOKEN_NUMBER;
    }
    if (is_in_word(c)) {
        while (is_in_word(peek(lexer, 0))) lexer->at++;
        return PW_TOKEN_WORD;
    }
    if (c == '"' || c == '\'') {
        skip_quoted_string(lexer);
        return PW_TOKEN_STRING;
    }
    if (skip_long_string(lexer)) return PW_TOKEN_STRING;
    lexer->at += symbol_length(lexer);
    return PW_TOKEN_SYMBOL;
}

PwToken pw_next_token(PwLexer *lexer) {
    skip_space(lexer);
    const char *begin = lexer->at;
    PwTokenKind kind = skip_token(lexer);
    return (PwToken){kind, {begin, lexer->at}, lexer->line};
}
