// Numbers distinct keys from 0, in the order they first appear: names, or the corners that are welded into vertices.
#pragma once
#include "base/array.h"
#include "geometry/mesh_data.h"

#include <string.h>

// Set key_size and leave the rest zeroed.
typedef struct PwInterner {
    size_t key_size;          // 0 if the keys differ in size.
    PW_ARRAY(char) keys;      // One after the other.
    PW_ARRAY(size_t) offsets; // Where each key starts, if they differ in size.
    uint32_t count, capacity;
    uint32_t *slots; // An open hash table of 2 * capacity entries: a key's number + 1, or 0.
    uint64_t seed;   // Unknown to a file's author, who could otherwise make every key collide.
} PwInterner;

void pw_interner_free(PwInterner *set);
// Makes room for `total` keys. False when memory is short.
bool pw_interner_reserve(PwInterner *set, uint32_t total);
// The slow half of pw_intern.
uint32_t pw_interner_add(PwInterner *set, const void *key, size_t size, uint32_t *slot);

static inline const char *pw_interner_key(const PwInterner *set, uint32_t number) {
    return set->keys.items + (set->key_size ? number * set->key_size : set->offsets.items[number]);
}

static inline size_t pw_interner_key_size(const PwInterner *set, uint32_t number) {
    if (set->key_size) return set->key_size;
    return (number + 1 < set->count ? set->offsets.items[number + 1] : set->keys.count) - set->offsets.items[number];
}

// The slot that holds the key, or the empty one where it belongs. Inline, so that a constant size unrolls it.
static inline uint32_t *pw_interner_slot(const PwInterner *set, const void *key, size_t size) {
    uint64_t hash = set->seed;
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word = 0;
        memcpy(&word, (const char *)key + at, PW_MIN(size - at, 4));
        hash = ((hash ^ hash >> 29) + word) * 0x9E3779B97F4A7C15U;
    }
    for (size_t i = hash >> 32;; i++) {
        uint32_t *slot = &set->slots[i & (2 * (size_t)set->capacity - 1)];
        if (!*slot ||
            (pw_interner_key_size(set, *slot - 1) == size && memcmp(pw_interner_key(set, *slot - 1), key, size) == 0))
            return slot;
    }
}

// The key's number, which is the old count if the key is new. PW_NONE when memory is short.
static inline uint32_t pw_intern(PwInterner *set, const void *key, size_t size) {
    if (set->count == set->capacity && !pw_interner_reserve(set, set->count + 1)) return PW_NONE;
    uint32_t *slot = pw_interner_slot(set, key, size);
    return *slot ? *slot - 1 : pw_interner_add(set, key, size, slot);
}

static inline uint32_t pw_intern_text(PwInterner *set, const char *text) {
    return pw_intern(set, text, strlen(text) + 1);
}

// For a set of PwVec3 keys. Adding 0 makes -0 and 0 the same key.
static inline uint32_t pw_intern_point(PwInterner *set, PwVec3 point) {
    point = pw_add(point, pw_vec3(0, 0, 0));
    return pw_intern(set, &point, sizeof point);
}

// The keys as one array, to free(). The set is then only good for pw_interner_free.
void *pw_interner_take_keys(PwInterner *set);
