// Sorting in linear time.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct PwKeyed {
    uint32_t key, value;
} PwKeyed;

// Ascending by key. Entries with equal keys keep their order.
void pw_sort_keyed(PwKeyed *entries, size_t count);

// A key that sorts as the number does.
static inline uint32_t pw_float_key(float number) {
    uint32_t bits;
    number += 0.0F; // -0 and 0 must tie.
    memcpy(&bits, &number, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}
