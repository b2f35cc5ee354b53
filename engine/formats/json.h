// JSON in model files, as Jansson's trees.
#pragma once
#include <jansson.h>

// The tree to json_decref(), in which every number is a real; or NULL. Exporters write some things that JSON forbids,
// and these are accepted: a byte order mark, Latin-1 and control characters in strings, and numbers too large for a
// double, which become null.
json_t *pw_json_parse(const char *text, json_error_t *error);

// The value as text to free(), or NULL. Unlike json_dumps, it writes whole numbers without a fraction.
char *pw_json_text(json_t *value);
