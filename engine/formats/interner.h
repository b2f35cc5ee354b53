// Numbers distinct keys from 0, in the order they first appear: names, or the corners that are welded into vertices.
#pragma once
#include "base/array.h"
#include "geometry/mesh_data.h"

#include <assert.h>
#include <string.h>

// Set key_size and leave the rest zeroed.
typedef struct PwInterner {
    size_t key_size;          // 0 if the keys differ in size.
    PW_ARRAY(char) keys;      // One after the other.
    PW_ARRAY(size_t) offsets; // Where each key starts, if they differ in size.
    uint32_t count, capacity;
    // An open hash table of 2 * capacity entries: 0, or a key's number + 1 with the rest of its hash in the high bits.
    uint32_t *slots;
    uint64_t seed; // Unknown to a file's author, who could otherwise make every key collide.
} PwInterner;

void pw_interner_free(PwInterner *set);
// Makes room for `total` keys. False when memory is short.
bool pw_interner_reserve(PwInterner *set, uint32_t total);
// The slow half of pw_intern.
uint32_t pw_interner_add(PwInterner *set, uint32_t hash, const void *key, size_t size, uint32_t *slot);

static inline uint32_t pw_interner_mask(const PwInterner *set) { return 2 * set->capacity - 1; }

static inline const char *pw_interner_key(const PwInterner *set, uint32_t number) {
    return set->keys.items + (set->key_size ? number * set->key_size : set->offsets.items[number]);
}

static inline size_t pw_interner_key_size(const PwInterner *set, uint32_t number) {
    if (set->key_size) return set->key_size;
    return (number + 1 < set->count ? set->offsets.items[number + 1] : set->keys.count) - set->offsets.items[number];
}

static inline uint64_t pw_interner_mix(uint64_t hash, uint32_t word) {
    return ((hash ^ hash >> 29) + word + 1) * 0x9E3779B97F4A7C15U;
}

// Inline, like what follows, so that a constant size unrolls it. A hash holds until the set's capacity grows.
static inline uint32_t pw_interner_hash(const PwInterner *set, const void *key, size_t size) {
    uint64_t hash = set->seed;
    size_t at = 0;
    for (uint32_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)key + at, sizeof word);
        hash = pw_interner_mix(hash, word);
    }
    for (; at < size; at++) hash = pw_interner_mix(hash, ((const uint8_t *)key)[at]);
    return (uint32_t)(hash >> 32);
}

// The slot that holds the key, or the empty one where it belongs.
static inline uint32_t *pw_interner_probe(const PwInterner *set, uint32_t hash, const void *key, size_t size) {
    for (uint32_t i = hash, mask = pw_interner_mask(set);; i++) {
        uint32_t *slot = &set->slots[i & mask], number = (*slot & mask) - 1;
        if (!*slot || ((*slot ^ hash) <= mask && pw_interner_key_size(set, number) == size &&
                       memcmp(pw_interner_key(set, number), key, size) == 0))
            return slot;
    }
}

// The key's number, or PW_NONE. The set must not be empty.
static inline uint32_t pw_interner_find(const PwInterner *set, const void *key, size_t size) {
    assert(set->capacity > 0);
    return (*pw_interner_probe(set, pw_interner_hash(set, key, size), key, size) & pw_interner_mask(set)) - 1;
}

static inline uint32_t pw_intern_hashed(PwInterner *set, uint32_t hash, const void *key, size_t size) {
    uint32_t *slot = pw_interner_probe(set, hash, key, size);
    return *slot ? (*slot & pw_interner_mask(set)) - 1 : pw_interner_add(set, hash, key, size, slot);
}

// The key's number, which is the old count if the key is new. PW_NONE when memory is short.
static inline uint32_t pw_intern(PwInterner *set, const void *key, size_t size) {
    if (set->count == set->capacity && !pw_interner_reserve(set, set->count + 1)) return PW_NONE;
    return pw_intern_hashed(set, pw_interner_hash(set, key, size), key, size);
}

// Numbers several keys of one size. Fetching their slots together hides most of a large table's latency.
static inline bool pw_intern_batch(PwInterner *set, const void *keys, size_t size, uint32_t count, uint32_t *numbers) {
    if (!pw_interner_reserve(set, set->count + count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = pw_interner_hash(set, (const char *)keys + i * size, size);
        __builtin_prefetch(&set->slots[numbers[i] & pw_interner_mask(set)]);
    }
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = pw_intern_hashed(set, numbers[i], (const char *)keys + i * size, size);
        if (numbers[i] == PW_NONE) return false;
    }
    return true;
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
