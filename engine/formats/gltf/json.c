#include "formats/gltf/json.h"

#include "base/memory.h"
#include "formats/write/number.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>

enum { SMALLEST_BLOCK = 1 << 14, LARGEST_BLOCK = 1 << 22 };

typedef struct PwJsonBlock {
    struct PwJsonBlock *older;
    double memory[];
} PwJsonBlock;

static _Thread_local PwJsonArena *current;

static void *allocate(size_t size) {
    PwJsonArena *arena = current;
    if (!arena) return malloc(size);
    size = (size + sizeof(double)) & ~(sizeof(double) - 1);
    if (size > (size_t)(arena->end - arena->next)) {
        size_t room = PW_MAX(size, PW_CLAMP(arena->total, SMALLEST_BLOCK, LARGEST_BLOCK));
        arena->total += room;
        PwJsonBlock *block = malloc(sizeof *block + room);
        arena->exhausted |= !block;
        if (!block) return NULL;
        block->older = arena->blocks;
        arena->blocks = block;
        arena->next = (char *)block->memory;
        arena->end = arena->next + room;
    }
    arena->next += size;
    return arena->next - size;
}

static void release(void *memory) {
    if (!current) free(memory);
}

static void install_hooks(void) { cJSON_InitHooks(&(cJSON_Hooks){allocate, release}); }

void pw_json_use(PwJsonArena *arena) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, install_hooks);
    current = arena;
}

void pw_json_free(PwJsonArena *arena) {
    for (PwJsonBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (PwJsonArena){0};
}

cJSON *pw_json_number(double value, bool single) {
    char text[PW_NUMBER_SIZE];
    *pw_format_number(text, value, single) = 0;
    return cJSON_CreateRaw(isfinite(value) ? text : "null");
}

static void fix_numbers(cJSON *value) {
    cJSON *raw = cJSON_IsNumber(value) ? pw_json_number(value->valuedouble, false) : NULL;
    if (raw) {
        value->type = raw->type;
        value->valuestring = raw->valuestring;
    }
    for (cJSON *child = value->child; child; child = child->next) fix_numbers(child);
}

char *pw_json_text(PwJsonArena *arena, cJSON *value) {
    pw_json_use(arena);
    fix_numbers(value);
    pw_json_use(NULL);
    return arena->exhausted ? NULL : cJSON_PrintUnformatted(value);
}
