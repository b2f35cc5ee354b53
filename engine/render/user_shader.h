// The text of a script's shader: what it defines, and what the driver's complaints about it mean.
#pragma once
#include "scene/props.h"

// What the driver is given of the file: all after a byte order mark and a `#version` line.
typedef struct PwUserText {
    char line[32]; // Goes first, so that the driver counts lines as the file does.
    const char *body;
} PwUserText;

PwUserText pw_user_text(const char *start);
// Passes over white space and comments.
const char *pw_user_skip_blanks(const char *at);
// The next name or number at or after `at`, outside comments, and its length. NULL at the end.
const char *pw_user_word(const char *at, size_t *length);
bool pw_user_defines(const PwShader *shader, const char *function);
// Rewrites a driver's log so that each line starts with "file:line:".
void pw_user_explain(const PwShader *shader, PwError *err);
