#include "render/user_shader.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *pw_user_skip_blanks(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

PwUserText pw_user_text(const char *start) {
    PwUserText text = {.body = start};
    const char *first = pw_user_skip_blanks(start);
    if (*first == '#' && strncmp(pw_user_skip_blanks(first + 1), "version", 7) == 0)
        text.body = first + strcspn(first, "\n");
    int line = 1;
    for (const char *at = start; at < text.body; at++) line += *at == '\n';
    (void)snprintf(text.line, sizeof text.line, "\n#line %d\n", line);
    return text;
}

const char *pw_user_word(const char *at, size_t *length) {
    for (at = pw_user_skip_blanks(at); *at; at = pw_user_skip_blanks(at + 1)) {
        *length = 0;
        while (isalnum((unsigned char)at[*length]) || at[*length] == '_') ++*length;
        if (*length) return at;
    }
    return NULL;
}

bool pw_user_defines(const PwShader *shader, const char *function) {
    size_t length = 0;
    for (const char *at = shader->source->chars; (at = pw_user_word(at + length, &length)) != NULL;)
        if (length == strlen(function) && strncmp(at, function, length) == 0 &&
            *pw_user_skip_blanks(at + length) == '(')
            return true;
    return false;
}

// Drivers write "0:12(5): error: ...", "0(12) : error ..." or "ERROR: 0:12: ...". Returns what follows, or NULL.
static const char *parse_place(const char *line, long *number) {
    const char *digits = line + strcspn(line, "0123456789\n");
    if (digits - line > 10 || digits[0] != '0' || (digits[1] != ':' && digits[1] != '(')) return NULL;
    char *rest;
    *number = strtol(digits + 2, &rest, 10);
    return rest + strspn(rest, "0123456789(): ");
}

void pw_user_explain(const PwShader *shader, PwError *err) {
    PwError log = *err;
    size_t length = 0;
    for (const char *line = log.message; *line && length < sizeof err->message;) {
        long number;
        const char *rest = parse_place(line, &number), *text = rest ? rest : line;
        char place[24] = "";
        if (rest) snprintf(place, sizeof place, ":%ld", number);
        int size = (int)strcspn(text, "\n");
        length += (size_t)snprintf(err->message + length, sizeof err->message - length, "%s%s%s: %.*s",
                                   length ? "\n" : "", shader->path->chars, place, size, text);
        line = text + size + strspn(text + size, "\n");
    }
}
