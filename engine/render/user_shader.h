// The text of a script's shader: what it defines, and what the driver's complaints about it mean.
#pragma once
#include "scene/props.h"

// Goes before the text, so that the driver counts lines as the file does.
#define PW_USER_LINE_ONE "\n#line 1\n"

// Without a byte order mark.
const char *pw_user_text(const PwShader *shader);
bool pw_user_defines(const PwShader *shader, const char *function);
// Rewrites a driver's log so that each line starts with "file:line:".
void pw_user_explain(const PwShader *shader, PwError *err);
