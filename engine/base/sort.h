// Sorting by 32-bit keys.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct PwKeyed {
    uint32_t key, value;
} PwKeyed;

// Ascending by key, in linear time. Entries with equal keys keep their order.
void pw_sort_keyed(PwKeyed *entries, size_t count);

// For qsort and bsearch, over numbers or over PwKeyed entries.
static inline int pw_compare_uint32(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

// A key that sorts as the number does.
static inline uint32_t pw_float_key(float number) {
    uint32_t bits;
    number += 0.0F; // -0 and 0 must tie.
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}
