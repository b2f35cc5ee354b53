// Fast 64-bit fingerprints, for hash tables and for telling contents apart. They are not meant to resist an attacker.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Folds `value` into `hash`. Start from any constant.
static inline uint64_t pw_hash(uint64_t hash, uint64_t value) {
    hash = (hash * 0x9e3779b97f4a7c15U + 0x632be59bd9b4e019U) ^ value;
    hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U;
    return hash ^ (hash >> 32);
}

static inline uint64_t pw_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const char *at = bytes;
    hash = pw_hash(hash, size);
    for (uint64_t word; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = pw_hash(hash, word);
    }
    uint64_t rest = 0;
    while (size--) rest = rest << 8 | (uint8_t)at[size];
    return pw_hash(hash, rest);
}

// For large arrays: the processor overlaps the work of four independent lanes. `items` may be NULL.
static inline uint64_t pw_hash_array(uint64_t hash, const void *items, size_t count, size_t size) {
    const char *at = items;
    size_t left = items ? count * size : 0;
    uint64_t lanes[4] = {0}, words[4];
    for (; left >= sizeof words; at += sizeof words, left -= sizeof words) {
        memcpy(words, at, sizeof words);
        for (int i = 0; i < 4; i++) lanes[i] = pw_hash(lanes[i], words[i]);
    }
    return pw_hash_bytes(pw_hash_bytes(hash, lanes, sizeof lanes), at, left);
}
