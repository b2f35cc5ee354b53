#include "formats/interner.h"

#include "platform/os/clock.h"

void pw_interner_free(PwInterner *set) {
    free(set->keys.items);
    free(set->offsets.items);
    free(set->slots);
    *set = (PwInterner){.key_size = set->key_size};
}

bool pw_interner_reserve(PwInterner *set, uint32_t total) {
    if (total <= set->capacity) return true;
    if (total > 1U << 30) return false;
    uint32_t capacity = 16;
    while (capacity < total) capacity *= 2;
    uint32_t *slots = pw_try_alloc(2 * (size_t)capacity, sizeof *slots);
    if (!slots) return false;
    free(set->slots);
    set->slots = slots;
    set->capacity = capacity;
    set->seed = (uint64_t)(pw_clock_seconds() * 1e9) * 0xD6E8FEB86659FD93U;
    for (uint32_t i = 0; i < set->count; i++) {
        const char *key = pw_interner_key(set, i);
        size_t size = pw_interner_key_size(set, i);
        uint32_t hash = pw_interner_hash(set, key, size);
        *pw_interner_probe(set, hash, key, size) = (hash & ~pw_interner_mask(set)) | (i + 1);
    }
    return true;
}

uint32_t pw_interner_add(PwInterner *set, uint32_t hash, const void *key, size_t size, uint32_t *slot) {
    if (!pw_array_try_reserve(&set->keys, set->keys.count + size + 1)) return PW_NONE;
    if (!set->key_size) {
        if (!pw_array_try_reserve(&set->offsets, set->offsets.count + 1)) return PW_NONE;
        set->offsets.items[set->offsets.count++] = set->keys.count;
    }
    memcpy(set->keys.items + set->keys.count, key, size);
    set->keys.count += size;
    *slot = (hash & ~pw_interner_mask(set)) | ++set->count;
    return set->count - 1;
}

void *pw_interner_take_keys(PwInterner *set) {
    void *keys = set->keys.items;
    set->keys.items = NULL;
    return keys;
}
