// Open addressing with linear probing.
#include "base/map.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>

static size_t home(const PwMap *map, uint64_t key) { return pw_hash(map->capacity, key) & (map->capacity - 1); }

// The key's entry, or the free one where it belongs.
static PwMapEntry *probe(const PwMap *map, uint64_t key) {
    key = PW_MIN(key, PW_NO_KEY - 1);
    size_t i = home(map, key);
    while (map->entries[i].key != key && map->entries[i].key != PW_NO_KEY) i = (i + 1) & (map->capacity - 1);
    return &map->entries[i];
}

static void grow(PwMap *map) {
    PwMap old = *map;
    map->capacity = PW_MAX(2 * old.capacity, (size_t)16);
    map->entries = pw_realloc(NULL, map->capacity, sizeof *map->entries);
    memset(map->entries, 0xff, map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key != PW_NO_KEY) *probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uint64_t *pw_map_find(const PwMap *map, uint64_t key) {
    PwMapEntry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key != PW_NO_KEY ? &entry->value : NULL;
}

uint64_t *pw_map_at(PwMap *map, uint64_t key, uint64_t initial) {
    if (4 * map->count >= 3 * map->capacity) grow(map);
    PwMapEntry *entry = probe(map, key);
    if (entry->key == PW_NO_KEY) {
        *entry = (PwMapEntry){PW_MIN(key, PW_NO_KEY - 1), initial};
        map->count++;
    }
    return &entry->value;
}

void pw_map_remove(PwMap *map, uint64_t key) {
    if (!pw_map_find(map, key)) return;
    size_t mask = map->capacity - 1, gap = (size_t)(probe(map, key) - map->entries);
    // Entries that probed past the gap move back into it, so that lookups need no tombstones.
    for (size_t i = (gap + 1) & mask; map->entries[i].key != PW_NO_KEY; i = (i + 1) & mask) {
        if (((i - home(map, map->entries[i].key)) & mask) < ((i - gap) & mask)) continue;
        map->entries[gap] = map->entries[i];
        gap = i;
    }
    map->entries[gap].key = PW_NO_KEY;
    map->count--;
}

void pw_map_free(PwMap *map) {
    free(map->entries);
    *map = (PwMap){0};
}
