#include "formats/gltf/json.h"

#include "base/memory.h"
#include "formats/write/json.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 1 << 14, LARGEST_BLOCK = 1 << 22 };

typedef struct PwJsonBlock {
    struct PwJsonBlock *older;
    double memory[];
} PwJsonBlock;

static bool uses_arenas;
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

void pw_json_use_arenas(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
    uses_arenas = true;
}

cJSON *pw_json_parse(PwJsonArena *arena, const char *text, size_t size, const char **end) {
    current = arena;
    arena->root = cJSON_ParseWithLengthOpts(text, size, end, false);
    current = NULL;
    return arena->root;
}

void pw_json_remove(PwJsonArena *arena, cJSON *holder, const char *key) {
    cJSON *member = cJSON_IsObject(holder) ? cJSON_DetachItemFromObjectCaseSensitive(holder, key) : NULL;
    if (member) member->next = arena->removed, arena->removed = member;
}

void pw_json_free(PwJsonArena *arena) {
    if (!uses_arenas) cJSON_Delete(arena->root), cJSON_Delete(arena->removed);
    for (PwJsonBlock *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (PwJsonArena){0};
}

static void put_value(PwBytes *out, const cJSON *value) {
    bool is_object = cJSON_IsObject(value);
    if (cJSON_IsString(value)) {
        pw_put_quoted(out, value->valuestring, strlen(value->valuestring));
    } else if (cJSON_IsNumber(value) && isfinite(value->valuedouble)) {
        pw_put_number(out, "", value->valuedouble, false);
    } else if (is_object || cJSON_IsArray(value)) {
        pw_put_text(out, is_object ? "{" : "[");
        for (const cJSON *child = value->child; child; child = child->next) {
            if (is_object) pw_put_quoted(out, child->string, strlen(child->string));
            if (is_object) pw_put_text(out, ":");
            put_value(out, child);
            if (child->next) pw_put_text(out, ",");
        }
        pw_put_text(out, is_object ? "}" : "]");
    } else {
        pw_put_text(out, cJSON_IsTrue(value) ? "true" : cJSON_IsFalse(value) ? "false" : "null");
    }
}

char *pw_json_text(const cJSON *value) {
    PwBytes text = {0};
    put_value(&text, value);
    pw_put(&text, "", 1);
    if (text.exhausted) pw_array_free(&text);
    return text.items;
}
