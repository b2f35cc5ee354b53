// cJSON trees in one arena: a large assembly has hundreds of thousands of values, and a malloc and a free for each
// would take longer than reading its meshes.
#pragma once
#include <cJSON.h>
#include <stdbool.h>

// Starts zeroed.
typedef struct PwJsonArena {
    cJSON *root, *removed;
    struct PwJsonBlock *blocks;
    char *next, *end;
    size_t total;
    bool exhausted;
} PwJsonArena;

// cJSON has one allocator for the whole process, so only the program may replace it, before it starts any thread.
// If it does not, trees come from malloc, which is slower.
void pw_json_use_arenas(void);

// As cJSON_ParseWithLengthOpts. The tree lasts until the arena is freed.
cJSON *pw_json_parse(PwJsonArena *arena, const char *text, size_t size, const char **end);
// The member itself lasts as long as the tree.
void pw_json_remove(PwJsonArena *arena, cJSON *holder, const char *key);
void pw_json_free(PwJsonArena *arena);

// NULL unless `holder` is an object with that member. Nothing is checked, and nothing fails.
static inline cJSON *pw_json_member(const cJSON *holder, const char *key) {
    return cJSON_IsObject(holder) ? cJSON_GetObjectItemCaseSensitive(holder, key) : NULL;
}

// The value as text to free(), or NULL. Its numbers read back exactly, which cJSON's own printing does not promise.
char *pw_json_text(const cJSON *value);
