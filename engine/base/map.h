// A hash map from 64-bit keys to 64-bit values. A zeroed map is empty and ready.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PW_NO_KEY UINT64_MAX // Marks a free entry. As a key, it is treated as UINT64_MAX - 1.

typedef struct PwMapEntry {
    uint64_t key, value;
} PwMapEntry;

typedef struct PwMap {
    PwMapEntry *entries; // `capacity` of them, in no order.
    size_t count, capacity;
} PwMap;

// Both pointers hold until the next key is added or removed.
// NULL if the key is absent.
uint64_t *pw_map_find(const PwMap *map, uint64_t key);
// Adds the key with `initial` if it is absent.
uint64_t *pw_map_at(PwMap *map, uint64_t key, uint64_t initial);

void pw_map_remove(PwMap *map, uint64_t key);
void pw_map_free(PwMap *map);

static inline void pw_map_set_pointer(PwMap *map, uint64_t key, void *pointer) {
    *pw_map_at(map, key, 0) = (uintptr_t)pointer;
}

// The value, or 0 if the key is absent.
static inline uint64_t pw_map_get(const PwMap *map, uint64_t key) {
    const uint64_t *value = pw_map_find(map, key);
    return value ? *value : 0;
}

// NULL if the key is absent.
static inline void *pw_map_pointer(const PwMap *map, uint64_t key) {
    return (void *)(uintptr_t)pw_map_get(map, key); // NOLINT(performance-no-int-to-ptr)
}
