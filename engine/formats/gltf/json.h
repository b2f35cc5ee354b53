// cJSON trees in one arena: a large assembly has hundreds of thousands of values, and a malloc and a free for each
// would take longer than reading its meshes.
#pragma once
#include <cJSON.h>
#include <stdbool.h>

// Starts zeroed.
typedef struct PwJsonArena {
    struct PwJsonBlock *blocks;
    char *next, *end;
    size_t total;
    bool exhausted;
} PwJsonArena;

// Until the next call on this thread, what cJSON allocates lies in `arena`; with NULL, it comes from malloc.
void pw_json_use(PwJsonArena *arena);
void pw_json_free(PwJsonArena *arena);

// A number that reads back exactly, which cJSON's own printing does not promise. `single` if it is a float.
cJSON *pw_json_number(double value, bool single);
// The value as text with exact numbers, to free(); or NULL. It turns the numbers in `value` into raw text.
char *pw_json_text(PwJsonArena *arena, cJSON *value);
